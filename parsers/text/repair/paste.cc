#include "parsers/text/repair/paste.h"

#include <algorithm>

namespace gcconv {
namespace {

struct Spelling {
  std::string_view pasted;
  std::string_view plain;
};

// A ticket that quotes a web page has escaped it twice.
constexpr Spelling kSpellings[] = {
    {"&gt;", ">"},   {"&amp;gt;", ">"}, {"&#62;", ">"},   {"&#x3e;", ">"},  {"&#x3E;", ">"},
    {"&lt;", "<"},   {"&quot;", "\""},  {"&#34;", "\""},  {"&#39;", "'"},   {"&#43;", "+"},
    {"&#91;", "["},  {"&#93;", "]"},    {"&nbsp;", " "},  {"&#160;", " "},  {"&amp;", "&"},
    {"\u00a0", " "}, {"\u2192", "->"},  {"\u201c", "\""}, {"\u201d", "\""},
};
// The first bytes of those.
constexpr std::string_view kFirstBytes = "&\xc2\xe2";

const Spelling* spelling_at(std::string_view text) {
  const auto* found = std::ranges::find_if(
      kSpellings, [&](const Spelling& known) { return text.starts_with(known.pasted); });
  return found == std::end(kSpellings) ? nullptr : found;
}

}  // namespace

bool looks_pasted(std::string_view text) {
  for (const char first : kFirstBytes) {
    for (std::size_t at = text.find(first); at != std::string_view::npos;
         at = text.find(first, at + 1)) {
      if (spelling_at(text.substr(at)) != nullptr) return true;
    }
  }
  return false;
}

std::string_view undo_paste(std::string_view text, std::string& store) {
  store.clear();
  while (true) {
    const std::size_t plain = std::min(text.find_first_of(kFirstBytes), text.size());
    store += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return store;
    const Spelling* spelling = spelling_at(text);
    store += spelling != nullptr ? spelling->plain : text.substr(0, 1);
    text.remove_prefix(spelling != nullptr ? spelling->pasted.size() : 1);
  }
}

}  // namespace gcconv
