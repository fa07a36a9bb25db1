#include "model/runtimes/hotspot/sizing/pointers.h"

#include <algorithm>

#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

constexpr Count kLargestAlignment = 256;
constexpr double kGrowthIfWide = 1.5;
constexpr double kGrowthIfPadded = 1.1;

Bytes reach_of(Count alignment) { return kWidePointersFrom / kDefaultAlignment * alignment; }

// The JVM keeps some of the reach for itself.
constexpr double kMostIfPadded = 63.0 * kGiB;

}  // namespace

Pointers::Pointers(const Analyses& a, Bytes limit)
    : can_be_compressed_(summary_of(a).run.collector != kZgc &&
                         !(settings_of(a).is_users("UseCompressedOops") &&
                           settings_of(a).is_on("UseCompressedOops") == false)),
      limit_(limit),
      alignment_(std::clamp(settings_of(a).number("ObjectAlignmentInBytes").value_or(0),
                            kDefaultAlignment, kLargestAlignment)) {}

double Pointers::most_as_it_ran() const {
  if (!can_be_compressed_ || limit_ >= reach_of(alignment_)) return static_cast<double>(kMaxBytes);
  return static_cast<double>(std::max(reach_of(alignment_) - kGiB, limit_));
}

double Pointers::growth_in(double heap) const {
  return heap <= most_as_it_ran() ? 1 : heap <= kMostIfPadded ? kGrowthIfPadded : kGrowthIfWide;
}

double Pointers::most_like(double heap) const {
  return heap <= most_as_it_ran() ? most_as_it_ran()
         : heap <= kMostIfPadded  ? kMostIfPadded
                                  : static_cast<double>(kMaxBytes);
}

Flags Pointers::flags_for(Bytes heap) const {
  const auto size = static_cast<double>(heap);
  const bool needs_more_reach = heap >= reach_of(alignment_) || size > most_as_it_ran();
  if (!can_be_compressed_ || !needs_more_reach || size > kMostIfPadded) return {};
  return {number_option("ObjectAlignmentInBytes", 2 * kDefaultAlignment)};
}

std::string_view Pointers::remark_on(Bytes heap) const {
  if (!flags_for(heap).empty())
    return "From 32 GiB pointers are no longer compressed, unless objects are aligned to 16 bytes, "
           "which makes them up to a tenth larger.";
  if (growth_in(static_cast<double>(heap)) > 1)
    return "Pointers are no longer compressed in such a heap, so objects are taken to be half as "
           "large again.";
  return {};
}

}  // namespace gcconv::hotspot
