// What a heap's size does to the size of its objects.
//
// A compressed pointer counts in steps of 8 bytes, and so reaches 32 GiB. In a larger heap pointers
// are twice as wide, and a typical program's objects half as large again. Steps of 16 bytes reach
// 64 GiB, for a little padding. How much a program really grows depends on its objects.
#pragma once

#include "model/analysis/core/analyses.h"
#include "model/records/flag.h"

namespace gcconv::hotspot {

inline constexpr Bytes kWidePointersFrom = 32 * kGiB;
// Up to the first size, a heap with wide pointers holds no more than one of the second.
inline constexpr Bytes kWidePointersPayFrom = 48 * kGiB;
inline constexpr Bytes kMostWithCompressedPointers = 31 * kGiB;
inline constexpr Count kDefaultAlignment = 8;

class Pointers {
 public:
  // For a run whose heap could grow to `limit`.
  Pointers(const Analyses& a, Bytes limit);

  // How many times as large the run's objects are in `heap`, given flags_for() it. That they may be
  // smaller is not counted on.
  double growth_in(double heap) const;
  // The largest heap in which they are no larger than in this one.
  double most_like(double heap) const;
  // What such a heap needs besides -Xmx.
  Flags flags_for(Bytes heap) const;
  // A sentence on both, or empty.
  std::string_view remark_on(Bytes heap) const;

 private:
  double most_as_it_ran() const;

  bool can_be_compressed_;
  Bytes limit_;
  Count alignment_;
};

}  // namespace gcconv::hotspot
