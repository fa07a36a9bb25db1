#include "emitters/prometheus/backfill.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "emitters/prometheus/observer.h"
#include "model/records/sorting.h"

namespace gcconv::prometheus {

class Backfill::Sink final : public Observer {
 public:
  explicit Sink(Backfill& owner) : owner_(owner) {}

  void on_loss(const Loss& loss) override {
    Observer::on_loss(loss);
    if (loss.kind == LossKind::kGap && loss.start.wall)
      gaps_.push_back({*loss.start.wall, *loss.start.wall + loss.duration});
  }

  void finish(const Run& run) override {
    if (run.first.wall && run.last.wall) {
      include(*run.first.wall);
      include(*run.last.wall);
    }
    if (!run.first.wall || !run.last.wall || !run.first.zone.known() ||
        whole_.to - whole_.from > kLongestRun)
      return owner_.left_out_.push_back(run);

    if (run.allocated_after_last_cycle)
      observe({FamilyId::kAllocated}, run.last, *run.allocated_after_last_cycle);
    if (run.heap_max) observe({FamilyId::kHeapLimit}, run.first, *run.heap_max);
    observe({FamilyId::kInfo}, run.first, 1);
    std::vector<Observation>& incomplete = process_.series[{FamilyId::kIncomplete}];
    incomplete.insert(incomplete.begin(), {whole_.from, run.format->is_partial() ? 1 : 0});
    for (Observation& untimed : incomplete) untimed.time = std::max(untimed.time, whole_.from);
    std::erase_if(process_.series,
                  [&](const auto& one) { return !is_known_series(one.first, run); });
    // A histogram that stays at zero is 20 lines a step, and a past log is known to add no more.
    for (const SeriesKey key : series_from_zero(run)) {
      if (family_of(key).type != Family::Type::kHistogram) process_.series.try_emplace(key);
    }
    process_.labels = owner_.labels_.text_for(run);
    process_.info = info_labels(run);
    for (const Stretch& gap : gaps_) {
      if (gap.from < whole_.from || gap.to > whole_.to) continue;
      process_.stretches.push_back({std::exchange(whole_.from, gap.to), gap.from});
    }
    process_.stretches.push_back(whole_);
    owner_.processes_.push_back(std::move(process_));
  }

 private:
  void include(WallTime time) { whole_ = {std::min(whole_.from, time), std::max(whole_.to, time)}; }
  void observe(SeriesKey key, const Stamp& end, std::int64_t value) override {
    if (end.wall) include(*end.wall);
    process_.series[key].push_back({end.wall.value_or(whole_.to), value});
  }

  Backfill& owner_;
  Process process_;
  Stretch whole_{WallTime::max(), WallTime{}};
  std::vector<Stretch> gaps_;
};

std::unique_ptr<RunSink> Backfill::open_run(const Run& /*run*/) {
  return std::make_unique<Sink>(*this);
}

std::optional<WallTime> Backfill::earliest() const {
  std::optional<WallTime> earliest;
  for (const Process& process : processes_) {
    const WallTime from = process.stretches.front().from;
    earliest = std::min(earliest.value_or(from), from);
  }
  return earliest;
}

// Prometheus silently drops a sample that is not later than the last of its series. So runs with
// the same labels become one, or if they overlap are told apart by a label `run`.
void Backfill::join_restarts() {
  sort_stably(processes_, {}, [](const Process& process) {
    return std::pair(std::string_view(process.labels), process.stretches.front().from);
  });
  std::vector<Process> joined;
  std::map<std::string, std::vector<std::size_t>> places;  // in `joined`, by the labels they had
  for (Process& run : processes_) {
    std::vector<std::size_t>& alike = places[run.labels];
    const auto ended = std::ranges::find_if(alike, [&](std::size_t place) {
      return joined[place].stretches.back().to <= run.stretches.front().from;
    });
    if (ended == alike.end()) {
      if (!alike.empty()) run.labels += fmt::format(R"(,run="{}")", alike.size() + 1);
      alike.push_back(joined.size());
      joined.push_back(std::move(run));
      continue;
    }
    Process& earlier = joined[*ended];
    earlier.info = run.info;
    std::ranges::copy(run.stretches, std::back_inserter(earlier.stretches));
    for (auto& [key, observations] : std::exchange(run.series, {}))
      std::ranges::copy(observations, std::back_inserter(earlier.series[key]));
  }
  processes_ = std::move(joined);
}

// Each stretch has a step before its start, so that counters begin at zero, and one after its end.
void Backfill::write_series(Buffer& out, const Process& process, SeriesKey key,
                            std::vector<Observation>& observations) {
  const Family& family = family_of(key);
  const std::string labels = process.labels + (key.family == FamilyId::kInfo ? process.info : "");
  const bool is_longest = key.family == FamilyId::kLongestPause;
  std::ranges::stable_sort(observations, {}, &Observation::time);
  auto next = observations.begin();
  SeriesValue value;
  Count step = 0;
  for (const Stretch& stretch : process.stretches) {
    step = std::max<Count>(step, (stretch.from.time_since_epoch() - Nanos(1)) / kStep);
    for (; WallTime((step - 1) * kStep) < stretch.to; ++step) {
      if (is_longest) value = {};
      for (; next != observations.end() && next->time <= WallTime(step * kStep); ++next)
        value.add(family, is_longest ? std::max(value.value, next->value) : next->value);
      const bool is_unknown =
          family.type == Family::Type::kGauge && !is_longest && next == observations.begin();
      if (is_unknown) continue;
      write_samples(out, key, value, labels,
                    fmt::format(" {}", step * kStep / std::chrono::seconds(1)));
    }
  }
}

void Backfill::write(Buffer& out) {
  join_restarts();
  for (const Family& family : families()) {
    bool has_head = false;
    for (Process& process : processes_) {
      for (auto& [key, observations] : process.series) {
        if (key.family != family.id) continue;
        if (!std::exchange(has_head, true)) write_family_head(out, family, Dialect::kOpenMetrics);
        write_series(out, process, key, observations);
      }
    }
  }
  out << "# EOF\n";
}

}  // namespace gcconv::prometheus
