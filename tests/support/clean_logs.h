// Holds a log that was packed, wrapped or worn to the figures of the clean file.
#pragma once

#include <string>

#include "tests/support/shell.h"

namespace gcconv::test {

// `clean.log` is a unified log with dates, and `clean8.log` one of JDK 8.
class CleanLogs : public Shell {
 protected:
  CleanLogs() {
    out("cp data/scenarios/healthy.log clean.log; cp data/jdk8/cms-failure.log clean8.log");
  }

  // What must not depend on how a log was packed or wrapped.
  static std::string lenient_figures_of(const std::string& inputs) {
    return "gcconv summary --format csv --no-header --columns "
           "collector,cycles,cycles_unfinished,pauses,pause_total_ms,"
           "heap_before_max_bytes,allocated_bytes,gc_cpu_ms " +
           inputs;
  }
  // The same, and there must be no warning.
  static std::string figures_of(const std::string& inputs) {
    return lenient_figures_of("--strict " + inputs);
  }

  void expect_like_clean(const std::string& filter) const {
    for (const std::string log : {"clean.log", "clean8.log"}) expect_like(log, filter);
  }
  void expect_like(const std::string& log, const std::string& filter) const {
    const std::string expected = out(figures_of(log));
    EXPECT_EQ(out("(" + filter + ") < " + log + " > changed; " + figures_of("changed")), expected)
        << filter << " of " << log;
    EXPECT_EQ(out("cat changed | " + figures_of("")), expected)
        << filter << " of " << log << ", piped";
  }
};

}  // namespace gcconv::test
