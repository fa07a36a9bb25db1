#include "emitters/table/record_tables.h"

#include <utility>

#include "model/analysis/liveset/live_set.h"
#include "model/registry/fields.h"

namespace gcconv {
namespace {

template <typename Row>
std::vector<Column> columns_of() {
  FieldColumns fields;
  const RunId id;
  const Row row{};
  visit_leading_fields(fields, id, row.start);
  visit_fields(fields, row);
  return fields.columns;
}

template <typename Row>
class TableSink final : public UniformSink<TableSink<Row>> {
 public:
  TableSink(const Run& run, TakeRow take)
      : id_(run.id), take_(std::move(take)), cells_(columns_of<Row>().size()) {}

  template <typename Record>
  void on_record(const Record& record) {
    if constexpr (std::same_as<Record, Row>) {
      Value* cell = cells_.data();
      FieldValues fields([&](std::string_view /*name*/, const Value& value) { *cell++ = value; });
      visit_leading_fields(fields, id_, record.start);
      visit_fields(fields, record);
      take_(cells_);
    } else if constexpr (std::same_as<Row, OwnedPhase> && requires { record.phases; }) {
      for (const Phase& phase : record.phases) on_record(owned_phase(phase, record));
    }
  }

 private:
  RunId id_;
  TakeRow take_;
  std::vector<Value> cells_;
};

template <typename Row>
constexpr RecordTable table_of(std::string_view name, Wants wants) {
  return {name, wants, columns_of<Row>,
          [](const Run& run, TakeRow take) -> std::unique_ptr<RunSink> {
            return std::make_unique<TableSink<Row>>(run, std::move(take));
          }};
}

// No row has what was allocated after the last collection. Where that is much, the last row gets
// it, so that the column adds up to the run's figure. Each row then waits for the next.
class CycleSink final : public RunSink {
 public:
  CycleSink(const Run& run, TakeRow take) : rows_(run, std::move(take)) {}

  void on_cycle(const Cycle& cycle) override {
    if (last_) rows_.on_record(*last_);
    last_ = cycle;
  }
  void finish(const Run& run) override {
    if (!last_) return;
    if (run.allocated_after_last_cycle)
      last_->allocated =
          std::min(last_->allocated.value_or(0) + *run.allocated_after_last_cycle, kMaxBytes);
    rows_.on_record(*last_);
  }

 private:
  TableSink<Cycle> rows_;
  std::optional<Cycle> last_;
};

std::unique_ptr<RunSink> open_cycles(const Run& run, TakeRow take) {
  if (run.runtime->samples_allocation) return std::make_unique<CycleSink>(run, std::move(take));
  return std::make_unique<TableSink<Cycle>>(run, std::move(take));
}

void visit_floor(auto& v, const RunId& id, const ListedFloor& listed) {
  visit_leading_fields(v, id, listed.floor.start);
  v("gc_id", listed.floor.gc_id);
  v("kind", listed.floor.kind);
  v("live_bytes", listed.live);
  v("seen_bytes", listed.floor.seen);
  v("in_trend", listed.is_in_trend);
  visit_position(v, listed.floor.where);
}

std::vector<Column> floor_columns() {
  FieldColumns fields;
  visit_floor(fields, {}, {});
  return fields.columns;
}

class FloorSink final : public UniformSink<FloorSink> {
 public:
  FloorSink(const RunStart& run, TakeRow take) : live_set_(*run.runtime), take_(std::move(take)) {}

  void on_record(const auto& record) { send(live_set_, record); }
  void finish(const Run& run) override {
    live_set_.finish(run);
    for (const ListedFloor& floor : live_set_.listed_floors()) {
      std::vector<Value> cells;
      FieldValues fields(
          [&](std::string_view /*name*/, const Value& value) { cells.push_back(value); });
      visit_floor(fields, run.id, floor);
      take_(cells);
    }
  }

 private:
  LiveSet live_set_;
  TakeRow take_;
};

constexpr RecordTable kTables[] = {
    {"cycles", {.phases = false, .all_samples = false}, columns_of<Cycle>, open_cycles},
    table_of<Pause>("pauses", kWantsNoDetail),
    table_of<OwnedPhase>("phases", {.spaces = false, .metrics = false, .all_samples = false}),
    table_of<Safepoint>("safepoints", kWantsNoDetail),
    table_of<Stall>("stalls", kWantsNoDetail),
    table_of<Statistic>("statistics", kWantsNoDetail),
    table_of<Sample>("samples", {.phases = false, .spaces = false}),
    table_of<Totals>("totals", kWantsNoDetail),
    table_of<Loss>("losses", kWantsNoDetail),
    table_of<Setting>("settings", kWantsNoDetail),
    table_of<Allocation>("allocations", kWantsAllocations),
    {.name = "floors",
     .wants = {.phases = false, .all_samples = false},
     .columns = floor_columns,
     .open = [](const Run& run, TakeRow take) -> std::unique_ptr<RunSink> {
       return std::make_unique<FloorSink>(run, std::move(take));
     },
     .has_lines = false},
};

}  // namespace

std::span<const RecordTable> record_tables() { return kTables; }

}  // namespace gcconv
