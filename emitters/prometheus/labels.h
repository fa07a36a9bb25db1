// The labels that tell one process's series from another's.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "model/records/records.h"
#include "model/records/run.h"

namespace gcconv::prometheus {

class Labels {
 public:
  // "NAME=VALUE", as the user gives it. An empty value takes a label away. Throws UsageError.
  void add(std::string_view assignment);

  // The user's, and where those leave them open `source`, `sender` and `process`. As `a="b",c="d"`.
  std::string text_for(const Run& run) const;

 private:
  std::map<std::string, std::string> given_;
};

// The further labels of gcconv_run_info, each after a comma.
std::string info_labels(const Run& run);

}  // namespace gcconv::prometheus
