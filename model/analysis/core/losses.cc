#include "model/analysis/core/losses.h"

#include <algorithm>

#include "model/records/sorting.h"

namespace gcconv {

Bound Doubts::bound_on(Basis basis) const {
  if (!any()) return Bound::kExact;
  switch (basis) {
    case Basis::kTotal:
      return Bound::kAtLeast;
    case Basis::kLeast:
      return Bound::kAtMost;
    case Basis::kRate:
      return lacks_records ? Bound::kAtLeast : Bound::kEstimate;
    case Basis::kShareLeft:
      return lacks_records ? Bound::kAtMost : Bound::kEstimate;
    case Basis::kTypical:
      return Bound::kEstimate;
    case Basis::kStated:
      break;
  }
  return Bound::kExact;
}

Figure loosened(const Figure& figure, Bound more) {
  if (more == Bound::kExact || more == figure.bound) return figure;
  if (figure.bound == Bound::kExact || figure.bound == Bound::kEstimate)
    return {figure.value, more};
  return more == Bound::kEstimate ? figure : Figure();
}

void Losses::add(const Loss& loss) {
  // Past this many, the last span grows to hold the rest.
  constexpr std::size_t kMostSpans = 1000;
  if (count_++ == 0) first_ = loss;
  ++by_kind_[static_cast<std::size_t>(loss.kind)];
  if (loss.kind == LossKind::kGap) gaps_.add(loss.duration);
  if (loss.kind == LossKind::kCollections && loss.count) {
    collections_.add(loss.count);
  } else if (loss.kind == LossKind::kPauses && loss.count) {
    pauses_.add(loss.count);
  } else {
    ++unsized_;
  }

  all_timed_ &= loss.start.elapsed.has_value();
  if (!all_timed_) return;
  const Span span{*loss.start.elapsed, *loss.start.elapsed + loss.duration};
  if (spans_.size() < kMostSpans) return spans_.push_back(span);
  spans_.back() = {std::min(spans_.back().from, span.from), std::max(spans_.back().to, span.to)};
}

void Losses::absorb(const Losses& other) {
  if (!first_) first_ = other.first_;
  count_ += other.count_;
  unsized_ += other.unsized_;
  for (std::size_t i = 0; i < by_kind_.size(); ++i) by_kind_[i] += other.by_kind_[i];
  collections_.add(other.collections_);
  pauses_.add(other.pauses_);
  all_timed_ = false;
}

Count Losses::most_pauses(Count pauses_per_collection) const {
  constexpr Count kMostPlausible = Count{1} << 30;  // and so the result cannot overflow
  const auto capped = [&](std::optional<Count> count) {
    return std::min(count.value_or(kMostPlausible), kMostPlausible);
  };
  return capped(pauses_.value_or_zero()) +
         capped(collections_.value_or_zero()) * capped(pauses_per_collection);
}

Doubts Losses::doubts() const {
  return {.lacks_records =
              has(LossKind::kCollections) || has(LossKind::kPauses) || has(LossKind::kEvents),
          .lacks_time = has(LossKind::kGap) || has(LossKind::kData)};
}

std::optional<Losses::Span> Losses::longest_whole_part(Span whole) const {
  if (!all_timed_) return std::nullopt;
  std::vector<Span> lost = spans_;
  sort_stably(lost, {}, &Span::from);
  lost.push_back({whole.to, whole.to});
  Span longest{whole.from, whole.from};
  for (const Span& next : lost) {
    const Nanos end = std::min(next.from, whole.to);
    if (end - whole.from > longest.to - longest.from) longest = {whole.from, end};
    whole.from = std::max(whole.from, next.to);
  }
  return longest.to > longest.from ? std::optional(longest) : std::nullopt;
}

}  // namespace gcconv
