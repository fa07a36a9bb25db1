#include "model/analysis/core/sample_folds.h"

#include <algorithm>
#include <functional>

namespace gcconv {
namespace {

double fold(Fold how, double so_far, double value) {
  switch (how) {
    case Fold::kMax:
      return std::max(so_far, value);
    case Fold::kMin:
      return std::min(so_far, value);
    case Fold::kSum:
    case Fold::kTotal:
      return so_far + value;
    default:
      return value;
  }
}

}  // namespace

void SampleFolds::on_sample(const Sample& sample) {
  if (sample.kind->fold == Fold::kNone || !has(sample.kind)) return;
  std::optional<double>& so_far = values_[&*sample.kind - kinds_.data()];
  so_far = so_far ? fold(sample.kind->fold, *so_far, sample.value) : sample.value;
}

std::optional<double> SampleFolds::value_of(SampleKind kind) const {
  if (!has(kind)) return std::nullopt;
  const std::optional<double>& value = values_[&*kind - kinds_.data()];
  return kind->fold == Fold::kTotal ? value.value_or(0) : value;
}

bool SampleFolds::has(SampleKind kind) const {
  const std::less<> before;
  return !before(&*kind, kinds_.data()) && before(&*kind, kinds_.data() + kinds_.size());
}

}  // namespace gcconv
