// One tag of a verbose GC log. Each has a line to itself, so no XML parser is needed; nor would one
// do, as the root is often open or absent, and the program's output can stand between elements.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "model/time/dates.h"
#include "parsers/text/cursor.h"

namespace gcconv::openj9 {

class Tag {
 public:
  // For a line that is no tag, name() is empty. That of an end tag begins with "/".
  explicit Tag(std::string_view line) {
    Cursor in(line);
    if (!in.blanks() || !in.skip("<")) return;
    name_ = in.take_while([](char c) { return is_letter(c) || c == '-' || c == '/'; });
    rest_ = in.rest().substr(std::min(in.rest().find('<'), in.left()));
    attributes_ = trim_end(in.rest().substr(0, in.left() - rest_.size()));
  }

  std::string_view name() const { return name_; }
  std::string_view attributes() const { return attributes_; }
  // The next tag, where a newline was lost.
  std::string_view rest() const { return rest_; }
  bool is_whole() const { return attributes_.ends_with('>'); }

  // Empty if it has none of that name. Entities are left as they are.
  std::string_view text(std::string_view attribute) const {
    Cursor in(attributes_);
    std::string_view key;
    std::string_view value;
    while (in.blanks() && in.until('=', key) && in.skip("\"") && in.until('"', value)) {
      if (key == attribute) return value;
    }
    return {};
  }
  std::optional<Count> number(std::string_view attribute) const {
    Count value = 0;
    return Cursor(text(attribute)).integer(value) && value <= kMaxBytes ? std::optional(value)
                                                                        : std::nullopt;
  }
  std::optional<Nanos> millis(std::string_view attribute) const {
    Nanos value{};
    return Cursor(text(attribute)).millis(value) ? std::optional(value) : std::nullopt;
  }
  // Local time, as if it were UTC.
  std::optional<WallTime> time() const {
    const std::optional<DateTime> date = scan_date_time(text("timestamp"));
    return date ? std::optional(date->time) : std::nullopt;
  }

 private:
  std::string_view name_;
  std::string_view attributes_;
  std::string_view rest_;
};

}  // namespace gcconv::openj9
