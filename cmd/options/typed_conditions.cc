#include "cmd/options/typed_conditions.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/records/real_number.h"
#include "model/records/usage_error.h"
#include "model/registry/catalog.h"
#include "model/time/durations.h"

namespace gcconv {
namespace {

struct Scale {
  std::string_view suffix;
  double factor;
};

// A bare letter is binary, as in -Xmx2g.
constexpr Scale kSizes[] = {{"B", 1},        {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
                            {"TiB", 0x1p40}, {"K", 0x1p10},   {"M", 0x1p20},   {"G", 0x1p30},
                            {"T", 0x1p40},   {"KB", 1e3},     {"MB", 1e6},     {"GB", 1e9},
                            {"TB", 1e12}};
std::optional<double> bytes_in(std::string_view suffix) {
  const auto folded = [](char c) { return c | 0x20; };
  const auto* found = std::ranges::find_if(kSizes, [&](const Scale& s) {
    return std::ranges::equal(s.suffix, suffix, {}, folded, folded);
  });
  return found == std::end(kSizes) ? std::nullopt : std::optional(found->factor);
}

std::optional<double> in_unit(Unit unit, double number, std::string_view suffix) {
  if (suffix.empty() || (unit == Unit::kPercent && suffix == "%")) return number;
  if (unit == Unit::kBytesPerSecond && suffix.ends_with("/s")) suffix.remove_suffix(2);
  if (unit == Unit::kBytes || unit == Unit::kBytesPerSecond) {
    if (const auto factor = bytes_in(suffix)) return number * *factor;
  }
  return std::nullopt;
}

// "-1h30m", in the metric's unit.
std::optional<double> duration_in_unit(Unit unit, std::string_view text) {
  const double sign = text.starts_with('-') ? -1 : 1;
  const std::optional<WrittenDuration> span =
      scan_duration(text.substr(text.starts_with('+') || sign < 0 ? 1 : 0));
  if (!span || (unit != Unit::kMillis && unit != Unit::kSeconds)) return std::nullopt;
  return sign * (unit == Unit::kMillis ? to_millis(span->length) : to_seconds(span->length));
}

void parse_limit(std::string_view text, bool of_changes, Condition& condition) {
  const std::string_view name = condition.metric->name;
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  std::string_view suffix = text.substr(text.starts_with('+') ? 1 : 0);
  const std::optional<double> taken = take_real_number(suffix);
  if (!taken)
    throw UsageError(fmt::format("--fail-if '{}' does not end in a number", condition.text));
  const double number = *taken;

  if (has_sign && suffix == "%") {
    if (!of_changes) {
      throw UsageError(
          fmt::format("--fail-if '{}' is about a change, which only compare has", condition.text));
    }
    condition.subject = Condition::Subject::kChangeInPercent;
    condition.limit = number;
    return;
  }
  std::optional<double> limit = in_unit(unit_of(name), number, suffix);
  if (!limit) limit = duration_in_unit(unit_of(name), text);
  if (!limit) {
    throw UsageError(
        fmt::format("--fail-if '{}': {} cannot be in '{}'{}", condition.text, name, suffix,
                    of_changes && suffix == "%" ? "; a change needs its sign, as in +10%" : ""));
  }
  condition.limit = *limit;
  if (has_sign && of_changes) condition.subject = Condition::Subject::kChange;
}

}  // namespace

Condition parse_condition(std::string_view text, bool of_changes) {
  using Test = Condition::Test;
  Condition condition{.text = std::string(text)};
  std::string compact = condition.text;
  std::erase(compact, ' ');
  const std::size_t at = compact.find_first_of("<>=!");
  const std::string_view rest = std::string_view(compact).substr(std::min(at, compact.size()));
  const auto test = std::ranges::find_if(
      kWords<Test>, [&](std::string_view sign) { return rest.starts_with(sign); });
  if (test == kWords<Test>.end()) {
    throw UsageError(
        fmt::format("--fail-if '{}' is not like 'pause_p99_ms>200'; quote it, or the shell takes "
                    "the > for itself",
                    text));
  }
  condition.test = *enum_for<Test>(*test);

  const std::optional<std::size_t> metric = all_metrics().find(compact.substr(0, at));
  if (!metric) throw unknown_word("metric", compact.substr(0, at), all_metrics().names());

  const Metric& about = all_metrics()[*metric];
  condition.metric = &about;
  if (about.is_number()) {
    parse_limit(rest.substr(test->size()), of_changes, condition);
  } else if (of_changes || about.type == ColumnType::kTime) {
    throw UsageError(fmt::format("--fail-if '{}': {} is not a number", text, about.name));
  } else if (condition.test == Test::kEqual || condition.test == Test::kNotEqual) {
    condition.word = rest.substr(test->size());
  } else {
    throw UsageError(
        fmt::format("--fail-if '{}': {} is text, so only == and != apply", text, about.name));
  }
  return condition;
}

std::optional<Bytes> scan_size(std::string_view text) {
  const std::optional<double> number = take_real_number(text);
  const std::optional<double> size = number ? in_unit(Unit::kBytes, *number, text) : std::nullopt;
  return size >= 0 && size <= static_cast<double>(kMaxBytes)
             ? std::optional(static_cast<Bytes>(*size))
             : std::nullopt;
}

}  // namespace gcconv
