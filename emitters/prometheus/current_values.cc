#include "emitters/prometheus/current_values.h"

#include <algorithm>

#include "emitters/prometheus/observer.h"

namespace gcconv::prometheus {

class CurrentValues::Sink final : public Observer {
 public:
  Sink(CurrentValues& owner, const Run& run) : owner_(owner), run_(run) {
    owner_.open_.insert(this);
  }
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  ~Sink() override { owner_.open_.erase(this); }

  void finish(const Run& run) override {
    if (run.allocated_after_last_cycle)
      observe({FamilyId::kAllocated}, run.last, *run.allocated_after_last_cycle);
    add_to(owner_.processes_[owner_.labels_.text_for(run)], run);
    owner_.open_.erase(this);
  }
  // Adds what it has so far.
  void add_to(std::map<std::string, Process>& processes) const {
    add_to(processes[owner_.labels_.text_for(run_)], run_);
  }

 private:
  void observe(SeriesKey key, const Stamp& end, std::int64_t value) override {
    if (key.family != FamilyId::kLongestPause) return series_[key].add(family_of(key), value);
    if (const std::optional<Instant> until = owner_.recent_until(end))
      longest_.add({*until, Nanos(value)});
  }

  void add_to(Process& process, const Run& run) const {
    std::map<SeriesKey, SeriesValue> sums(process.series.begin(), process.series.end());
    for (const SeriesKey key : series_from_zero(run)) sums.try_emplace(key);
    for (const auto& [key, own] : series_) {
      if (is_known_series(key, run)) sums[key].merge(family_of(key), own);
    }
    sums[{FamilyId::kIncomplete}].value |= run.format->is_partial() ? 1 : 0;
    if (run.heap_max) sums[{FamilyId::kHeapLimit}].value = *run.heap_max;
    sums[{FamilyId::kInfo}].value = 1;
    process.series.assign(sums.begin(), sums.end());
    for (const RecentPause& pause : longest_.pauses) process.longest.add(pause);
    process.info = Name::intern(info_labels(run));
  }

  CurrentValues& owner_;
  const Run& run_;
  std::map<SeriesKey, SeriesValue> series_;
  LongestPauses longest_;
};

void CurrentValues::LongestPauses::add(RecentPause pause) {
  while (!pauses.empty() && pauses.back().duration <= pause.duration) pauses.pop_back();
  if (pauses.empty() || pauses.back().until < pause.until) pauses.push_back(pause);
  const Instant now = std::chrono::steady_clock::now();
  while (!pauses.empty() && pauses.front().until < now) pauses.erase(pauses.begin());
}

Nanos CurrentValues::LongestPauses::at(Instant now) const {
  const auto found =
      std::ranges::find_if(pauses, [&](const RecentPause& pause) { return pause.until >= now; });
  return found == pauses.end() ? Nanos{} : found->duration;
}

// A pause that is read as it happens is recent whatever its date, since the log may be another
// machine's. Of what the log held before, only the date can tell.
std::optional<CurrentValues::Instant> CurrentValues::recent_until(const Stamp& end) const {
  if (!recent_) return Instant::max();
  Nanos left = *recent_;
  if (!has_written_) {
    if (!end.wall || !end.zone.known()) return std::nullopt;
    left -= std::max<Nanos>(std::chrono::system_clock::now() - *end.wall, Nanos{});
  }
  return left > Nanos{} ? std::optional(std::chrono::steady_clock::now() + left) : std::nullopt;
}

std::unique_ptr<RunSink> CurrentValues::open_run(const Run& run) {
  return std::make_unique<Sink>(*this, run);
}

void CurrentValues::write_family(Buffer& out, const Family& family,
                                 const std::map<std::string, Process>& processes) {
  const Instant now = std::chrono::steady_clock::now();
  bool has_head = false;
  for (const auto& [labels, process] : processes) {
    for (const auto& [key, value] : process.series) {
      if (key.family != family.id) continue;
      if (!std::exchange(has_head, true)) write_family_head(out, family, Dialect::kText);
      if (family.id == FamilyId::kLongestPause) {
        write_samples(out, key, {.value = process.longest.at(now).count()}, labels, {});
      } else if (family.id == FamilyId::kInfo) {
        write_samples(out, key, value, labels + std::string(process.info.view()), {});
      } else {
        write_samples(out, key, value, labels, {});
      }
    }
  }
}

void CurrentValues::write(Buffer& out) {
  has_written_ = true;
  // Runs are open only in a followed log, which has few processes to copy.
  std::map<std::string, Process> so_far;
  if (!open_.empty()) so_far = processes_;
  for (const Sink* sink : open_) sink->add_to(so_far);
  for (const Family& family : families())
    write_family(out, family, open_.empty() ? processes_ : so_far);
}

}  // namespace gcconv::prometheus
