#include "parsers/jfr/assembler.h"

#include "parsers/jfr/collector_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "parsers/jfr/collection.h"
#include "parsers/jfr/jvm_settings.h"
#include "parsers/jfr/samples.h"
#include "parsers/run_losses.h"

namespace gcconv::jfr {
namespace {

using enum EventType;

constexpr Nanos kEverything = Nanos::max();
constexpr std::size_t kMaxSpareEvents = 64;  // in a list that is kept for another id

}  // namespace

void Assembler::begin_part(const TimeBase& base, Nanos from, Nanos to, const EventTypes& declared) {
  clock_.calibrate(from, base, reading_.file());
  facts_.declare(declared);
  run_.elapsed_is_uptime = base.is_uptime;
  first_ = std::min(first_, from);
  last_ = std::max(last_, to);
}

void Assembler::add(Event& event) {
  if (!plausible(*clock_.stamp(event.end()).wall)) {
    reading_.report(problem_of_skipping(event.type),
                    "an event with an impossible date was skipped");
    return;
  }
  facts_.observe(event, reading_);
  now_ = event.start;
  first_ = std::min(first_, event.start);
  last_ = std::max(last_, event.end());
  route(event);

  if (held() > kMaxHeldEvents) {
    make_room();
  } else if (by_id_.size() >= next_release_) {
    release(std::min(start_of_newest_collections(), start_of_running_cycles()));
  }
}

void Assembler::add(Allocation& allocation, Nanos time) {
  // The run must be the same whether or not allocations are read.
  allocation.start = clock_.stamp(std::clamp(time, first_, last_));
  sink().on_allocation(allocation);
}

void Assembler::add_explicit_gc(Name caller, Nanos time) {
  if (!facts_.has_gc_data()) return;
  sink().on_sample({.start = clock_.stamp(std::clamp(time, first_, last_)),
                    .kind = hotspot::SampleName("explicit_gc_call"),
                    .detail = caller,
                    .value = 1});
}

// A frontier is the time before which held records are handed over. This tries ever later ones,
// each with a greater risk that an earlier pause is still to come.
void Assembler::make_room() {
  const Nanos newest = start_of_newest_collections();
  const Nanos running = start_of_running_cycles();
  for (const Nanos frontier :
       {std::min(newest, running), std::min(now_, running), newest, kEverything}) {
    release(frontier);
    if (held() <= kMaxHeldEvents / 2) break;
  }
}

void Assembler::add_gap(Nanos from, Nanos to) {
  timeline_.add_break(to);
  if (!facts_.has_gc_data()) return;
  sink().on_loss(Loss::between(clock_.stamp(from), clock_.stamp(to), LossKind::kGap, std::nullopt,
                               {.file = reading_.file()}));
}

RunSink& Assembler::sink() {
  if (!sink_) {
    describe_run();
    run_.runtime = &runtime_of(run_.collector);
    sink_ = reading_.open_run(run_);
  }
  return *sink_;
}

void Assembler::describe_run() {
  facts_.describe(run_);
  if (!facts_.has_gc_data()) run_.covers = {.cycles = false};
  if (pauses_missing_ || timeline_.late_pauses() > 0) run_.covers.pauses = false;
  if (safepoints_.skips_ids()) run_.covers.safepoints = false;
  run_.first = clock_.stamp(first_);
  run_.last = clock_.stamp(last_);
}

void Assembler::mark(MarkerKind kind, const Event& event) {
  if (!facts_.has_gc_data()) return;
  sink().on_marker(
      {.start = clock_.stamp(event.start), .kind = kind, .where = clock_.where(event.start)});
}

void Assembler::route(Event& event) {
  if (is_setting(event.type)) return read_setting(event, clock_.where(event.start), settings_);
  switch (event.type) {
    case kSafepointBegin:
    case kSafepointSync:
    case kSafepointWait:
    case kSafepointEnd:
    case kVmOperation:
      safepoints_.add(event);
      break;
    case kZStall:
      timeline_.add(Stall{.start = clock_.stamp(event.start),
                          .duration = event.duration,
                          .thread = std::move(event.text),
                          .where = clock_.where(event.start)});
      break;
    case kZPages:
      pages_.emplace(event.start, std::move(event));
      break;
    case kDataLoss:
      ++run_.dropped_messages;
      timeline_.add_break(event.start);
      reading_.report(Problem::kLoss,
                      "the JVM lost events, so collections may be missing; give it more room with "
                      "-XX:FlightRecorderOptions:memorysize=");
      // The event does not tell how far back the lost ones go.
      if (facts_.has_gc_data()) {
        sink().on_loss(Loss::between(clock_.stamp(first_), clock_.stamp(event.start),
                                     LossKind::kEvents, std::nullopt, clock_.where(event.start)));
      }
      break;
    case kMetaspaceExhausted:
      mark(MarkerKind::kOutOfMetadata, event);
      break;
    case kAllocationSample:
      sampled_.add(event);
      break;
    case kResidentSize:
      keep_max(run_.peak_working_set, event.number("peak"));
      if (facts_.has_gc_data()) report_samples(event, facts_.collector(), clock_, reading_, sink());
      break;
    case kCodeCacheFull:
      mark(MarkerKind::kCodeCacheFull, event);
      break;
    case kConcurrentModeFailure:
      timeline_.add_concurrent_mode_failure(event.start);
      hold(event);
      break;
    case kEvacuationFailed:
      if (facts_.has_gc_data()) report_samples(event, hotspot::kG1, clock_, reading_, sink());
      hold(event);
      break;
    case kYoungCollection:
    case kEvacuation:
    case kYoungPlabs:
    case kOldPlabs:
    case kBasicIhop:
    case kAdaptiveIhop:
    case kMmu:
    case kTenuring:
    case kZCounter:
    case kZSampler:
    case kNativeMemory:
    case kNativeCategory:
    case kDirectBuffers:
    case kContainerMemory:
    case kThreads:
    case kClasses:
    case kReferences:
      if (facts_.has_gc_data()) report_samples(event, facts_.collector(), clock_, reading_, sink());
      break;
    case kGcConfiguration:
    case kHeapConfiguration:
    case kJvmInformation:
    case kActiveSetting:
      break;
    default:
      hold(event);
  }
}

void Assembler::hold(Event& event) {
  if (!event.gc_id) {
    if (is_gc_data(event.type)) {
      reading_.report(problem_of_skipping(event.type),
                      fmt::format("a {} without a gcId was skipped", spec_of(event.type).name));
    }
    return;
  }
  // Nearly always the id is the newest one.
  const bool is_newest = !by_id_.empty() && by_id_.rbegin()->first == *event.gc_id;
  Held& held = is_newest ? by_id_.rbegin()->second : by_id_[*event.gc_id];
  held.start = std::min(held.start, event.start);
  if (event.type == kCollection) {
    held.end = std::max(held.end, event.end());
    held.sampled_before = sampled_.total();
  }
  if (held.events.empty() && !spare_.empty()) {
    held.events = std::move(spare_.back());
    spare_.pop_back();
  }
  held.events.push_back(std::move(event));
  ++held_by_id_;
}

std::size_t Assembler::held() const {
  constexpr std::size_t kPerCollection = 6;  // events that take as much memory as one
  return held_by_id_ + pages_.size() + safepoints_.size() + timeline_.stops() +
         kPerCollection * (by_id_.size() + timeline_.steps());
}

std::size_t Assembler::always_held() const {
  return facts_.saw(kHeapSummary) ? kHeldWithSummaries : kHeldCollections;
}

Nanos Assembler::start_of_newest_collections() const {
  if (by_id_.empty()) return {};
  const auto newest = static_cast<std::ptrdiff_t>(std::min(by_id_.size(), always_held()));
  return std::prev(by_id_.end(), newest)->second.start;
}

Nanos Assembler::start_of_running_cycles() const {
  Nanos start = kEverything;
  for (const auto& [id, held] : by_id_) {
    if (held.end >= now_ || is_in_progress(held.events)) start = std::min(start, held.start);
  }
  return start;
}

void Assembler::release(Nanos frontier) {
  for (auto held = by_id_.begin(); held != by_id_.end();) {
    Events& events = held->second.events;
    if (held->second.start >= frontier) {
      ++held;
      continue;
    }
    if (facts_.has_gc_data()) release_id(held->second);
    held_by_id_ -= events.size();
    if (events.capacity() <= kMaxSpareEvents && spare_.size() < kHeldCollections) {
      spare_.emplace_back(std::move(events)).clear();
    }
    held = by_id_.erase(held);
  }
  // Waiting for twice as many keeps the cost of looking through them linear.
  next_release_ = 2 * std::max(by_id_.size(), always_held());

  const auto kept_pages = pages_.lower_bound(frontier);
  for (auto pages = pages_.begin(); pages != kept_pages && facts_.has_gc_data(); ++pages) {
    report_pages(pages->second, {}, clock_, reading_, sink());
  }
  pages_.erase(pages_.begin(), kept_pages);
  safepoints_.release(frontier, clock_, timeline_);

  RunSink nowhere;
  timeline_.play(frontier, facts_.has_gc_data() ? sink() : nowhere);
}

// When a young cycle of Shenandoah starts old marking, the two are collections with one id.
void Assembler::release_id(Held& held) {
  Events& events = held.events;
  // A chunk can hold events that began before the last ones of the chunk before it.
  if (!std::ranges::is_sorted(events, {}, &Event::start)) {
    std::ranges::stable_sort(events, {}, &Event::start);
  }
  auto begin = events.begin();
  bool is_first = true;
  for (auto whole = events.begin(); whole != events.end(); ++whole) {
    if (whole->type != kCollection || std::exchange(is_first, false)) continue;
    auto end = whole;
    while (end[-1].start == whole->start && end[-1].type != kCollection) --end;
    release_collection({begin, end}, held);
    begin = end;
  }
  release_collection({begin, events.end()}, held);
}

void Assembler::release_collection(std::span<const Event> events, const Held& held) {
  std::optional<Collection> collection =
      build_collection(events, facts_.collector(), clock_, reading_);
  if (!collection) return;
  collection->sampled_before = held.sampled_before;
  if (const auto whole = std::ranges::find(events, kCollection, &Event::type);
      whole != events.end()) {
    // A cycle that had no pause does not make the count known where no other has one.
    if (collection->has_all_pauses && !facts_.saw(kPause)) {
      collection->has_all_pauses = false;
      collection->cycle.pause_time = collection->cycle.longest_pause = Nanos{};
    }
    pauses_missing_ |= !collection->has_all_pauses;
    if (!collection->has_cycle) {
      ++run_.unrecognized_lines;
      sink().on_loss({clock_.stamp(whole->start), whole->duration, LossKind::kCollections, 1,
                      clock_.where(whole->start)});
      reading_.report(Problem::kUnrecognized,
                      fmt::format("a collection by the unknown collector \"{}\" was not counted",
                                  whole->name.view()));
    }
    claim_pages(*whole, events);
  }
  timeline_.add(std::move(*collection));
}

void Assembler::claim_pages(const Event& whole, std::span<const Event> events) {
  // A major collection passes over the pages of the minor ones inside it.
  constexpr std::size_t kMaxPassed = 65536;
  auto pages = pages_.lower_bound(whole.start);
  for (std::size_t passed = 0;
       pages != pages_.end() && pages->first <= whole.end() && passed < kMaxPassed;) {
    if (same_driver(pages->second, whole)) {
      report_pages(pages->second, events, clock_, reading_, sink());
      pages = pages_.erase(pages);
    } else {
      ++pages;
      ++passed;
    }
  }
}

void Assembler::finish() {
  if (!facts_.has_gc_data() && !sink_) return;
  read_then_finish([&] { release(kEverything); },
                   [&] {
                     describe_run();
                     describe_allocation();
                     report_limits_of_recording();
                     RunLosses(reading_, run_).finish(sink());
                     settings_.send_to(sink(), run_);
                     sink().finish(run_);
                   });
}

// Heap sizes show allocation up to the last collection, and samples show it from there.
void Assembler::describe_allocation() {
  run_.covers.allocation = !timeline_.has_rough_allocation();
  if (run_.collector->young_is_concurrent) run_.allocation_bound = Bound::kEstimate;
  const std::optional<Bytes> sampled = sampled_.total();
  if (!sampled || !facts_.has_gc_data() || (facts_.saw(kCollection) && !timeline_.has_allocation()))
    return;
  // The first sample after the last collection also stands for some of what came before it, which
  // the cycles have counted. How much, the two totals tell.
  const Bytes at_most = *sampled - timeline_.sampled_by_last_collection();
  run_.allocated_after_last_cycle = std::max<Bytes>(
      std::clamp(*sampled - timeline_.allocated_by_cycles(), at_most - sampled_.largest(), at_most),
      0);
  run_.allocation_resolution = sampled_.most_unsampled(first_, last_);
  run_.covers.allocation_to_end = true;
  run_.allocation_bound = Bound::kEstimate;
}

void Assembler::report_limits_of_recording() {
  if (timeline_.late_pauses() > 0) {
    reading_.report(Problem::kUnreadData,
                    fmt::format("{} pauses were written too long after they happened to be put in "
                                "order, and count only towards their cycles",
                                timeline_.late_pauses()));
  }
  if (timeline_.overlapping_pauses() > 0) {
    reading_.report(
        Problem::kClock,
        fmt::format("pauses overlap at {} places, as when the processors' clocks differ; "
                    "each counts in full, but its start may be wrong",
                    timeline_.overlapping_pauses()));
  }
  if (timeline_.has_rough_allocation() && reading_.wants().metrics) {
    reading_.report(
        Problem::kNotice,
        "cycles ran nearly all the time, so the heap's growth does not tell allocation; the event "
        "jdk.ObjectAllocationSample of the default settings measures it");
  }
  if (facts_.saw(kPause) && !facts_.saw(kCollection)) {
    reading_.report(Problem::kNotice,
                    "there are pauses but no jdk.GarbageCollection events, so no cycle is counted; "
                    "enable that event");
  }
}

void throw_no_gc_events() {
  throw NotGcData(
      "the recording has no GC events; record with settings=default or settings=profile, or "
      "enable jdk.GarbageCollection, jdk.GCPhasePause and jdk.GCHeapSummary in your .jfc file");
}

}  // namespace gcconv::jfr
