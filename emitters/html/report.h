// One HTML file that works offline. report.js draws it from the JSON that is written here.
#pragma once

#include "emitters/buffer.h"
#include "emitters/html/chart_data.h"

namespace gcconv {

class HtmlReport {
 public:
  explicit HtmlReport(Buffer& out);

  // How many points a series may have, so that the page stays small with this many runs.
  static std::size_t points_for(std::size_t runs);

  void add(ChartData& run);
  void finish();

 private:
  Buffer& out_;
  bool empty_ = true;
};

}  // namespace gcconv
