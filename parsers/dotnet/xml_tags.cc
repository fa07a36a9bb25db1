#include "parsers/dotnet/xml_tags.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "model/records/diagnostics.h"

namespace gcconv::dotnet {
namespace {

// At most 18 digits, and nothing else.
std::optional<std::int64_t> digits(std::string_view text, int base = 10) {
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  const bool whole = error == std::errc{} && stop == text.data() + text.size();
  if (!whole || value >= 1'000'000'000'000'000'000) return std::nullopt;
  return value;
}

}  // namespace

std::optional<std::string_view> XmlTag::text(std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &XmlAttribute::name);
  if (found == attributes.end()) return std::nullopt;
  return found->value;
}

std::optional<std::int64_t> XmlTag::integer(std::string_view attribute) const {
  const std::string_view value = text(attribute).value_or("");
  if (value.starts_with("0x")) return digits(value.substr(2), 16);
  if (value.empty() || value.front() < '0' || value.front() > '9') return std::nullopt;
  std::string ungrouped(value);
  std::erase_if(ungrouped, [](char c) {
    const bool unicode_space = static_cast<unsigned char>(c) >= 0x80;
    return c == ',' || c == '.' || c == ' ' || c == '\'' || unicode_space;
  });
  return digits(ungrouped);
}

std::optional<Nanos> XmlTag::millis(std::string_view attribute) const {
  constexpr std::size_t kPlaces = 6;
  const std::string_view value = text(attribute).value_or("");
  const std::size_t point = std::min(value.find_first_of(".,"), value.size());
  std::string fraction(value.substr(std::min(point + 1, value.size()), kPlaces));
  fraction.resize(kPlaces, '0');
  const std::optional<std::int64_t> whole = digits(value.substr(0, point));
  const std::optional<std::int64_t> nanos = digits(fraction);
  if (!whole || !nanos || *whole >= kMaxElapsed / std::chrono::milliseconds(1)) return std::nullopt;
  return std::chrono::milliseconds(*whole) + Nanos(*nanos);
}

void XmlScanner::consume(std::size_t size) {
  line_ += std::ranges::count(input_.buffered().substr(0, size), '\n');
  input_.consume(size);
}

// Consumes the next "<" and all before it. False if there is none.
bool XmlScanner::skip_to_tag() {
  std::size_t open = 0;
  while ((open = input_.buffered().find('<')) == std::string_view::npos) {
    consume(input_.buffered().size());
    if (!input_.fill()) return false;
  }
  consume(open + 1);
  return true;
}

// A tag ends at a ">" outside quotes. One that is never closed ends at the next "<", which XML does
// not allow even inside quotes. Empty if the input ends first.
std::optional<std::size_t> XmlScanner::find_tag_end() {
  std::size_t at = 0;
  char open_quote = 0;
  do {
    const std::string_view text = input_.buffered().substr(0, kMaxTagLength + 1);
    for (; at < text.size(); ++at) {
      const char c = text[at];
      if (c == '<' || (c == '>' && open_quote == 0)) return at;
      if (open_quote == 0) {
        if (opens_xml_value(text.substr(0, at), c)) open_quote = c;
      } else if (c == open_quote) {
        open_quote = 0;
      }
    }
    if (at > kMaxTagLength) {
      throw InputError(fmt::format(
          "the tag on line {} is longer than the limit of {} MiB; the rest was not read", line_,
          kMaxTagLength / kMiB));
    }
  } while (input_.fill());
  return std::nullopt;
}

const XmlTag* XmlScanner::next() {
  const std::optional<std::size_t> size = skip_to_tag() ? find_tag_end() : std::nullopt;
  if (!size) return nullptr;
  std::string_view text = input_.buffered().substr(0, *size);
  if (text.ends_with('/')) text.remove_suffix(1);
  const std::size_t name_size = std::min(text.find_first_of(" \t\r\n"), text.size());
  tag_.line = line_;
  tag_.element = text.substr(0, name_size);
  tag_.damaged = !attribute_parser_.parse(text.substr(name_size), tag_.attributes);
  consume(*size);
  return &tag_;
}

}  // namespace gcconv::dotnet
