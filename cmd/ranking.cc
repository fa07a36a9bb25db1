#include "cmd/ranking.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "model/rules/rule.h"

namespace gcconv {
namespace {

// Both are known, and of one column.
bool is_less(const Value& a, const Value& b) {
  if (const auto x = number_in(a), y = number_in(b); x && y) return *x < *y;
  if (a.index() != b.index()) return a.index() < b.index();
  if (const auto* time = std::get_if<WallTime>(&a)) return *time < std::get<WallTime>(b);
  if (const auto* flag = std::get_if<bool>(&a)) return !*flag && std::get<bool>(b);
  const auto text = [](const Value& value) { return std::get<std::string_view>(value); };
  if (const auto x = enum_for<Severity>(text(a)), y = enum_for<Severity>(text(b)); x && y) {
    return *x < *y;
  }
  return text(a) < text(b);
}

}  // namespace

std::optional<std::string> sort_column(const Arguments& arguments) {
  const std::optional<std::string> order = arguments.one("sort");
  return order ? std::optional(order->substr(0, order->find(':'))) : std::nullopt;
}

std::size_t column_index(std::string_view name, const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw unknown_word("column", name, names);
  return found - names.begin();
}

RankedTable::RankedTable(const Arguments& arguments, TableWriter table,
                         const std::vector<std::string_view>& names)
    : table_(std::move(table)),
      limit_(arguments.count("limit", 0).value_or(std::numeric_limits<Count>::max())) {
  const std::optional<std::string> name = sort_column(arguments);
  if (!name) return;
  column_ = column_index(*name, names);
  const std::string direction = arguments.one("sort")->substr(name->size());
  ascending_ = direction == ":asc";
  if (!ascending_ && !direction.empty() && direction != ":desc") {
    throw UsageError(fmt::format("--sort takes :asc or :desc after the name, not '{}'", direction));
  }
}

void RankedTable::add(std::span<const Value> row) {
  if (!column_) {
    if (written_++ < limit_) table_.add(row);
    return;
  }
  Row& kept = held_.emplace_back(Row{{row.begin(), row.end()}, {}});
  for (const Value& value : row) {
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      kept.text.insert(kept.text.end(), text->begin(), text->end());
    }
  }
  const char* copy = kept.text.data();
  for (Value& value : kept.values) {
    if (auto* text = std::get_if<std::string_view>(&value)) {
      *text = {std::exchange(copy, copy + text->size()), text->size()};
    }
  }
  if (held_.size() / 2 > limit_) sort_and_cut();
}

void RankedTable::sort_and_cut() {
  std::ranges::stable_sort(held_, [&](const Row& first, const Row& second) {
    const Value& a = first.values[*column_];
    const Value& b = second.values[*column_];
    if (!is_known(a) || !is_known(b)) return is_known(a);
    return ascending_ ? is_less(a, b) : is_less(b, a);
  });
  if (held_.size() > limit_) held_.resize(limit_);
}

void RankedTable::finish(std::span<const Value> total) {
  sort_and_cut();
  for (const Row& row : held_) table_.add(row.values);
  if (!total.empty()) table_.add(total, Tone::kHeading);
  table_.finish();
}

}  // namespace gcconv
