#include "parsers/fragments/jstat_table.h"

#include <algorithm>
#include <cmath>

#include "model/runtimes/hotspot/terms.h"
#include "parsers/text/cursor.h"

namespace gcconv::fragments {
namespace {

using JstatColumn = JstatTable::Column;

struct ColumnTitle {
  std::string_view title;
  JstatColumn column;
};

constexpr ColumnTitle kColumnTitles[] = {
    {"Timestamp", JstatColumn::kUptime},
    {"S0C", JstatColumn::kFirstSurvivorCapacity},
    {"S1C", JstatColumn::kSecondSurvivorCapacity},
    {"S0", JstatColumn::kFirstSurvivorPercent},
    {"EC", JstatColumn::kEdenCapacity},
    {"OC", JstatColumn::kOldCapacity},
    {"E", JstatColumn::kEdenPercent},
    {"YGC", JstatColumn::kYoungCount},
    {"FGC", JstatColumn::kFullCount},
    {"CGC", JstatColumn::kConcurrentCount},
    {"GCT", JstatColumn::kGcTime},
};

// Pasting can turn blanks into tabs.
bool is_cell_gap(char c) { return c == ' ' || c == '\t'; }

std::string_view next_cell(Cursor& in) {
  in.take_while(is_cell_gap);
  return in.take_while([](char c) { return !is_cell_gap(c); });
}

// The first title of -gc and -gcnew, -gcutil and -gccause, the capacities, and -gcold.
bool starts_jstat_header(const Cursor& in) {
  return in.at("Timestamp") || in.at("S0") || in.at("NGCMN") || in.at("OGCMN") || in.at("MCMN") ||
         in.at("PGCMN") || in.at("MC ") || in.at("PC ");
}

// "46.67" or "46,67". A counter that the JVM lacks is "-", and 0 divided by 0 is one of the others.
bool scan_cell(std::string_view text, std::optional<Decimal>& number) {
  number.reset();
  if (text == "-" || text == "?" || text == "NaN" || text == "\xef\xbf\xbd") return true;
  Cursor in(text);
  return in.decimal(number.emplace()) && in.done();
}

bool to_uptime_or_total(const std::optional<Decimal>& number, std::optional<Nanos>& span) {
  return !number || number->to_span<std::chrono::seconds>(span.emplace());
}

bool to_counter(const std::optional<Decimal>& number, std::optional<Count>& count) {
  if (number) count = number->whole;
  return !number || number->places == 0;
}

// What the cells of a row say of the heap's spaces.
struct SpacesInRow {
  void add(JstatColumn column, const std::optional<Decimal>& number) {
    const double value = number ? number->value() : 0;
    switch (column) {
      case JstatColumn::kFirstSurvivorPercent:
        uses_first_survivor = value > 0;
        return;
      case JstatColumn::kEdenPercent:
        lacks_eden = !number;
        return;
      case JstatColumn::kFirstSurvivorCapacity:
        uses_first_survivor = value > 0;
        survivors_differ_by += value;
        break;
      case JstatColumn::kSecondSurvivorCapacity:
        survivors_differ_by -= value;
        break;
      case JstatColumn::kEdenCapacity:
        lacks_eden = value < 1;
        break;
      case JstatColumn::kOldCapacity:
        break;
      default:
        return;
    }
    committed_kib += value;
  }

  double committed_kib = 0;
  double survivors_differ_by = 0;
  bool uses_first_survivor = false;
  bool lacks_eden = false;
};

}  // namespace

// -gcutil in JDK 11 and later. JDK 8 has no CGC and CGCT, and JDK 7 has P in place of M and CCS.
// "  S0     S1     E      O      M     CCS    YGC     YGCT     FGC    FGCT     CGC    CGCT    GCT"
std::optional<JstatTable> JstatTable::from_header(std::string_view text) {
  constexpr std::size_t kMostColumns = 32;
  Cursor in(text);
  in.take_while(is_cell_gap);
  if (!starts_jstat_header(in)) return std::nullopt;

  JstatTable table;
  for (std::string_view title = next_cell(in); !title.empty(); title = next_cell(in)) {
    table.has_causes_ = title == "LGCC";
    if (table.has_causes_) break;
    const auto* known = std::ranges::find(kColumnTitles, title, &ColumnTitle::title);
    const bool is_known = known != std::end(kColumnTitles);
    const bool is_title =
        is_known || std::ranges::all_of(title, [](char c) { return is_upper(c) || is_digit(c); });
    if (!is_title || table.columns_.size() == kMostColumns) return std::nullopt;
    table.columns_.push_back(is_known ? known->column : Column::kOther);
  }
  if (!table.has(Column::kYoungCount)) return std::nullopt;
  return table;
}

bool JstatTable::has(Column column) const { return std::ranges::count(columns_, column) > 0; }

// "  0.00  98.62   0.00  81.85  23.72   3.75     73     1.807     1     0.034    19 0.092   1.933"
// -gccause adds the last and the current cause: "G1 Evacuation Pause  No GC".
std::optional<JvmCounters> JstatTable::scan_row(std::string_view text) const {
  Cursor in(text);
  JvmCounters row;
  SpacesInRow spaces;
  for (const Column column : columns_) {
    const std::string_view cell = next_cell(in);
    std::optional<Decimal> number;
    if (!scan_cell(cell, number)) return std::nullopt;
    bool valid = true;
    switch (column) {
      case Column::kUptime:
        valid = number && to_uptime_or_total(number, row.uptime);
        break;
      case Column::kGcTime:
        // With fewer decimals than three, the row was cut inside its last cell.
        valid = (!number || number->places == 3) && to_uptime_or_total(number, row.gc_time);
        break;
      case Column::kYoungCount:
        valid = to_counter(number, row.young);
        break;
      case Column::kFullCount:
        valid = to_counter(number, row.full);
        break;
      case Column::kConcurrentCount:
        valid = to_counter(number, row.concurrent);
        break;
      default:
        spaces.add(column, number);
    }
    if (!valid) return std::nullopt;
  }
  const std::string_view causes = trim_end(in.rest());
  if (!has_causes_ && !causes.empty()) return std::nullopt;

  const double committed = spaces.committed_kib * kKiB;
  if (has(Column::kEdenCapacity) && has(Column::kOldCapacity) && committed < kMaxBytes) {
    row.committed = std::llround(committed);
  }
  if (has(Column::kFullCount) && !row.full && row.concurrent) {
    row.collector = hotspot::kZgc;
  } else if (spaces.lacks_eden && row.young == 0 && row.full && !row.concurrent) {
    row.collector = hotspot::kShenandoah;
  } else if (contains(causes, "G1 ")) {
    row.collector = hotspot::kG1;
  } else if (contains(causes, "CMS ")) {
    row.collector = hotspot::kCms;
  }
  // G1 never uses its first survivor space. CMS keeps its two equal, and has no such cause.
  row.suspects = {.g1 = !spaces.uses_first_survivor,
                  .cms = spaces.survivors_differ_by == 0 && !contains(causes, "Ergonomics")};
  row.has_no_concurrent_cycles =
      has(Column::kConcurrentCount) && !row.concurrent && !row.collector.known();
  return row;
}

bool JstatTable::resembles_row(std::string_view text) const {
  Cursor in(text);
  std::size_t cells = 0;
  for (std::optional<Decimal> number; scan_cell(next_cell(in), number);) ++cells;
  return cells > columns_.size() / 2;
}

}  // namespace gcconv::fragments
