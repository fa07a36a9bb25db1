#include "parsers/formats.h"

#include "model/registry/registry.h"
#include "model/runtimes/art/profile.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/go/profile.h"
#include "model/runtimes/graal/profile.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/openj9/profile.h"
#include "model/runtimes/v8/profile.h"
#include "parsers/art/parser.h"
#include "parsers/dotnet/etl_reader.h"
#include "parsers/dotnet/nettrace_reader.h"
#include "parsers/dotnet/xml_reader.h"
#include "parsers/fragments/fragment_parsers.h"
#include "parsers/fragments/perf_data.h"
#include "parsers/go/parser.h"
#include "parsers/graal/parser.h"
#include "parsers/hotspot/log_parsers.h"
#include "parsers/jfr/binary_reader.h"
#include "parsers/jfr/json_reader.h"
#include "parsers/openj9/parser.h"
#include "parsers/saved/saved_files.h"
#include "parsers/v8/parser.h"

namespace gcconv {
namespace {

// A line is offered to them in this order. Fragments come last.
constexpr LineFormat kLineFormats[] = {
    {hotspot::kUnifiedLog, hotspot::make_unified_parser},
    {graal::kPrintGc, graal::make_parser},  // its oldest lines are also JDK 8's
    {hotspot::kJdk8Log, hotspot::make_jdk8_parser},
    {go::kGcTrace, go::make_parser},
    {v8::kTraceGc, v8::make_trace_parser},
    {v8::kTraceGcNvp, v8::make_nvp_parser},
    {openj9::kVerboseGc, openj9::make_parser},
    {art::kLogcat, art::make_parser},
    {hotspot::kJstat, fragments::make_jstat_parser},
    {hotspot::kHeapHistory, fragments::make_heap_history_parser},
    {hotspot::kSafepointStatistics, fragments::make_safepoint_statistics_parser},
};

constexpr FileFormat kFileFormats[] = {
    {hotspot::kJfr, jfr::sniff_binary, jfr::read_binary},
    {hotspot::kJfrJson, jfr::sniff_json, jfr::read_json},
    {dotnet::kNettrace, dotnet::sniff_nettrace, dotnet::read_nettrace},
    // PerfView packs symbols and its own log beside a trace.
    {.format = dotnet::kEtl,
     .sniff = dotnet::sniff_etl,
     .read = dotnet::read_etl,
     .has_companions = true},
    {dotnet::kEtlXml, dotnet::sniff_xml, dotnet::read_xml},
    {hotspot::kPerfData, fragments::sniff_perf_data, fragments::read_perf_data},
    {saved::kFormat, saved::sniff, saved::read},
};

std::vector<Format> readable_formats() {
  std::vector<Format> formats;
  for (const LineFormat& known : kLineFormats) formats.push_back(known.format);
  for (const FileFormat& known : kFileFormats) formats.push_back(known.format);
  return formats;
}

}  // namespace

const FileFormat* find_file_format(std::string_view head, Format forced) {
  for (const FileFormat& known : kFileFormats) {
    if (forced.known() ? known.format == forced : known.sniff(head)) return &known;
  }
  return nullptr;
}

std::span<const LineFormat> line_formats() { return kLineFormats; }

bool is_from_a_lookalike(std::string_view line) { return graal::is_own_line(line); }

std::string how_to_log() {
  std::string text;
  for (const RuntimeProfile* runtime : all_runtimes()) {
    if (!runtime->how_to_log.empty())
      text.append(text.empty() ? "" : "; ").append(runtime->how_to_log);
  }
  return text;
}

std::vector<std::string_view> readable_format_names() {
  std::vector<std::string_view> names;
  for (const Format format : readable_formats()) names.push_back(format->name);
  return names;
}

Format readable_format_named(std::string_view name) {
  for (const Format format : readable_formats()) {
    if (format->name == name) return format;
  }
  return {};
}

}  // namespace gcconv
