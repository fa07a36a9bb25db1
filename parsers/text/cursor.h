// Scanning a line from left to right.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "model/records/units.h"

namespace gcconv {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_lower(c) || is_upper(c); }

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr std::string_view trim_end(std::string_view text) {
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  return text;
}

// As text.rfind(' '), but eight bytes at a time.
inline std::size_t find_last_blank(std::string_view text) {
  constexpr std::uint64_t kLowBits = 0x7f7f7f7f7f7f7f7f;
  std::uint64_t word = 0;
  for (; std::endian::native == std::endian::little && text.size() >= sizeof word;
       text.remove_suffix(sizeof word)) {
    std::memcpy(&word, text.data() + text.size() - sizeof word, sizeof word);
    word ^= 0x2020202020202020;
    const std::uint64_t blanks = ~(((word & kLowBits) + kLowBits) | word | kLowBits);
    if (blanks != 0) return text.size() - 1 - std::countl_zero(blanks) / 8;
  }
  return text.rfind(' ');
}

// A number as it was written: "12.50" is 12, 50 and 2. A comma may stand for the point.
struct Decimal {
  static constexpr std::array<std::int64_t, 10> kPowersOfTen{
      1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};

  std::int64_t whole = 0;
  std::int64_t fraction = 0;
  int places = 0;  // at most 9; further digits are dropped

  double value() const {
    const auto scale = static_cast<double>(kPowersOfTen[places]);
    return (static_cast<double>(whole) * scale + static_cast<double>(fraction)) / scale;
  }

  // The span that this many `Unit`s make, unless it is absurd.
  template <typename Unit>
  bool to_span(Nanos& span) const {
    constexpr std::int64_t kUnit = Nanos(Unit(1)).count();
    if (whole >= kMaxElapsed.count() / kUnit) return false;
    span = Nanos(whole * kUnit + fraction * kPowersOfTen[9 - places] / (1'000'000'000 / kUnit));
    return true;
  }
};

// Each scanning method either takes what it reads and returns true, or leaves the cursor alone.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  bool done() const { return at_ == end_; }
  std::size_t left() const { return end_ - at_; }
  std::string_view rest() const { return {at_, left()}; }
  char peek(std::size_t ahead = 0) const { return ahead < left() ? at_[ahead] : '\0'; }
  void advance(std::size_t count = 1) { at_ += count; }

  // With a literal's length known at compile time, this is a word comparison or two.
  template <std::size_t Size>
  bool at(const char (&literal)[Size]) const {
    return left() >= Size - 1 && std::memcmp(at_, literal, Size - 1) == 0;
  }
  template <std::size_t Size>
  bool skip(const char (&literal)[Size]) {
    if (!at(literal)) return false;
    at_ += Size - 1;
    return true;
  }

  // Always true, so that it can stand in a chain of &&.
  bool blanks() {
    constexpr std::uint64_t kEightBlanks = 0x2020202020202020;
    for (std::uint64_t word = 0; left() >= sizeof word; at_ += sizeof word) {
      std::memcpy(&word, at_, sizeof word);
      word ^= kEightBlanks;
      if (word == 0) continue;
      at_ += (std::endian::native == std::endian::little ? std::countr_zero(word)
                                                         : std::countl_zero(word)) /
             8;
      return true;
    }
    while (at_ != end_ && *at_ == ' ') ++at_;
    return true;
  }

  // Moves to just after the next occurrence of `text`.
  bool skip_past(std::string_view text) {
    const std::size_t found = rest().find(text);
    if (found == std::string_view::npos) return false;
    at_ += found + text.size();
    return true;
  }

  // Takes the text up to `stop`, and `stop` itself.
  bool until(char stop, std::string_view& text) {
    const std::size_t found = rest().find(stop);
    if (found == std::string_view::npos) return false;
    text = {at_, found};
    at_ += found + 1;
    return true;
  }

  template <typename Predicate>
  std::string_view take_while(Predicate accepts) {
    const char* from = at_;
    while (at_ != end_ && accepts(*at_)) ++at_;
    return {from, static_cast<std::size_t>(at_ - from)};
  }

  // "(System.gc())" gives "System.gc()".
  bool parenthesised(std::string_view& text) {
    if (peek() != '(') return false;
    int depth = 0;
    for (const char* p = at_; p != end_; ++p) {
      depth += static_cast<int>(*p == '(') - static_cast<int>(*p == ')');
      if (depth > 0) continue;
      text = {at_ + 1, static_cast<std::size_t>(p - at_ - 1)};
      at_ = p + 1;
      return true;
    }
    return false;
  }

  // Up to 18 digits, which always fit.
  bool integer(std::int64_t& value) {
    const char* p = at_;
    std::uint64_t sum = 0;
    for (; p != end_ && is_digit(*p); ++p) sum = sum * 10 + static_cast<std::uint64_t>(*p - '0');
    if (p == at_ || p - at_ > 18) return false;
    value = static_cast<std::int64_t>(sum);
    at_ = p;
    return true;
  }

  bool decimal(Decimal& number) {
    number = {};
    if (!integer(number.whole)) return false;
    fraction(number);
    return true;
  }

  // A number of `Unit`s; the caller reads the unit's text.
  template <typename Unit>
  [[gnu::always_inline]] bool span(Nanos& value) {
    Cursor c = *this;
    Decimal number;
    if (!c.integer(number.whole)) return false;
    if (c.thousandths(number)) {
      if (!number.to_span<Unit>(value)) return false;  // with a constant scale, and so quicker
    } else {
      c.fraction(number);
      if (!number.to_span<Unit>(value)) return false;
    }
    *this = c;
    return true;
  }
  [[gnu::always_inline]] bool seconds(Nanos& value) { return span<std::chrono::seconds>(value); }
  // The same, quicker for the "0.01" of CPU times.
  [[gnu::always_inline]] bool cpu_seconds(Nanos& value) {
    if (left() < 5 || !is_digit(at_[0]) || at_[1] != '.' || !is_digit(at_[2]) ||
        !is_digit(at_[3]) || is_digit(at_[4]))
      return seconds(value);
    value = std::chrono::milliseconds((at_[0] - '0') * 1000 + (at_[2] - '0') * 100 +
                                      (at_[3] - '0') * 10);
    at_ += 4;
    return true;
  }
  [[gnu::always_inline]] bool millis(Nanos& value) {
    return span<std::chrono::milliseconds>(value);
  }

  // "33M", "9216K", "12.5G" or "0.0B".
  [[gnu::always_inline]] bool size(Bytes& bytes) {
    Cursor c = *this;
    std::int64_t whole = 0;
    if (!c.integer(whole)) return false;
    const char unit = c.peek();
    if (unit != 'K' && unit != 'M') return uncommon_size(bytes);
    const int shift = shift_for(unit);
    if (whole >= kMaxBytes >> shift) return false;
    bytes = whole << shift;
    at_ = c.at_ + 1;
    return true;
  }
  bool size(std::optional<Bytes>& bytes) {
    Bytes value = 0;
    if (!size(value)) return false;
    bytes = value;
    return true;
  }

 private:
  // Takes the point and the decimals, if there are any.
  [[gnu::always_inline]] void fraction(Decimal& number) {
    if (at_fraction() && !ten_millionths(number)) any_decimals(number);
  }
  void any_decimals(Decimal& number) {
    const char* const first = at_ + 1;
    const char* const last_kept = end_ - first > 9 ? first + 9 : end_;
    const char* p = first;
    std::int64_t digits = 0;
    for (; p != last_kept && is_digit(*p); ++p) digits = digits * 10 + (*p - '0');
    number.fraction = digits;
    number.places = static_cast<int>(p - first);
    while (p != end_ && is_digit(*p)) ++p;
    at_ = p;
  }

  // The same for two or three decimals, as unified logs have.
  [[gnu::always_inline]] bool thousandths(Decimal& number) {
    if (left() < 4 || *at_ != '.' || !is_digit(at_[1]) || !is_digit(at_[2])) return false;
    const bool has_third = is_digit(at_[3]);
    if (has_third && is_digit(peek(4))) return false;
    number.fraction = (at_[1] - '0') * 100 + (at_[2] - '0') * 10 + (has_third ? at_[3] - '0' : 0);
    number.places = 3;
    at_ += has_third ? 4 : 3;
    return true;
  }

  // The same for seven decimals and a blank, as JDK 8 has. All seven are read at once, by adding
  // neighbouring digits, then pairs, then fours.
  [[gnu::always_inline]] bool ten_millionths(Decimal& number) {
    if (std::endian::native != std::endian::little || peek(8) != ' ') return false;
    std::uint64_t word = 0;
    std::memcpy(&word, at_, sizeof word);
    word = (word ^ 0x3030303030303030) & ~std::uint64_t{0xff};  // the point becomes a zero
    if (((word | (word + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0) != 0) return false;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    number.fraction = static_cast<std::int64_t>((word * 10000 + (word >> 32)) & 0xffffffff);
    number.places = 7;
    at_ += sizeof word;
    return true;
  }

  bool uncommon_size(Bytes& bytes) {
    Cursor c = *this;
    Decimal number;
    if (!c.decimal(number)) return false;
    const int shift = shift_for(c.peek());
    if (shift < 0 || number.whole >= kMaxBytes >> shift) return false;
    bytes = number.whole << shift;
    if (number.fraction != 0) {
      bytes = static_cast<Bytes>(number.value() * static_cast<double>(Bytes{1} << shift));
    }
    at_ = c.at_ + 1;
    return true;
  }

  bool at_fraction() const {
    return left() >= 2 && (*at_ == '.' || *at_ == ',') && is_digit(at_[1]);
  }

  static int shift_for(char unit) {
    switch (unit) {
      case 'B':
        return 0;
      case 'K':
        return 10;
      case 'M':
        return 20;
      case 'G':
        return 30;
      case 'T':
        return 40;
      default:
        return -1;
    }
  }

  const char* at_;
  const char* end_;
};

}  // namespace gcconv
