// The tags of PerfView's event dump. It is not well-formed XML, so no XML parser would take it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/records/units.h"
#include "parsers/io/buffered_input.h"

namespace gcconv::dotnet {

// What stands between a "<" and the next ">", or the next "<" where a tag is never closed.
class XmlTag {
 public:
  XmlTag(std::string_view text, Count line) : text_(text), line_(line) {}

  Count line() const { return line_; }
  bool is(std::string_view element) const;

  // An attribute's value as it is written, and with its entities replaced.
  std::optional<std::string_view> raw(std::string_view attribute) const;
  std::string text(std::string_view attribute) const;

  // "3659090", "0x0037D552", or "3,659,090" with any locale's separator. Never negative.
  std::optional<std::int64_t> integer(std::string_view attribute) const;
  // "70.3585" or "70,3585".
  std::optional<Nanos> millis(std::string_view attribute) const;

 private:
  std::string_view text_;
  Count line_;
};

class XmlScanner {
 public:
  static constexpr std::size_t kMaxTagLength = 16 * kMiB;

  explicit XmlScanner(BufferedInput& input) : input_(input) {}

  // The next whole tag, valid until the next call. Throws InputError past kMaxTagLength.
  std::optional<XmlTag> next();
  Count line() const { return line_; }

 private:
  void consume(std::size_t size);

  BufferedInput& input_;
  std::size_t returned_ = 0;  // the length of the tag that is still in the buffer
  Count line_ = 1;
};

}  // namespace gcconv::dotnet
