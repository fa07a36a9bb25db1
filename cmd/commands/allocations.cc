#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cmd/batch/allocation_inputs.h"
#include "cmd/command.h"
#include "cmd/output/ranked_table.h"
#include "emitters/text/allocation_text.h"
#include "emitters/text/headings.h"
#include "emitters/text/human.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

struct AllocationsSettings {
  void add_options(Options& options) {
    options.push_back({"by", "WHAT", "What to add up by; site by default, and as text also type",
                       [this](const std::string& word) { by = enum_for<GroupBy>(word); },
                       choices_of<GroupBy>()});
    options.push_back({"retained", "", "Show what survives, and what holds it", into(retained)});
    table.add_options(options);
    inputs.add_options(options);
  }

  AllocationRows rank(const AllocationProfile& profile, GroupBy grouping, const Run& run) const {
    return retained ? rank_retained(profile, grouping, *run.runtime)
                    : rank_allocated(profile, grouping, *run.runtime);
  }

  std::optional<GroupBy> by;
  bool retained = false;
  TableSettings table;
  InputSettings inputs;
};

Outcome write_allocation_rows(const AllocationsSettings& settings, const Context& context) {
  const GroupBy by = settings.by.value_or(GroupBy::kSite);
  const std::vector<Column> columns{text_column("source"),
                                    {"run"},
                                    text_column(word_for(by)),
                                    {"bytes"},
                                    {"share_pct"},
                                    {"samples"},
                                    {"objects"},
                                    text_column("caller"),
                                    text_column("path")};
  const TableShape shape =
      shape_table(settings.table, columns, {"allocations"},
                  {"source", "run", "share_pct", "bytes", "samples", word_for(by)});
  Inputs inputs = find_inputs(context, settings.inputs);
  const RankingAsked asked{by, settings.retained, inputs.selection.has_window()};
  RankedTable table(context, settings.table, shape);
  const auto take = [&](const AllocationProfile& profile, const Run& run) {
    const AllocationRows rows = settings.rank(profile, by, run);
    report_on_ranking(context, profile, rows, asked, run);
    for (const AllocationRow& row : rows) {
      const std::string name = row.text();
      const std::string path = row.path.text();
      table.add(std::array{value_of(run.id.source), value_of(run.id.number), value_of(name),
                           value_of(row.bytes), value_of(row.share_pct), value_of(row.samples),
                           value_of(row.objects), value_of(row.caller), value_of(path)});
    }
    return !rows.empty();
  };
  const Outcome outcome = read_allocations(context, std::move(inputs), take);
  table.finish();
  return outcome;
}

std::string what_is_ranked(const AllocationProfile& profile, bool retained) {
  if (retained) {
    const auto& listed = profile.survivors.empty() ? profile.census : profile.survivors;
    return fmt::format("What lived at {}, which includes what start-up keeps",
                       human_moment(listed.front().start));
  }
  if (profile.sampled.samples == 0) return "From the threads' own counters";
  return fmt::format("{} allocated, going by {}", size_text(profile.sampled.bytes),
                     count_text(profile.sampled.samples, "sample"));
}

// Without --by, a page has whichever of sites and types the run can name, or else its threads.
Outcome write_allocation_pages(const AllocationsSettings& settings, const Context& context) {
  const TextStyle style = context.style(settings.table.format);
  const std::size_t limit = settings.table.limit_or(10);
  Inputs inputs = find_inputs(context, settings.inputs);
  const bool has_window = inputs.selection.has_window();
  std::string_view separator;
  const auto take = [&](const AllocationProfile& profile, const Run& run) {
    std::vector<std::pair<GroupBy, AllocationRows>> tables;
    const auto add = [&](GroupBy by) { tables.emplace_back(by, settings.rank(profile, by, run)); };
    add(settings.by.value_or(GroupBy::kSite));
    if (!settings.by)
      add(profile.samples.empty() && !settings.retained ? GroupBy::kThread : GroupBy::kType);
    // A census has types and no sites, which is no lack.
    const auto& [noted_by, noted_rows] =
        settings.retained && tables.front().second.empty() ? tables.back() : tables.front();
    report_on_ranking(context, profile, noted_rows, {noted_by, settings.retained, has_window}, run);
    std::erase_if(tables, [](const auto& table) {
      return std::ranges::none_of(table.second, &AllocationRow::is_named);
    });
    if (tables.empty()) return false;

    Buffer& out = context.output.buffer() << std::exchange(separator, "\n");
    write_title(out, human_run_name(run), what_is_ranked(profile, settings.retained), style);
    for (const auto& [by, rows] : tables) write_ranking(out, rows, by, limit, style);
    if (settings.retained)
      write_holders(out, rank_holders(profile.survivors, *run.runtime), limit, style);
    return true;
  };
  return read_allocations(context, std::move(inputs), take);
}

Exit run_allocations(const AllocationsSettings& settings, const Context& context) {
  const TableSettings& table = settings.table;
  const bool as_pages = table.for_people() && table.columns.empty() && !table.sort;
  return conclude(context, as_pages ? write_allocation_pages(settings, context)
                                    : write_allocation_rows(settings, context));
}

}  // namespace

Command allocations_command() {
  return {.name = "allocations",
          .purpose = "Say which code allocates, and what is kept",
          .operands = "[INPUT...]",
          .description =
              "Adds up the allocation samples of a JFR recording or a .NET trace. Each sample "
              "counts for the bytes that it stands for. As text, each table has ten rows unless "
              "--limit says otherwise.",
          .examples = {{"gcconv allocations app.jfr", "The top sites and types"},
                       {"gcconv allocations app.nettrace --by stack --since -1m",
                        "Whole stacks, in the last minute"},
                       {"gcconv allocations app.jfr --retained", "What leaks, and what holds it"}},
          .invoke = invocation_of<AllocationsSettings, run_allocations>};
}

}  // namespace gcconv
