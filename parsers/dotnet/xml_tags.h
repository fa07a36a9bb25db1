// The tags of PerfView's event dump.
//
// The dump is not well-formed XML, so Expat cannot take it whole: GC/CommittedUsage never closes
// its tag, and GC/PerHeapHistory closes its element twice. It is cut into tags here, and Expat
// reads the attributes of each. Damage therefore costs one tag at most.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/records/units.h"
#include "parsers/dotnet/xml_attributes.h"
#include "parsers/io/buffered_input.h"

namespace gcconv::dotnet {

struct XmlTag {
  std::string element;  // "Event", or "/Event" for an end tag
  std::vector<XmlAttribute> attributes;
  bool damaged = false;  // some attributes may be missing or misread
  Count line = 0;

  // The value of the first attribute of that name.
  std::optional<std::string_view> text(std::string_view attribute) const;
  // "3659090", "0x0037D552", or "3,659,090" with any locale's separator. Never negative.
  std::optional<std::int64_t> integer(std::string_view attribute) const;
  // "70.3585" or "70,3585".
  std::optional<Nanos> millis(std::string_view attribute) const;
};

class XmlScanner {
 public:
  static constexpr std::size_t kMaxTagLength = 16 * kMiB;

  explicit XmlScanner(BufferedInput& input) : input_(input) {}

  // The next whole tag, valid until the next call, or null at the end of the input. Throws
  // InputError past kMaxTagLength.
  const XmlTag* next();
  Count line() const { return line_; }

 private:
  bool skip_to_tag();
  std::optional<std::size_t> find_tag_end();
  void consume(std::size_t size);

  BufferedInput& input_;
  XmlAttributeParser attribute_parser_;
  XmlTag tag_;
  Count line_ = 1;
};

}  // namespace gcconv::dotnet
