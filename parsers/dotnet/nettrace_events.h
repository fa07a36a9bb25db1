// The event blocks of a nettrace file, and the tables that their events refer to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "parsers/dotnet/bytes.h"
#include "parsers/dotnet/event_queue.h"
#include "parsers/dotnet/payloads.h"
#include "parsers/dotnet/tick_clock.h"
#include "parsers/dotnet/trace.h"

namespace gcconv::dotnet {

struct NettraceHeader {
  bool version6 = false;
  TickClock clock;
  std::size_t pointer_size = 8;
  Pid pid = kNoPid;
  Count cpus = 0;  // unknown
};

// Each read_ method takes a block's body, uses all that is whole in it, and returns false if
// something was not.
class NettraceEvents {
 public:
  static constexpr std::uint32_t kMaxMetadataId = 1'000'000;

  NettraceEvents(const NettraceHeader& header, Trace& trace, Reading& reading);

  bool read_events(std::string_view block);
  bool read_metadata(std::string_view block);
  bool read_sequence_point(std::string_view block);
  bool read_threads(std::string_view block);
  bool read_removed_threads(std::string_view block);

  // Damage here costs no pause, so it is reported apart.
  void read_stacks(std::string_view block);

  // Hands the trace all events that still wait.
  void finish();

 private:
  struct Row;

  // How an event names its process, if it does.
  enum class Naming : std::uint8_t { kNone, kCommandLine, kProcessName };
  struct EventType {
    bool defined = false;
    Naming naming = Naming::kNone;
    Decoder decoder = nullptr;
    bool is_method = false;
  };
  // Version 6 refers to a thread by an index, and earlier ones by its id. An index can stand for
  // another thread in each block, so events are passed on with the id.
  struct Thread {
    Pid pid = kNoPid;
    Tid id = 0;
    std::uint32_t sequence = 0;
    std::uint64_t timestamp = 0;  // of its latest event
  };

  template <typename OnRow>
  bool for_each_row(std::string_view block, const OnRow& on_row) const;
  void read_compressed(ByteReader& in, Row& row) const;
  void read_uncompressed(ByteReader& in, Row& row) const;

  bool define(std::uint32_t id, std::string_view provider, std::uint32_t event_id,
              std::string_view name);
  bool take(const Row& row);
  // Empty if it is unknown.
  std::string_view stack(std::uint32_t wanted);
  Thread& thread(std::uint64_t key);
  void expect_sequence(std::uint64_t key, std::uint32_t sequence, std::uint64_t timestamp);
  void define_thread(std::uint64_t index, Pid pid, Tid id);
  void set_aside(const Thread& thread);
  void name_process(Pid pid, Naming naming, std::string_view payload);
  void release_until(std::uint64_t timestamp);

  NettraceHeader header_;
  Trace& trace_;
  Reading& reading_;
  bool needs_methods_;  // their names, for some stack
  EventQueue queue_;
  std::vector<EventType> types_;  // by metadata id
  std::unordered_map<std::uint64_t, Thread> threads_;
  std::map<std::pair<Pid, Tid>, Thread> set_aside_;  // threads that have lost their index
  // By their ids, which start again after each sequence point.
  std::unordered_map<std::uint32_t, std::string_view> stacks_;
  std::deque<std::string> stack_blocks_;
  std::size_t blocks_indexed_ = 0;
  Bytes stacks_size_ = 0;
  Thread* cached_thread_ = nullptr;
  std::uint64_t cached_key_ = 0;
  std::optional<std::uint64_t> latest_;  // the highest timestamp so far
  Total<Count> lost_;
};

}  // namespace gcconv::dotnet
