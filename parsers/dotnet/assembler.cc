#include "parsers/dotnet/assembler.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace gcconv::dotnet {
namespace {

template <typename Range, typename Predicate>
auto* find_last(Range& range, const Predicate& accepts) {
  const auto found = std::find_if(range.rbegin(), range.rend(), accepts);
  return found == range.rend() ? nullptr : &*found;
}

Collection* numbered(std::vector<Collection>& collections, std::optional<std::uint32_t> number) {
  return find_last(collections,
                   [&](const Collection& gc) { return gc.announced.number == number; });
}

}  // namespace

// Suspensions.

Assembler::Suspension* Assembler::suspension_of(Tid thread) {
  return find_last(suspensions_, [&](const Suspension& open) { return open.thread == thread; });
}

// The one that stopped the threads last. Server GC works on other threads than the one that asked.
Assembler::Suspension* Assembler::gc_suspension_in_force() {
  Suspension* latest = nullptr;
  for (Suspension& open : suspensions_) {
    if (!open.for_gc() || open.restarting) continue;
    if (latest == nullptr || open.stopped >= latest->stopped) latest = &open;
  }
  return latest;
}

std::optional<Assembler::Suspension> Assembler::take_suspension(Tid thread) {
  const auto found = std::ranges::find(suspensions_, thread, &Suspension::thread);
  if (found == suspensions_.end()) return std::nullopt;
  const Suspension taken = *found;
  suspensions_.erase(found);
  return taken;
}

// Its end is missing. To pair it with a later one would make up a long pause.
void Assembler::drop_suspension(Tid thread) {
  const std::optional<Suspension> dropped = take_suspension(thread);
  if (!dropped) return;
  if (dropped->for_gc()) {
    reading_.report(Problem::kLostPause, "a pause whose end is missing was left out",
                    dropped->line);
    sink_.on_loss({.start = origin_.shifted(dropped->start),
                   .kind = LossKind::kPauses,
                   .count = 1,
                   .where = {reading_.file(), dropped->line}});
  }
  for (Collection& gc : collections_) {
    if (gc.suspender == thread) gc.suspender.reset();
  }
}

void Assembler::on(const Moment& at, const SuspendBegin& event) {
  drop_suspension(at.thread);
  if (suspensions_.size() == kMaxOpenSuspensions) {
    reading_.report(Problem::kDamaged, "too many suspensions never end; the oldest were left out",
                    at.line);
    drop_suspension(suspensions_.front().thread);
  }
  suspensions_.push_back(
      {.thread = at.thread, .reason = event.reason, .start = at.time, .line = at.line});
  if (event.reason == kSuspendForGcPrep) add_gc_thread(at.thread);
}

void Assembler::on(const Moment& at, const SuspendEnd& /*event*/) {
  Suspension* suspension = suspension_of(at.thread);
  if (suspension == nullptr) return;
  if (suspension->stopped) {
    drop_suspension(at.thread);
    return;
  }
  suspension->stopped = at.time;
  // A sampler that waited out a GC did not stop the program for that long. A GC's own wait is a
  // part of its pause, as in PerfView.
  if (!suspension->for_gc()) suspension->start = std::max(suspension->start, last_restart_);
}

void Assembler::on(const Moment& at, const RestartBegin& /*event*/) {
  last_restart_ = at.time;
  if (Suspension* suspension = suspension_of(at.thread)) suspension->restarting = at.time;
}

void Assembler::on(const Moment& at, const RestartEnd& /*event*/) {
  last_restart_ = at.time;
  const std::optional<Suspension> suspension = take_suspension(at.thread);
  if (!suspension) return;
  close_overtaken(*suspension);
  close(*suspension, at.time);
}

// A thread can lose the processor between restarting the others and saying so, for as long as a
// whole later suspension takes.
void Assembler::close_overtaken(const Suspension& later) {
  const auto overtaken = [&](const Suspension& open) {
    return open.stopped && open.stopped < later.stopped && (later.for_gc() || !open.for_gc());
  };
  for (;;) {
    const auto found = std::ranges::find_if(suspensions_, overtaken);
    if (found == suspensions_.end()) return;
    const Suspension earlier = *found;
    if (earlier.restarting) {
      suspensions_.erase(found);
      close(earlier, *earlier.restarting);
    } else {
      drop_suspension(earlier.thread);
    }
  }
}

void Assembler::close(Suspension suspension, Nanos end) {
  // Of two pauses that overlap, the second starts where the first ends.
  if (suspension.for_gc()) suspension.start = std::max(suspension.start, last_pause_end_);
  end = std::max(end, suspension.start);
  if (suspension.stopped) {
    suspension.stopped = std::clamp(*suspension.stopped, suspension.start, end);
  }
  if (suspension.for_gc()) {
    emit_ended_collections();
    emit_pause(suspension, end);
    last_pause_end_ = end;
  }

  Safepoint safepoint{.start = origin_.shifted(suspension.start),
                      .duration = end - suspension.start,
                      .name = name_of(kSuspendReasons, suspension.reason),
                      .where = {.file = reading_.file(), .line = suspension.line}};
  if (suspension.stopped) safepoint.time_to_safepoint = *suspension.stopped - suspension.start;
  sink_.on_safepoint(safepoint);
  if (suspension.for_gc()) emit_ended_collections();
}

void Assembler::emit_pause(const Suspension& suspension, Nanos end) {
  Pause pause;
  pause.start = origin_.shifted(suspension.start);
  pause.duration = end - suspension.start;
  pause.where = {.file = reading_.file(), .line = suspension.line};

  for (const Collection& gc : collections_) {
    if (gc.suspender == suspension.thread && !gc.concurrent && gc.end)
      gc.marks.add_phases(*gc.end - gc.started, pause.phases);
  }
  const bool starts_background = std::ranges::any_of(collections_, [&](const Collection& gc) {
    return gc.suspender == suspension.thread && gc.concurrent;
  });
  Collection* owner = share_among_collections(suspension, end);
  if (owner != nullptr) {
    pause.name = owner->concurrent                  ? Name("Gen2 Background Start")
                 : !starts_background               ? owner->name()
                 : owner->announced.generation == 0 ? Name("Gen0 and Gen2 Background Start")
                                                    : Name("Gen1 and Gen2 Background Start");
    pause.heap = owner->heap.heap();
  } else if (owner = running_background(); owner != nullptr) {
    pause.name = "Gen2 Background Mark";
    owner->add_pause(pause.duration);
    if (suspension.reason == kSuspendForGcPrep) {
      owner->mark_end = suspension.start;
      owner->sweep_begin = end;
      growth_.note_sweep();
    }
  } else {
    pause.name = name_of(kSuspendReasons, suspension.reason);
  }
  if (owner != nullptr) {
    pause.gc_id = owner->announced.number;
    pause.kind = owner->kind();
    pause.cause = owner->cause();
  }
  sink_.on_pause(pause);
}

// Divides a pause among the GCs that began in it, and returns the last of them. The first has it
// from its start, and each further one from its own GC/Start.
Collection* Assembler::share_among_collections(const Suspension& suspension, Nanos end) {
  Collection* previous = nullptr;
  const auto settle = [&](Collection& gc, Nanos until) {
    gc.add_pause(until - gc.begin);
    gc.pauses_known = true;
    gc.suspender.reset();
    if (gc.concurrent) gc.mark_begin = end;
    if (gc.end) gc.end = std::max(*gc.end, until);
  };
  for (Collection& gc : collections_) {
    if (gc.suspender != suspension.thread) continue;
    if (previous == nullptr) {
      gc.begin = suspension.start;
    } else {
      gc.begin = std::clamp(gc.started, suspension.start, end);
      // PerfView gives a background GC that opens with a young one only the time to suspend.
      const Nanos until = previous->concurrent ? suspension.stopped.value_or(gc.begin) : gc.begin;
      settle(*previous, std::clamp(until, previous->begin, gc.begin));
    }
    previous = &gc;
  }
  if (previous != nullptr) settle(*previous, end);
  return previous;
}

// Collections.

// The one that runs beside the program, its first pause being over.
Collection* Assembler::running_background() {
  return find_last(collections_, [](const Collection& gc) {
    return gc.concurrent && gc.running() && !gc.suspender;
  });
}

void Assembler::on(const Moment& at, const GcStart& event) {
  // The .NET Framework 4.5 sends two versions of the event.
  if (const Collection* same = numbered(collections_, event.number); same && same->running()) {
    return;
  }
  const bool background = event.type == kBackgroundGc;
  for (Collection& gc : collections_) {
    if (gc.running() && (background || !gc.concurrent)) gc.abandoned = true;
  }
  if (collections_.size() >= kMaxOpenCollections) {
    reading_.report(Problem::kDamaged, "a pause holds too many collections, and was left out",
                    at.line);
    while (!suspensions_.empty()) drop_suspension(suspensions_.front().thread);
  }
  emit_ended_collections();
  last_stopped_.reset();
  last_history_.reset();

  Collection& gc = collections_.emplace_back();
  gc.announced = event;
  gc.started = gc.begin = at.time;
  gc.concurrent = background;
  gc.line = at.line;
  if (const Suspension* suspension = gc_suspension_in_force()) gc.suspender = suspension->thread;
  const std::optional<Tid> trigger = std::exchange(triggered_by_, std::nullopt);
  if (trigger && gc.suspender) mode_.note_suspender(trigger == gc.suspender);
}

void Assembler::on(const Moment& at, const GcStop& event) {
  last_stopped_ = event.number;
  Collection* gc = numbered(collections_, event.number);
  if (gc == nullptr || !gc->running()) return;
  gc->end = at.time;
  if (allocated_.value()) {
    gc->allocated = std::exchange(allocated_, {}).value();
    allocated_.add(0);
  }
  // The runtime announces a background GC before it decides that the heap needs compacting.
  const Suspension* suspension = gc->suspender ? suspension_of(*gc->suspender) : nullptr;
  if (suspension != nullptr && !suspension->restarting) gc->concurrent = false;
}

void Assembler::on(const Moment& /*at*/, const std::unique_ptr<HeapStats>& event) {
  if (Collection* gc = numbered(collections_, last_stopped_)) gc->heap.add(*event);
}

// One follows GC/Start. The one wanted comes between a blocking GC's history and its GC/Stop.
void Assembler::on(const Moment& /*at*/, const CommittedUsage& event) {
  Collection* gc = numbered(collections_, last_history_);
  if (gc != nullptr && gc->running()) gc->heap.add(event);
}

// It has no GC number. That of a server's background GC comes after the GC/Stop.
void Assembler::on(const Moment& /*at*/, const GlobalHeapHistory& event) {
  heaps_ = event.heaps;
  mode_.note_heaps(event.heaps);
  Collection* gc = find_last(collections_, [&](const Collection& open) {
    return event.concurrent ? open.concurrent
                            : open.running() && (!open.concurrent || open.suspender);
  });
  last_history_.reset();
  if (gc == nullptr) return;
  gc->heap.add(event);
  last_history_ = gc->announced.number;
}

void Assembler::on(const Moment& /*at*/, const std::unique_ptr<PerHeapHistory>& event) {
  Collection* gc = numbered(collections_, last_history_);
  if (gc != nullptr && gc->heap.awaits_heaps()) gc->heap.add(*event);
}

// A background GC's sizes trail its GC/Stop, so it waits here for the next GC or pause.
void Assembler::emit_ended_collections() {
  for (auto gc = collections_.begin(); gc != collections_.end();) {
    if (gc->running() || gc->suspender) {
      ++gc;
    } else {
      emit(*gc);
      gc = collections_.erase(gc);
    }
  }
}

void Assembler::emit(const Collection& collection) {
  Cycle cycle = collection.to_cycle(origin_);
  cycle.collector = collector();
  std::optional<HeapGrowth::Growth> grown = growth_.take(collection, collector() == kServerGc);
  if (allocated_.value()) {
    grown.reset();  // the ticks have measured it
  } else {
    cycle.allocated = grown ? std::optional(grown->bytes) : std::nullopt;
  }
  cycle.where.file = reading_.file();
  // One of a server's threads is known by its suspending the program; the others must have shown.
  if (sampled_ && gc_threads_.size() + 1 >= heaps_) {
    cycle.sampled_cpu = collection.cpu.total(gc_threads_);
  }
  sink_.add_cycle(std::move(cycle), grown ? grown->before_net9 : 0);
}

void Assembler::lose_events(Tid thread) {
  drop_suspension(thread);
  waiting_.erase(thread);
  triggered_by_.reset();
  growth_.interrupt();
  for (Collection& gc : collections_) gc.events_lost = true;
  // A lost GC/Stop or GlobalHeapHistory would leave the next sizes with the wrong GC.
  last_stopped_.reset();
  last_history_.reset();
}

void Assembler::finish() {
  sink_.stop_waiting();
  // A trace may end in the middle of a pause. That is no damage.
  for (const Suspension& open : std::exchange(suspensions_, {})) {
    if (!open.for_gc()) continue;
    sink_.on_marker({.start = origin_.shifted(open.start),
                     .kind = MarkerKind::kOpenPause,
                     .where = {reading_.file(), open.line}});
  }
  for (Collection& gc : collections_) gc.suspender.reset();
  emit_ended_collections();
  for (const Collection& gc : std::exchange(collections_, {})) emit(gc);
}

void Assembler::on(const Moment& at, const FinalizersEnd& event) {
  sink_.on_sample({.start = origin_.shifted(at.time),
                   .kind = kFinalizersRun,
                   .value = static_cast<double>(event.objects)});
}

// Waits.

void Assembler::on(const Moment& at, const WaitBegin& /*event*/) {
  if (waiting_.size() < kMaxGcThreads) waiting_[at.thread] = at;
}

void Assembler::on(const Moment& at, const WaitEnd& /*event*/) {
  const auto waited = waiting_.extract(at.thread);
  if (waited.empty()) return;
  const Moment& since = waited.mapped();
  sink_.on_stall({.start = origin_.shifted(since.time),
                  .duration = at.time - since.time,
                  .thread = std::to_string(at.thread),
                  .where = {.file = reading_.file(), .line = since.line}});
}

// CPU time.

void Assembler::add_gc_thread(Tid thread) {
  if (gc_threads_.size() < kMaxGcThreads) gc_threads_.insert(thread);
}

// Under workstation GC, the thread that suspends and marks is one of the program's own.
void Assembler::on(const Moment& at, const Marking& event) {
  if (reading_.wants().phases && !collections_.empty() && collections_.back().running())
    collections_.back().marks.add(event, at.time - collections_.back().started);
  const Suspension* suspension = gc_suspension_in_force();
  if (suspension != nullptr && suspension->thread != at.thread) add_gc_thread(at.thread);
}

void Assembler::add_cpu_sample(Tid thread, Nanos cpu) {
  Collection* gc =
      find_last(collections_, [](const Collection& open) { return open.suspender.has_value(); });
  if (gc == nullptr) gc = running_background();
  if (gc == nullptr) return;
  if (gc->suspender == thread) {
    gc->cpu.add_own(cpu);
  } else {
    gc->cpu.add_other(thread, cpu);
  }
}

}  // namespace gcconv::dotnet
