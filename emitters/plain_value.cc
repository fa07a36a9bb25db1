#include "emitters/plain_value.h"

#include <algorithm>
#include <cmath>

#include "emitters/escape.h"
#include "model/records/time_text.h"

namespace gcconv {
namespace {

// `PerUnit` is 10^6 or 10^9. Decimals come in threes, as many as are needed and at least three.
template <std::uint32_t PerUnit>
void write_span(Buffer& out, Nanos span) {
  if (span < Nanos{}) out << '-';
  const auto count = static_cast<std::uint64_t>(std::chrono::abs(span).count());
  write_integer(out, static_cast<std::int64_t>(count / PerUnit));
  auto rest = static_cast<std::uint32_t>(count % PerUnit);
  char* at = out.room(10);
  *at++ = '.';
  for (std::uint32_t scale = PerUnit / 1000; scale > 0; scale /= 1000) {
    const std::uint32_t three = rest / scale;
    *at++ = static_cast<char>('0' + three / 100);
    *at++ = static_cast<char>('0' + three / 10 % 10);
    *at++ = static_cast<char>('0' + three % 10);
    rest %= scale;
    if (rest == 0) break;
  }
  out.end_at(at);
}

void write_real(Buffer& out, double number) {
  constexpr std::size_t kMaxLength = 400;  // the smallest double has 324 decimals
  char* const at = out.room(kMaxLength);
  char* const end =
      std::to_chars(at, at + kMaxLength, number == 0 ? 0.0 : number, std::chars_format::fixed).ptr;
  out.end_at(end);
  if (std::find(at, end, '.') == end) out << ".0";
}

bool is_writable(const Value& value) {
  const auto* real = std::get_if<double>(&value);
  return is_known(value) && (real == nullptr || std::isfinite(*real));
}

}  // namespace

void write_plain(Buffer& out, const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    write_integer(out, *whole);
  } else if (const auto* millis = std::get_if<Millis>(&value)) {
    write_span<1'000'000>(out, millis->span);
  } else if (const auto* seconds = std::get_if<Seconds>(&value)) {
    write_span<1'000'000'000>(out, seconds->span);
  } else if (const auto* time = std::get_if<WallTime>(&value)) {
    out.end_at(write_time(out.room(kMaxTimeLength), *time));
    out << 'Z';
  } else if (const auto* local = std::get_if<LocalTime>(&value)) {
    out.end_at(write_time(out.room(kMaxTimeLength), local->as_if_utc));
  } else if (const auto* flag = std::get_if<bool>(&value)) {
    out << (*flag ? "true" : "false");
  } else if (const auto* real = std::get_if<double>(&value);
             real != nullptr && std::isfinite(*real)) {
    write_real(out, *real);
  }
}

void write_json(Buffer& out, const Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    write_json_text(out, *text);
  } else if (std::holds_alternative<WallTime>(value) || std::holds_alternative<LocalTime>(value)) {
    write_plain(out << '"', value);
    out << '"';
  } else if (is_writable(value)) {
    write_plain(out, value);
  } else {
    out << "null";
  }
}

std::string plain_text(const Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) return std::string(*text);
  Buffer out;
  write_plain(out, value);
  return std::string(out.view());
}

}  // namespace gcconv
