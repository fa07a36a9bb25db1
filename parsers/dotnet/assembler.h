// Turns one process's GC events, in time order, into pauses, safepoints and cycles.
#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/records/sink.h"
#include "parsers/dotnet/collection.h"
#include "parsers/dotnet/events.h"
#include "parsers/dotnet/gc_mode.h"
#include "parsers/dotnet/heap_growth.h"
#include "parsers/dotnet/version_wait.h"
#include "parsers/reading.h"

namespace gcconv::dotnet {

// When an event happened, on which thread and, in an XML dump, on which line it stands.
struct Moment {
  Nanos time{};
  Tid thread = 0;
  std::optional<Count> line;
};

class Assembler {
 public:
  static constexpr std::size_t kMaxOpenSuspensions = 256;
  static constexpr std::size_t kMaxOpenCollections = 16;
  static constexpr std::size_t kMaxGcThreads = 16384;

  // `origin` is the start of the trace.
  Assembler(RunSink& sink, Reading& reading, const Stamp& origin)
      : sink_(sink), reading_(reading), origin_(origin) {
    if (!reading.wants().metrics) sink_.stop_waiting();
  }

  void on(const Moment& at, const SuspendBegin& event);
  void on(const Moment& at, const SuspendEnd& event);
  void on(const Moment& at, const RestartBegin& event);
  void on(const Moment& at, const RestartEnd& event);
  void on(const Moment& at, const GcTriggered& /*event*/) { triggered_by_ = at.thread; }
  void on(const Moment& at, const GcStart& event);
  void on(const Moment& at, const GcStop& event);
  void on(const Moment& at, const std::unique_ptr<HeapStats>& event);
  void on(const Moment& at, const std::unique_ptr<PerHeapHistory>& event);
  void on(const Moment& at, const GlobalHeapHistory& event);
  void on(const Moment& at, const CommittedUsage& event);
  void on(const Moment& at, const Marking& event);
  void on(const Moment& at, const FinalizersEnd& event);
  void on(const Moment& at, const WaitBegin& event);
  void on(const Moment& at, const WaitEnd& event);

  void add_allocation(Bytes bytes) { allocated_.add(bytes); }
  void add_cpu_sample(Tid thread, Nanos cpu);
  // From here on, a GC without a sample took less CPU time than one sample stands for.
  void expect_cpu_samples() { sampled_ = true; }
  void add_gc_thread(Tid thread);
  void forget_thread(Tid thread) { gc_threads_.erase(thread); }
  void lose_events(Tid thread);
  void set_server_flag(bool server) { mode_.note_flag(server); }
  void set_major_version(int version) { sink_.set_major_version(version); }

  // Drops the suspensions that are still open, and reports the collections.
  void finish();

  Collector collector() const { return mode_.collector(); }
  std::optional<Bytes> allocated_after_last_cycle() const { return allocated_.value(); }
  bool allocation_is_doubtful() const {
    return !allocated_.value() && !sink_.is_net9_or_later() && growth_.may_be_far_too_low();
  }

 private:
  // One thread's request to stop all others. Several can be open: the later ones wait their turn.
  struct Suspension {
    Tid thread = 0;
    std::uint32_t reason = 0;
    Nanos start{};
    std::optional<Nanos> stopped;     // all threads had stopped
    std::optional<Nanos> restarting;  // they began to run again
    std::optional<Count> line;

    bool for_gc() const { return reason == kSuspendForGc || reason == kSuspendForGcPrep; }
  };

  Suspension* suspension_of(Tid thread);
  Suspension* gc_suspension_in_force();
  std::optional<Suspension> take_suspension(Tid thread);
  void drop_suspension(Tid thread);
  void close_overtaken(const Suspension& later);
  void close(Suspension suspension, Nanos end);
  void emit_pause(const Suspension& suspension, Nanos end);
  Collection* share_among_collections(const Suspension& suspension, Nanos end);

  Collection* running_background();
  void emit_ended_collections();
  void emit(const Collection& collection);

  VersionWait sink_;
  Reading& reading_;
  Stamp origin_;

  std::vector<Suspension> suspensions_;  // oldest first
  std::vector<Collection> collections_;  // the same
  Nanos last_pause_end_{};
  Nanos last_restart_{};
  std::optional<std::uint32_t> last_stopped_;  // the number of the GC that HeapStats describes
  std::optional<std::uint32_t> last_history_;  // and of the one that PerHeapHistory does

  GcMode mode_;
  std::optional<Tid> triggered_by_;  // of the GC that is about to start
  std::uint32_t heaps_ = 1;
  Total<Bytes> allocated_;
  HeapGrowth growth_;
  std::unordered_map<Tid, Moment> waiting_;  // since when
  bool sampled_ = false;
  std::unordered_set<Tid> gc_threads_;  // those that do nothing else
};

}  // namespace gcconv::dotnet
