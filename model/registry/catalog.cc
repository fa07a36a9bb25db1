#include "model/registry/catalog.h"

#include <algorithm>

#include "model/registry/registry.h"

namespace gcconv {
namespace {

// Each of a runtime's metrics goes after the last of its group, or else at the end.
std::vector<Metric> list_metrics() {
  std::vector<Metric> metrics = common_metrics();
  for (const RuntimeProfile* runtime : all_runtimes()) {
    if (runtime->metrics == nullptr) continue;
    for (const Metric& metric : runtime->metrics()) {
      const auto last = std::find_if(metrics.rbegin(), metrics.rend(),
                                     [&](const Metric& m) { return m.group == metric.group; });
      metrics.insert(last == metrics.rend() ? metrics.end() : last.base(), metric);
    }
  }
  return metrics;
}

}  // namespace

const Catalog& all_metrics() {
  static const Catalog kAll(list_metrics());
  return kAll;
}

}  // namespace gcconv
