// A made-up service, whose live set is known because its collections are worked out from it.
#pragma once

#include <cmath>
#include <functional>
#include <random>

#include "tests/support/story.h"

namespace gcconv::test {

inline Bytes from_mib(double mib) { return std::llround(mib * kMiB); }

// Its generations work as Serial's do. What has died stays until the next full collection.
struct Service {
  std::function<double(double share_of_run)> live_mib;
  Nanos length = 100s;
  int collections = 200;
  int young_per_full = 7;
  Name cause_of_full = "Allocation Failure";
  double dead_mib_each = 2;  // that a young collection promotes besides
  double noise = 0;          // a full collection leaves up to this share more
  unsigned seed = 1;
  std::function<double(double share_of_run)> eden_mib = [](double) { return 100; };

  void tell(Story& story) const {
    std::mt19937 random(seed);
    story.run.last.elapsed = length;
    double live = 0;
    double heap = 0;
    for (int i = 1; i <= collections; ++i) {
      const double share = static_cast<double>(i) / collections;
      const double before = heap + eden_mib(share);
      const bool is_full = i % (young_per_full + 1) == 0;
      heap += std::max(live_mib(share) - live, 0.0) + dead_mib_each;
      live = live_mib(share);
      if (is_full) heap = live * (1 + noise * static_cast<double>(random() % 1000) / 1000);
      story.now = length * i / collections - 1s - 1ms;
      story.collect(1, is_full ? CycleKind::kFull : CycleKind::kYoung,
                    is_full ? cause_of_full : Name("Allocation Failure"), [&](Cycle& c) {
                      c.allocated = from_mib(eden_mib(share));
                      c.heap = {from_mib(std::max(before, heap)), from_mib(heap),
                                story.run.heap_max};
                    });
    }
  }
};

}  // namespace gcconv::test
