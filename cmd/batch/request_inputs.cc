#include "cmd/batch/request_inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "cmd/options/typed_times.h"
#include "cmd/system/system.h"
#include "model/records/profile.h"
#include "model/records/quantities.h"
#include "model/records/usage_error.h"
#include "parsers/io/decoded.h"
#include "parsers/io/file_source.h"
#include "parsers/requests/request_reader.h"

namespace gcconv {
namespace {

Nanos parse_signed_duration(std::string_view text) {
  if (text == "0") return {};
  if (text.starts_with('-')) return -parse_duration(text.substr(1));
  return parse_duration(text.substr(text.starts_with('+') ? 1 : 0));
}

void check_request_path(const std::string& path, const Context& context, const Inputs& gc_inputs) {
  const auto is_piped = [](const Source& source) { return source.name == "-"; };
  if (path == "-" && std::ranges::any_of(gc_inputs.sources, is_piped))
    throw UsageError("--from - takes standard input, so name the GC log as a file");
  const FileStatus status = status_of(path);
  if (const std::optional<std::string>& output = context.output.path();
      output && status.kind == FileStatus::Kind::kFile && status_of(*output).id == status.id)
    throw UsageError(fmt::format("-o would overwrite the input {}; write elsewhere", path));
}

void read_request_file(Name file, const requests::RequestSettings& fields, Diagnostics& diagnostics,
                       RequestLog& log) {
  Waiter waiter;
  Decoded content(std::make_unique<FileSource>(std::string(file.view()), waiter),
                  [&](Problem problem, std::string message) {
                    diagnostics.report(problem, {.file = file}, std::move(message));
                  });
  if (content.is_archive())
    throw InputError("it is an archive or a workbook; unpack it, or save it as CSV");
  requests::read_requests(content.input(), file, fields, diagnostics, log);
}

// The clock that such a log is set beside is the run's uptime.
void give_dates(RequestLog& log, const std::vector<RunStops>& runs, const JoinSettings& settings) {
  if (!settings.clock_offset || runs.size() != 1 || !runs.front().run.elapsed_is_uptime) {
    throw UsageError(
        "hey's times count from its own start. Give the GC data of one run that has uptimes, and "
        "say how long after the program hey was started: --clock-offset=-12s is for 12 s after");
  }
  const Stamp& first = runs.front().run.first;
  if (!first.wall) return;
  for (Request& request : log.requests)
    request.end += first.wall->time_since_epoch() - *first.elapsed;
  log.zone = first.zone;
}

void report_unmatched(const Context& context, const RequestLog& log,
                      const std::vector<Latency>& joined) {
  Count left_out = std::ssize(log.requests);
  for (const Latency& latency : joined) left_out -= latency.requests;
  if (left_out <= 0) return;
  context.console.warn(fmt::format("left out {} of the {} as outside the time of the GC data{}",
                                   left_out, count_text(std::ssize(log.requests), "request"),
                                   log.by_server.empty() ? "" : ", or as another server's"));
}

}  // namespace

void RequestInputs::add_options(Options& options) {
  options.insert(
      options.end(),
      {{"from",
        "FILE",
        "The request log: an access log, CSV or JSON Lines; - is standard input; can be repeated",
        into(paths),
        {},
        Option::Takes::kRepeated},
       {"slow", "DURATION", "From how long a request is slow; 100ms by default",
        [this](const std::string& text) { join.slow = parse_duration(text); }},
       {"duration", "FIELD:UNIT",
        "The field that has a request's duration, by name or by position from 1 "
        "or -1, and s, ms, us or ns",
        [this](const std::string& text) { fields.set_duration(text); }},
       {"time", "FIELD", "The field that has its time; the finest one by default",
        into(fields.time)},
       {"stamp", "WHICH", "Which end of a request that time marks; by default told from the order",
        [this](const std::string& word) { fields.side = enum_for<StampSide>(word); },
        choices_of<StampSide>()},
       {"server", "FIELD", "The field that names a request's server, for runs at the same time",
        into(fields.server)},
       {"clock-offset", "DURATION", "The request log's clock less the GC log's; found by default",
        [this](const std::string& text) { join.clock_offset = parse_signed_duration(text); }}});
}

RequestLog RequestInputs::read(const Context& context, const Inputs& gc_inputs) const {
  for (const std::string& path : paths) check_request_path(path, context, gc_inputs);
  RequestLog log;
  requests::RequestSettings settings = fields;
  settings.zone = gc_inputs.settings.text.zone;
  for (const std::string& path : paths) {
    Diagnostics diagnostics;
    const Name file = Name::intern(path);
    try {
      read_request_file(file, settings, diagnostics, log);
    } catch (const InputError& error) {
      diagnostics.report(Problem::kFailure, {.file = file}, error.what());
    }
    for (const Diagnostic& found : diagnostics.take()) {
      if (found.problem == Problem::kFailure ||
          (gc_inputs.strict && found.problem != Problem::kNotice))
        throw InputError(fmt::format("{}: {}", path, found.message));
      context.console.report(found, false);
    }
  }
  return log;
}

std::vector<Latency> RequestInputs::join_to(const Context& context, RequestLog& log,
                                            std::vector<RunStops>& runs, bool has_window,
                                            Outcome& outcome) const {
  for (RunStops& stops : runs) {
    stops.lost_records |= outcome.unread.has_value();
    if (stops.is_dated()) continue;
    outcome.leave_out(1);
    context.console.report(
        {.where = {.file = stops.run.id.source},
         .message = fmt::format("run {} has no dates to set beside the requests{}",
                                stops.run.id.number, remedy_for(Lack::kDates, stops.run))},
        true);
  }
  JoinSettings settings = join;
  settings.has_window = has_window;
  if (log.counts_from_start) give_dates(log, runs, settings);
  std::vector<Latency> joined = join_requests(log, runs, settings);
  if (!has_window && !joined.empty()) report_unmatched(context, log, joined);
  return joined;
}

}  // namespace gcconv
