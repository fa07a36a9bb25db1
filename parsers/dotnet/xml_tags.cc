#include "parsers/dotnet/xml_tags.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "model/records/diagnostics.h"

namespace gcconv::dotnet {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

// At most 18 digits, and nothing else.
std::optional<std::int64_t> digits(std::string_view text, int base = 10) {
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  const bool whole = error == std::errc{} && stop == text.data() + text.size();
  if (!whole || value >= 1'000'000'000'000'000'000) return std::nullopt;
  return value;
}

}  // namespace

bool XmlTag::is(std::string_view element) const {
  return text_.starts_with(element) &&
         (text_.size() == element.size() || is_blank(text_[element.size()]));
}

// Steps from value to value, so that a name inside one is never taken for an attribute.
std::optional<std::string_view> XmlTag::raw(std::string_view attribute) const {
  for (std::string_view rest = text_;;) {
    const std::size_t open = rest.find('"');
    const std::size_t close = open == kNotFound ? kNotFound : rest.find('"', open + 1);
    if (close == kNotFound) return std::nullopt;
    std::string_view name = rest.substr(0, open);
    while (!name.empty() && (name.back() == '=' || is_blank(name.back()))) name.remove_suffix(1);
    if (name.size() > attribute.size() && name.ends_with(attribute) &&
        is_blank(name[name.size() - attribute.size() - 1])) {
      return rest.substr(open + 1, close - open - 1);
    }
    rest.remove_prefix(close + 1);
  }
}

std::string XmlTag::text(std::string_view attribute) const {
  static constexpr std::pair<std::string_view, char> kEntities[] = {
      {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}};
  std::string plain;
  for (std::string_view rest = raw(attribute).value_or(""); !rest.empty();) {
    const auto* entity = std::ranges::find_if(
        kEntities, [&](const auto& known) { return rest.starts_with(known.first); });
    const bool escaped = entity != std::end(kEntities);
    plain += escaped ? entity->second : rest.front();
    rest.remove_prefix(escaped ? entity->first.size() : 1);
  }
  return plain;
}

std::optional<std::int64_t> XmlTag::integer(std::string_view attribute) const {
  const std::string_view value = raw(attribute).value_or("");
  if (value.starts_with("0x")) return digits(value.substr(2), 16);
  if (value.empty() || value.front() < '0' || value.front() > '9') return std::nullopt;
  std::string ungrouped = text(attribute);
  std::erase_if(ungrouped, [](char c) {
    const bool unicode_space = static_cast<unsigned char>(c) >= 0x80;
    return c == ',' || c == '.' || c == ' ' || c == '\'' || unicode_space;
  });
  return digits(ungrouped);
}

std::optional<Nanos> XmlTag::millis(std::string_view attribute) const {
  constexpr std::size_t kPlaces = 6;
  const std::string_view value = raw(attribute).value_or("");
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

std::optional<XmlTag> XmlScanner::next() {
  consume(std::exchange(returned_, 0));
  std::size_t open = 0;
  while ((open = input_.buffered().find('<')) == kNotFound) {
    consume(input_.buffered().size());
    if (!input_.fill()) return std::nullopt;
  }
  consume(open + 1);

  for (std::size_t searched = 0;;) {
    const std::string_view text = input_.buffered();
    const auto* const end = std::find_if(text.begin() + searched, text.end(),
                                         [](char c) { return c == '>' || c == '<'; });
    searched = end - text.begin();
    if (searched > kMaxTagLength) {
      throw InputError(fmt::format(
          "the tag on line {} is longer than the limit of {} MiB; the rest was not read", line_,
          kMaxTagLength / kMiB));
    }
    if (end != text.end()) {
      returned_ = searched;
      return XmlTag(text.substr(0, searched), line_);
    }
    if (!input_.fill()) return std::nullopt;
  }
}

}  // namespace gcconv::dotnet
