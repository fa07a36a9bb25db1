#include "emitters/html/page_records.h"

#include <algorithm>
#include <functional>

#include "model/analysis/pauses/listed_stop.h"

namespace gcconv {
namespace {

// The largest number that each of `sizes` can be cut to, so that their sum is within `room`.
std::size_t fair_share(std::vector<std::size_t> sizes, std::size_t room) {
  std::ranges::sort(sizes);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const std::size_t share = room / (sizes.size() - i);
    if (sizes[i] > share) return share;
    room -= sizes[i];
  }
  return sizes.empty() ? 0 : sizes.back();
}

// Returns the rows that are left.
std::size_t share_out(const std::vector<StopRows*>& lists, std::size_t room) {
  std::vector<std::size_t> sizes;
  sizes.reserve(lists.size());
  for (const StopRows* list : lists) sizes.push_back(list->rows().size());
  const std::size_t share = fair_share(sizes, room);
  std::size_t left = 0;
  for (StopRows* list : lists) {
    list->limit_to(share);
    left += list->rows().size();
  }
  return left;
}

StopClass class_of(const Stop& stop) {
  const bool is_pause = kind_of(stop) == StopKind::kPause;
  if (stop.safepoint != nullptr &&
      is_slow_to_reach(stop.safepoint->time_to_safepoint, stop.duration()))
    return is_pause ? StopClass::kReachingPause : StopClass::kReachingSafepoint;
  return is_pause ? StopClass::kPause : StopClass::kSafepoint;
}

void add_bytes(std::optional<Bytes>& sum, std::optional<Bytes> more) {
  if (more) sum = std::min(sum.value_or(0) + *more, 1024 * kMaxBytes);
}

}  // namespace

TextNumbers::Number TextNumbers::operator()(std::string_view text) {
  constexpr std::size_t kMostTexts = 2 * NameTable::kMaxNames;  // only threads can be more
  if (text.empty()) return 0;
  if (const auto known = numbers_.find(text); known != numbers_.end()) return known->second;
  if (texts_.size() >= kMostTexts) return 0;
  const auto number = static_cast<Number>(texts_.size());
  numbers_.emplace(texts_.emplace_back(text), number);
  return number;
}

void StopRows::add(const StopRow& row) {
  rows_.push_back(row);
  // Thinning reads every row, so it waits until it can drop many.
  if (!row.stop_goes_on && rows_.size() > kMostPausesOnPage / 4 * 5) limit_to(kMostPausesOnPage);
}

void StopRows::limit_to(std::size_t most) {
  if (rows_.size() <= most) return;
  std::vector<Nanos> durations;
  durations.reserve(rows_.size());
  for (const StopRow& row : rows_) durations.push_back(row.stop_duration);
  const auto first_dropped = durations.begin() + static_cast<std::ptrdiff_t>(most);
  std::ranges::nth_element(durations, first_dropped, std::greater<>());
  longest_dropped_ = *first_dropped;

  // Of the stops that are just that long, the earliest fill the room that is left.
  std::ptrdiff_t room = std::count(durations.begin(), first_dropped, longest_dropped_);
  bool drops = false;
  bool stop_goes_on = false;
  std::erase_if(rows_, [&](const StopRow& row) {
    const bool is_tie = row.stop_duration == longest_dropped_;
    if (!stop_goes_on) drops = row.stop_duration < longest_dropped_ || (is_tie && room <= 0);
    stop_goes_on = row.stop_goes_on;
    room -= is_tie ? 1 : 0;
    return drops;
  });
}

void CycleRows::Outline::operator()(CycleRow& kept, const CycleRow& next) const {
  keep_max(kept.heap.before, next.heap.before);
  keep_max(kept.heap.committed, next.heap.committed);
  if (next.heap.after && !(kept.heap.after && *kept.heap.after <= *next.heap.after))
    kept.heap.after = next.heap.after;
  add_bytes(kept.allocated, next.allocated);
  add_bytes(kept.promoted, next.promoted);
  kept.time = std::max(kept.time, next.time);
}

void CycleRows::add(const CycleRow& row) {
  if (outline_) {
    // No row of an outline is one cycle, so none has a name.
    return outline_->add({.time = row.time + row.duration,
                          .heap = row.heap,
                          .allocated = row.allocated,
                          .promoted = row.promoted,
                          .complete = true});
  }
  rows_.push_back(row);
  limit_to(kMostPausesOnPage);
}

void CycleRows::limit_to(std::size_t most) {
  constexpr std::size_t kMostInOutline = 4000;
  if (size() <= most) return;
  if (!outline_) {
    outline_.emplace(kMostInOutline);
    for (; !rows_.empty(); rows_.pop_front()) add(rows_.front());
  }
  outline_->limit_to(most);
}

std::vector<const CycleRow*> CycleRows::rows() const {
  std::vector<const CycleRow*> all;
  all.reserve(size());
  for (const CycleRow& row : rows_) all.push_back(&row);
  if (!outline_) return all;
  for (const CycleRow& row : outline_->points()) all.push_back(&row);
  return all;
}

Halt PageRecords::halt_of(const auto& record, Name name, std::string_view detail) {
  return {record.start.elapsed,     record.duration, record.where.line,
          texts(record.where.file), texts(name),     texts(detail)};
}

void PageRecords::on_pause(const Pause& pause) {
  const CycleKind kind = pause.kind.value_or(CycleKind::kUnknown);
  unjoined_.push_back({.pause = halt_of(pause, pause.name, pause.cause.view()),
                       .gc_id = pause.gc_id,
                       .word = texts(word_for_cycle(kind, pause.name, runtime_)),
                       .kind = static_cast<std::uint8_t>(kind)});
}

void PageRecords::on_stop(const Stop& stop) {
  StopRows& list = stop.pauses > 0 ? pauses : safepoints;
  if (stop.pauses == 0) unjoined_.emplace_front();
  const bool is_kept = list.admits(stop.duration());
  for (std::size_t left = std::max<std::size_t>(stop.pauses, 1); left-- > 0;
       unjoined_.pop_front()) {
    ++list.seen;
    if (!is_kept) continue;
    StopRow& row = unjoined_.front();
    row.stop_duration = stop.duration();
    row.stop_class = class_of(stop);
    row.stop_goes_on = left > 0;
    if (left == 0 && stop.safepoint != nullptr) {
      row.safepoint = halt_of(*stop.safepoint, stop.safepoint->name, {});
      row.time_to_safepoint = stop.safepoint->time_to_safepoint;
    }
    list.add(row);
  }
}

void PageRecords::on_stall(const Stall& stall) {
  ++stalls.seen;
  if (!stalls.admits(stall.duration)) return;
  stalls.add({.pause = halt_of(stall, name_for(stall.kind), stall.thread),
              .stop_duration = stall.duration,
              .stop_class = is_for_memory(stall.kind) ? StopClass::kAllocationStall
                                                      : StopClass::kOtherStall});
}

void PageRecords::on_cycle(const Cycle& cycle) {
  const Nanos number = std::chrono::seconds(++cycles_seen_);
  (cycle.start.elapsed ? has_timed_cycles_ : has_untimed_cycles) = true;
  if (!cycle.start.elapsed && has_timed_cycles_) return;
  cycles.add({.time = cycle.start.elapsed.value_or(number),
              .duration = cycle.start.elapsed ? cycle.duration.value_or(Nanos{}) : Nanos{},
              .heap = {cycle.heap.before, cycle.complete ? cycle.heap.after : std::nullopt,
                       cycle.heap.committed},
              .allocated = cycle.allocated,
              .promoted = cycle.promoted,
              .gc_id = cycle.gc_id,
              .name = texts(cycle.name),
              .cause = texts(cycle.cause),
              .word = texts(word_for_cycle(cycle.kind, cycle.name, runtime_)),
              .kind = static_cast<std::uint8_t>(cycle.kind),
              .complete = cycle.complete});
}

// For the chart of the heap, an interval is drawn like a cycle.
void PageRecords::on_totals(const Totals& totals) {
  on_cycle(
      {.start = totals.start, .duration = totals.duration, .complete = true, .heap = totals.heap});
}

void fit_on_page(const std::vector<PageRecords*>& runs) {
  std::vector<StopRows*> pauses;
  std::vector<StopRows*> others;
  std::vector<std::size_t> cycles;
  for (PageRecords* run : runs) {
    pauses.push_back(&run->pauses);
    others.insert(others.end(), {&run->safepoints, &run->stalls});
    cycles.push_back(run->cycles.size());
  }
  // Other stops are smaller, and always have some room.
  constexpr std::size_t kMostStopsOnPage = kMostPausesOnPage / 10 * 11;
  const std::size_t pauses_kept = share_out(pauses, kMostPausesOnPage);
  share_out(others, std::min(kMostStopsOnPage - pauses_kept, kMostPausesOnPage));
  const std::size_t share = fair_share(cycles, kMostPausesOnPage);
  for (PageRecords* run : runs) run->cycles.limit_to(share);
}

}  // namespace gcconv
