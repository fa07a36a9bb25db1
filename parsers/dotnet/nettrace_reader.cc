#include "parsers/dotnet/nettrace_reader.h"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <optional>

#include "model/time/selection.h"
#include "parsers/dotnet/bytes.h"
#include "parsers/dotnet/command_line.h"
#include "parsers/dotnet/nettrace_events.h"
#include "parsers/dotnet/trace.h"
#include "parsers/io/decoders.h"

namespace gcconv::dotnet {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kMagic = "Nettrace";
constexpr std::string_view kSerializer = "\x14\0\0\0!FastSerialization.1"sv;
constexpr std::string_view kVersion6Mark = "\0\0\0\0"sv;

// The most that version 6 can express. The runtime writes blocks of 100 KB.
constexpr std::size_t kMaxBlockSize = 16 * kMiB;

// As version 6 numbers them.
enum class BlockKind : std::uint8_t {
  kEnd = 0,
  kTrace = 1,
  kEvents = 2,
  kMetadata = 3,
  kSequencePoint = 4,
  kStacks = 5,
  kThreads = 6,
  kRemovedThreads = 7,
  kOther = 255,
};

struct Block {
  BlockKind kind = BlockKind::kOther;
  std::size_t head = 0;  // the bytes before its body
  std::size_t size = 0;
  std::size_t tail = 0;
};

BlockKind kind_named(std::string_view name) {
  if (name == "EventBlock") return BlockKind::kEvents;
  if (name == "MetadataBlock") return BlockKind::kMetadata;
  if (name == "StackBlock") return BlockKind::kStacks;
  if (name == "SPBlock") return BlockKind::kSequencePoint;
  return name == "Trace" ? BlockKind::kTrace : BlockKind::kOther;
}

// Eight u16s: year, month, weekday, day, hour, minute, second and millisecond.
std::optional<WallTime> read_utc(ByteReader& in) {
  using namespace std::chrono;
  std::array<int, 8> part{};
  for (int& value : part) value = in.u16();
  const year_month_day date{year(part[0]), month(part[1]), day(part[3])};
  if (part[0] < 1970 || part[0] > 2140 || part[1] > 12 || part[3] > 31 || !date.ok() ||
      part[4] > 23 || part[5] > 59 || part[6] > 60 || part[7] > 999) {
    return std::nullopt;
  }
  return sys_days(date) + hours(part[4]) + minutes(part[5]) + seconds(part[6]) +
         milliseconds(part[7]);
}

// Version 6 ends its header with keys and values.
Pid read_pid_property(ByteReader& in) {
  Pid pid = kNoPid;
  for (std::uint32_t left = in.u32(); left > 0 && in.ok(); --left) {
    const std::string_view key = in.counted_text();
    const std::string_view value = in.counted_text();
    if (key == "ProcessId") std::from_chars(value.data(), value.data() + value.size(), pid);
  }
  return pid;
}

class NettraceReader {
 public:
  NettraceReader(BufferedInput& input, Reading& reading, Trace& trace)
      : input_(input), reading_(reading), trace_(trace), start_(input.offset()) {}

  void read();
  void finish() {
    if (events_) events_->finish();
  }

 private:
  std::uint64_t offset() const { return input_.offset() - start_; }
  [[noreturn]] void fail(std::string_view what) const;

  void read_magic();
  std::optional<Block> frame_version6();
  std::optional<Block> frame_object();
  void read_header(std::string_view body);
  bool read_body(BlockKind kind, std::string_view body);

  BufferedInput& input_;
  Reading& reading_;
  Trace& trace_;
  std::uint64_t start_;
  bool version6_ = false;
  std::optional<NettraceEvents> events_;  // once the header is read
};

void NettraceReader::fail(std::string_view what) const {
  throw InputError(
      fmt::format("the trace is damaged at byte {}: {}; the rest was not read", offset(), what));
}

void NettraceReader::read_magic() {
  const std::string_view head = input_.peek(kMagic.size() + kSerializer.size());
  if (head.starts_with(kSerializer)) {
    throw InputError(
        "this is a .netperf trace of .NET Core 2, which gcconv does not read; record a .nettrace "
        "with .NET Core 3.0 or later");
  }
  ByteReader in(head);
  if (in.bytes(kMagic.size()) != kMagic) throw NotGcData("this is not a .nettrace file");
  if (head.substr(kMagic.size()) == kSerializer) {
    input_.consume(head.size());
    return;
  }
  version6_ = in.bytes(kVersion6Mark.size()) == kVersion6Mark;
  const std::uint32_t major = in.u32();
  in.skip(4);  // a new minor version breaks no reader
  if (!version6_ || !in.ok()) throw InputError("the trace's header is damaged or cut off");
  if (major != 6) {
    throw InputError(fmt::format("this is nettrace version {}; gcconv reads 4 to 6", major));
  }
  input_.consume(head.size() - in.left());
}

// A u32 with the kind in its top byte and the size below. Empty where the input ends.
std::optional<Block> NettraceReader::frame_version6() {
  ByteReader in(input_.peek(4));
  const std::uint32_t word = in.u32();
  if (!in.ok()) return std::nullopt;
  return Block{.kind = static_cast<BlockKind>(word >> 24), .head = 4, .size = word & 0xffffff};
}

// 05 05 01, u32 version, u32 oldest version that can read it, u32 length, name, 06, body, 06.
// Every body but the header's has a u32 size and then padding to a file offset divisible by 4.
std::optional<Block> NettraceReader::frame_object() {
  constexpr std::string_view kOpening = "\x05\x05\x01";
  constexpr std::size_t kNameOffset = 15;
  constexpr std::size_t kMaxNameLength = 64;
  constexpr std::size_t kHeaderSize = 48;
  constexpr std::uint32_t kNewestVersion = 5;

  if (input_.peek(1) == "\x01") return Block{.kind = BlockKind::kEnd, .head = 1};
  std::string_view head = input_.peek(kNameOffset);
  if (head.size() < kNameOffset) return std::nullopt;
  const std::uint32_t needs_version = field<std::uint32_t>(head, 7);
  const std::size_t name_length = field<std::uint32_t>(head, 11);
  if (!head.starts_with(kOpening) || name_length > kMaxNameLength) fail("no block starts here");

  const std::size_t body_offset = kNameOffset + name_length + 1;
  head = input_.peek(body_offset + 4);
  if (head.size() < body_offset + 4) return std::nullopt;
  Block block{.kind = kind_named(head.substr(kNameOffset, name_length)), .tail = 1};
  if (block.kind == BlockKind::kTrace) {
    if (needs_version > kNewestVersion) fail("its header has an unknown version");
    block.head = body_offset;
    block.size = kHeaderSize;
    return block;
  }
  block.head = head.size() + -(offset() + head.size()) % 4;
  block.size = field<std::uint32_t>(head, body_offset);
  if (block.size > kMaxBlockSize) {
    fail(fmt::format("a block claims {} bytes, past the limit of {} MiB", block.size,
                     kMaxBlockSize / kMiB));
  }
  return block;
}

void NettraceReader::read_header(std::string_view body) {
  ByteReader in(body);
  trace_.set_start(read_utc(in));
  const std::uint64_t origin = in.u64();
  const std::uint64_t frequency = in.u64();
  const std::uint32_t pointer_size = in.u32();
  const Pid pid = version6_ ? read_pid_property(in) : in.u32();
  const Count cpus = version6_ ? 0 : in.u32();
  if (!in.ok() || (pointer_size != 4 && pointer_size != 8)) {
    throw InputError("the trace's header is damaged or cut off");
  }
  events_.emplace(NettraceHeader{.version6 = version6_,
                                 .clock = TickClock(origin, frequency),
                                 .pointer_size = pointer_size,
                                 .pid = pid,
                                 .cpus = cpus},
                  trace_, reading_);
}

bool NettraceReader::read_body(BlockKind kind, std::string_view body) {
  if (!events_) {
    if (kind != BlockKind::kTrace) fail("it does not begin with a header");
    read_header(body);
    return true;
  }
  switch (kind) {
    case BlockKind::kEvents:
      return events_->read_events(body);
    case BlockKind::kMetadata:
      return events_->read_metadata(body);
    case BlockKind::kSequencePoint:
      return events_->read_sequence_point(body);
    case BlockKind::kStacks:
      events_->read_stacks(body);
      return true;
    case BlockKind::kThreads:
      return events_->read_threads(body);
    case BlockKind::kRemovedThreads:
      return events_->read_removed_threads(body);
    default:
      return true;
  }
}

void NettraceReader::read() {
  read_magic();
  while (const std::optional<Block> block = version6_ ? frame_version6() : frame_object()) {
    const std::size_t length = block->head + block->size + block->tail;
    const std::string_view bytes = input_.peek(length);
    if (bytes.size() < block->head) break;
    const bool whole = read_body(block->kind, bytes.substr(block->head, block->size));
    if (bytes.size() < length) break;
    if (!whole) {
      reading_.report(
          Problem::kUnreadData,
          fmt::format("the block at byte {} is damaged; events of it were left out", offset()));
    }
    input_.consume(length);
    if (block->kind != BlockKind::kEnd) continue;
    if (!input_.peek(1).empty()) {
      const std::uint64_t end = offset();
      // More than padding or a stray line end is a second trace, or the rest of a damaged one.
      constexpr std::size_t kLineEnd = 2;
      const bool more = skip_zero_padding(input_) && input_.peek(kLineEnd + 1).size() > kLineEnd;
      reading_.report(more ? Problem::kUnreadData : Problem::kDamaged,
                      fmt::format("the trace ends at byte {}; what follows was not read", end));
    }
    return;
  }
  if (!events_) throw InputError("the trace's header is damaged or cut off");
  reading_.report(Problem::kCutOff,
                  "the trace has no end, as when its process is killed or still running; all "
                  "whole events were read");
}

}  // namespace

bool sniff_nettrace(std::string_view head) {
  if (head.starts_with(kSerializer)) return true;
  if (!head.starts_with(kMagic)) return false;
  head.remove_prefix(kMagic.size());
  return head.starts_with(kSerializer.substr(0, 4)) || head.starts_with(kVersion6Mark);
}

void read_nettrace(BufferedInput& input, Reading& reading) {
  Trace trace(reading, kNettrace);
  NettraceReader reader(input, reading, trace);
  read_then_finish([&] { read_then_finish([&] { reader.read(); }, [&] { reader.finish(); }); },
                   [&] { trace.finish(); });
  trace.require_runs();
}

std::vector<Replacement> find_arguments_in_nettrace(BufferedInput& input) {
  Survey runs;
  Diagnostics ignored;
  Reading reading({}, runs, ignored);
  Trace trace(reading, kNettrace);
  std::vector<Replacement> replacements;
  trace.on_command_line = [&](std::string_view wide) {
    replacements.push_back({std::string(wide), without_arguments(wide)});
  };
  try {
    NettraceReader(input, reading, trace).read();
  } catch (const InputError&) {
    return replacements;  // a trace ends so if its process is killed
  }
  return replacements;
}

}  // namespace gcconv::dotnet
