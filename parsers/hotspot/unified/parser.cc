#include "parsers/hotspot/unified/parser.h"

#include <algorithm>
#include <utility>

#include "parsers/formats.h"
#include "parsers/hotspot/log_parsers.h"

namespace gcconv::hotspot {
namespace {

bool scan_id(std::string_view& text, std::optional<GcId>& id) {
  Cursor in(text);
  GcId number = 0;
  if (!in.skip("GC(") || !in.integer(number) || !in.skip(")")) return false;
  if (!in.skip(" ") && !in.done()) return false;
  id = number;
  text = in.rest();
  return true;
}

std::optional<Count> number_in(std::string_view field) {
  Count number = 0;
  return Cursor(field).integer(number) ? std::optional(number) : std::nullopt;
}

}  // namespace

bool UnifiedParser::read_block(LineBlock& lines) { return read_until_foreign(*this, lines); }

bool UnifiedParser::read_with_new_layout(const Line& line) {
  if (is_from_a_lookalike(line.text)) return false;
  const std::optional<Layout> layout =
      line.text.starts_with('[') ? Layout::of(line.text) : Layout();
  // Once there are decorators, a line without them is the program's.
  if (!layout || (layout->empty() && !layout_.empty())) return false;
  // In a log without any, "[main] " in front of a line is the program's too.
  if (active() && layout_.empty() && !layout->empty() && !layout->time(line.text).known() &&
      layout->level(line.text).empty() && layout->tags(line.text).empty())
    return false;
  // JDK 25 continues a message behind one blank bracket.
  if (const std::string_view tags = layout->tags(line.text);
      !tags.empty() && tags.data() == line.text.data() + 1 && trim_end(tags).empty()) {
    return active();
  }
  release_lines();
  const Layout previous = std::exchange(layout_, *layout);
  if (read_message(line)) return true;
  layout_ = previous;
  return false;
}

bool UnifiedParser::read_broken(const Line& line) {
  if (read_as_wrapped(line)) return true;
  // What is left of a cut line's decorators must not set the run's clocks.
  const std::size_t cut =
      line.number == 1 && !active() ? line.text.find("][") : std::string_view::npos;
  if (cut == std::string_view::npos || contains(line.text.substr(1, cut), "[")) return false;
  const std::string_view decorated = line.text.substr(cut + 1);
  const std::optional<Layout> layout = Layout::of(decorated);
  if (layout) read({layout->message(decorated), line.number, line.terminated});
  return layout.has_value();
}

void UnifiedParser::keep_last_line() {
  if (!unstamped_.empty() && std::exchange(kept_line_, unstamped_.data()) != unstamped_.data())
    wrapped_.start_with(unstamped_);
}

bool UnifiedParser::read_as_wrapped(const Line& line) {
  keep_last_line();
  const std::string whole(wrapped_.add(line.text));
  if (whole.empty()) return false;
  release_lines();
  if (active()) current_->run().take_back_unrecognized(current_->run().line_number);
  const bool is_gc_output = read({whole, line.number, line.terminated});
  release_lines();
  return is_gc_output;
}

bool UnifiedParser::read_pieces(const Line& line) {
  const std::size_t at = line.text.find("GC(");
  if (at == std::string_view::npos) {
    // The end of a pause's line that was torn.
    const bool is_end = active() && ends_in_duration(line.text) && contains(line.text, "M->");
    if (is_end) current_->run().unrecognized(line, true);
    return is_end;
  }
  if (!layout_.empty()) {
    // Its decorators are damaged, so it has no time to be read with.
    const bool is_record = active() && (line.text.starts_with('[') || line.text.ends_with("ms")) &&
                           (contains(line.text, "Pause") || contains(line.text, "Collection"));
    if (is_record) current_->run().unrecognized(line, true);
    return is_record;
  }
  const Line tail{line.text.substr(at), line.number, line.terminated};
  // Prose can quote "GC(3)" too, so it takes a whole pause to start a run this way.
  return (active() || (contains(tail.text, ") Pause ") && tail.text.ends_with("ms"))) && read(tail);
}

bool UnifiedParser::is_gc_output(const Message& message) const {
  const std::string_view tags = trim_end(message.tags());
  if (tags == "gc" || tags.starts_with("gc,") || tags == "safepoint") return true;
  // A JDK 8 log's list of flags can be wrapped just before one that a unified log opens with.
  if (message.text.starts_with("-X") && !active() && origin_.has_log()) return false;
  if (UnifiedRun::recognises(message.text)) return true;
  if (!tags.empty()) return false;
  // Without tags, decorators that tell a time or a level are taken as this JVM's.
  if (message.text.starts_with("Total time for which")) return active() || !layout_.empty();
  if (!active()) return false;
  // What has an id further on is read once the text in front is taken off.
  if (layout_.empty()) return !contains(message.text, "GC(");
  return !layout_.level(message.line.text).empty() || layout_.time(message.line.text).known();
}

bool UnifiedParser::read_message(const Line& line) {
  Message message{
      .line = line, .layout = layout_, .origin = origin_, .text = layout_.message(line.text)};
  const std::string_view whole = message.text;
  if (!scan_id(message.text, message.id) && !is_gc_output(message)) return false;
  repeated_.forget();

  if (current_ == nullptr && is_from_a_lookalike(line.text)) return false;
  if (current_ == nullptr || layout_.identity(line.text) != identity_) select_process(message);
  using enum UnifiedRun::Turn;
  if (const UnifiedRun::Turn step = current_->step_to(message); step != kOnward) {
    if (is_from_a_lookalike(line.text)) return false;
    if (origin_.link->holds_back(step == kNewProcess ? Suspicion::kHeader : Suspicion::kStepsBack))
      return false;
    if (step != kBack) start_run(std::string(runs_.latest_key()), message);
  }
  LogRun& run = current_->run();
  if (!run.info.first.elapsed) run.clock.stamp(message.time());
  // A lone number is the pid if the thread that started the JVM shares it with one that collects.
  if (message.id && !identity_.empty() && !run.info.pid && run.announced &&
      runs_.latest_key() == identity_) {
    run.info.pid = number_in(layout_.number(line.text));
  }
  current_->read(message);
  unstamped_ = {line.text.data(), line.text.size()};
  if (message.id && !message.text.empty() && !layout_.empty()) {
    const std::size_t bracket = line.text.size() - whole.size() - (sizeof "] " - 1);
    repeated_.remember(line.text, bracket, line.text.size() - message.text.size(), *message.id);
  }
  // With no decorators, the program's lines reach this far too; they are only looked at.
  return message.id || !layout_.empty() || UnifiedRun::recognises(message.text) ||
         message.text.starts_with("Total time for which");
}

void UnifiedParser::stamp_last_line() {
  keep_last_line();
  kept_line_ = nullptr;
  current_->run().clock.stamp(origin_.complete(layout_.time(std::exchange(unstamped_, {}))));
}

void UnifiedParser::select_process(const Message& message) {
  release_lines();
  identity_ = layout_.identity(message.line.text);
  const std::string_view host = trim_end(layout_.host(message.line.text));
  const std::optional<Count> number = number_in(layout_.number(message.line.text));
  const auto is_same_process = [&](UnifiedRun& candidate) {
    const Run& info = candidate.run().info;
    if (!host.empty() && origin_.label.empty() && info.label != host) return false;
    // An unknown lone number is another thread, unless it starts a log of its own.
    if (layout_.number_is_pid()) return info.pid == number;
    return !number || message.id || !UnifiedRun::opens_log(message.text);
  };
  UnifiedRun* known = runs_.find(identity_);
  if (known == nullptr) known = runs_.find_if(is_same_process);
  if (known != nullptr) {
    current_ = known;
    return;
  }
  // The other process may have ended, and its rows should come before this one's.
  if (current_ != nullptr) current_->assembler().idle();
  start_run(identity_, message);
}

void UnifiedParser::start_run(std::string key, const Message& message) {
  release_lines();
  current_ = nullptr;
  const std::string_view line = message.line.text;
  current_ = &runs_.open(std::move(key), [&] {
    return std::make_unique<UnifiedRun>(
        reading_, origin_, trim_end(layout_.host(line)),
        layout_.number_is_pid() ? number_in(layout_.number(line)) : std::nullopt);
  });
}

void UnifiedParser::next_file() {
  if (current_ != nullptr) current_->next_file();
}

void UnifiedParser::idle() {
  runs_.for_each([](UnifiedRun& run) { run.assembler().idle(); });
}

void UnifiedParser::finish() {
  unstamped_ = {};  // left over only after an error, when its buffer may be gone
  runs_.finish();
  current_ = nullptr;
  layout_ = {};
  repeated_ = {};
  wrapped_ = {};
}

std::unique_ptr<LineParser> make_unified_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<UnifiedParser>(reading, origin);
}

}  // namespace gcconv::hotspot
