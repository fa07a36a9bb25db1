// Splits a line into fields, whichever its layout.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/fields/csv_cells.h"
#include "parsers/fields/json_fields.h"

namespace gcconv {

enum class LineLayout : std::uint8_t {
  kWords,  // between blanks; [...], "..." and a date with its time of day are one field each
  kCommas,
  kSemicolons,
  kTabs,
  kJson,  // an object, whose nested names are joined by dots
};

// "#Fields: date time cs-method time-taken", as IIS and Tomcat's extended log begin.
inline constexpr std::string_view kW3cTitles = "#Fields:";

class FieldSplitter {
 public:
  explicit FieldSplitter(LineLayout layout);

  LineLayout layout() const { return layout_; }
  // Names the columns of all later lines after the fields of this one.
  void take_titles(std::string_view line);

  // The result is valid until the next call.
  std::span<const Field> split(std::string_view line);

 private:
  void split_words(std::string_view line);

  LineLayout layout_;
  std::vector<std::string> titles_;
  std::vector<Field> fields_;
  CsvCells cells_;
  std::unique_ptr<JsonFields> json_;
};

// A field as the user names it: by its name, or by its position from 1 or from -1, the last.
class FieldChoice {
 public:
  explicit FieldChoice(std::string text);

  const std::string& text() const { return text_; }
  const Field* find(std::span<const Field> fields) const {
    if (position_ == 0) {
      for (const Field& field : fields) {
        if (field.name == text_) return &field;
      }
      return nullptr;
    }
    const std::ptrdiff_t index = position_ > 0 ? position_ - 1 : std::ssize(fields) + position_;
    return index >= 0 && index < std::ssize(fields) ? &fields[index] : nullptr;
  }

 private:
  std::string text_;
  int position_ = 0;
};

}  // namespace gcconv
