#include "parsers/dotnet/nettrace_events.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "parsers/dotnet/command_line.h"

namespace gcconv::dotnet {
namespace {

// A compressed header has these fields. One that is absent keeps its value from the event before.
constexpr std::uint8_t kHasMetadataId = 0x01;
constexpr std::uint8_t kHasCaptureThread = 0x02;
constexpr std::uint8_t kHasThread = 0x04;
constexpr std::uint8_t kHasStack = 0x08;
constexpr std::uint8_t kHasActivity = 0x10;  // in version 6, a label list
constexpr std::uint8_t kHasRelatedActivity = 0x20;
constexpr std::uint8_t kIsSorted = 0x40;
constexpr std::uint8_t kHasPayloadSize = 0x80;

constexpr std::size_t kGuidSize = 16;

}  // namespace

struct NettraceEvents::Row {
  std::uint32_t metadata_id = 0;
  std::uint32_t sequence = 0;
  std::uint64_t capture_thread = 0;  // the one that wrote the event, and numbered it
  std::uint64_t thread = 0;
  std::uint32_t stack = 0;
  std::uint64_t timestamp = 0;
  std::uint32_t payload_size = 0;
  bool sorted = false;  // no later event in the file is older
  std::string_view payload;
};

NettraceEvents::NettraceEvents(const NettraceHeader& header, Trace& trace, Reading& reading)
    : header_(header),
      trace_(trace),
      reading_(reading),
      needs_methods_(reading.wants().allocations) {
  trace.describe_machine(header.pointer_size, header.cpus);
  if (header_.pid != kNoPid) trace_.handle({.pid = header_.pid, .body = Alive{}});
}

inline void NettraceEvents::read_compressed(ByteReader& in, Row& row) const {
  const std::uint8_t flags = in.u8();
  if ((flags & kHasMetadataId) != 0) row.metadata_id = in.varint32();
  ++row.sequence;
  if ((flags & kHasCaptureThread) != 0) {
    row.sequence += in.varint32();
    row.capture_thread = in.varint();
    in.varint();  // the processor
  }
  if ((flags & kHasThread) != 0) row.thread = in.varint();
  if ((flags & kHasStack) != 0) row.stack = in.varint32();
  row.timestamp += in.varint();
  if (header_.version6) {
    if ((flags & kHasActivity) != 0) in.varint();
  } else {
    if ((flags & kHasActivity) != 0) in.skip(kGuidSize);
    if ((flags & kHasRelatedActivity) != 0) in.skip(kGuidSize);
  }
  row.sorted = (flags & kIsSorted) != 0;
  if ((flags & kHasPayloadSize) != 0) row.payload_size = in.varint32();
  row.payload = in.bytes(row.payload_size);
}

// The top bit of the metadata id is left unused: specification and runtime disagree on its sense,
// and sequence points order the events well enough.
inline void NettraceEvents::read_uncompressed(ByteReader& in, Row& row) const {
  in.skip(4);  // the row's size
  row.metadata_id = in.u32() & 0x7fffffffU;
  row.sequence = in.u32();
  row.thread = in.u64();
  row.capture_thread = in.u64();
  in.skip(4);  // the processor
  row.stack = in.u32();
  row.timestamp = in.u64();
  in.skip(header_.version6 ? 4 : 2 * kGuidSize);
  row.payload = in.bytes(in.u32());
  if (!header_.version6) in.skip(std::min(-row.payload.size() % 4, in.left()));
}

// u16 header size, u16 flags, the lowest and highest timestamps, and then the rows.
template <typename OnRow>
bool NettraceEvents::for_each_row(std::string_view block, const OnRow& on_row) const {
  ByteReader in(block);
  const std::size_t header_size = in.u16();
  const bool compressed = (in.u16() & 1) != 0;
  in.skip(header_size - 4);
  bool whole = true;
  for (Row row; !in.done();) {
    if (compressed) {
      read_compressed(in, row);
    } else {
      read_uncompressed(in, row);
    }
    if (in.ok()) whole &= on_row(row);
  }
  return whole && in.ok();
}

bool NettraceEvents::define(std::uint32_t id, std::string_view provider, std::uint32_t event_id,
                            std::string_view name) {
  if (id > kMaxMetadataId) return false;
  if (id >= types_.size()) types_.resize(id + 1);
  Naming naming = Naming::kNone;
  // ProcessInfo
  if (provider == "Microsoft-DotNETCore-EventPipe" && event_id == 1) naming = Naming::kCommandLine;
  // ExistingProcess and ProcessCreate, which `dotnet-trace collect-linux` writes
  if (provider == "Universal.System" && event_id <= 1) naming = Naming::kProcessName;
  // Any provider can have counters. Those of meters all come through one.
  if (name == "EventCounters" || provider == "System.Diagnostics.Metrics") trace_.note_counters();
  const Wants& wants = reading_.wants();
  const Extras extras{
      .marking = wants.phases, .allocation_details = wants.allocations, .methods = true};
  types_[id] = {.defined = true,
                .naming = naming,
                .decoder = find_decoder(provider_named(provider), event_id, extras)};
  types_[id].is_method = gives_method(types_[id].decoder);
  return true;
}

// The runtime describes no fields for its own events, so only the provider, id and name are of use.
bool NettraceEvents::read_metadata(std::string_view block) {
  if (!header_.version6) {
    return for_each_row(block, [&](const Row& row) {
      ByteReader in(row.payload);
      const std::uint32_t id = in.u32();
      const std::string provider = in.wide_text();
      const std::uint32_t event_id = in.u32();
      return in.ok() && define(id, provider, event_id, in.wide_text());
    });
  }
  ByteReader rows(block);
  rows.skip(rows.u16());
  bool whole = true;
  while (!rows.done()) {
    ByteReader in(rows.bytes(rows.u16()));
    const std::uint32_t id = in.varint32();
    const std::string_view provider = in.counted_text();
    const std::uint32_t event_id = in.varint32();
    whole &= in.ok() && define(id, provider, event_id, in.counted_text());
  }
  return whole && rows.ok();
}

// Events come in long runs from one thread, so the last one is remembered. Without that, a summary
// of a trace of 72,000 collections took 6% more instructions.
inline NettraceEvents::Thread& NettraceEvents::thread(std::uint64_t key) {
  if (cached_thread_ == nullptr || key != cached_key_) {
    const Thread fresh{.pid = header_.pid, .id = static_cast<Tid>(key)};
    cached_thread_ = &threads_.try_emplace(key, fresh).first->second;
    cached_key_ = key;
    check_thread_count(threads_.size());
  }
  return *cached_thread_;
}

// By `timestamp`, the thread had numbered `sequence` events. Those not yet seen were dropped.
void NettraceEvents::expect_sequence(std::uint64_t key, std::uint32_t sequence,
                                     std::uint64_t timestamp) {
  Thread& writer = thread(key);
  // The numbers wrap around. They step back when a new thread has the id of an old one.
  const auto missing = static_cast<std::int32_t>(sequence - writer.sequence);
  if (missing <= 0) return;
  writer.sequence = sequence;
  lost_.add(missing);
  const std::optional<Nanos> time = header_.clock.elapsed(timestamp);
  if (!time) return;
  const std::optional<Nanos> since = header_.clock.elapsed(writer.timestamp);
  queue_.push(
      {*time, writer.pid, writer.id, Lost{.since = since.value_or(Nanos{0}), .events = missing}});
}

void NettraceEvents::name_process(Pid pid, Naming naming, std::string_view payload) {
  ByteReader in(payload);
  if (naming == Naming::kCommandLine) {
    const std::string command_line = in.wide_text();
    if (trace_.on_command_line)
      trace_.on_command_line(payload.substr(0, payload.size() - in.left()));
    return trace_.suggest_names(pid, {reading_.intern(program_in(command_line)),
                                      reading_.intern(entry_assembly_in(command_line))});
  }
  in.varint();  // the process's id in its own namespace
  const std::string_view name = in.bytes(in.u16());
  if (!name.empty()) trace_.suggest_names(pid, {reading_.intern(process_name_of(name))});
}

inline bool NettraceEvents::take(const Row& row) {
  Thread& writer = thread(row.capture_thread);
  if (row.sequence != writer.sequence + 1) {
    expect_sequence(row.capture_thread, row.sequence - 1, row.timestamp);
  }
  writer.sequence = row.sequence;
  writer.timestamp = row.timestamp;
  keep_max(latest_, row.timestamp);

  if (row.metadata_id >= types_.size()) return false;
  const EventType& type = types_[row.metadata_id];
  if (type.naming != Naming::kNone) name_process(thread(row.thread).pid, type.naming, row.payload);
  if (type.decoder == nullptr || (type.is_method && !needs_methods_)) return type.defined;

  std::optional<EventBody> body = type.decoder({row.payload, header_.pointer_size});
  const std::optional<Nanos> time = header_.clock.elapsed(row.timestamp);
  if (!body || !time) return false;
  const Thread& subject = thread(row.thread);
  if (auto* method = std::get_if<std::unique_ptr<Method>>(&*body)) {
    trace_.add_method(subject.pid, std::move(**method));
    return true;
  }
  if (auto* sample = std::get_if<std::unique_ptr<AllocationSample>>(&*body)) {
    (*sample)->pointer_size = header_.pointer_size;
    (*sample)->addresses = stack(row.stack);
  }
  if (auto* trigger = std::get_if<GcTriggered>(&*body); trigger != nullptr && trigger->is_induced) {
    trigger->addresses = std::make_unique<std::string>(stack(row.stack));
    needs_methods_ = true;
  }
  queue_.push({*time, subject.pid, subject.id, std::move(*body)});
  return true;
}

bool NettraceEvents::read_events(std::string_view block) {
  std::optional<std::uint64_t> sorted_until;
  const bool whole = for_each_row(block, [&](const Row& row) {
    if (row.sorted) sorted_until = row.timestamp;
    return take(row);
  });
  if (sorted_until) release_until(*sorted_until);
  return whole;
}

// Most commands need next to no stacks, so a block is taken apart only once one is asked for.
void NettraceEvents::read_stacks(std::string_view block) {
  stacks_size_ += std::ssize(block);
  if (stacks_size_ <= StackTable::kMaxSize / 8) stack_blocks_.emplace_back(block);
}

// A block is a u32 first id, a u32 count, and then for each stack a u32 size and its addresses.
std::string_view NettraceEvents::stack(std::uint32_t wanted) {
  constexpr std::size_t kLongestStack = std::size_t{8} * 1024;  // the runtime keeps 100 frames
  for (; blocks_indexed_ < stack_blocks_.size(); ++blocks_indexed_) {
    ByteReader in(stack_blocks_[blocks_indexed_]);
    std::uint32_t id = in.u32();
    for (std::uint32_t left = in.u32(); left > 0; --left, ++id) {
      const std::string_view addresses = in.bytes(in.u32());
      if (!in.ok() || addresses.size() > kLongestStack) break;
      if (!addresses.empty()) stacks_[id] = addresses;
    }
    if (!in.ok()) reading_.report(Problem::kDamaged, "a block of stacks is damaged or cut off");
  }
  const auto found = stacks_.find(wanted);
  return found == stacks_.end() ? std::string_view() : found->second;
}

// A time that no event crosses, and how many events each thread had numbered by then. The flag to
// forget metadata needs no action: an id is defined again before it is used again.
bool NettraceEvents::read_sequence_point(std::string_view block) {
  constexpr std::uint32_t kForgetThreads = 1;

  ByteReader in(block);
  const std::uint64_t timestamp = in.u64();
  const std::uint32_t flags = header_.version6 ? in.u32() : 0;
  for (std::uint32_t left = in.u32(); left > 0; --left) {
    const std::uint64_t key = header_.version6 ? in.varint() : in.u64();
    const std::uint32_t sequence = header_.version6 ? in.varint32() : in.u32();
    if (!in.ok()) break;
    expect_sequence(key, sequence, timestamp);
  }
  if (!in.ok()) return false;
  release_until(timestamp);
  stacks_.clear();
  stack_blocks_.clear();
  blocks_indexed_ = 0;
  stacks_size_ = 0;
  if ((flags & kForgetThreads) != 0) {
    for (const auto& [index, known] : threads_) set_aside(known);
    threads_ = {};
    cached_thread_ = nullptr;
  }
  return true;
}

// A thread that comes back under another index may number its events on from where it was. That
// must not look like a loss.
void NettraceEvents::set_aside(const Thread& thread) {
  if (thread.sequence == 0) return;
  // Forgetting them costs at most a false warning.
  if (set_aside_.size() == kMaxThreads) set_aside_.clear();
  set_aside_[{thread.pid, thread.id}] = thread;
}

void NettraceEvents::define_thread(std::uint64_t index, Pid pid, Tid id) {
  Thread& slot = thread(index);
  if (slot.pid == pid && slot.id == id && slot.sequence != 0) return;
  set_aside(slot);
  // A writer may count by index or by thread. The higher count is safe, as a step back is no loss.
  const auto earlier = set_aside_.find({pid, id});
  if (earlier != set_aside_.end() && earlier->second.sequence > slot.sequence)
    slot = earlier->second;
  slot.pid = pid;
  slot.id = id;
}

// Rows of a u16 size, an index and tagged items.
bool NettraceEvents::read_threads(std::string_view block) {
  enum Tag : std::uint8_t { kName = 1, kProcessId = 2, kThreadId = 3, kKeyAndValue = 4 };
  ByteReader rows(block);
  bool whole = true;
  while (!rows.done()) {
    ByteReader in(rows.bytes(rows.u16()));
    const std::uint64_t index = in.varint();
    Pid pid = header_.pid;
    auto id = static_cast<Tid>(index);
    while (!in.done()) {
      const std::uint8_t tag = in.u8();
      if (tag < kName || tag > kKeyAndValue) break;  // a later version's, of unknown length
      if (tag == kProcessId) pid = in.varint32();
      if (tag == kThreadId) id = in.varint32();
      if (tag == kName || tag == kKeyAndValue) in.counted_text();
      if (tag == kKeyAndValue) in.counted_text();
    }
    if (in.ok()) define_thread(index, pid, id);
    whole &= in.ok();
  }
  return whole && rows.ok();
}

// Pairs of an index and that thread's last sequence number. The block has no time of its own.
bool NettraceEvents::read_removed_threads(std::string_view block) {
  ByteReader in(block);
  while (!in.done()) {
    const std::uint64_t index = in.varint();
    const std::uint32_t sequence = in.varint32();
    if (!in.ok()) return false;
    if (latest_) expect_sequence(index, sequence, *latest_);
    threads_.erase(index);
    cached_thread_ = nullptr;
  }
  return true;
}

void NettraceEvents::release_until(std::uint64_t timestamp) {
  if (const std::optional<Nanos> limit = header_.clock.elapsed(timestamp)) {
    queue_.release_until(*limit, [&](const Event& event) { trace_.handle(event); });
  }
}

void NettraceEvents::finish() {
  if (const std::optional<Count> lost = lost_.value()) {
    reading_.report(Problem::kLoss,
                    fmt::format("the runtime dropped {} events, so collections may be missing; "
                                "record with a larger buffer (dotnet-trace --buffersize)",
                                *lost));
  }
  queue_.release_all([&](const Event& event) { trace_.handle(event); });
  const std::optional<Nanos> end = latest_ ? header_.clock.elapsed(*latest_) : std::nullopt;
  if (end && header_.pid != kNoPid) trace_.handle({*end, header_.pid, 0, Alive{}});
}

}  // namespace gcconv::dotnet
