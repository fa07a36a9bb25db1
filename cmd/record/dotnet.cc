#include "cmd/record/dotnet.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "cmd/record/sockets.h"
#include "parsers/dotnet/bytes.h"
#include "parsers/dotnet/nettrace_reader.h"
#include "parsers/text/cursor.h"

namespace gcconv::recorder {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kIpcMagic{"DOTNET_IPC_V1\0", 14};
constexpr std::size_t kIpcHeaderSize = 20;
constexpr Nanos kIpcPatience = 5s;
constexpr std::size_t kTraceBlock = 64 * kKiB;

// The command set, then the command.
enum class IpcCommand : std::uint16_t {
  kStopTracing = 0x0102,
  kCollectTracing = 0x0302,
  kProcessInfo = 0x0404,
  kOk = 0x00ff,
};

template <typename Number>
std::string little_endian(Number number) {
  std::string bytes;
  for (std::size_t i = 0; i < sizeof number; ++i)
    bytes += static_cast<char>(static_cast<std::uint64_t>(number) >> (8 * i));
  return bytes;
}

std::string counted_wide(std::string_view ascii) {
  std::string bytes = little_endian(static_cast<std::uint32_t>(ascii.size() + 1));
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes + std::string(2, '\0');
}

bool send_command(const Descriptor& socket, IpcCommand command, const std::string& payload) {
  return socket.write(std::string(kIpcMagic) +
                      little_endian(static_cast<std::uint16_t>(kIpcHeaderSize + payload.size())) +
                      little_endian(command) + std::string(2, '\0') + payload);
}

// The payload of the reply. Empty if the runtime refuses, or does not answer.
std::optional<std::string> ask(const Descriptor& socket, IpcCommand command,
                               const std::string& payload) {
  if (!send_command(socket, command, payload)) return std::nullopt;
  const std::string header = receive(socket, kIpcHeaderSize, kIpcPatience);
  dotnet::ByteReader in(header);
  const bool has_magic = in.bytes(kIpcMagic.size()) == kIpcMagic;
  const std::size_t size = in.u16();
  if (!has_magic || size < kIpcHeaderSize ||
      in.u16() != static_cast<std::uint16_t>(IpcCommand::kOk))
    return std::nullopt;
  return receive(socket, size - kIpcHeaderSize, kIpcPatience);
}

// GC events, with a rundown at the end for the settings and the names of methods. At level 5 they
// include a sample for each 100 KB allocated.
std::string tracing_request(bool with_allocations) {
  constexpr std::uint32_t kBufferMib = 64;
  constexpr std::uint32_t kNettraceFormat = 1;
  constexpr std::uint64_t kGcKeyword = 1;
  const std::string rundown = little_endian(std::uint8_t{1});
  const std::string one_provider = little_endian(std::uint32_t{1});
  const std::string no_filter = little_endian(std::uint32_t{0});
  return little_endian(kBufferMib) + little_endian(kNettraceFormat) + rundown + one_provider +
         little_endian(kGcKeyword) + little_endian(std::uint32_t{with_allocations ? 5U : 4U}) +
         counted_wide("Microsoft-Windows-DotNETRuntime") + no_filter;
}

// Sockets of earlier processes with the same pid may lie beside its own.
Descriptor connect_to_dotnet(const Process& process) {
  const std::string chosen = process.variable("TMPDIR").value_or("");
  const Folder temporary = process.folder_at(chosen.empty() ? "/tmp" : chosen);
  const std::string start = fmt::format("dotnet-diagnostic-{}-", process.inner_pid());
  for (const std::string& name : temporary.names()) {
    if (!name.starts_with(start)) continue;
    if (Descriptor socket = connect_to(process, temporary, name)) return socket;
  }
  return {};
}

// After the pid and a cookie: the command line, the system, the processor, the entry assembly and
// the version. Runtimes before .NET 6 do not answer.
void describe_dotnet(const Process& process, Run& run) {
  constexpr std::size_t kPidAndCookie = 24;
  const std::optional<std::string> reply =
      ask(connect_to_dotnet(process), IpcCommand::kProcessInfo, "");
  if (!reply) return;
  dotnet::ByteReader in(*reply);
  in.skip(kPidAndCookie);
  const auto next_text = [&] {
    return dotnet::ByteReader(in.bytes(2 * std::uint64_t{in.u32()})).wide_text();
  };
  for (int passed_over = 0; passed_over < 3; ++passed_over) next_text();
  run.entry_assembly = Name::intern(next_text());
  const std::string version = next_text();
  run.runtime_version = Name::intern(version.substr(0, version.find('+')));
}

class FileBytes final : public ByteSource {
 public:
  explicit FileBytes(const Descriptor& file) : file_(file) {}

  std::size_t read(std::span<char> into) override {
    const std::string bytes = file_.read_at(offset_, std::min(into.size(), kTraceBlock));
    offset_ += std::ssize(bytes);
    return bytes.copy(into.data(), bytes.size());
  }

 private:
  const Descriptor& file_;
  Bytes offset_ = 0;
};

// The runtime writes its command line into a trace as that ends.
void blank_out_arguments(const Descriptor& trace) {
  FileBytes bytes(trace);
  BufferedInput input(bytes);
  for (const auto& [found, instead] : dotnet::find_arguments_in_nettrace(input)) {
    for (Bytes offset = 0; offset < trace.size(); offset += Bytes{kTraceBlock}) {
      const std::string block = trace.read_at(offset, kTraceBlock + found.size());
      for (std::size_t at = block.find(found); at != std::string::npos;
           at = block.find(found, at + 1))
        trace.write_at(offset + static_cast<Bytes>(at), instead);
    }
  }
}

class DotnetTap final : public Tap {
 public:
  DotnetTap(Subject& subject, Descriptor stream, std::string session)
      : subject_(subject), stream_(std::move(stream)), session_(std::move(session)) {}

  void collect() override { take_for(100ms, {}); }
  // A runtime that is starting does not know its program yet.
  void sample(const Stamp& now) override {
    if (!stream_ || !subject_.process || subject_.ending() || !subject_.run.entry_assembly.empty())
      return;
    if (now.elapsed > 500ms && !std::exchange(has_asked_again_, true))
      describe_dotnet(*subject_.process, subject_.run);
  }
  int descriptor() const override { return stream_.number(); }
  // A runtime ends the trace a moment before its process ends, and that is to be seen too.
  bool has_run_dry() const override { return !stream_ && subject_.since_last_news() > 2s; }

  void stop(bool has_ended) override {
    constexpr Nanos kLongestRundown = 60s;
    const bool can_ask = !has_ended && stream_ && subject_.process && !subject_.recording.failure();
    // It answers only once the rundown has been read.
    const Descriptor control = can_ask ? connect_to_dotnet(*subject_.process) : Descriptor();
    const bool is_ending = control && send_command(control, IpcCommand::kStopTracing, session_);
    take_for(kLongestRundown, is_ending ? kIpcPatience : Nanos{});
    stream_ = {};
    blank_out_arguments(subject_.file(kTraceFileEnding));
  }

 private:
  // Until `most` is up, or nothing has come for `patience`.
  void take_for(Nanos most, Nanos patience) {
    const auto deadline = std::chrono::steady_clock::now() + most;
    while (stream_ && std::chrono::steady_clock::now() < deadline &&
           stream_.becomes_readable(patience)) {
      const std::string bytes = stream_.read(kTraceBlock);
      if (bytes.empty()) stream_ = {};
      subject_.append(kTraceFileEnding, bytes);
    }
  }

  Subject& subject_;
  Descriptor stream_;
  std::string session_;
  bool has_asked_again_ = false;
};

}  // namespace

// A program that is published as one file has the runtime inside, but maps its code as any does.
bool is_dotnet(std::string_view maps) {
  return contains(maps, "/libcoreclr.so") || contains(maps, "/memfd:doublemapper");
}

// With "suspend" no collection could be missed, but a runtime would wait for ever if the recorder
// were gone. The call comes well before the program's own code starts.
Descriptor prepare_dotnet(Launch& launch, const Inbox& inbox) {
  const std::string path = inbox.path_of("dotnet");
  Descriptor listener = listen_at(path);
  if (listener) launch.put_after("DOTNET_DiagnosticPorts", path + ",connect,nosuspend", ';');
  return listener;
}

// It starts with "ADVR_V1", a cookie and the pid.
std::optional<DotnetCall> answer_dotnet(const Descriptor& listener) {
  constexpr std::size_t kGreetingSize = 34;
  constexpr std::size_t kBeforePid = 24;
  while (Descriptor connection = accept_from(listener)) {
    const std::string greeting = receive(connection, kGreetingSize, 1s);
    if (greeting.size() < kGreetingSize || !greeting.starts_with("ADVR_V1")) continue;
    const Pid pid = peer_of(connection).value_or(dotnet::field<Pid>(greeting, kBeforePid));
    return DotnetCall{pid, std::move(connection)};
  }
  return std::nullopt;
}

void trace_dotnet(Subject& subject, Descriptor connection, bool with_allocations) {
  const std::optional<std::string> session =
      ask(connection, IpcCommand::kCollectTracing, tracing_request(with_allocations));
  if (!session) {
    throw RecordError(
        "its runtime did not start a trace; it may be stopped, or older than .NET Core 3.1");
  }
  subject.append(kTraceFileEnding, "");
  subject.has_collected = true;  // only reading the trace would tell otherwise
  subject.tap = std::make_unique<DotnetTap>(subject, std::move(connection), *session);
  if (subject.process) describe_dotnet(*subject.process, subject.run);
}

void attach_to_dotnet(Subject& subject, bool with_allocations) {
  Descriptor connection = connect_to_dotnet(*subject.process);
  if (!connection) {
    throw RecordError(
        "it has no diagnostic socket; start it without DOTNET_EnableDiagnostics=0, and with a /tmp "
        "or TMPDIR that it can write to");
  }
  trace_dotnet(subject, std::move(connection), with_allocations);
}

}  // namespace gcconv::recorder
