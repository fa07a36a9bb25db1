// A flight recording in a running JVM. JDK 8 has no other way to start a record of its collections,
// and no JDK another for allocations.
#pragma once

#include <string>

#include "cmd/record/inbox.h"
#include "cmd/record/subject.h"

namespace gcconv::recorder {

class FlightRecording {
 public:
  // Throws RecordError.
  FlightRecording(Subject& subject, const Inbox& inbox, bool with_allocations);

  // A JVM aborts if it cannot write its recording.
  bool is_running_out_of_room() const;
  // Copies it to the subject's files. A JVM that ends writes it by itself, unless it is killed.
  void stop(bool has_ended);

 private:
  Subject& subject_;
  const Inbox& inbox_;
  std::string name_;
};

}  // namespace gcconv::recorder
