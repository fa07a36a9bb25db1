#include "parsers/dotnet/xml_attributes.h"

#include <expat.h>

#include <new>

namespace gcconv::dotnet {
namespace {

constexpr std::string_view kXmlBlanks = " \t\r\n";

// " PName=  " gives "PName".
std::string_view name_before_value(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
  return text.substr(text.find_last_of(kXmlBlanks) + 1);
}

}  // namespace

XmlAttributeParser::XmlAttributeParser() : expat_(XML_ParserCreate(nullptr)) {
  if (expat_ == nullptr) throw std::bad_alloc();
  start_document();
}

XmlAttributeParser::~XmlAttributeParser() { XML_ParserFree(expat_); }

bool XmlAttributeParser::parse(std::string_view text, std::vector<XmlAttribute>& into) {
  into.clear();
  if (text.empty()) return true;
  constexpr std::size_t kShortestAttribute = std::string_view(" a=''").size();
  const bool within_limit = text.size() <= kMaxAttributes * kShortestAttribute;
  return (within_limit && append_if_well_formed(text, into)) || parse_one_by_one(text, into);
}

// Expat refuses a whole tag for one fault. Giving it each attribute alone saves the others. That
// also reads a tag which has one name twice, as when a program's own event has a field named "PID".
bool XmlAttributeParser::parse_one_by_one(std::string_view text, std::vector<XmlAttribute>& into) {
  bool intact = true;
  while (into.size() < kMaxAttributes) {
    std::size_t open = 0;
    while (open < text.size() && !opens_xml_value(text.substr(0, open), text[open])) ++open;
    if (open == text.size()) break;
    const std::size_t close = text.find(text[open], open + 1);
    if (close == text.npos) break;
    if (!append_if_well_formed(text.substr(0, close + 1), into)) {
      intact = false;
      into.push_back({std::string(name_before_value(text.substr(0, open))),
                      std::string(text.substr(open + 1, close - open - 1))});
    }
    text.remove_prefix(close + 1);
  }
  return intact && text.find_first_not_of(kXmlBlanks) == text.npos;
}

bool XmlAttributeParser::append_if_well_formed(std::string_view text,
                                               std::vector<XmlAttribute>& into) {
  // Tags share a document, because starting one costs more than reading a tag. But Expat keeps
  // every name that it meets in a document, so one must not grow for ever.
  constexpr std::size_t kMaxDocumentSize = std::size_t{1} << 20;
  const std::size_t size_before = into.size();
  found_ = &into;
  // A quote that is never closed is no error to Expat. It waits for more, and reports nothing.
  const bool well_formed =
      feed(tag_.assign("<tag ").append(text).append("/>")) && into.size() > size_before;
  found_ = nullptr;
  if (!well_formed) into.resize(size_before);
  // Expat cannot go on after an error.
  if (!well_formed || document_size_ > kMaxDocumentSize) start_document();
  return well_formed;
}

void XmlAttributeParser::start_document() {
  XML_ParserReset(expat_, "UTF-8");
  document_size_ = 0;
  feed("<tags>");
  XML_SetUserData(expat_, this);
  XML_SetStartElementHandler(expat_, [](void* self, const char* /*element*/, const char** pairs) {
    std::vector<XmlAttribute>& found = *static_cast<XmlAttributeParser*>(self)->found_;
    for (; *pairs != nullptr; pairs += 2) found.push_back({pairs[0], pairs[1]});
  });
}

bool XmlAttributeParser::feed(std::string_view xml) {
  document_size_ += xml.size();
  return XML_Parse(expat_, xml.data(), static_cast<int>(xml.size()), XML_FALSE) == XML_STATUS_OK;
}

}  // namespace gcconv::dotnet
