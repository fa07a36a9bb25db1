#include "parsers/text/runs/record_memory.h"

#include <algorithm>

namespace gcconv {

bool RecordMemory::is_doubtful(const Sighting& record, Step step) const {
  if (records_.empty() || !record.is_telling()) return false;
  if (is_in_repeat_ || step == Step::kBack || step == Step::kSkipsIds) return true;
  // Without a clock, only the very first record is sure to be like no other.
  if (step == Step::kUnknown && record.fingerprint == records_.front()) return true;
  if (!has_copies_ && (step == Step::kUnknown || record.can_be_equal)) return false;
  // A clock often stands still in a clean log, so only the latest few are looked at.
  constexpr std::ptrdiff_t kLatest = 32;
  return std::find(records_.end() - std::min(kLatest, std::ssize(records_)), records_.end(),
                   record.fingerprint) != records_.end();
}

bool RecordMemory::recalls(const Sighting& record) {
  for (; indexed_ < records_.size(); ++indexed_) index_.insert(records_[indexed_]);
  const bool is_known = index_.contains(record.fingerprint);
  is_in_repeat_ = is_known && record.fingerprint != records_.back();
  return is_known;
}

void RecordMemory::forget_older_half() {
  records_.erase(records_.begin(), records_.begin() + kMaxRecords / 2);
  index_.clear();
  indexed_ = 0;
}

}  // namespace gcconv
