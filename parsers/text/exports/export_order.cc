#include "parsers/text/exports/export_order.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "parsers/text/line_order.h"

namespace gcconv {
namespace {

using EntryList = std::vector<const ExportEntry*>;

constexpr std::size_t kMostEntriesTried = 2000;
constexpr std::size_t kMostSenders = 64;

std::optional<Nanos> time_of(const ExportEntry& entry) {
  return entry.time.wall ? entry.time.wall->time_since_epoch() : entry.time.relative;
}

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
  for (const ExportEntry* entry :
       std::span(entries).first(std::min(entries.size(), kMostEntriesTried))) {
    const auto extra = std::ranges::find(entry->unexplained, field, &Field::name);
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

void sort_by_time(EntryList& entries) {
  std::stable_sort(entries.begin(), entries.end(), [](const ExportEntry* a, const ExportEntry* b) {
    return time_of(*a) < time_of(*b);
  });
}

}  // namespace

bool is_newest_first(const std::vector<ExportEntry>& sample) {
  OrderVote vote;
  for (const auto& [sender, entries] : by_sender(list_of(sample))) {
    vote.restart();
    for (const ExportEntry* entry : entries) {
      const std::optional<Nanos> time = time_of(*entry);
      time ? vote.add_time(*time) : vote.add_line(entry->text);
    }
  }
  return vote.says_newest_first();
}

void put_in_order(std::vector<ExportEntry>& entries, bool newest_first, Format only) {
  EntryList best = list_of(entries);
  if (newest_first) std::reverse(best.begin(), best.end());
  if (std::ranges::all_of(entries,
                          [](const ExportEntry& entry) { return time_of(entry).has_value(); })) {
    // A store may list one sender's lines in several groups, and may keep lines that have one time
    // in their own order. Its times can also be worse than its order, so sorting must prove itself.
    EntryList turned = best;
    EntryList as_listed = list_of(entries);
    Count fewest = count_runs_and_faults(by_sender(best), only);
    for (EntryList* other : {&turned, &as_listed}) {
      sort_by_time(*other);
      if (*other == best) continue;
      const Count count = count_runs_and_faults(by_sender(*other), only);
      if (count < std::exchange(fewest, std::min(count, fewest))) best = *other;
    }
  }
  std::vector<ExportEntry> ordered;
  ordered.reserve(entries.size());
  for (const ExportEntry* entry : best)
    ordered.push_back(std::move(entries[entry - entries.data()]));
  entries = std::move(ordered);
}

std::optional<std::string> find_sender_field(const std::vector<ExportEntry>& sample, Format only) {
  constexpr std::size_t kMostFieldsTried = 32;
  std::map<std::string_view, std::set<std::string_view>> values;
  for (const ExportEntry& entry : sample) {
    for (const Field& field : entry.unexplained) values[field.name].insert(field.value);
  }
  std::erase_if(values, [](const auto& field) {
    return field.second.size() < 2 || field.second.size() > kMostSenders;
  });
  if (values.empty()) return std::nullopt;

  const EntryList entries = list_of(sample);
  std::optional<std::string> best;
  Count fewest = count_runs_and_faults(by_sender(entries), only);
  std::size_t tried = 0;
  for (const auto& [name, distinct] : values) {
    if (fewest <= 2 || tried++ == kMostFieldsTried) break;
    // A field that differs from one collection to the next also leaves no faults, so each sender
    // must have had some entries.
    if (distinct.size() * 3 > entries.size() || time_in_field(*distinct.begin()).known()) continue;
    const Count count = count_runs_and_faults(by_sender(entries, name), only);
    if (count < std::exchange(fewest, std::min(count, fewest))) best = name;
  }
  return best;
}

}  // namespace gcconv
