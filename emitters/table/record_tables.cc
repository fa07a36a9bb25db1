#include "emitters/table/record_tables.h"

#include <utility>

#include "model/records/fields.h"

namespace gcconv {
namespace {

template <typename Record, typename Take>
void for_each_column(const RunId& id, const Record& record, const Take& take) {
  FieldValues fields(take);
  fields("source", id.source);
  fields("run", id.number);
  fields("time", record.start.wall);
  fields.seconds("start_s", record.start.elapsed);
  visit_fields(fields, record);
}

template <typename Record>
std::vector<std::string_view> columns_of() {
  std::vector<std::string_view> names;
  for_each_column({}, Record{},
                  [&](std::string_view name, const Value& /*value*/) { names.push_back(name); });
  return names;
}

template <typename Row>
class TableSink final : public RunSink {
 public:
  TableSink(const Run& run, RowOutput output)
      : id_(run.id), output_(std::move(output)), cells_(columns_of<Row>().size()) {}

  void on_pause(const Pause& pause) override { take(pause); }
  void on_cycle(const Cycle& cycle) override { take(cycle); }
  void on_safepoint(const Safepoint& safepoint) override { take(safepoint); }
  void on_stall(const Stall& stall) override { take(stall); }
  void on_sample(const Sample& sample) override { take(sample); }
  void on_statistic(const Statistic& statistic) override { take(statistic); }

 private:
  template <typename Record>
  void take(const Record& record) {
    if constexpr (std::same_as<Record, Row>) {
      const RowFormat& format = output_.format;
      const bool direct = format.shows_all() && !output_.take;
      std::size_t position = 0;
      for_each_column(id_, record, [&](std::string_view /*name*/, const Value& value) {
        if (direct) return format.write_cell(output_.out, position++, value);
        cells_[position++] = value;
      });
      if (output_.take) return output_.take(cells_);
      direct ? format.end_row(output_.out) : format.write_row(output_.out, cells_);
    } else if constexpr (std::same_as<Row, OwnedPhase> && requires { record.phases; }) {
      for (const Phase& phase : record.phases) take(owned_phase(phase, record));
    }
  }

  RunId id_;
  RowOutput output_;
  std::vector<Value> cells_;
};

template <typename Row>
constexpr RecordTable table_of(std::string_view name, Wants wants) {
  return {name, wants, columns_of<Row>,
          [](const Run& run, RowOutput output) -> std::unique_ptr<RunSink> {
            return std::make_unique<TableSink<Row>>(run, std::move(output));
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
};

}  // namespace

std::span<const RecordTable> record_tables() { return kTables; }

}  // namespace gcconv
