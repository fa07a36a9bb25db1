#include "parsers/openj9/parser.h"

#include <optional>
#include <utility>

#include "parsers/openj9/jvm.h"
#include "parsers/text/runs/run_tracker.h"

namespace gcconv::openj9 {
namespace {

// The root is not among these, as J9 2.4 writes another format under the same one.
bool can_open_a_run(const Tag& tag) {
  const std::string_view name = tag.name();
  return (name == "initialized" || name == "exclusive-start" || name == "exclusive-end" ||
          name == "cycle-start" || name == "gc-start" || name == "gc-end" || name == "gc-op" ||
          name == "concurrent-kickoff" || name == "trigger-start") &&
         tag.number("id") && tag.time();
}

// The elements that would count twice if they were read twice.
bool is_a_record(std::string_view name) {
  return name == "exclusive-start" || name == "exclusive-end" || name == "cycle-start" ||
         name == "cycle-end" || name == "gc-start" || name == "gc-end" || name == "sys-start" ||
         name == "initialized";
}

class Parser final : public LineParser {
 public:
  Parser(Reading& reading, const Origin& origin) : LineParser(reading, origin, {"<", "=\""}) {}

  bool read(const Line& line) override;
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }
  TextRun* latest_run() override { return active() ? &jvms_.latest()->run : nullptr; }
  bool active() const override { return !jvms_.empty(); }
  void finish() override { jvms_.finish(); }

 private:
  void open_jvm() {
    jvms_.open({}, [&] { return std::make_unique<Jvm>(reading_, origin_); });
    last_stop_.reset();
    last_id_.reset();
  }
  bool is_new(const Tag& tag, Count id);

  RunTracker<Jvm> jvms_;
  std::optional<Count> last_stop_;  // the id of the last exclusive-start
  std::optional<Count> last_id_;    // the highest since then
};

bool Parser::read(const Line& line) {
  const Tag tag(line.text);
  const std::string_view name = tag.name();
  if (name.empty() || (!active() && !can_open_a_run(tag))) return line.text.empty() && active();
  if (!active()) open_jvm();
  leave_rest(tag.rest());
  if (!tag.is_whole()) {
    if (!line.terminated || name == "exclusive-end") latest_run()->report_unread(line);
    return true;
  }
  const bool is_record = is_a_record(name);
  if (const std::optional<Count> id =
          is_record || !jvms_.latest()->is_stopped() ? tag.number("id") : std::nullopt) {
    if (is_record && !is_new(tag, *id)) return true;
    keep_max(last_id_, id);
  }
  jvms_.latest()->read(tag, line);
  return true;
}

// Ids count a JVM's elements. Where they fall back, a stretch is repeated or another JVM has begun.
bool Parser::is_new(const Tag& tag, Count id) {
  const Sighting record{.fingerprint = fingerprint_of(tag.attributes()), .order = id};
  if (latest_run()->is_repeat(record)) return false;
  const bool starts_stop = tag.name() == "exclusive-start";
  // Each file of a rotated set may repeat the header, with a later id.
  if (starts_stop ? id <= last_stop_ : tag.name() == "initialized" && id == 1 && last_id_) {
    open_jvm();
    latest_run()->progress.move_to(record);
  }
  if (!starts_stop) return true;
  // The shortest collection has a dozen elements. Fewer may be missing where threads write at once.
  constexpr Count kFewestOfACollection = 10;
  if (last_stop_ && id > *last_id_ + kFewestOfACollection) latest_run()->skip(std::nullopt);
  last_stop_ = id;
  return true;
}

}  // namespace

std::unique_ptr<LineParser> make_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<Parser>(reading, origin);
}

}  // namespace gcconv::openj9
