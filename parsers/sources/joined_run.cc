#include "parsers/sources/joined_run.h"

#include <algorithm>
#include <utility>

namespace gcconv {

JoinedRun::JoinedRun(const Run& own, Parts parts, Destination& next)
    : own_(own), parts_(std::move(parts)) {
  if (parts_.logged != Logged::kNothing) parts_.process.totals.clear();
  update_run(own);
  next_ = next.open_run(run_);
}

void JoinedRun::update_run(const Run& own) {
  const Run& watched = *parts_.process.run;
  run_ = own;
  run_.id = {parts_.source, 1};
  run_.pid = watched.pid;
  if (run_.process.empty()) run_.process = watched.process;
  if (run_.entry_assembly.empty()) run_.entry_assembly = watched.entry_assembly;
  if (run_.runtime_version.empty()) run_.runtime_version = watched.runtime_version;
  if (!run_.collector.known()) run_.collector = watched.collector;
  if (!run_.heap_max) run_.heap_max = watched.heap_max;
  if (!run_.pause_goal) run_.pause_goal = watched.pause_goal;
  run_.covers.process = true;
  if (parts_.logged == Logged::kAll) run_.covers.pauses = run_.covers.cycles = true;

  if (!origin_ && own.first.wall) {
    origin_ = *own.first.wall - *own.first.elapsed;
    zone_ = own.first.zone;
  }
  if (!origin_) return;
  if (const Stamp first = on_own_clock(watched.first);
      parts_.logged != Logged::kLatestPart && first.elapsed < run_.first.elapsed)
    run_.first = first;
  if (const Stamp last = on_own_clock(watched.last); last.elapsed > run_.last.elapsed)
    run_.last = last;
}

// A runtime's clock starts a moment after its process does.
Stamp JoinedRun::on_own_clock(const Stamp& stamp) const {
  const Nanos elapsed = std::clamp(*stamp.wall - *origin_, Nanos{}, kMaxElapsed);
  return {elapsed, *origin_ + elapsed, zone_};
}

template <typename Record>
void JoinedRun::pass_on(std::deque<Record>& records, Nanos time) {
  for (; !records.empty(); records.pop_front()) {
    Record record = records.front();
    record.start = on_own_clock(record.start);
    if (record.start.elapsed > time) return;
    if (record.start.elapsed >= run_.first.elapsed) send(*next_, record);
  }
}

void JoinedRun::catch_up(std::optional<Nanos> time) {
  update_run(own_);
  if (!origin_ || !time) return;
  pass_on(parts_.process.totals, *time);
  pass_on(parts_.process.samples, *time);
  pass_on(parts_.process.markers, *time);
  pass_on(parts_.process.losses, *time);
}

void JoinedRun::on_cycle(const Cycle& cycle) {
  if (!knows_first_allocation_) knows_first_allocation_ = cycle.allocated.has_value();
  on_record(cycle);
}

void JoinedRun::add_allocation(Allocation allocation) {
  if (!origin_ || !allocation.start.wall) return;
  allocation.start = on_own_clock(allocation.start);
  if (allocation.start.elapsed > run_.last.elapsed) allocation.start = run_.last;
  if (allocation.start.elapsed < run_.first.elapsed) allocation.start = run_.first;
  next_->on_allocation(allocation);
}

void JoinedRun::finish(const Run& own) {
  catch_up(kMaxElapsed);
  update_run(own);
  parts_.before_finish(*this);
  if (origin_ && knows_first_allocation_) {
    const Nanos before =
        *knows_first_allocation_ ? Nanos{} : *own.first.elapsed - *run_.first.elapsed;
    const Nanos after =
        own.covers.allocation_to_end ? Nanos{} : *run_.last.elapsed - *own.last.elapsed;
    run_.time_without_allocation = before + after;
  }
  parts_.process.settings.send_to(*next_, run_);
  next_->finish(run_);
}

}  // namespace gcconv
