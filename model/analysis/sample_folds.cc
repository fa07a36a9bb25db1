#include "model/analysis/sample_folds.h"

#include <algorithm>
#include <functional>

namespace gcconv {
namespace {

double fold(Fold how, std::optional<double> so_far, double value) {
  if (!so_far) return value;
  switch (how) {
    case Fold::kMax:
      return std::max(*so_far, value);
    case Fold::kMin:
      return std::min(*so_far, value);
    case Fold::kSum:
      return *so_far + value;
    default:
      return value;
  }
}

}  // namespace

void SampleFolds::on_sample(const Sample& sample) {
  if (sample.kind->fold == Fold::kNone) return;
  if (const std::optional<std::size_t> index = index_of(sample.kind)) {
    values_[*index] = fold(sample.kind->fold, values_[*index], sample.value);
  }
}

std::optional<double> SampleFolds::value_of(SampleKind kind) const {
  const std::optional<std::size_t> index = index_of(kind);
  return index ? values_[*index] : std::nullopt;
}

std::optional<std::size_t> SampleFolds::index_of(SampleKind kind) const {
  const SampleInfo* const info = &*kind;
  const std::less<> before;
  if (before(info, kinds_.data()) || !before(info, kinds_.data() + kinds_.size()))
    return std::nullopt;
  return info - kinds_.data();
}

}  // namespace gcconv
