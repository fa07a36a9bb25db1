#include "cmd/output/ranked_table.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "model/records/sorting.h"
#include "model/records/usage_error.h"

namespace gcconv {
namespace {

// Both are known, and of one column.
bool is_less(const Value& a, const Value& b, std::span<const std::string_view> word_order) {
  if (const auto x = number_in(a), y = number_in(b); x && y) return *x < *y;
  if (a.index() != b.index()) return a.index() < b.index();
  if (const auto* time = std::get_if<WallTime>(&a)) return *time < std::get<WallTime>(b);
  if (const auto* local = std::get_if<LocalTime>(&a))
    return local->as_if_utc < std::get<LocalTime>(b).as_if_utc;
  if (const auto* flag = std::get_if<bool>(&a)) return !*flag && std::get<bool>(b);
  const auto text = [](const Value& value) { return std::get<std::string_view>(value); };
  if (!word_order.empty())
    return std::ranges::find(word_order, text(a)) < std::ranges::find(word_order, text(b));
  return text(a) < text(b);
}

}  // namespace

std::size_t column_index(std::string_view name, const std::vector<Column>& columns) {
  const auto found = std::ranges::find(columns, name, &Column::name);
  if (found != columns.end()) return found - columns.begin();
  std::vector<std::string_view> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(column.name);
  throw unknown_word("column", name, names);
}

TableShape shape_table(const TableSettings& settings, std::vector<Column> columns, JsonFrame frame,
                       const std::vector<std::string_view>& usual) {
  std::vector<std::size_t> shown;
  if (!settings.columns.empty()) {
    for (const std::string& name : settings.columns) shown.push_back(column_index(name, columns));
  } else if (settings.for_people() && !usual.empty()) {
    for (const std::string_view name : usual) shown.push_back(column_index(name, columns));
  } else {
    for (std::size_t i = 0; i < columns.size(); ++i) shown.push_back(i);
  }
  if (settings.sort) column_index(settings.sort->column, columns);
  return {settings.format, std::move(columns), std::move(shown), !settings.no_header,
          std::move(frame)};
}

RankedTable::RankedTable(const Context& context, const TableSettings& settings,
                         const TableShape& shape)
    : table_(make_table_writer(context.output.buffer(), shape, context.style(shape.format))),
      limit_(settings.limit_or(std::numeric_limits<std::size_t>::max())) {
  if (!settings.sort) return;
  column_ = column_index(settings.sort->column, shape.columns);
  word_order_ = shape.columns[*column_].order;
  ascending_ = settings.sort->ascending;
}

void RankedTable::add(std::span<const Value> row) {
  if (!column_) {
    if (written_++ < limit_) table_->add(row, Tone::kPlain);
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
  sort_stably(held_, [&](const Row& first, const Row& second) {
    const Value& a = first.values[*column_];
    const Value& b = second.values[*column_];
    if (!is_known(a) || !is_known(b)) return is_known(a);
    return ascending_ ? is_less(a, b, word_order_) : is_less(b, a, word_order_);
  });
  if (held_.size() > limit_) held_.resize(limit_);
}

void RankedTable::finish(std::span<const Value> total) {
  sort_and_cut();
  for (const Row& row : held_) table_->add(row.values, Tone::kPlain);
  if (!total.empty()) table_->add(total, Tone::kHeading);
  table_->finish();
}

}  // namespace gcconv
