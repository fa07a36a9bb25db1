// Works out allocation from the sizes of the generations, for a trace without allocation ticks.
#pragma once

#include <array>
#include <optional>

#include "parsers/dotnet/collection.h"

namespace gcconv::dotnet {

// The program allocates into gen0, the LOH and the POH. So between two blocking GCs it allocated
// what the objects in those grew by.
//
// A background GC sweeps them while the program goes on, and no event has what it freed. The space
// that a generation gained meanwhile is the least that was allocated, and all its space besides the
// old objects is the most. Between the two, the estimate goes by the rate just before.
class HeapGrowth {
 public:
  struct Growth {
    Bytes bytes = 0;
    // The part of those that is the LOH's and POH's during a background GC. From .NET 9 that GC
    // takes their sizes as its sweep begins, and so misses nothing: this part must be taken off.
    Bytes before_net9 = 0;
  };

  // In the order of their ends. What was allocated since the GC before.
  std::optional<Growth> take(const Collection& gc, bool is_server);

  // A background GC has finished marking, and sweeps gen0 now.
  void note_sweep() { gen0_was_swept_ = true; }
  // Collections may be missing here.
  void interrupt() { last_end_.reset(); }

  // Whether background GCs before .NET 9 may have freed, unseen, over a quarter as much as was
  // counted.
  bool may_be_far_too_low() const { return doubtful_ > counted_ / 4; }

 private:
  struct Space {
    Bytes size = 0;  // after the last GC, with its free space
    Bytes objects = 0;
    double recent_bytes = 0;  // a decaying sum, over `recent_seconds_`
  };

  double at_recent_rate(const Space& space, Nanos span) const;
  Bytes during_background(const Space& space, const GenerationSizes& sizes, Nanos unseen,
                          bool has_newer_sizes, bool is_server) const;

  std::array<Space, kGenerations> spaces_;
  std::optional<Nanos> last_end_;
  double recent_seconds_ = 0;
  bool gen0_was_swept_ = false;
  double counted_ = 0;
  double doubtful_ = 0;  // what the LOH and POH would have got besides, at the rate just before
};

}  // namespace gcconv::dotnet
