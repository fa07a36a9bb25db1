// The processes of a command that are being recorded, or were.
#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string_view>
#include <vector>

#include "cmd/record/runtimes.h"
#include "cmd/record/subject.h"
#include "parsers/shortages.h"

namespace gcconv::recorder {

class Subjects {
 public:
  explicit Subjects(Recording& recording) : recording_(recording) {}

  // The caller is to begin it. It takes the place of what the process was before it ran this
  // program. Null if too many are open, or nothing can be written.
  Subject* add(std::optional<Pid> pid, std::optional<Process> process, Runtime runtime);
  // Of those that are open.
  Subject* find(Pid pid) const;
  Subject* find_by_inner_pid(Pid pid) const;
  const std::vector<Subject*>& open() const { return open_; }
  const Subject* largest() const;

  // A process has printed that it ran out of memory. The line does not say which, so it is put down
  // to the only one of that runtime, or else to the next that fails.
  void note_shortage(std::string_view line, WallTime time);

  // Attends to each, and closes those that have ended.
  void attend();
  // Closes all, and removes what would only be in the way: scripts, once a runtime was recorded;
  // and tools such as npm, and runs such as `java -version`, once another has collected.
  void finish();

 private:
  struct SeenShortage {
    const Shortage* shortage;
    WallTime time;
  };

  void place_shortage(const Shortage& shortage, WallTime time);
  void close(Subject& subject);
  void close_if(const std::function<bool(const Subject&)>& is_due);

  Recording& recording_;
  std::list<Subject> all_;
  std::vector<Subject*> open_;
  std::vector<SeenShortage> shortages_;  // that are nobody's yet
};

}  // namespace gcconv::recorder
