#include "parsers/io/decoded.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace gcconv {
namespace {

using namespace std::string_view_literals;

struct Magic {
  std::string_view bytes;
  std::unique_ptr<ByteSource> (*decoder)(BufferedInput&, const OnDamage&);
};

// Such a file may well hold a log, so it must not be passed over as one without GC data.
std::unique_ptr<ByteSource> refuse_packing(BufferedInput& /*input*/, const OnDamage& on_damage) {
  on_damage(Problem::kCannotUnpack, "cannot unpack 7z, RAR, lzip or .Z files; unpack it first");
  return std::make_unique<MemorySource>("");
}

constexpr Magic kMagics[] = {
    {"\x1f\x8b", decode_gzip},
    {"\x28\xb5\x2f\xfd", decode_zstd},
    {"\x50\x2a\x4d\x18", decode_zstd},  // the frame that pzstd puts first
    {"\xfd\x37zXZ\0"sv, decompress},
    {"BZh", decompress},
    {"\x04\x22\x4d\x18", decompress},  // lz4
    {"7z\xbc\xaf\x27\x1c", refuse_packing},
    {"Rar!\x1a\x07", refuse_packing},
    {"LZIP\x01", refuse_packing},
    {"\x1f\x9d", refuse_packing},
    {"\xff\xfe\0\0"sv, decode_utf32},
    {"\0\0\xfe\xff"sv, decode_utf32},
    {"\xff\xfe", decode_utf16},
    {"\xfe\xff", decode_utf16},
};

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

}  // namespace

Decoded::Decoded(std::unique_ptr<ByteSource> source, const OnDamage& on_damage) {
  push(std::move(source));
  while (true) {
    const std::string_view start = head();
    const auto* magic =
        std::ranges::find_if(kMagics, [&](const Magic& m) { return start.starts_with(m.bytes); });
    if (magic == std::end(kMagics)) break;
    if (layers_.size() == kMaxLayers) {
      throw InputError(fmt::format("compressed more than {} times over", kMaxLayers - 1));
    }
    push(magic->decoder(input(), on_damage));
  }
  if (head().starts_with(kUtf8Mark)) input().consume(kUtf8Mark.size());
}

// Each layer reads from the one before it.
Decoded::~Decoded() {
  while (!layers_.empty()) layers_.pop_back();
}

void Decoded::push(std::unique_ptr<ByteSource> source) {
  auto buffered = std::make_unique<BufferedInput>(*source);
  layers_.push_back({std::move(source), std::move(buffered)});
}

std::string_view Decoded::head() {
  constexpr std::size_t kHeadSize = 512;
  constexpr std::size_t kLongestMagic = 32;
  const auto enough = [](std::string_view bytes) {
    // The keys that tell what a line of JSON is can be anywhere in it.
    const bool in_json_line = bytes.starts_with('{') && bytes.find('\n') == std::string_view::npos;
    return bytes.size() >= (in_json_line ? kMaxHeadSize : kHeadSize) ||
           (!bytes.starts_with('{') && !bytes.starts_with('<') &&
            bytes.find('\n', kLongestMagic) != std::string_view::npos) ||
           (bytes.starts_with("{\"log\"") && bytes.ends_with('\n'));
  };
  while (!enough(input().buffered()) && input().fill()) {
  }
  return input().buffered().substr(0, kMaxHeadSize);
}

bool Decoded::is_archive() {
  constexpr std::size_t kTarMagicAt = 257;
  const std::string_view start = head();
  return start.starts_with("PK\3\4") || start.starts_with("PK\5\6") ||
         (start.size() > kTarMagicAt && start.substr(kTarMagicAt).starts_with("ustar") &&
          start.substr(0, kTarMagicAt).find('\0') != std::string_view::npos);
}

}  // namespace gcconv
