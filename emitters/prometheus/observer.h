// Turns the records of a run into observations of series, for both dialects.
#pragma once

#include <vector>

#include "emitters/prometheus/families.h"
#include "model/analysis/core/counted_kinds.h"
#include "model/records/sink.h"

namespace gcconv::prometheus {

class Observer : public RunSink {
 public:
  void on_pause(const Pause& pause) final;
  void on_cycle(const Cycle& cycle) final;
  void on_safepoint(const Safepoint& safepoint) final;
  void on_stall(const Stall& stall) final;
  void on_totals(const Totals& totals) final;
  void on_loss(const Loss& loss) override;

 protected:
  // `end` is when the record ended.
  virtual void observe(SeriesKey key, const Stamp& end, std::int64_t value) = 0;

  // False for a series whose metric `summary` has as unknown or as an upper bound, whatever was
  // observed of it. An alert would take such a bound for a count.
  bool is_known_series(SeriesKey key, const Run& run) const;
  // The series for which no observation means zero. They are written from the start, since
  // increase() would miss the first event of a series that began at 1.
  std::vector<SeriesKey> series_from_zero(const Run& run) const;

 private:
  void observe_known(SeriesKey key, const Stamp& end, std::optional<std::int64_t> value) {
    if (value) observe(key, end, *value);
  }

  CountedKinds counted_;
  bool may_overcount_full_cycles_ = false;
};

}  // namespace gcconv::prometheus
