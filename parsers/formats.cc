#include "parsers/formats.h"

#include "parsers/jfr/binary_reader.h"
#include "parsers/jfr/json_reader.h"
#include "parsers/saved/records_reader.h"

namespace gcconv {
namespace {

constexpr FormatReader kReaders[] = {
    {Format::kJfr, jfr::sniff_binary, jfr::read_binary},
    {Format::kJfrJson, jfr::sniff_json, jfr::read_json},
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
