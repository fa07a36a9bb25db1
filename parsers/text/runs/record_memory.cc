#include "parsers/text/runs/record_memory.h"

#include <algorithm>

namespace gcconv {

bool RecordMemory::is_doubtful(Fingerprint record, bool can_be_equal, Step step) const {
  if (records_.empty()) return false;
  if (is_in_repeat_ || step == Step::kBack || step == Step::kSkipsIds) return true;
  // Without a clock, only the very first record is sure to be like no other.
  if (step == Step::kUnknown && record == records_.front()) return true;
  if (!has_copies_ && (step == Step::kUnknown || can_be_equal)) return false;
  // A clock often stands still in a clean log, so only the latest few are looked at.
  constexpr std::ptrdiff_t kLatest = 32;
  return std::find(records_.end() - std::min(kLatest, std::ssize(records_)), records_.end(),
                   record) != records_.end();
}

bool RecordMemory::recalls(Fingerprint record) {
  // An index costs as much as some hundred scans, and a clean log has fewer restarts than that.
  constexpr std::size_t kMostScans = 200;
  const bool has_index = ++scans_ > kMostScans;
  for (; has_index && indexed_ < records_.size(); ++indexed_) index_.insert(records_[indexed_]);
  const bool is_known =
      has_index ? index_.contains(record) : std::ranges::find(records_, record) != records_.end();
  is_in_repeat_ = is_known && record != records_.back();
  return is_known;
}

void RecordMemory::make_room() {
  // Room that is never written to costs nothing, where growing by steps copies all again and again.
  constexpr std::size_t kFewRecords = 4096;
  if (records_.size() < kFewRecords) return;
  if (records_.size() < kMaxRecords) return records_.reserve(kMaxRecords);
  records_.erase(records_.begin(), records_.begin() + kMaxRecords / 2);
  index_.clear();
  indexed_ = 0;
}

}  // namespace gcconv
