#include "parsers/text/stream/senders.h"

#include <fmt/format.h>

#include <utility>

namespace gcconv {

bool is_fit_for_label(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  // "me:PASSWORD@host" or "me/PASSWORD@host", unlike systemd's "app@1.service"
  const bool has_login = contains(text, "@") && text.find_first_of(":/") < text.rfind('@');
  return !text.empty() && text.size() <= kLongest && !text.starts_with('-') && !has_login &&
         text.find_first_of(" \t\n=?&;\"'") == std::string_view::npos && !contains(text, "://");
}

LineStream& Senders::stream_for(const Enveloped& found) {
  if (found.label.empty() && found.program.empty() && !found.pid) return plain_;
  name_.assign(found.label).append("\n").append(found.pid ? std::to_string(*found.pid) : "");
  key_.assign(name_).append("\n").append(found.program);
  if (const auto known = by_key_.find(key_); known != by_key_.end()) return *known->second;

  std::string label(found.label);
  if (!is_fit_for_label(label) && !(label.empty() && found.pid)) {
    label = fmt::format("sender-{}", labelled_.size() + 1);
  } else if (names_.contains(name_) && !contains(found.program, "\n")) {
    // Where the label and the pid do not tell it from an earlier sender, its program's name may.
    const std::string_view program = trim_end(found.program);
    label += "/" + (is_fit_for_label(program) ? std::string(program)
                                              : std::to_string(labelled_.size() + 1));
  }
  if (!spare_) spare_ = std::make_unique<LineStream>(reading_, only_);
  spare_->set_sender(label, found.pid);
  return *spare_;
}

void Senders::keep_if_active(LineStream& stream) {
  if (&stream != spare_.get() || !stream.active()) return;
  by_key_[key_] = &stream;
  names_.insert(name_);
  plain_.pass_over_fragments();  // or each line in an envelope would be offered to them first
  labelled_.push_back(std::move(spare_));
  if (labelled_.size() > Reading::kMaxOpenRuns) {
    throw InputError(
        fmt::format("more than the limit of {} pods or processes in one log; the rest was not read",
                    Reading::kMaxOpenRuns));
  }
}

void Senders::for_each(void (LineStream::*call)()) {
  (plain_.*call)();
  for (const std::unique_ptr<LineStream>& stream : labelled_) (*stream.*call)();
}

void Senders::finish() {
  for_each(&LineStream::finish);
  by_key_.clear();
  names_.clear();
  labelled_.clear();
}

}  // namespace gcconv
