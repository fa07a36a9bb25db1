#include "parsers/formats.h"

#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/hotspot/profile.h"
#include "parsers/dotnet/etl_reader.h"
#include "parsers/dotnet/nettrace_reader.h"
#include "parsers/dotnet/xml_reader.h"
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
