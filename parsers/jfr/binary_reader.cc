#include "parsers/jfr/binary_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "parsers/jfr/assembler.h"
#include "parsers/jfr/chunk.h"

namespace gcconv::jfr {
namespace {

using namespace std::chrono_literals;

constexpr int kMaxBadChunks = 100;

// How far a chunk's two clocks may disagree after `passed`. Where ticks come from the processor's
// counter, their rate is only an estimate.
Nanos clock_slack(Nanos passed) { return 100ms + std::chrono::abs(passed) / 500; }

// The JVM starts a chunk at the moment it ends the one before.
bool adjoins(const ChunkHeader& last, const ChunkHeader& next) {
  return std::chrono::abs(next.start - (last.start + last.duration)) <= 1ms;
}

// Whether `next` is a later part of the process that wrote `last`, going by their clocks alone.
bool clocks_continue(const ChunkHeader& last, const ChunkHeader& next) {
  const Nanos passed = next.uptime - last.uptime;
  return adjoins(last, next) ||
         std::chrono::abs(next.origin() - last.origin()) <= clock_slack(passed);
}

// A chunk that repeats time which was already read cannot be added to the same run.
bool comes_after(const ChunkHeader& last, const ChunkHeader& next) {
  if (next.ticks != last.ticks || next.uptime <= last.uptime) return false;
  return adjoins(last, next) || next.uptime >= last.end_uptime() - clock_slack(last.duration);
}

class BinaryReader {
 public:
  BinaryReader(BufferedInput& input, Reading& reading) : input_(input), reading_(reading) {}

  void read() {
    refuse_unsupported_version();
    while (!input_.peek(1).empty()) {
      if (at_chunk()) {
        read_or_skip_chunk();
      } else {
        skip_stray_bytes();
      }
    }
    if (!last_ && !fault_.empty()) throw InputError(fault_);
  }

  void finish() {
    if (assembler_) assembler_->finish();
    assembler_.reset();
  }

 private:
  void refuse_unsupported_version() {
    const auto version = format_version(input_.peek(FormatVersion::kSize));
    if (!version) throw InputError("not a JFR recording, or one that is cut off in its header");
    if (version->supported()) return;
    throw InputError(fmt::format(
        "JFR format {}.{} is not supported{}", version->major, version->minor,
        version->major == 0
            ? "; it is that of Oracle JDK 7 and 8. Use a GC log, or record with OpenJDK 8u262 or "
              "later"
            : "; convert the recording with `jfr print --json`"));
  }

  bool at_chunk() {
    const auto version = format_version(input_.peek(FormatVersion::kSize));
    return version && version->supported();
  }

  void skip_to_next_chunk() {
    while (!input_.peek(1).empty() && !at_chunk()) {
      const std::string_view bytes = input_.buffered();
      input_.consume(std::min(bytes.find(FormatVersion::kMagic[0], 1), bytes.size()));
    }
  }

  void skip_stray_bytes() {
    const std::uint64_t from = input_.offset();
    skip_to_next_chunk();
    // A JVM goes on writing after a flush, and the header learns of it only at the next one.
    if (last_ && !last_->finished) return;
    reading_.report(Problem::kDamaged,
                    fmt::format("byte {}: {} bytes that are no JFR chunk were skipped", from,
                                input_.offset() - from));
  }

  void read_or_skip_chunk() {
    const std::uint64_t offset = input_.offset();
    try {
      const std::string_view head = input_.peek(ChunkHeader::kSize);
      if (head.size() == ChunkHeader::kSize) {
        const ChunkHeader header = read_chunk_header(head);
        if (const std::string_view bytes = input_.peek(header.size); bytes.size() == header.size) {
          read_chunk(header, bytes);
          return;
        }
      }
      skip_chunk(Problem::kCutOff,
                 fmt::format("the recording is cut off at byte {}, inside the chunk that starts at "
                             "byte {}; only whole chunks can be read",
                             offset + input_.buffered().size(), offset));
    } catch (const Malformed& fault) {
      skip_chunk(Problem::kDamaged,
                 fmt::format("the chunk at byte {} cannot be read: {}", offset, fault.what()));
    }
  }

  // Its size is not trusted: a chunk that was cut short can have whole ones after it.
  void skip_chunk(Problem problem, const std::string& message) {
    if (fault_.empty()) fault_ = message;
    input_.consume(FormatVersion::kSize);
    recover();
    // With nothing else to show, the message is the input's error instead.
    if (last_ || at_chunk()) reading_.report(problem, message);
  }

  void read_chunk(const ChunkHeader& header, std::string_view bytes) {
    const std::uint64_t offset = input_.offset();
    Chunk chunk(header, bytes, offset, reading_);
    chunk.next_batch(events_);
    if (choose_run(header)) {
      assembler_->begin_part({.origin = header.origin(), .zone = chunk.zone(), .is_uptime = true},
                             header.uptime, header.end_uptime(), chunk.declared());
      for (; !events_.empty(); chunk.next_batch(events_)) assembler_->add(events_);
      assembler_->end_part();
      last_ = header;
    }
    if (!header.finished) {
      reading_.report(Problem::kNotice,
                      "the JVM was killed or is still running, so its last chunk was read up to "
                      "the last flush");
    }
    input_.consume(chunk.intact_size());
    if (chunk.intact_size() < header.size) recover();
  }

  void recover() {
    if (++bad_chunks_ > kMaxBadChunks) {
      throw InputError(fmt::format("gave up at byte {}, after {} damaged chunks", input_.offset(),
                                   kMaxBadChunks));
    }
    skip_to_next_chunk();
  }

  // Readies the assembler for a chunk whose first events are at hand. False for a chunk that
  // another profiler has put among the JVM's own.
  bool choose_run(const ChunkHeader& header) {
    if (last_ && continues_run(header)) {
      if (!adjoins(*last_, header) && header.uptime > last_->end_uptime() + 1s) {
        reading_.report(
            Problem::kGap,
            fmt::format("{:.1f} s of the recording are missing before byte {}",
                        to_seconds(header.uptime - last_->end_uptime()), input_.offset()));
        assembler_->add_gap(last_->end_uptime(), header.uptime);
      }
      return true;
    }
    if (last_ && std::ranges::none_of(events_, is_gc_data)) return false;
    finish();
    assembler_.emplace(reading_, Format::kJfr);
    return true;
  }

  bool continues_run(const ChunkHeader& header) const {
    if (!comes_after(*last_, header)) return false;
    const auto information = std::ranges::find(events_, EventType::kJvmInformation, &Event::type);
    const std::optional<JvmIdentity> known = assembler_->identity();
    if (known && information != events_.end()) return *known == JvmIdentity::of(*information);
    return clocks_continue(*last_, header);
  }

  BufferedInput& input_;
  Reading& reading_;
  std::optional<Assembler> assembler_;
  std::optional<ChunkHeader> last_;  // of the last chunk that went to the assembler
  std::vector<Event> events_;
  std::string fault_;  // of the first chunk that could not be read
  int bad_chunks_ = 0;
};

}  // namespace

bool sniff_binary(std::string_view head) { return head.starts_with(FormatVersion::kMagic); }

void read_binary(BufferedInput& input, Reading& reading) {
  const Count runs_before = reading.runs();
  BinaryReader reader(input, reading);
  read_then_finish([&] { reader.read(); }, [&] { reader.finish(); });
  if (reading.runs() == runs_before) throw_no_gc_events();
}

}  // namespace gcconv::jfr
