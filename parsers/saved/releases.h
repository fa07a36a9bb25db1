// Files that another release of gcconv saved.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <string_view>
#include <utility>

#include "model/registry/fields.h"
#include "parsers/reading.h"

namespace gcconv::saved {

// Throws InputError unless this release can read data of `schema`.
inline void check_schema(Count schema) {
  if (schema == kSchema) return;
  throw InputError(
      fmt::format("saved with schema {}, and this gcconv reads schema {}; use a later release",
                  schema, kSchema));
}

// A later release may add runtimes, collectors, columns, metrics and kinds of record under the same
// schema. They are passed over, with one notice for the whole file.
class NewerNames {
 public:
  explicit NewerNames(Reading& reading) : reading_(reading) {}

  bool noted() const { return noted_; }
  void note(std::string_view example, std::optional<Count> line = std::nullopt) {
    if (std::exchange(noted_, true)) return;
    reading_.report(
        Problem::kNotice,
        fmt::format("passed over what only a later release knows, such as {}; the rest was read",
                    example),
        line);
  }

 private:
  Reading& reading_;
  bool noted_ = false;
};

}  // namespace gcconv::saved
