#include "parsers/formats.h"

#include "parsers/dotnet/etl_reader.h"
#include "parsers/dotnet/nettrace_reader.h"
#include "parsers/dotnet/xml_reader.h"
#include "parsers/jfr/binary_reader.h"
#include "parsers/jfr/json_reader.h"
#include "parsers/saved/records_reader.h"

namespace gcconv {
namespace {

constexpr FormatReader kReaders[] = {
    {Format::kJfr, jfr::sniff_binary, jfr::read_binary},
    {Format::kJfrJson, jfr::sniff_json, jfr::read_json},
    {Format::kNettrace, dotnet::sniff_nettrace, dotnet::read_nettrace},
    {Format::kEtl, dotnet::sniff_etl, dotnet::read_etl},
    {Format::kEtlXml, dotnet::sniff_xml, dotnet::read_xml},
    {Format::kGcconv, saved::sniff, saved::read},
};

}  // namespace

const FormatReader* find_reader(std::string_view head, std::optional<Format> forced) {
  for (const FormatReader& reader : kReaders) {
    if (forced ? reader.format == *forced : reader.sniff(head)) return &reader;
  }
  return nullptr;
}

}  // namespace gcconv
