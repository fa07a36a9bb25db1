#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "model/records/unicode.h"
#include "parsers/io/decoders.h"

namespace gcconv {
namespace {

// Turns UTF-16 or UTF-32 into UTF-8. `Unit` is char16_t or char32_t.
template <typename Unit>
class WideTextSource final : public ByteSource {
 public:
  WideTextSource(BufferedInput& input, OnDamage on_damage)
      : input_(input), on_damage_(std::move(on_damage)) {
    const std::string_view byte_order_mark = input_.peek(sizeof(Unit));
    order_ = byte_order_mark.starts_with('\xff') ? std::endian::little : std::endian::big;
    input_.consume(byte_order_mark.size());
  }

  std::size_t read(std::span<char> into) override {
    if (unread_.empty()) convert_more();
    const std::size_t size = unread_.copy(into.data(), into.size());
    unread_.remove_prefix(size);
    return size;
  }

 private:
  // Leaves `unread_` empty only at the end of the input, or where it stops being valid.
  void convert_more() {
    converted_.clear();
    do {
      load_units(input_.buffered());
      input_.consume(sizeof(Unit) * append_valid_prefix(converted_, units_));
      unread_ = converted_;
      if (!unread_.empty()) return;
      // The second half of a surrogate pair may be in the next block.
      const bool incomplete = units_.empty() || (sizeof(Unit) == 2 && units_.size() == 1 &&
                                                 is_high_surrogate(units_[0]));
      if (!incomplete) {
        return on_damage_(Problem::kUnreadData,
                          fmt::format("not valid UTF-{} at byte {}; the rest was not read",
                                      8 * sizeof(Unit), input_.offset()));
      }
    } while (input_.fill());
  }

  // Copies the whole units in `bytes`, which need not be aligned, in this machine's byte order.
  void load_units(std::string_view bytes) {
    units_.resize(bytes.size() / sizeof(Unit));
    bytes.copy(reinterpret_cast<char*>(units_.data()), units_.size() * sizeof(Unit));
    if (order_ == std::endian::native) return;
    for (Unit& unit : units_) std::ranges::reverse(std::as_writable_bytes(std::span(&unit, 1)));
  }

  BufferedInput& input_;
  OnDamage on_damage_;
  std::endian order_;
  std::basic_string<Unit> units_;
  std::string converted_;
  std::string_view unread_;  // the end of `converted_`
};

}  // namespace

std::unique_ptr<ByteSource> decode_utf16(BufferedInput& input, const OnDamage& on_damage) {
  return std::make_unique<WideTextSource<char16_t>>(input, on_damage);
}

std::unique_ptr<ByteSource> decode_utf32(BufferedInput& input, const OnDamage& on_damage) {
  return std::make_unique<WideTextSource<char32_t>>(input, on_damage);
}

}  // namespace gcconv
