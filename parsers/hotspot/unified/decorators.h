// The bracketed fields in front of a unified log line.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "parsers/text/line_time.h"

namespace gcconv::hotspot {

// Where each decorator is on a line. Neighbouring lines nearly always agree on that, so a layout
// is worked out once and then only verified. A default one stands for no decorators.
class Layout {
 public:
  // The layout of `line`, if it starts with decorators that a JVM could have written.
  static std::optional<Layout> of(std::string_view line);

  bool empty() const { return length_ == 0; }

  bool fits(std::string_view line) const {
    return length_ != 0 && line.size() >= length_ && line[length_ - 1] == ']' && opens(line) &&
           (line.size() == length_ || line[length_] == ' ');
  }
  // Whether a line that is long enough opens its first and last brackets in the same places.
  bool opens(std::string_view line) const { return line[0] == '[' && line[last_open_] == '['; }

  std::string_view message(std::string_view line) const {
    const std::size_t start = length_ == 0 || line.size() == length_ ? length_ : length_ + 1U;
    return {line.data() + start, line.size() - start};
  }
  LineTime time(std::string_view line) const;
  // The same without the wall clock.
  LineTime uptime(std::string_view line) const;

  // These are empty where the layout has no such decorator, and keep the blanks that pad them.
  std::string_view date(std::string_view line) const {
    return (date_ ? date_ : epoch_millis_).in(line);
  }
  std::string_view host(std::string_view line) const { return host_.in(line); }
  std::string_view number(std::string_view line) const { return number_.in(line); }
  std::string_view level(std::string_view line) const { return level_.in(line); }
  std::string_view tags(std::string_view line) const { return tags_.in(line); }
  // The host and the number together: all that tells one process from another.
  std::string_view identity(std::string_view line) const { return identity_.in(line); }

  // Whether a second number follows. A lone one may be a pid or a thread id.
  bool number_is_pid() const { return has_tid_; }

 private:
  struct Field {
    std::uint16_t at = 0;
    std::uint16_t size = 0;

    explicit operator bool() const { return size != 0; }
    std::string_view in(std::string_view line) const { return {line.data() + at, size}; }
  };

  bool add(Field field, std::string_view text, bool is_last);
  bool add_clock(Field field, std::string_view text);

  Field date_;
  Field uptime_;
  Field epoch_millis_;
  Field uptime_millis_;
  Field nanos_;
  Field uptime_nanos_;
  Field host_;
  Field number_;
  Field identity_;
  Field level_;
  Field tags_;
  bool has_tid_ = false;
  std::uint16_t length_ = 0;
  std::uint16_t last_open_ = 0;
};

}  // namespace gcconv::hotspot
