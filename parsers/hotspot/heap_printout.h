// The sizes of the heap that a JVM prints as it exits, in either style of log.
#pragma once

#include <optional>
#include <string_view>

#include "model/records/units.h"

namespace gcconv::hotspot {

class HeapPrintout {
 public:
  // In use. The generations are known only where they are printed apart.
  struct Sizes {
    Bytes heap = 0;
    std::optional<Bytes> young;
    std::optional<Bytes> old;
  };

  // Whether `line`, without its decorators, opens a printout or gives one of its sizes.
  bool read(std::string_view line);
  // Once, after the line that makes the sizes whole.
  std::optional<Sizes> take();

 private:
  bool is_open_ = false;
  std::optional<Bytes> young_;
  std::optional<Sizes> whole_;
};

}  // namespace gcconv::hotspot
