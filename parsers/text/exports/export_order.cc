#include "parsers/text/exports/export_order.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

#include "parsers/text/repair/line_order.h"

namespace gcconv {
namespace {

using EntryList = std::vector<const ExportEntry*>;

constexpr std::size_t kMostEntriesTried = 2000;

EntryList list_of(const std::vector<ExportEntry>& entries) {
  EntryList list;
  list.reserve(entries.size());
  for (const ExportEntry& entry : entries) list.push_back(&entry);
  return list;
}

// Each sender's entries. They are also split by the unexplained `field`, if there is one of that
// name.
std::map<std::string, EntryList> by_sender(const EntryList& entries, std::string_view field = {}) {
  std::map<std::string, EntryList> groups;
  for (const ExportEntry* entry : entries) {
    const auto extra = std::ranges::find(entry->unexplained, field, &HeldField::name);
    groups[entry->sender + std::to_string(entry->pid.value_or(0)) +
           (extra == entry->unexplained.end() ? "" : extra->value)]
        .push_back(entry);
  }
  return groups;
}

Count count_runs_and_faults(const std::map<std::string, EntryList>& groups, Format only) {
  Count count = 0;
  for (const auto& [sender, entries] : groups) {
    Probe probe(only);
    for (const ExportEntry* entry : entries) probe.read_text(entry->text);
    count += probe.count_runs_and_faults();
  }
  return count;
}

// One without a time stays behind the entry before it.
EntryList sorted_by_time(const EntryList& entries) {
  std::vector<std::pair<Nanos, const ExportEntry*>> timed;
  timed.reserve(entries.size());
  for (const ExportEntry* entry : entries)
    timed.emplace_back(
        entry->time.reading().value_or(timed.empty() ? Nanos::min() : timed.back().first), entry);
  std::stable_sort(timed.begin(), timed.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  EntryList sorted;
  sorted.reserve(entries.size());
  for (const auto& [time, entry] : timed) sorted.push_back(entry);
  return sorted;
}

// For exports that were joined, and may overlap. Each stays whole, so that a repeat is one stretch.
EntryList with_stretches_sorted(const EntryList& entries) {
  std::multimap<Nanos, EntryList> stretches;
  EntryList* stretch = nullptr;
  Nanos latest = Nanos::min();
  for (const ExportEntry* entry : entries) {
    const Nanos time = entry->time.reading().value_or(latest);
    if (std::exchange(latest, time) > time || stretch == nullptr)
      stretch = &stretches.emplace(time, EntryList())->second;
    stretch->push_back(entry);
  }
  EntryList sorted;
  for (const auto& [start, own] : stretches) sorted.insert(sorted.end(), own.begin(), own.end());
  return sorted;
}

// Whether the clocks in their lines show that entries which share a time are the wrong way round.
bool has_ties_newest_first(const EntryList& entries) {
  OrderVote vote;
  for (const auto& [sender, own] : by_sender(entries)) {
    std::optional<Nanos> latest;
    vote.restart();
    for (const ExportEntry* entry : own) {
      if (std::exchange(latest, entry->time.reading()) != entry->time.reading()) vote.restart();
      vote.add_line(entry->text);
    }
  }
  return vote.says_newest_first();
}

}  // namespace

bool is_newest_first(const std::vector<ExportEntry>& entries) {
  EntryList sample = list_of(entries);
  sample.resize(std::min(sample.size(), kMostEntriesTried));
  OrderVote vote;
  for (const auto& [sender, own] : by_sender(sample)) {
    vote.restart();
    for (const ExportEntry* entry : own) {
      const std::optional<Nanos> time = entry->time.reading();
      time ? vote.add_time(*time) : vote.add_line(entry->text);
    }
  }
  return vote.says_newest_first();
}

bool is_in_order(const std::vector<ExportEntry>& entries) {
  // A container's two outputs are stamped apart.
  std::array<std::unordered_map<std::string_view, Nanos>, 2> latest;
  for (const ExportEntry& entry : entries) {
    const std::optional<Nanos> time = entry.time.reading();
    if (!time) continue;
    Nanos& before =
        latest[entry.from_stderr ? 1 : 0].try_emplace(entry.sender, *time).first->second;
    if (*time < before) return false;
    before = *time;
  }
  return !is_newest_first(entries);
}

// Entries that share a time may be listed in either direction, whichever the rest are. And a
// store's times can be worse than its order. So each arrangement is tried, and sorting wins a tie.
void put_in_order(std::vector<ExportEntry>& entries, Format only) {
  if (is_in_order(entries)) return;
  EntryList forwards = list_of(entries);
  EntryList backwards(forwards.rbegin(), forwards.rend());
  if (is_newest_first(entries)) std::swap(forwards, backwards);

  EntryList best;
  Count fewest = std::numeric_limits<Count>::max();
  for (const EntryList& arrangement : {sorted_by_time(forwards), sorted_by_time(backwards),
                                       with_stretches_sorted(forwards), forwards}) {
    if (arrangement == best || has_ties_newest_first(arrangement)) continue;
    const Count count = count_runs_and_faults(by_sender(arrangement), only);
    if (count < std::exchange(fewest, std::min(count, fewest))) best = arrangement;
    if (count <= 1) break;
  }
  if (best.empty()) best = sorted_by_time(forwards);
  std::vector<ExportEntry> ordered;
  ordered.reserve(entries.size());
  for (const ExportEntry* entry : best)
    ordered.push_back(std::move(entries[entry - entries.data()]));
  entries = std::move(ordered);
}

std::optional<std::string> find_sender_field(const std::vector<ExportEntry>& sample, Format only) {
  constexpr std::size_t kMostFieldsTried = 32;
  std::map<std::string_view, std::set<std::string_view>> values;
  EntryList entries = list_of(sample);
  entries.resize(std::min(entries.size(), kMostEntriesTried));
  for (const ExportEntry* entry : entries) {
    for (const HeldField& field : entry->unexplained) values[field.name].insert(field.value);
  }
  std::erase_if(values, [](const auto& field) { return field.second.size() < 2; });
  if (values.empty()) return std::nullopt;

  std::optional<std::string> best;
  Count fewest = count_runs_and_faults(by_sender(entries), only);
  std::size_t tried = 0;
  for (const auto& [name, distinct] : values) {
    if (fewest <= 2 || tried++ == kMostFieldsTried) break;
    // A field that differs from one collection to the next also leaves no faults, so each sender
    // must have had some entries.
    if (distinct.size() * 2 > entries.size() || time_in_field(*distinct.begin()).known()) continue;
    const Count count = count_runs_and_faults(by_sender(entries, name), only);
    if (count < std::exchange(fewest, std::min(count, fewest))) best = name;
  }
  return best;
}

}  // namespace gcconv
