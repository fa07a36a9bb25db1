#include "emitters/text/metric_list.h"

#include <fmt/format.h>

#include <utility>

#include "model/records/process_samples.h"
#include "model/registry/catalog.h"
#include "model/registry/registry.h"

namespace gcconv {
namespace {

constexpr std::pair<std::string_view, std::string_view> kIterationNames[] = {
    {"workload_iterations", "Measured windows that ran the benchmark"},
    {"overhead_iterations", "Measured windows that ran an empty method"},
    {"operations", "Operations in one window"},
    {"time_ns_per_op", "Time for one operation"},
    {"allocated_bytes_per_op", "Bytes that one operation allocates"},
    {"collections_per_op", "Collections for one operation"},
    {"pause_ns_per_op", "Pause time for one operation"},
    {"counter_SOURCE_per_op",
     "A hardware counter for one operation; SOURCE is its profile source id"},
};

std::string meaning_of(const Metric& metric) {
  if (metric.read != nullptr) return std::string(metric.meaning);
  constexpr auto kFolds =
      words("", "the last value", "the largest value", "the smallest value", "the sum", "the sum");
  return fmt::format("{} ({})", metric.meaning,
                     kFolds[static_cast<std::size_t>(metric.folded->fold)]);
}

}  // namespace

std::vector<ListedName> listed_names() {
  std::vector<ListedName> names;
  for (const Metric& metric : all_metrics()) {
    names.push_back({metric.name, metric.group, meaning_of(metric),
                     find_sample_kind(metric.name).known() ? "both" : "metric"});
  }
  for (const auto& [name, meaning] : kIterationNames) {
    names.push_back({name, "Iterations", std::string(meaning), "iterations"});
  }
  const auto add_samples = [&](std::span<const SampleInfo> samples) {
    for (const SampleInfo& sample : samples) {
      if (all_metrics().find(sample.name)) continue;
      names.push_back({sample.name, "Samples only", std::string(sample.meaning), "sample"});
    }
  };
  add_samples(kProcessSamples);
  for (const RuntimeProfile* runtime : all_runtimes()) add_samples(runtime->samples);
  return names;
}

void write_metric_list(Buffer& out, const TextStyle& style) {
  const std::vector<ListedName> names = listed_names();
  for (auto name = names.begin(); name != names.end();) {
    const std::string_view group = name->group;
    out << (name == names.begin() ? "" : "\n") << style.paint(group, Tone::kHeading) << '\n';
    TextTable table;
    for (int column = 0; column < 4; ++column) table.add_column("");
    for (; name != names.end() && name->group == group; ++name) {
      table.add_row({{},
                     {std::string(name->name)},
                     {std::string(word_for(unit_of(name->name))), Tone::kQuiet},
                     {name->meaning}});
    }
    table.write(out, style);
  }
}

void write_metric_page(Buffer& out) {
  out << "# List of metrics\n\nMade by `gcconv generate --for metrics`. A `metric` is a key of "
         "`summary`, a `sample` is a name in\n`convert --table samples`, and some are `both`. "
         "[Figures](figures.md) has the definitions.\n";
  std::string_view group;
  for (const ListedName& listed : listed_names()) {
    if (std::exchange(group, listed.group) != listed.group)
      out << fmt::format("\n## {}\n\n| Name | Kind | Means |\n|---|---|---|\n", group);
    out << fmt::format("| `{}` | {} | {} |\n", listed.name, listed.kind, listed.meaning);
  }
}

}  // namespace gcconv
