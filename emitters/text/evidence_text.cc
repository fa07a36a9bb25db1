#include "emitters/text/evidence_text.h"

#include <fmt/format.h>

#include <cmath>

#include "model/records/quantities.h"

namespace gcconv {
namespace {

// Counts and bytes are whole numbers, as they are among the metrics.
Value amount_in(std::string_view name, double amount) {
  constexpr double kLargestWhole = 1e18;
  const Unit unit = unit_of(name);
  const bool is_whole =
      unit == Unit::kBytes || (unit == Unit::kNone && amount == std::floor(amount));
  return is_whole && std::abs(amount) < kLargestWhole ? value_of(std::llround(amount))
                                                      : Value(amount);
}

std::string amount_text(std::string_view name, double amount) {
  return value_text(unit_of(name), amount_in(name, amount));
}

}  // namespace

std::string limit_text(const Threshold& limit) {
  const std::string amount = amount_text(limit.name, limit.value);
  return limit.past == Past::kFrom ? amount + " or more"
                                   : fmt::format("{} {}", word_for(limit.past), amount);
}

std::string measurement_text(const Measurement& measurement) {
  const auto& [name, value, limit] = measurement;
  std::string text = fmt::format("{} = {}", name, amount_text(name, value));
  if (!limit) return text;
  if (limit->passed_by(value)) return fmt::format("{}, which is {}", text, limit_text(*limit));
  return fmt::format("{}, where it takes {}", text, limit_text(*limit));
}

std::string evidence_in_a_line(const Measurements& evidence) {
  std::string line;
  for (const auto& [name, value, limit] : evidence) {
    line +=
        fmt::format("{}{}={}", line.empty() ? "" : "; ", name, plain_text(amount_in(name, value)));
    if (limit) line += " limit=" + plain_text(amount_in(name, limit->value));
  }
  return line;
}

void write_evidence(JsonWriter& json, const Measurements& evidence) {
  json.each(evidence, [&](const Measurement& one) {
    json.object([&] {
      json.key("name").value(one.name);
      json.key("value").value(amount_in(one.name, one.value));
      json.key("limit").value(one.limit ? amount_in(one.name, one.limit->value) : Value());
    });
  });
}

}  // namespace gcconv
