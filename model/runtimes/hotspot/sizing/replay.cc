#include "model/runtimes/hotspot/sizing/replay.h"

#include <algorithm>
#include <cmath>

#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

// Costs, for each live byte, in bytes copied.
constexpr double kCostOfAnyPause = 0.02;
constexpr double kCostOfFullCollection = 0.5;
constexpr double kCostOfMixedCollections = 0.3;

// A long run is played with each collection standing for several.
constexpr double kMostSteps = 2000;
constexpr double kEdensInHeap = 10;  // a low guess, to count those steps by

// Shares are of the heap. "Fitted" ones were chosen to match recorded runs; see
// docs/reference/estimates.md.
constexpr double kG1Usable = 0.84;    // what G1ReservePercent and G1HeapWastePercent leave; fitted
constexpr double kG1EdensInFree = 4;  // mixed collections free this much at least; fitted
constexpr double kG1CrampedEden = 0.03;     // fitted
constexpr double kG1LeastYoung = 0.05;      // G1NewSizePercent
constexpr double kG1MostYoung = 0.6;        // G1MaxNewSizePercent
constexpr double kG1MostSurvivors = 0.125;  // of the young generation, by SurvivorRatio
constexpr double kG1MarkingStart = 0.45;    // InitiatingHeapOccupancyPercent
constexpr int kG1YoungInMarking = 3;        // collections while one marking runs; fitted
constexpr double kG1LeftTimesLive = 1.1;    // mixed collections leave this garbage; fitted

constexpr double kSerialEdenOfYoung = 0.8;         // by SurvivorRatio
constexpr double kParallelFirstEden = 0.25;        // by InitialSurvivorRatio
constexpr double kParallelAdaptsAfter = 6;         // collections; fitted
constexpr double kParallelLeastEdenOfYoung = 0.5;  // fitted
constexpr double kParallelSurvivorRoom = 3;        // times what is copied, for both spaces; fitted
constexpr double kOldStaysFull = 0.62;             // nearly all of kOldShare is live; fitted

constexpr double kZgcWarmUpCycles = 3;
constexpr double kZgcKeptTimesLive = 1.2;  // with the garbage in pages that it leaves; fitted
constexpr double kZgcLeastRoom = 0.05;     // it starts a cycle when only this much is free

constexpr double kShenandoahLearningCycles = 5;  // ShenandoahLearningSteps
constexpr double kShenandoahLearnsAt = 0.3;      // in use, by ShenandoahInitFreeThreshold
constexpr double kShenandoahLeastFree = 0.1;     // ShenandoahMinFreeThreshold
constexpr double kShenandoahForSpike = 0.05;     // ShenandoahAllocSpikeFactor
constexpr double kShenandoahUsesOfRoom = 0.6;    // from one cycle to the next; fitted
constexpr double kShenandoahLeastRoom = 0.12;    // fitted
constexpr double kShenandoahMarkingTax =
    3.3;  // the pacer has a marking use a third of what is free
constexpr double kShenandoahLeastPaced = 0.05;  // of a cycle; fitted

// It starts a cycle just in time for what the program allocates meanwhile, and paces the program
// unless several times that is free. So only a far larger heap ends the pacing, and a somewhat
// larger one has fewer such cycles.
Replay replay_shenandoah(const Workload& work, double heap, double live) {
  const double room = std::max(kShenandoahUsesOfRoom * ((1 - kShenandoahLeastFree) * heap - live),
                               kShenandoahLeastRoom * heap);
  const double early_room =
      std::max(kShenandoahLearnsAt * heap - live, kShenandoahLeastRoom * heap);
  const double learning = std::min(kShenandoahLearningCycles, work.allocated / early_room);
  const double cycles = learning + (work.allocated - learning * early_room) / room;
  const double free =
      std::max(kShenandoahLeastFree * heap, work.allocated_in_cycle + kShenandoahForSpike * heap);
  const double paced =
      std::max(1 - free / std::max(kShenandoahMarkingTax * work.allocated_in_cycle, 1.0),
               kShenandoahLeastPaced);
  return {.cycles = cycles, .cost = paced * work.allocated / room};
}

// One eden at a time.
class Player {
 public:
  Player(const Workload& work, double heap, double peak_live)
      : work_(work), heap_(heap), peak_live_(peak_live) {}

  Replay play() {
    const double repeats = std::max(work_.allocated / (heap_ / kEdensInHeap) / kMostSteps, 1.0);
    for (double done = 0; done < work_.allocated;) {
      const double eden = std::max(next_eden(), heap_ / 100);
      const double weight = std::min((work_.allocated - done) / eden, repeats);
      done += eden * repeats;
      collect_young(eden, std::min(peak_live_, ceiling_at(done)), weight);
    }
    return result_;
  }

 private:
  double ceiling_at(double allocated) const {
    const auto next = std::ranges::lower_bound(work_.progress, allocated, {}, &WorkDone::allocated);
    if (next == work_.progress.end()) return work_.progress.back().ceiling;
    const WorkDone before = next == work_.progress.begin() ? WorkDone() : *std::prev(next);
    return std::lerp(
        before.ceiling, next->ceiling,
        (allocated - before.allocated) / std::max(next->allocated - before.allocated, 1.0));
  }

  double next_eden() const {
    if (work_.collector == kG1) {
      // It takes what the old generation and the reserve leave, up to G1MaxNewSizePercent, and
      // gives up to an eighth of that to the survivors.
      const double room = std::max({kG1Usable * heap_ - old_, (heap_ - peak_live_) / kG1EdensInFree,
                                    kG1CrampedEden * heap_});
      return std::min(std::min(room, kG1MostYoung * heap_) *
                          (1 - std::min(work_.copied_share, kG1MostSurvivors)),
                      std::max(work_.eden_within_goal, kG1LeastYoung * heap_));
    }
    // Parallel soon fits its survivor spaces to what survives.
    if (work_.collector == kSerial) return kYoungShare * heap_ * kSerialEdenOfYoung;
    return result_.cycles < kParallelAdaptsAfter
               ? kParallelFirstEden * heap_
               : kYoungShare * heap_ *
                     std::max(kParallelLeastEdenOfYoung,
                              1 - kParallelSurvivorRoom * work_.copied_share);
  }

  void collect_young(double eden, double live, double weight) {
    const double as_if_usual = eden * std::pow(eden / work_.eden, kSurvivalExponent - 1);
    old_ = std::max(live, old_ + as_if_usual * work_.promoted_share);
    result_.cycles += weight;
    result_.cost += weight * (as_if_usual * work_.copied_share + kCostOfAnyPause * live);
    if (work_.collector == kG1) {
      mark_if_due(live, weight);
    } else if (old_ + eden * work_.promoted_share > kOldShare * heap_) {
      collect_fully(live, weight);
    }
  }

  void mark_if_due(double live, double weight) {
    if (marking_for_ == 0 && old_ <= kG1MarkingStart * heap_) return;
    if (++marking_for_ < kG1YoungInMarking) return;
    marking_for_ = 0;
    result_.cycles += weight;
    result_.cost += weight * std::min(kCostOfMixedCollections * live, old_ - live);
    old_ = std::min(old_, kG1LeftTimesLive * live);
  }

  // Once the old generation stays full, the full collection takes the young one's place.
  void collect_fully(double live, double weight) {
    if (live < kOldStaysFull * heap_) result_.cycles += weight;
    result_.full_cycles += weight;
    result_.cost += weight * kCostOfFullCollection * live;
    old_ = live;
  }

  const Workload& work_;
  double heap_;
  double peak_live_;
  double old_ = 0;
  int marking_for_ = 0;  // young collections
  Replay result_;
};

}  // namespace

Replay replay(const Workload& work, double heap, double live) {
  if (work.collector == kShenandoah) return replay_shenandoah(work, heap, live);
  if (work.collector != kZgc) return Player(work, heap, live).play();
  // After the warm-up, a cycle starts when about half of the free room is used.
  return {.cycles =
              kZgcWarmUpCycles + work.allocated / std::max(kZgcLeastRoom * heap,
                                                           (heap - kZgcKeptTimesLive * live) / 2)};
}

}  // namespace gcconv::hotspot
