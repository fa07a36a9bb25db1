#include "parsers/jfr/binary_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "parsers/jfr/allocation_reader.h"
#include "parsers/jfr/assembler.h"
#include "parsers/jfr/chunk.h"
#include "parsers/jfr/gc_callers.h"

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
      if (at_chunk() || at_cut_magic()) {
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
        version->major == 0 ? "; it is that of Oracle JDK 7 and 8. Use a GC log, or record "
                              "with OpenJDK 8u262 or later"
                            : "; convert the recording with `jfr print --json`"));
  }

  bool at_chunk() { return begins_chunk(input_.peek(FormatVersion::kSize)); }

  bool at_cut_magic() {
    const std::string_view rest = input_.peek(FormatVersion::kSize);
    return rest.size() < FormatVersion::kSize &&
           FormatVersion::kMagic.starts_with(rest.substr(0, FormatVersion::kMagic.size()));
  }

  void skip_to_next_chunk() {
    const std::string copy = fmt::format("{}{}", kBeforeCopiedHeader, FormatVersion::kMagic);
    const std::string openings{copy.front(), FormatVersion::kMagic.front()};
    while (!input_.peek(1).empty() && !at_chunk()) {
      if (input_.peek(copy.size()) == copy) {
        input_.consume(copy.size());
      } else {
        const std::string_view bytes = input_.buffered();
        input_.consume(std::min(bytes.find_first_of(openings, 1), bytes.size()));
      }
    }
  }

  void skip_stray_bytes() {
    const std::uint64_t from = input_.offset();
    skip_to_next_chunk();
    // A JVM goes on writing after a flush, and the header learns of it only at the next one.
    if (last_ && !last_->finished) return;
    // They may be a chunk whose first bytes are damaged.
    const bool could_be_chunk = input_.offset() - from > ChunkHeader::kSize;
    reading_.report(could_be_chunk ? Problem::kUnreadData : Problem::kDamaged,
                    fmt::format("byte {}: {} bytes that are no JFR chunk were skipped", from,
                                input_.offset() - from));
  }

  void read_or_skip_chunk() {
    const std::uint64_t offset = input_.offset();
    try {
      Chunk chunk(input_, store_, reading_);
      read_chunk(chunk, offset);
      if (!chunk.intact()) recover();
    } catch (const CutOff& cut) {
      skip_chunk(offset, Problem::kCutOff,
                 fmt::format("the recording is cut off at byte {}, inside the chunk that starts at "
                             "byte {}; only whole chunks can be read",
                             cut.offset, offset));
    } catch (const Malformed& fault) {
      skip_chunk(offset, Problem::kUnreadData,
                 fmt::format("the chunk at byte {} cannot be read: {}", offset, fault.what()));
    }
  }

  // Its size is not trusted: a chunk that was cut short can have whole ones after it.
  void skip_chunk(std::uint64_t offset, Problem problem, const std::string& message) {
    fault_ = message;
    if (input_.offset() == offset) input_.consume(1);
    recover();
    // With nothing else to show, the message is the input's error instead.
    if (!last_ && !at_chunk()) return;
    // A cut with more chunks after it is no mere early end of the file.
    reading_.report(at_chunk() ? Problem::kUnreadData : problem, message);
  }

  void read_chunk(Chunk& chunk, std::uint64_t offset) {
    const ChunkHeader& header = chunk.header();
    if (!header.finished) {
      reading_.report(Problem::kNotice,
                      "the JVM was killed or is still running, so its last chunk was "
                      "read up to the last flush");
    }
    if (last_ && continues_run(chunk)) {
      note_gap_before(header, offset);
    } else if (last_ && !chunk.has_gc_data()) {
      return read_profilers_chunk(chunk);
    } else {
      finish();
      allocations_.emplace();
      assembler_.emplace(reading_, hotspot::kJfr);
    }
    assembler_->begin_part({.origin = header.origin(),
                            .zone = chunk.zone(),
                            .is_uptime = true,
                            .drift = chunk.drift()},
                           header.uptime, header.end_uptime(), chunk.declared());
    last_ = header;
    for (Event event; chunk.next(event);) assembler_->add(event);
    read_gc_callers(chunk, [&](std::string_view caller, Nanos time) {
      assembler_->add_explicit_gc(reading_.intern(caller), time);
    });
    const Wants& wants = reading_.wants();
    if (wants.allocations &&
        (assembler_->has_gc_data() || (!wants.needs_gc && chunk.has_allocations())))
      read_allocations(chunk, {});
    has_own_samples_ = allocations_->has_samples();
  }

  // Another profiler has put it among the JVM's own, on a clock of its own.
  void read_profilers_chunk(Chunk& chunk) {
    if (!reading_.wants().allocations || !chunk.has_allocations()) return;
    const ChunkHeader& header = chunk.header();
    const bool is_of_this_run = assembler_->has_gc_data() &&
                                header.start <= last_->start + last_->duration + 1s &&
                                header.start + header.duration >= last_->origin();
    if (is_of_this_run && !has_own_samples_)
      return read_allocations(chunk, header.origin() - last_->origin());
    reading_.report(Problem::kNotice,
                    "left out the allocation samples of a second profiler or process");
  }

  void read_allocations(Chunk& chunk, Nanos shift) {
    allocations_->read(chunk, reading_, [&](Allocation& allocation, Nanos time) {
      assembler_->add(allocation, time + shift);
    });
  }

  void recover() {
    if (++bad_chunks_ > kMaxBadChunks) {
      throw InputError(fmt::format("gave up at byte {}, after {} damaged chunks", input_.offset(),
                                   kMaxBadChunks));
    }
    skip_to_next_chunk();
  }

  void note_gap_before(const ChunkHeader& header, std::uint64_t offset) {
    if (adjoins(*last_, header) || header.uptime <= last_->end_uptime() + 1s) return;
    reading_.report(Problem::kGap,
                    fmt::format("{:.1f} s of the recording are missing before byte {}",
                                to_seconds(header.uptime - last_->end_uptime()), offset));
    assembler_->add_gap(last_->end_uptime(), header.uptime);
  }

  bool continues_run(Chunk& chunk) const {
    if (!comes_after(*last_, chunk.header())) return false;
    const std::optional<JvmIdentity>& known = assembler_->identity();
    const std::optional<Event> information = chunk.first(EventType::kJvmInformation);
    if (known && information) return *known == JvmIdentity::of(*information);
    return clocks_continue(*last_, chunk.header());
  }

  BufferedInput& input_;
  Reading& reading_;
  std::optional<Assembler> assembler_;
  std::optional<ChunkHeader> last_;  // of the last chunk that went to the assembler
  std::optional<AllocationReader> allocations_;
  bool has_own_samples_ = false;
  Chunk::Store store_;
  std::string fault_;  // of the last chunk that could not be read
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
