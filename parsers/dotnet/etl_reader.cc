#include "parsers/dotnet/etl_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "parsers/dotnet/bytes.h"
#include "parsers/dotnet/etl_kernel.h"
#include "parsers/dotnet/etl_record.h"
#include "parsers/dotnet/event_queue.h"
#include "parsers/dotnet/trace.h"
#include "parsers/dotnet/xpress.h"

namespace gcconv::dotnet {
namespace {

// A buffer's header: @0 u32 its size in the file, @0x30 u32 the bytes in use once it is expanded,
// @0x34 u16 flags. Both sizes include the header, which is never compressed.
constexpr std::size_t kBufferHeader = 72;
constexpr std::size_t kUsedOffset = 0x30;
constexpr std::size_t kFlagsOffset = 0x34;
constexpr std::uint16_t kCompressed = 0x40;

constexpr std::size_t kMaxBufferSize = 16 * kMiB;  // Windows allows no more
constexpr std::size_t kMaxExpansion = 1000;        // real buffers stay under 30

constexpr Tid kIdleThread = 0;

class EtlReader {
 public:
  EtlReader(BufferedInput& input, Reading& reading, Trace& trace)
      : input_(input), reading_(reading), trace_(trace) {}

  void read();
  void finish();

 private:
  bool skip_unused_space();
  bool read_buffer(std::string_view buffer);
  bool read_records(std::string_view records);
  bool take(const EtlRecord& record);

  BufferedInput& input_;
  Reading& reading_;
  Trace& trace_;
  std::optional<EtlHeader> header_;
  std::string expanded_;
  EventQueue queue_;
  Nanos earliest_{};
  bool has_idle_sample_ = false;
};

void EtlReader::read() {
  bool cut_off = false;
  while (!cut_off && !input_.peek(1).empty()) {
    const std::string_view head = input_.peek(kBufferHeader);
    if (head.size() < kBufferHeader) {
      cut_off = true;
      break;
    }
    const std::uint64_t offset = input_.offset();
    const std::size_t size = field<std::uint32_t>(head, 0);
    if (size == 0 && skip_unused_space()) break;
    if (size < kBufferHeader || size > kMaxBufferSize) {
      throw InputError(fmt::format(
          "the trace is damaged at byte {}: a buffer claims {} bytes, where {} to {} MiB are "
          "possible; the rest was not read",
          offset, size, kBufferHeader, kMaxBufferSize / kMiB));
    }
    const std::string_view buffer = input_.peek(size);
    cut_off = buffer.size() < size;
    if (!read_buffer(buffer) && !cut_off) {
      reading_.report(
          Problem::kUnreadData,
          fmt::format("the buffer at byte {} is damaged; events of it were left out", offset));
    }
    if (!header_) break;
    input_.consume(buffer.size());
  }
  if (!header_) throw InputError("the trace's header is damaged or cut off");
  if (cut_off) {
    reading_.report(Problem::kCutOff,
                    "the trace is cut off; all whole events were read, but each processor's last "
                    "ones are missing");
  }
}

// A file that was given its size in advance ends in zeros. False if anything else follows them.
bool EtlReader::skip_unused_space() {
  do {
    if (input_.buffered().find_first_not_of('\0') != std::string_view::npos) return false;
    input_.consume(input_.buffered().size());
  } while (input_.fill());
  return true;
}

bool EtlReader::read_buffer(std::string_view buffer) {
  const std::size_t used = field<std::uint32_t>(buffer, kUsedOffset);
  if (used < kBufferHeader) return false;
  std::string_view records = buffer.substr(kBufferHeader, used - kBufferHeader);
  if ((field<std::uint16_t>(buffer, kFlagsOffset) & kCompressed) != 0) {
    expanded_.resize(std::min({used, kMaxBufferSize, buffer.size() * kMaxExpansion}) -
                     kBufferHeader);
    records = {expanded_.data(), expand_xpress(buffer.substr(kBufferHeader), expanded_)};
  }
  return read_records(records) && records.size() == used - kBufferHeader;
}

bool EtlReader::read_records(std::string_view records) {
  constexpr std::string_view kFiller = "\xff\xff\xff\xff";
  bool whole = true;
  while (!records.empty() && !records.starts_with(kFiller)) {
    const std::optional<EtlRecord> record = frame_etl_record(records);
    if (!record) return false;
    if (header_) {
      whole &= take(*record);
    } else {
      header_ = read_etl_header(*record);
    }
    records.remove_prefix(record->size);
  }
  return whole;
}

bool EtlReader::take(const EtlRecord& record) {
  Event event{.pid = record.pid, .tid = record.tid};
  Name entry_assembly;
  if (record.kind == EtlRecord::Kind::kManifest) {
    const Extras extras{.marking = true, .allocation_details = reading_.wants().allocations};
    const Decoder decoder = find_decoder(provider_with_guid(record.provider), record.id, extras);
    if (decoder == nullptr) return true;
    std::optional<EventBody> body = decoder(record.payload);
    if (!body) return false;
    event.body = std::move(*body);
  } else if (record.kind == EtlRecord::Kind::kKernel) {
    const Outcome outcome = decode_kernel_event(record, reading_, event, entry_assembly);
    if (outcome != Outcome::kDecoded) return outcome == Outcome::kUnwanted;
  } else {
    return true;
  }

  // Most samples find a processor idle. One is enough to show that sampling was on.
  if (std::holds_alternative<CpuSample>(event.body) && event.tid == kIdleThread &&
      std::exchange(has_idle_sample_, true)) {
    return true;
  }
  if (const auto* alive = std::get_if<Alive>(&event.body)) {
    trace_.suggest_names(event.pid, {alive->process, entry_assembly});
  }
  const std::optional<Nanos> time = header_->clock.elapsed(record.timestamp);
  if (!time) return false;
  event.time = *time;
  earliest_ = std::min(earliest_, *time);
  const Pid pid = event.pid;
  queue_.push(std::move(event));
  if (!entry_assembly.empty()) queue_.push({*time, pid, 0, EntryAssembly{entry_assembly}});
  return true;
}

void EtlReader::finish() {
  if (!header_) return;
  if (header_->lost_events > 0 || header_->lost_buffers > 0) {
    reading_.report(header_->lost_buffers > 0 ? Problem::kUnreadData : Problem::kLoss,
                    fmt::format("Windows dropped {} events and {} buffers, so collections may be "
                                "missing; record with larger buffers (PerfView /BufferSizeMB)",
                                header_->lost_events, header_->lost_buffers));
  }
  trace_.set_lost_events(header_->lost_events);
  // A session that kept its events in memory writes a header that is younger than they are.
  if (header_->start && plausible(*header_->start + earliest_)) {
    trace_.set_start(*header_->start + earliest_);
  }
  queue_.release_all([&](Event& event) {
    event.time -= earliest_;
    trace_.handle(event);
  });
}

}  // namespace

// There is no magic number, but the first record is always the log's header: a kernel record of
// version 2 with group and opcode 0.
bool sniff_etl(std::string_view head) {
  if (head.size() < kBufferHeader + 8) return false;
  const auto marker = field<std::uint32_t>(head, kBufferHeader);
  return (marker == 0xc0020002 || marker == 0xc0010002) &&
         field<std::uint16_t>(head, kBufferHeader + 6) == 0;
}

void read_etl(BufferedInput& input, Reading& reading) {
  Trace trace(reading, kEtl);
  EtlReader reader(input, reading, trace);
  read_then_finish([&] { read_then_finish([&] { reader.read(); }, [&] { reader.finish(); }); },
                   [&] { trace.finish(); });
  trace.require_runs();
}

}  // namespace gcconv::dotnet
