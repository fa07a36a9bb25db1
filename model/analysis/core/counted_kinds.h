// Which kinds of cycle an input counts. Of the others, to have seen none does not mean zero.
#pragma once

#include <array>
#include <optional>

#include "model/records/records.h"
#include "model/records/run.h"

namespace gcconv {

class CountedKinds {
 public:
  void add(const Cycle& cycle) { seen_[index_of(cycle.kind)] |= cycle.complete; }
  void add(const Totals& totals) {
    has_totals_ = true;
    for (const auto& [kind, count] : counts_in(totals)) left_out_[index_of(kind)] |= !count;
  }

  bool leaves_out(CycleKind kind, const Run& run) const {
    if (kind == CycleKind::kMixed && !run.covers.mixed_cycles) return true;
    if (has_totals_ || !run.format->is_fragment()) return left_out_[index_of(kind)];
    // A fragment has young and full collections by name, but may not show the others at all.
    const bool may_not_show = kind == CycleKind::kMixed || kind == CycleKind::kOld;
    return !run.covers.cycles || (may_not_show && !seen_[index_of(kind)]);
  }

  // Without those that cannot be right, so that their sums cannot overflow.
  static std::array<std::pair<CycleKind, std::optional<Count>>, 4> counts_in(const Totals& totals) {
    const auto plausible = [](std::optional<Count> count) {
      constexpr Count kMost = Count{1} << 32;
      return count >= 0 && count <= kMost ? count : std::nullopt;
    };
    return {{{CycleKind::kYoung, plausible(totals.young_cycles)},
             {CycleKind::kMixed, plausible(totals.mixed_cycles)},
             {CycleKind::kOld, plausible(totals.old_cycles)},
             {CycleKind::kFull, plausible(totals.full_cycles)}}};
  }

 private:
  static std::size_t index_of(CycleKind kind) { return static_cast<std::size_t>(kind); }

  bool has_totals_ = false;
  std::array<bool, kWords<CycleKind>.size()> seen_{};
  std::array<bool, kWords<CycleKind>.size()> left_out_{};
};

}  // namespace gcconv
