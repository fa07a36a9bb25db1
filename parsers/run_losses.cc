#include "parsers/run_losses.h"

#include <algorithm>
#include <utility>

namespace gcconv {

RunLosses::RunLosses(const Reading& reading, const Run& run) : reading_(reading), run_(run) {
  // Lines that an earlier run has answered for came before this one began.
  for (const Diagnostics::Unread& unread : reading.diagnostics().unread()) {
    const Problem problem = unread.damage.problem;
    const bool is_of_lines = problem == Problem::kUnreadLine || problem == Problem::kMissedLines;
    taken_.push_back(is_of_lines ? unread.taken : 0);
  }
}

void RunLosses::lose_pause(const Position& where, std::optional<Nanos> since) {
  if (since && last_pause_) last_pause_ = std::min(*last_pause_, *since);
  if (lost_pauses_++ == 0) first_lost_ = where;
  is_waiting_ = true;
}

void RunLosses::break_off(const Stamp& start, const Position& where) {
  if (open_pause_ && open_pause_->where.file != where.file)
    lose_pause(std::exchange(open_pause_, std::nullopt)->where);
  // A line that is cut off and the pause that it would have ended are one thing.
  if (!open_pause_ || start.elapsed <= open_pause_->start.elapsed)
    open_pause_ = {.start = start, .kind = MarkerKind::kOpenPause, .where = where};
  is_waiting_ = true;
}

void RunLosses::finish(RunSink& sink) {
  send_up_to(run_.last, sink);
  if (open_pause_) sink.on_marker(*open_pause_);
}

void RunLosses::take_unread(const Stamp& since, const Stamp& end, RunSink& sink) {
  std::vector<Diagnostics::Unread>& all = reading_.diagnostics().unread();
  reports_seen_ = reading_.diagnostics().unread_reports();
  taken_.resize(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Diagnostic& damage = all[i].damage;
    if (taken_[i] == damage.count || !reading_.involves(damage.where.file)) continue;
    if (damage.problem == Problem::kUnreadLine) {
      if (lost_pauses_ == 0) first_lost_ = damage.where;
      lost_pauses_ += damage.count - taken_[i];
    } else if (damage.problem == Problem::kMissedLines) {
      sink.on_loss(Loss::between(since, end, LossKind::kData, std::nullopt, damage.where));
    } else if (taken_[i] == 0) {
      sink.on_loss({.kind = LossKind::kData, .where = damage.where});
    }
    all[i].taken = taken_[i] = damage.count;
  }
}

void RunLosses::send_up_to(const Stamp& end, RunSink& sink) {
  const Stamp since =
      last_pause_ && end.elapsed ? end.shifted(*last_pause_ - *end.elapsed) : run_.first;
  take_unread(since, end, sink);
  is_waiting_ = false;
  if (lost_pauses_ == 0) return;
  sink.on_loss(
      Loss::between(since, end, LossKind::kPauses, std::exchange(lost_pauses_, 0), first_lost_));
}

}  // namespace gcconv
