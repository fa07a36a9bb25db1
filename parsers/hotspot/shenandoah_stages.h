// A Shenandoah cycle goes through stages with a pause between each two, which shows when a log has
// lost one.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "parsers/hotspot/log_run.h"

namespace gcconv::hotspot {

class ShenandoahStages {
 public:
  void see_pause() { paused_ = true; }

  // Returns whether the pause that should have come just before this phase is missing. Versions
  // differ in their pauses, so one is due only where this log has had it before.
  bool lacks_pause_before(std::string_view phase, std::optional<GcId> id) {
    const std::optional<Stage> stage = stage_of(phase);
    if (!stage || !id) return false;
    const bool is_next = std::exchange(id_, id) == id && *stage > stage_;
    const bool paused = std::exchange(paused_, false);
    stage_ = *stage;
    if (!is_next) return false;
    has_had_pause_[stage_] |= paused;
    return !paused && has_had_pause_[stage_];
  }

 private:
  enum Stage : std::uint8_t { kReset, kMarking, kEvacuating, kUpdating, kCleaning, kStageCount };

  std::optional<Stage> stage_of(std::string_view phase) const {
    Cursor in(phase);
    in.skip("Concurrent ");
    if (in.rest() == "reset") return kReset;
    if (in.at("marking") || in.at("remembered set")) return kMarking;
    if (in.at("thread roots") || in.at("weak ") || in.at("evacuation")) return kEvacuating;
    if (in.at("update ")) return kUpdating;
    if (in.at("cleanup")) return stage_ >= kUpdating ? kCleaning : kEvacuating;
    return std::nullopt;
  }

  std::optional<GcId> id_;
  Stage stage_ = kReset;
  bool paused_ = false;
  std::array<bool, kStageCount> has_had_pause_{};
};

}  // namespace gcconv::hotspot
