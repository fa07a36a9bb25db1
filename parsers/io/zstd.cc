#include <fmt/format.h>
#include <zstd.h>

#include <new>
#include <utility>

#include "parsers/io/decoders.h"

namespace gcconv {
namespace {

// libarchive reads zstd too, but refuses a window over 128 MiB, as `zstd --long=28` writes.
class ZstdSource final : public ByteSource {
 public:
  ZstdSource(BufferedInput& input, OnDamage on_damage)
      : input_(input),
        on_damage_(std::move(on_damage)),
        context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (!context_) throw std::bad_alloc();
    // Up to 2 GiB are then reserved, but only as much is touched as has been unpacked.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  std::size_t read(std::span<char> into) override {
    while (!ended_) {
      // Files joined with cat have one frame each.
      if (between_frames_ && !skip_zero_padding(input_)) break;
      if (const std::size_t size = unpack(into); size > 0) return size;
      if (ended_ || between_frames_ || !input_.buffered().empty() || input_.fill()) continue;
      ended_ = true;
      report_cut(on_damage_, "zstd", gave_data_);
    }
    return 0;
  }

 private:
  std::size_t unpack(std::span<char> into) {
    const std::string_view bytes = input_.buffered();
    ZSTD_inBuffer in{.src = bytes.data(), .size = bytes.size(), .pos = 0};
    ZSTD_outBuffer out{.dst = into.data(), .size = into.size(), .pos = 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
    input_.consume(in.pos);
    between_frames_ = result == 0;
    gave_data_ |= out.pos > 0;
    if (ZSTD_isError(result) != 0) {
      ended_ = true;
      on_damage_(Problem::kCannotUnpack,
                 fmt::format("cannot unpack the zstd data: {}", ZSTD_getErrorName(result)));
    }
    return out.pos;
  }

  BufferedInput& input_;
  OnDamage on_damage_;
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_;
  bool between_frames_ = false;
  bool gave_data_ = false;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> decode_zstd(BufferedInput& input, const OnDamage& on_damage) {
  return std::make_unique<ZstdSource>(input, on_damage);
}

}  // namespace gcconv
