#include <array>

#include "cmd/context.h"
#include "emitters/text/metric_list.h"
#include "model/analysis/catalog.h"

namespace gcconv {
namespace {

Exit run_metrics(Context& context) {
  if (context.format() == OutputFormat::kText && !context.wants_table()) {
    write_metric_list(context.output.buffer(), context.style());
  } else {
    RankedTable table = context.table("metrics", {"name", "unit", "group", "meaning", "kind"});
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
  return {"metrics",
          "List the metrics, with unit and meaning",
          "",
          "A metric is a key of `summary --format json`, and a name for --columns, --sort and "
          "--fail-if. A sample is a "
          "name in `convert --table samples`.",
          with_shared({}, {Shared::kTable, Shared::kRanking, Shared::kOutput}),
          {{"gcconv metrics | grep pause", "Find a name"}},
          run_metrics};
}

}  // namespace gcconv
