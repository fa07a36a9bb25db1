#include "emitters/table/saved_records.h"

#include <fmt/format.h>

#include <unordered_map>
#include <utility>

#include "emitters/plain_value.h"
#include "model/registry/fields.h"

namespace gcconv {
namespace {

class SavedRun final : public UniformSink<SavedRun> {
 public:
  SavedRun(const Run& run, Buffer& out) : run_(run), out_(out) {}

  template <typename Record>
  void on_record(const Record& record) {
    // Time windows and traces need a run's start before its records, and all else is known only
    // after.
    if (!std::exchange(started_, true)) write(kRunStartTag, run_.first, identity());
    if constexpr (requires { record.phases; }) {
      for (const Phase& phase : record.phases) {
        const OwnedPhase owned = owned_phase(phase, record);
        write(kPhaseTag, owned.start, owned);
      }
    }
    write(kKindOf<Record>.tag, record.start, record);
  }
  void finish(const Run& run) override { write(kRunTag, run.first, run); }

 private:
  Run identity() const {
    return {.format = run_.format,
            .runtime = run_.runtime,
            .runtime_version = run_.runtime_version,
            .collector = run_.collector,
            .pid = run_.pid,
            .process = run_.process,
            .entry_assembly = run_.entry_assembly,
            .label = run_.label,
            .first = run_.first,
            .last = run_.first,
            .elapsed_is_uptime = run_.elapsed_is_uptime};
  }

  // A stack is kilobytes long, and has many samples.
  Allocation with_stack_once(Allocation allocation, auto& fields) {
    if (!allocation.stack.known()) return allocation;
    const auto [entry, is_new] = stack_ids_.try_emplace(allocation.stack, stack_ids_.size() + 1);
    fields("stack_id", entry->second);
    if (is_new) return allocation;
    fields("site", allocation.stack.site());
    allocation.stack = {};
    return allocation;
  }

  template <typename Record>
  void write(std::string_view tag, const Stamp& start, const Record& record) {
    FieldValues fields(
        [this](std::string_view name, const Value& value) { write_member(name, value); });
    out_ << R"({"record":")" << tag << '"';
    visit_leading_fields(fields, run_.id, start);
    if constexpr (std::same_as<Record, Allocation>) {
      const Allocation shortened = with_stack_once(record, fields);
      visit_fields(fields, shortened);
    } else {
      visit_fields(fields, record);
    }
    if constexpr (std::same_as<Record, Run>) fields(kSavesLossesKey, true);
    if (start.zone.offset().count() != 0) fields("zone_minutes", start.zone);
    if constexpr (requires { record.counters; }) {
      for (const Iteration::Counter& counter : record.counters) {
        fields(fmt::format("counter_{}", counter.source), counter.value);
      }
    }
    out_ << "}\n";
    out_.end_record();
  }

  // Called for some 200 fields. Inlining it in each would add seconds to the build and gain
  // nothing.
  [[gnu::noinline]] void write_member(std::string_view name, const Value& value) {
    if (is_known(value)) write_json(out_ << ",\"" << name << "\":", value);
  }

  const Run& run_;
  Buffer& out_;
  bool started_ = false;
  std::unordered_map<Stack, Count, ByIdentity> stack_ids_;
};

}  // namespace

void write_saved_header(Buffer& out) {
  out << fmt::format("{{\"record\":\"header\",\"schema\":{}}}\n", kSchema);
}

std::unique_ptr<RunSink> open_saved_run(const Run& run, Buffer& out) {
  return std::make_unique<SavedRun>(run, out);
}

}  // namespace gcconv
