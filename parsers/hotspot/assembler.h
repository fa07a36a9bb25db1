// Builds pauses and cycles from the facts that either log style gives.
#pragma once

#include <array>
#include <optional>

#include "parsers/hotspot/heap_printout.h"
#include "parsers/hotspot/log_run.h"
#include "parsers/hotspot/pause_title.h"
#include "parsers/hotspot/phase_list.h"

namespace gcconv::hotspot {

// A pause, and its cycle if the pause is all of it.
struct PauseDraft {
  Pause pause;
  Spaces spaces;
  PhaseList phases;
  Name type;
  std::optional<Count> humongous_regions;  // G1, before the pause
  Role role = Role::kWhole;
  Generation lane = Generation::kOld;  // of its concurrent cycle, when it is not a whole one
  bool begun = false;                  // its start was logged
};

// A cycle that runs beside the program. A JVM has at most one for each generation at a time, so a
// generation is a "lane" that holds one open cycle.
struct OpenCycle {
  Cycle cycle;
  PhaseList phases;
  Stamp end;  // of its latest part
  Total<Nanos> pause_time;
  Role reached = Role::kInside;  // the role of its latest pause
  bool open = false;
  bool begun = false;  // its start was logged, so its duration can be told
  bool done = false;   // it has done its work; lines may still follow
  bool aborted = false;
};

// Details of a pause come both before its closing text and after it. So they gather in a draft,
// and the closed pause is then held until the next record begins.
class Assembler {
 public:
  explicit Assembler(LogRun& run) : run_(run) {}
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;

  // The pause that has not ended yet. Details gathered under another id are dropped.
  PauseDraft& draft(std::optional<GcId> id) {
    if (id && draft_->pause.gc_id != id) retarget_draft(*id);
    return *draft_;
  }
  void begin_pause(const PauseTitle& title, std::optional<GcId> id, const Stamp& start);
  bool is_in_pause(const std::optional<GcId>& id) const {
    return draft_->begun && draft_->pause.gc_id == id;
  }
  // `lane` is that of the pause's concurrent cycle, if it has one.
  void end_pause(const PauseTitle& title, std::optional<GcId> id, const Stamp& start,
                 Nanos duration, const Occupancy& heap, Generation lane = Generation::kOld);
  // Whether this very pause has been read already. Ask once for each pause, before anything is done
  // with it. `logged` is the stamp on its line.
  bool is_repeat(const PauseTitle& title, const std::optional<GcId>& id, const Stamp& logged,
                 Nanos duration, const Occupancy& heap);
  // The pause that ended last, while it can still take details.
  PauseDraft* held() { return holding_ ? held_ : nullptr; }

  // Starts a cycle, and closes the one that the lane had.
  OpenCycle& open(Generation lane, std::optional<GcId> id, const Stamp& start);
  // The lane's cycle if it is open and has this id.
  OpenCycle* find(Generation lane, std::optional<GcId> id) {
    OpenCycle& current = lanes_[index_of(lane)];
    return current.open && (!id || current.cycle.gc_id == id) ? &current : nullptr;
  }
  // The same, but opens a cycle whose start is not in the log. Null for one already closed.
  OpenCycle* join(Generation lane, std::optional<GcId> id, const Stamp& seen);
  void close(Generation lane);

  void safepoint(Safepoint& safepoint, const Stamp& end);

  // Whether `line` is part of the printout of the heap that a JVM writes as it exits. What the heap
  // has grown by since the last collection was allocated.
  bool read_heap_printout(std::string_view line);

  // Records are missing here: what is open will never end.
  void interrupt();
  // The same, where it is known that whole collections are missing.
  void skip_collections();
  // The log goes on, but the pause that has begun will never end.
  void lose_pause();
  // The other lines of collection `id` show that one of its pauses is not in the log.
  void missing_pause(GcId id);
  // Part of a rotated set is missing between these two moments.
  void gap(const Stamp& from, const Stamp& to);

  // Emits the held pause.
  void settle() {
    if (holding_) emit_held();
  }
  // Emits all that needs no further lines, as the input has gone quiet.
  void idle();
  void finish();

 private:
  static std::size_t index_of(Generation lane) { return lane == Generation::kYoung ? 0 : 1; }

  void retarget_draft(GcId id);
  enum class Cut : std::uint8_t { kAtEndOrGap, kInMidRun };
  void abandon_draft(Cut cut);
  bool absorb_nested(PauseDraft& outer);
  void abort_marking(PauseDraft& full);
  void emit_held();
  void emit_whole(PauseDraft& stop, bool complete);
  void add_to_concurrent(const PauseDraft& stop);
  void emit(Cycle& cycle);

  LogRun& run_;
  std::array<PauseDraft, 2> stops_;
  PauseDraft* draft_ = stops_.data();
  PauseDraft* held_ = draft_ + 1;
  bool holding_ = false;
  std::optional<GcId> outer_;  // a young pause that is to end after the full one inside it
  HeapPrintout printout_;
  PromotionEstimator promotion_;
  Cycle whole_;  // reused for each cycle that is one pause
  std::array<OpenCycle, 2> lanes_;
  std::array<bool, 2> lane_used_{};
  Progress safepoints_{kJitter.count()};
  Fingerprint last_safepoint_ = 0;
};

}  // namespace gcconv::hotspot
