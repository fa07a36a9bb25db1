// A rule is a row of data. Each runtime's profile has a table of them, and
// docs/reference/rule-list.md is made from those tables. The rows in this folder hold for any
// runtime, which adds its own advice.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/analysis/core/analyses.h"
#include "model/analysis/core/summary.h"
#include "model/rules/finding.h"

namespace gcconv {

// A finding of `rule` would explain the rule's own.
struct Cause {
  RuleId rule{};
  // Whether it accounts for this effect. May be null.
  bool (*accounts_for)(const Analyses&, const Finding& effect) = nullptr;
  std::vector<Blame> blames;  // the effect's must be among these, if there are any
};
using Causes = std::vector<Cause>;

// `causes`, but only of pauses that are put down to one of `blames`.
Causes of_pauses(const std::vector<Blame>& blames, Causes causes);

template <typename T>
std::vector<T> joined(std::initializer_list<std::vector<T>> lists) {
  std::vector<T> all;
  for (const std::vector<T>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

using AddAnalysis = void (*)(Analyses&, const RunStart&);
template <typename... Analysis>
std::vector<AddAnalysis> analyses() {
  return {[](Analyses& all, const RunStart& run) { all.ensure<Analysis>(run); }...};
}

class Trial;
using Advise = std::function<Advice(const Analyses&, const Finding&)>;
inline Advise saying(std::string_view text) {
  return
      [text](const Analyses& /*a*/, const Finding& /*found*/) { return Advice{std::string(text)}; };
}

// Rows in a row may share an id. They are then ways of finding one trouble, tried until one does.
struct RuleSpec {
  RuleId id{};
  std::string_view finds;             // for the docs
  std::vector<Collector> collectors;  // that it is about; empty for all
  std::vector<Lack> needs;            // without these it is not decided; see is_without()
  // Besides those of the metrics: all that its measure, its advice and its causes ask for.
  std::vector<AddAnalysis> reads;
  std::vector<Threshold> thresholds;
  std::function<Judgement(Trial&)> measure;
  Advise advise;
  Causes causes;  // the first that has a finding and accounts for this one is taken
  // Most rules take the absence of their evidence as good news, which in a fragment it is not.
  bool decides_without_a_full_log = false;
  // It is only about a process that was sampled, and what its GC records lack does not matter.
  bool rests_on_process = false;
};

// A row that runtimes share, with what one of them adds.
struct Tailoring {
  std::vector<AddAnalysis> reads;
  std::vector<Threshold> thresholds;
  Advise advise;
  Causes causes;
};
RuleSpec tailored(RuleSpec common, const Tailoring& own);

// One rule's look at one run. Its tests go through this, and so become its evidence.
class Trial {
 public:
  // `earlier` are the findings of the rows before this one in `table`.
  Trial(const Analyses& all, std::span<const RuleSpec> table, const std::vector<Finding>& earlier)
      : analyses(all),
        summary(summary_of(all)),
        run(summary.run),
        table_(table),
        earlier_(earlier) {}

  template <typename Analysis>
  const Analysis& get() const {
    return analyses.get<Analysis>();
  }

  bool passes(const Threshold& limit, auto measured) {
    return record(limit, limit.amount_of(measured));
  }
  // Whether something happened at all.
  bool saw(std::string_view what, Count times) {
    return passes({what, Past::kFrom, 1, kOnceIsEnough}, times);
  }
  // A measurement that is held against no limit.
  void note(std::string_view name, auto measured) {
    evidence_.push_back({name, Threshold{name}.amount_of(measured)});
  }

  // The time over which memory grew.
  void note_rise_over(Period period) { rise_ = period; }

  // The earlier finding that a long pause with this blame is put down to, or null.
  const Finding* cause_of(const LongPause& pause, Blame blame) const;

  const Measurements& evidence() const { return evidence_; }
  const std::optional<Period>& rise() const { return rise_; }

  static constexpr std::string_view kOnceIsEnough = "Once is enough";

  const Analyses& analyses;
  const Summary& summary;
  const Run& run;

 private:
  bool record(const Threshold& limit, double amount);

  std::span<const RuleSpec> table_;
  const std::vector<Finding>& earlier_;
  Measurements evidence_;
  std::optional<Period> rise_;
};

// For the lacks that a row can list as its needs.
bool is_without(Lack lack, const Summary& summary);

// "3 times, pausing for 120 ms in all"
std::string how_often(const Occurrences<Cycle>& seen);

// Whole MiB for an option's value, rounded up.
inline Count whole_mib(double bytes) {
  return static_cast<Count>(std::min(bytes, static_cast<double>(kMaxBytes)) / kMiB) + 1;
}

}  // namespace gcconv
