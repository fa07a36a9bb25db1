#include "parsers/text/stream/repeat_check.h"

#include <utility>

#include "parsers/text/stream/probe.h"

namespace gcconv {

RepeatCheck::RepeatCheck(const Origin& origin, Format only, Suspicion why, Fingerprint last_line)
    : origin_(origin), why_(why), last_line_(last_line), probe_(std::make_unique<Probe>(only)) {
  probe_->stream().set_sender(origin.label, origin.pid);
  probe_->stream().link().is_trusting = true;
}

RepeatCheck::~RepeatCheck() = default;

const StreamLink& RepeatCheck::link() const { return probe_->stream().link(); }

bool RepeatCheck::read(const Line& line) {
  probe_->stream().set_time(origin_.time);
  if (!probe_->stream().read(line)) return false;
  take(line, true);
  return true;
}

bool RepeatCheck::read_glued(const Line& line) {
  const bool is_gc_output = probe_->stream().read_glued(line);
  take(line, is_gc_output);
  return is_gc_output;
}

void RepeatCheck::take(const Line& line, bool is_gc_output) {
  probe_->stream().release_lines();
  const bool has_record = std::exchange(sightings_, link().sightings) != link().sightings;
  const Count runs_before = std::exchange(runs_, probe_->runs());
  has_restarted_ |= runs_before > 0 && runs_ > runs_before;

  const bool is_first = !first_line_;
  if (is_first) first_line_ = line.number;
  if (is_first && why_ == Suspicion::kRepeat) {
    ++repeats_;  // the parser has seen to this line
  } else {
    held_.push_back({std::string(line.text), line.number, line.terminated, origin_.time,
                     is_gc_output, repeats_ == 0 || has_restarted_});
    held_size_ += sizeof(HeldLine) + line.text.size();
    if (has_record && link().latest.is_telling) judge_record();
  }
  if (!is_decided_ && repeats_ > 0 && is_gc_output && !origin_.link->memory.is_in_repeat() &&
      fingerprint_of(line.text) == last_line_) {
    held_.clear();
    is_decided_ = true;
  }
}

// The first pauses of a program that starts again and again are much alike, so after a header one
// equal record can be chance. It takes a second to be sure.
void RepeatCheck::judge_record() {
  const Count by_chance = why_ == Suspicion::kHeader ? 1 : 0;
  if (!origin_.link->memory.recalls(link().latest.fingerprint)) {
    if (repeats_ <= by_chance) repeats_ = 0;
    held_.back().is_new = true;
    is_decided_ = true;
  } else if (++repeats_ > by_chance) {
    held_.clear();
    held_size_ = 0;
    has_restarted_ = false;
  }
}

bool RepeatCheck::is_over() const {
  constexpr std::size_t kMostHeld = 64 * kMiB;
  return is_decided_ || held_size_ > kMostHeld;
}

std::vector<RepeatCheck::HeldLine> RepeatCheck::take_held_lines() {
  if (repeats_ == 0) {
    for (HeldLine& line : held_) line.is_new = true;
  } else if (repeats_ == 1 && why_ == Suspicion::kHeader) {
    held_.clear();  // nothing followed to show that it was chance
  } else if (origin_.link->memory.is_in_repeat()) {
    // The repeat broke off, so what GC output came after its last record is old too.
    std::erase_if(held_, [](const HeldLine& line) { return line.is_gc_output && !line.is_new; });
  }
  return std::move(held_);
}

}  // namespace gcconv
