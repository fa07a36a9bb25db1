#include "parsers/formats.h"

#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/hotspot/profile.h"
#include "parsers/dotnet/etl_reader.h"
#include "parsers/dotnet/nettrace_reader.h"
#include "parsers/dotnet/xml_reader.h"
#include "parsers/fragments/fragment_parsers.h"
#include "parsers/hotspot/log_parsers.h"
#include "parsers/jfr/binary_reader.h"
#include "parsers/jfr/json_reader.h"
#include "parsers/saved/saved_files.h"
#include "parsers/text/cursor.h"

namespace gcconv {
namespace {

// Those of one runtime stand together. A line is offered to them in this order.
constexpr LineFormat kLineFormats[] = {
    {hotspot::kUnifiedLog, &hotspot::kProfile, hotspot::make_unified_parser},
    {hotspot::kJdk8Log, &hotspot::kProfile, hotspot::make_jdk8_parser},
    {hotspot::kJstat, &hotspot::kProfile, fragments::make_jstat_parser},
    {hotspot::kHeapHistory, &hotspot::kProfile, fragments::make_heap_history_parser},
    {hotspot::kSafepointStatistics, &hotspot::kProfile,
     fragments::make_safepoint_statistics_parser},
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
    {saved::kFormat, saved::sniff, saved::read},
};

// "[2026-04-11T13:05:48,812][INFO ][o.e.m.j.JvmGcMonitorService] [data-2] [gc][young][5248][641]
//  duration [812ms], ..." or "... [gc][5248] overhead, spent [812ms] collecting in the last
//  [1.4s]".
// The message is the same in JSON logs, and before version 5, whose logger was "monitor.jvm".
bool is_from_search_engine_monitor(std::string_view line) {
  Cursor in(line);
  return in.skip_past("[gc][") &&
         (contains(in.rest(), "] duration [") || contains(in.rest(), "] overhead, spent ["));
}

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

std::string_view refusal_for(std::string_view line) {
  Cursor in(line);
  in.blanks();
  if (in.at("<verbosegc") || in.at("<gc-start ") || in.at("<af type=")) {
    return "this is an OpenJ9 or IBM J9 log, which gcconv does not read";
  }
  if (in.at("GC Heap History (0 events)") || in.at("GC Heap Usage History (0 events)")) {
    return "the GC Heap History of this hs_err file is empty, as it is before the first collection "
           "and under Shenandoah; a JVM writes a GC log with -Xlog:gc*,safepoint:file=gc.log";
  }
  if (is_from_search_engine_monitor(line)) {
    return "these are lines of Elasticsearch's or OpenSearch's JvmGcMonitorService, which reports "
           "only slow collections; the GC log is gc.log in the node's logs folder, such as "
           "/var/log/elasticsearch or /var/log/opensearch, and config/jvm.options sets its path";
  }
  return {};
}

std::string how_to_log() {
  std::string text;
  const RuntimeProfile* previous = nullptr;
  for (const LineFormat& known : kLineFormats) {
    if (known.runtime == previous) continue;
    text.append(text.empty() ? "" : "; ").append(known.runtime->how_to_log);
    previous = known.runtime;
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
