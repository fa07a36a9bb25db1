// One JFR event, as either reader hands it to the assembler.
#pragma once

#include <array>
#include <bitset>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/records/name.h"
#include "model/records/units.h"
#include "parsers/jfr/event_specs.h"
#include "parsers/reading.h"

namespace gcconv::jfr {

using EventTypes = std::bitset<kEventSpecs.size()>;

constexpr std::size_t index_of(EventType type) { return static_cast<std::size_t>(type); }

// What it means to leave out a damaged event of this type.
constexpr Problem problem_of_skipping(EventType type) {
  const bool tells_of_pauses = type == EventType::kPause || type == EventType::kCollection;
  return tells_of_pauses ? Problem::kUnreadData : Problem::kDamaged;
}

// Names a number of an event by its field. A path that is not in kEventSpecs, or that is there at
// two different indexes, does not compile.
class NumberField {
 public:
  consteval NumberField(const char* path) : index_(find(path).value()) {}

  constexpr std::size_t index() const { return index_; }

 private:
  static constexpr std::optional<std::size_t> find(std::string_view path) {
    std::optional<std::size_t> found;
    for (const EventSpec& spec : kEventSpecs) {
      for (std::size_t i = 0; i < kMaxNumbers; ++i) {
        if (spec.fields[i].path != path || !is_number(spec.fields[i].content)) continue;
        if (found && *found != i) return std::nullopt;
        found = i;
      }
    }
    return found;
  }

  std::size_t index_;
};

// The numbers of an event, each under the index of its FieldSpec. With an array of
// std::optional in its place, a summary of a G1 recording took 4% more instructions.
class Numbers {
 public:
  std::optional<std::int64_t> at(std::size_t index) const {
    return (known_ >> index & 1) != 0 ? std::optional(values_[index]) : std::nullopt;
  }

  // A bit for each index that has a number.
  unsigned known() const { return known_; }
  void clear() { known_ = 0; }

  // Leaves the number unknown, and returns false, if no JVM could have meant it.
  bool set(std::size_t index, Content content, std::int64_t value) {
    if (content == Content::kSpan ? !plausible(Nanos(value)) : !plausible_size(value)) {
      return is_flag_value(content);
    }
    values_[index] = value;
    known_ |= 1U << index;
    return true;
  }

  // The JVM divides by times that can be zero, so a value that is not finite is no damage.
  bool set_real(std::size_t index, Content content, double value) {
    if (!std::isfinite(value)) return true;
    if (is_fraction(content)) value *= kMillionths;
    if (std::abs(value) > static_cast<double>(kMaxBytes)) return is_flag_value(content);
    return set(index, content, std::llround(value));
  }

  static constexpr double kMillionths = 1e6;

 private:
  std::array<std::int64_t, kMaxNumbers> values_{};
  unsigned known_ = 0;
};

struct Event {
  static constexpr std::size_t kMaxText = 512;  // longer texts are cut

  EventType type = EventType::kCollection;
  Nanos start{};  // on the run's Clock
  Nanos duration{};
  std::optional<GcId> gc_id;
  Name name;
  Name detail;
  std::string text;
  Numbers numbers;

  // Much quicker than assigning a new Event, which would clear the unknown numbers too.
  void reset(EventType new_type) {
    type = new_type;
    start = duration = {};
    gc_id.reset();
    name = {};
    detail = {};
    text.clear();
    numbers.clear();
  }

  Nanos end() const { return start + duration; }

  std::optional<std::int64_t> number(NumberField field) const { return numbers.at(field.index()); }
  std::optional<Nanos> span(NumberField field) const {
    const auto nanos = number(field);
    return nanos ? std::optional(Nanos(*nanos)) : std::nullopt;
  }

  // Ids are 32 bits wide, and all ones stands for none.
  void set_gc_id(std::int64_t id) {
    if (id >= 0 && id < UINT32_MAX) gc_id = id;
  }
};

// Shenandoah pads the names of its phases with blanks.
inline Name intern_name(std::string_view text, Reading& reading) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return reading.intern(text);
}

}  // namespace gcconv::jfr
