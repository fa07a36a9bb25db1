#include <array>

#include "cmd/command.h"
#include "cmd/output/ranked_table.h"
#include "emitters/text/metric_list.h"
#include "model/registry/catalog.h"

namespace gcconv {
namespace {

struct MetricsSettings {
  void add_options(Options& options) { table.add_options(options); }

  TableSettings table;
};

Exit run_metrics(const MetricsSettings& settings, const Context& context) {
  if (settings.table.format == OutputFormat::kText && !settings.table.wants_table()) {
    write_metric_list(context.output.buffer(), context.style(settings.table.format));
  } else {
    const std::vector<Column> columns{text_column("name"), text_column("unit"),
                                      text_column("group"), text_column("meaning"),
                                      text_column("kind")};
    RankedTable table(context, settings.table, shape_table(settings.table, columns, {"metrics"}));
    for (const ListedName& listed : listed_names()) {
      table.add(std::array{value_of(listed.name), value_of(unit_of(listed.name)),
                           value_of(listed.group), value_of(listed.meaning),
                           value_of(listed.kind)});
    }
    table.finish();
  }
  context.output.commit();
  return Exit::kDone;
}

}  // namespace

Command metrics_command() {
  return {.name = "metrics",
          .purpose = "List the metrics, with unit and meaning",
          .operands = "",
          .description =
              "A metric is a key of `summary --format json`, and a name for --columns, --sort and "
              "--fail-if. A sample is a name in `convert --table samples`.",
          .examples = {{"gcconv metrics | grep pause", "Find a name"}},
          .invoke = invocation_of<MetricsSettings, run_metrics>};
}

}  // namespace gcconv
