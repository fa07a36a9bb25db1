#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <utility>

#include "parsers/io/decoders.h"

namespace gcconv {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";

// These two return false if the input ends first.
bool skip_through_zero(BufferedInput& input) {
  do {
    const std::size_t zero = input.buffered().find('\0');
    if (zero != std::string_view::npos) return input.skip(zero + 1);
    input.consume(input.buffered().size());
  } while (input.fill());
  return false;
}

// The optional fields of a header, in the order of RFC 1952.
bool skip_gzip_fields(BufferedInput& input, std::uint8_t flags) {
  constexpr std::uint8_t kHeaderCrc = 2;
  constexpr std::uint8_t kExtra = 4;
  constexpr std::uint8_t kFileName = 8;
  constexpr std::uint8_t kComment = 16;
  if ((flags & kExtra) != 0) {
    const std::string_view length = input.peek(2);
    if (length.size() < 2) return false;
    const std::size_t low = static_cast<std::uint8_t>(length[0]);
    const std::size_t high = static_cast<std::uint8_t>(length[1]);
    if (!input.skip(2 + low + (high << 8))) return false;
  }
  if ((flags & kFileName) != 0 && !skip_through_zero(input)) return false;
  if ((flags & kComment) != 0 && !skip_through_zero(input)) return false;
  return (flags & kHeaderCrc) == 0 || input.skip(2);
}

// ISA-L is three times as fast as zlib, checks the CRC, and gives up all of a cut file. It loses
// its place in a header that comes in several reads, so headers are read here.
class GzipSource final : public ByteSource {
 public:
  GzipSource(BufferedInput& input, OnDamage on_damage)
      : input_(input), on_damage_(std::move(on_damage)) {
    isal_inflate_init(&state_);
    begin_member();
  }

  std::size_t read(std::span<char> into) override {
    while (!ended_) {
      if (state_.block_state == ISAL_BLOCK_FINISH) {
        next_member();
        continue;
      }
      const std::size_t available = input_.buffered().size();
      if (const std::size_t size = inflate(into); size > 0) {
        gave_data_ = true;
        return size;
      }
      const bool stuck =
          input_.buffered().size() == available && state_.block_state != ISAL_BLOCK_FINISH;
      if (!ended_ && stuck && !input_.fill()) end_at_cut();
    }
    return 0;
  }

 private:
  std::size_t inflate(std::span<char> into) {
    constexpr std::size_t kMost = 1U << 30;
    const std::string_view in = input_.buffered().substr(0, kMost);
    const auto room = static_cast<std::uint32_t>(std::min(into.size(), kMost));
    state_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(in.data()));
    state_.avail_in = static_cast<std::uint32_t>(in.size());
    state_.next_out = reinterpret_cast<std::uint8_t*>(into.data());
    state_.avail_out = room;
    const int status = isal_inflate(&state_);
    input_.consume(in.size() - state_.avail_in);
    if (status == ISAL_INCORRECT_CHECKSUM) {
      end(Problem::kCannotUnpack,
          "the gzip checksum is wrong, so the figures may be too; fetch the file again");
    } else if (status < 0) {
      end(Problem::kCannotUnpack,
          "the gzip data is damaged, and the rest was not read; fetch the file again");
    }
    return room - state_.avail_out;
  }

  // The magic number, the method, flags, and six bytes of no use here.
  void begin_member() {
    constexpr std::size_t kFixedSize = 10;
    constexpr char kDeflate = 8;
    constexpr std::uint8_t kReservedFlags = 0xe0;
    const std::string_view header = input_.peek(kFixedSize);
    if (header.size() < kFixedSize) return end_at_cut();
    const auto flags = static_cast<std::uint8_t>(header[3]);
    if (header[2] != kDeflate || (flags & kReservedFlags) != 0) {
      return end(Problem::kCannotUnpack,
                 "cannot unpack it: the gzip header is damaged; fetch the file again");
    }
    input_.consume(kFixedSize);
    if (!skip_gzip_fields(input_, flags)) return end_at_cut();
    isal_inflate_reset(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;  // no header, but a trailer to verify
  }

  // Files joined with cat have one member each.
  void next_member() {
    if (!skip_zero_padding(input_)) {
      ended_ = true;
    } else if (kGzipMagic.starts_with(input_.peek(kGzipMagic.size()))) {
      begin_member();
    } else {
      // It may be a damaged member, or lines that were appended to the packed log.
      end(gave_data_ ? Problem::kUnreadData : Problem::kCannotUnpack,
          "what follows the gzip data is not gzip, and was not read");
    }
  }

  void end_at_cut() {
    ended_ = true;
    report_cut(on_damage_, "gzip", gave_data_);
  }

  void end(Problem problem, const char* message) {
    ended_ = true;
    on_damage_(problem, message);
  }

  BufferedInput& input_;
  OnDamage on_damage_;
  inflate_state state_{};
  bool gave_data_ = false;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> decode_gzip(BufferedInput& input, const OnDamage& on_damage) {
  return std::make_unique<GzipSource>(input, on_damage);
}

}  // namespace gcconv
