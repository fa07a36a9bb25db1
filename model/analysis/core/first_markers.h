// The first marker of each kind.
#pragma once

#include <array>
#include <optional>

#include "model/analysis/core/analyses.h"
#include "model/analysis/core/occurrences.h"

namespace gcconv {

class FirstMarkers final : public RunSink {
 public:
  void on_marker(const Marker& marker) override {
    std::optional<Occasion>& first = first_[static_cast<std::size_t>(marker.kind)];
    if (!first) first = {.start = marker.start, .where = marker.where};
  }

  const std::optional<Occasion>& of(MarkerKind kind) const {
    return first_[static_cast<std::size_t>(kind)];
  }

 private:
  std::array<std::optional<Occasion>, kWords<MarkerKind>.size()> first_;
};

inline const std::optional<Occasion>& first_marker(MarkerKind kind, const Analyses& a) {
  return a.get<FirstMarkers>().of(kind);
}

}  // namespace gcconv
