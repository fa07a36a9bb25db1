#include "emitters/table/record_tables.h"

#include <utility>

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

constexpr RecordTable kTables[] = {
    table_of<Cycle>("cycles", {.phases = false, .all_samples = false}),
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
};

}  // namespace

std::span<const RecordTable> record_tables() { return kTables; }

}  // namespace gcconv
