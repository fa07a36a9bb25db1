#include "parsers/formats.h"

#include "parsers/saved/records_reader.h"

namespace gcconv {
namespace {

constexpr FormatReader kReaders[] = {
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
