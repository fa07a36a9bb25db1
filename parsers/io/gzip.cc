#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <utility>

#include "parsers/io/decoders.h"

namespace gcconv {
namespace {

// ISA-L is three times as fast as zlib, checks the CRC, and gives up all of a cut file.
class GzipSource final : public ByteSource {
 public:
  GzipSource(BufferedInput& input, OnDamage on_damage)
      : input_(input), on_damage_(std::move(on_damage)) {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
  }

  std::size_t read(std::span<char> into) override {
    while (!ended_) {
      if (state_.block_state == ISAL_BLOCK_FINISH && !next_member()) break;
      const std::size_t available = input_.buffered().size();
      if (const std::size_t size = inflate(into); size > 0) return size;
      const bool stuck =
          input_.buffered().size() == available && state_.block_state != ISAL_BLOCK_FINISH;
      if (!ended_ && stuck && !input_.fill()) {
        end(Problem::kCutOff, "the gzip data is cut off; all that was whole is reported");
      }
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
      end(Problem::kDamaged,
          "the gzip checksum is wrong, so the figures may be too; fetch the file again");
    } else if (status < 0) {
      end(Problem::kDamaged,
          "the gzip data is damaged, and the rest was not read; fetch the file again");
    }
    return room - state_.avail_out;
  }

  // Files joined with cat have one member each.
  bool next_member() {
    const std::string_view next = input_.peek(2);
    if (next == "\x1f\x8b") {
      isal_inflate_reset(&state_);
      state_.crc_flag = ISAL_GZIP;
      return true;
    }
    if (!next.empty() && next.front() != '\0') {
      end(Problem::kDamaged, "what follows the gzip data is not gzip, and was not read");
    }
    ended_ = true;
    return false;
  }

  void end(Problem problem, const char* message) {
    ended_ = true;
    on_damage_(problem, message);
  }

  BufferedInput& input_;
  OnDamage on_damage_;
  inflate_state state_{};
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> decode_gzip(BufferedInput& input, const OnDamage& on_damage) {
  return std::make_unique<GzipSource>(input, on_damage);
}

}  // namespace gcconv
