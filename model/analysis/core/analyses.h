// The analyses of one run. Each is a sink with state of its own that knows nothing of the others,
// and gets every record that it has a method for.
#pragma once

#include <concepts>
#include <memory>
#include <tuple>
#include <typeinfo>
#include <utility>
#include <vector>

#include "model/analysis/core/stop_joiner.h"
#include "model/records/sink.h"

namespace gcconv {

class Analyses : public UniformSink<Analyses> {
 public:
  // Before the first record, and once for each type. One that is a StopSink also gets the stops.
  template <typename Analysis, typename... Arguments>
  Analysis& add(Arguments&&... arguments) {
    auto owned = std::make_unique<Analysis>(std::forward<Arguments>(arguments)...);
    Analysis& analysis = *owned;
    // The joiner goes first, so that its last stops are out before the analysis is finished.
    if constexpr (std::derived_from<Analysis, StopSink>) joiner().add_sink(analysis);
    with_record_kinds_of<Analysis>([&](auto... kinds) { (subscribe(analysis, kinds), ...); });
    entries_.push_back({&kTypeTag<Analysis>, std::move(owned)});
    return analysis;
  }

  // Adds one unless it is there. It is made from `run` if it has such a constructor.
  template <typename Analysis>
  void ensure(const RunStart& run) {
    if (find(&kTypeTag<Analysis>) != nullptr) return;
    if constexpr (std::constructible_from<Analysis, const RunStart&>) {
      add<Analysis>(run);
    } else {
      add<Analysis>();
    }
  }

  // Both throw std::logic_error for one that was not added. It would read as one that saw nothing,
  // and so as good news.
  template <typename Analysis>
  const Analysis& get() const {
    return static_cast<const Analysis&>(require(&kTypeTag<Analysis>, typeid(Analysis)));
  }
  template <typename Analysis>
  Analysis& modify() {
    return static_cast<Analysis&>(require(&kTypeTag<Analysis>, typeid(Analysis)));
  }

  template <typename Record>
  void on_record(const Record& record) {
    for (RunSink* analysis : std::get<Takers<Record>>(takers_).sinks) send(*analysis, record);
  }
  void finish(const Run& run) override {
    for (const Entry& entry : entries_) entry.analysis->finish(run);
  }

 private:
  // Its address tells one type from another.
  template <typename Analysis>
  static inline char kTypeTag = 0;

  struct Entry {
    const char* type;
    std::unique_ptr<RunSink> analysis;
  };

  // Most analyses ignore most kinds. Calling them anyway would add a tenth to the time on a CMS
  // log.
  template <typename Record>
  struct Takers {
    std::vector<RunSink*> sinks;
  };
  template <typename... Records>
  static std::tuple<Takers<Records>...> takers_for(std::tuple<RecordKind<Records>...>);

  template <typename Record, typename Owner>
  void subscribe(RunSink& analysis, const RecordKind<Record, Owner>& /*kind*/) {
    if constexpr (!std::same_as<Owner, RunSink>)
      std::get<Takers<Record>>(takers_).sinks.push_back(&analysis);
  }

  RunSink* find(const char* type) const {
    for (const Entry& entry : entries_) {
      if (entry.type == type) return entry.analysis.get();
    }
    return nullptr;
  }
  RunSink& require(const char* type, const std::type_info& named) const;

  StopJoiner& joiner() {
    return find(&kTypeTag<StopJoiner>) != nullptr ? modify<StopJoiner>() : add<StopJoiner>();
  }

  std::vector<Entry> entries_;
  decltype(takers_for(kRecordKinds)) takers_;
};

// Compiled once, with the hot code. Otherwise the linker could take a copy from the cold code.
extern template class UniformSink<Analyses>;

}  // namespace gcconv
