// ZGC's periodic statistics table.
#pragma once

#include "parsers/hotspot/unified/message.h"

namespace gcconv::hotspot {

class ZgcStatistics {
 public:
  explicit ZgcStatistics(LogRun& run) : run_(run) {}

  // Whether `text` is the table's title or one of its rows. A pasted table may be no more.
  static bool recognises(std::string_view text);

  // False if the message is no part of a table.
  bool read(const Message& message);

 private:
  LogRun& run_;
  Count table_ = 0;
  Stamp printed_at_;
  bool inside_ = false;
};

}  // namespace gcconv::hotspot
