// One HTML file that works offline. report.js draws it from the JSON that is written here.
#pragma once

#include <vector>

#include "emitters/buffer.h"
#include "model/analysis/analyses.h"

namespace gcconv {

// Adds the analyses that a report needs for `run`.
void add_report_analyses(Analyses& analyses, const Run& run);

class HtmlReport {
 public:
  explicit HtmlReport(Buffer& out);

  void add(Analyses run);
  void finish();

 private:
  void write_held();

  Buffer& out_;
  // The more runs there are, the fewer points each may have, so the first ones wait for that
  // number.
  std::vector<Analyses> held_;
  std::size_t runs_ = 0;
  bool empty_ = true;
};

}  // namespace gcconv
