#include "model/records/diagnostics.h"

#include <utility>

namespace gcconv {

void Diagnostics::report(Problem problem, const Position& where, std::string message) {
  if (closed_) return;
  if (may_hide_a_pause(problem)) {
    ++unread_reports_;
    if (!unread_.empty() && unread_.back().damage.problem == problem &&
        unread_.back().damage.where.file == where.file) {
      ++unread_.back().damage.count;
    } else {
      unread_.push_back({{.problem = problem, .where = where, .message = message}});
    }
  }
  const bool by_message = problem == Problem::kNotice || problem == Problem::kFailure;
  // Files are read one after another, so this file's reports are the last ones.
  for (auto known = reported_.rbegin();
       known != reported_.rend() && known->where.file == where.file; ++known) {
    // One cut is told once, though the decoder and then the reader of a binary format both meet it.
    if (known->problem == Problem::kPackedCutOff) {
      if (problem == Problem::kCutOff && !where.line) return;
      if (problem == Problem::kCannotUnpack) {
        *known = {.problem = problem, .where = where, .message = std::move(message)};
        return;
      }
    }
    if (known->problem == problem && (!by_message || known->message == message)) {
      ++known->count;
      return;
    }
  }
  reported_.push_back({.problem = problem, .where = where, .message = std::move(message)});
}

std::vector<Diagnostic> Diagnostics::take() { return std::exchange(reported_, {}); }

}  // namespace gcconv
