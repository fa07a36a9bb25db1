// Reads the attributes of one XML tag with Expat.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

struct XML_ParserStruct;

namespace gcconv::dotnet {

struct XmlAttribute {
  std::string name;
  std::string value;  // with "&amp;", "&#233;" and the like replaced
};

// Whether `c`, coming after `before`, opens a value. An apostrophe does so only after "=", so that
// a stray one does not swallow the attributes behind it.
inline bool opens_xml_value(std::string_view before, char c) {
  if (c != '\'') return c == '"';
  const std::size_t last = before.find_last_not_of(" \t\r\n");
  return last != std::string_view::npos && before[last] == '=';
}

// Expat never sees the input's own markup, only attributes inside a tag that is made up here. So
// an input cannot declare a DTD or an entity, and nothing is ever expanded or fetched.
class XmlAttributeParser {
 public:
  static constexpr std::size_t kMaxAttributes = 16384;  // of a tag; the rest count as damage

  XmlAttributeParser();
  XmlAttributeParser(const XmlAttributeParser&) = delete;
  XmlAttributeParser& operator=(const XmlAttributeParser&) = delete;
  ~XmlAttributeParser();

  // Fills `into` from `text`, the part of a tag after its name. Returns false if some of it is
  // damaged. `into` then has all that was readable, with any bad value as it was written.
  bool parse(std::string_view text, std::vector<XmlAttribute>& into);

 private:
  bool parse_one_by_one(std::string_view text, std::vector<XmlAttribute>& into);
  bool append_if_well_formed(std::string_view text, std::vector<XmlAttribute>& into);
  void start_document();
  bool feed(std::string_view xml);

  XML_ParserStruct* expat_;
  std::size_t document_size_ = 0;
  std::string tag_;
  std::vector<XmlAttribute>* found_ = nullptr;  // where Expat's callback puts attributes
};

}  // namespace gcconv::dotnet
