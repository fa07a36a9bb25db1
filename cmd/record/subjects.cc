#include "cmd/record/subjects.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/records/process_samples.h"

namespace gcconv::recorder {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kLongestDeath = 1min;  // with a dump of its memory

// They have collections of their own, which would count as a second run of the program.
bool is_tool(const Subject& subject) {
  constexpr auto kOfNode = words("npm", "npx", "yarn", "pnpm");
  constexpr auto kOfGo = words("go", "compile", "link", "asm", "cgo", "vet");
  const std::string_view name = subject.run.process.view();
  if (subject.run.runtime == &profile_of(Runtime::kNode))
    return std::ranges::count(kOfNode, name) > 0;
  return subject.run.runtime == &profile_of(Runtime::kGo) && subject.run.pid &&
         std::ranges::count(kOfGo, name) > 0;
}

bool may_have_failed(const Subject& subject) {
  return subject.ending() && subject.ending()->status != 0;
}

void mark_shortage(Subject& subject, const Shortage& shortage, WallTime time) {
  if (shortage.kind == MarkerKind::kOutOfMemory && subject.tap &&
      !subject.tap->may_be_out_of_heap())
    return;
  if (subject.ending()) time = std::min(time, *subject.run.last.wall);
  subject.records().on_marker(
      {.start = subject.stamp_at(time), .kind = shortage.kind, .reason = shortage.reason});
}

}  // namespace

Subject* Subjects::add(std::optional<Pid> pid, std::optional<Process> process, Runtime runtime) {
  // Each has up to eight descriptors open, of the usual 1024.
  constexpr std::size_t kMostOpen = 100;
  if (Subject* const earlier = pid ? find(*pid) : nullptr) {
    earlier->has_runtime() && earlier->has_collected ? close(*earlier) : earlier->discard();
    std::erase(open_, earlier);
  }
  if (open_.size() == kMostOpen)
    recording_.note(fmt::format("only {} processes were recorded at a time", kMostOpen));
  if (open_.size() == kMostOpen || recording_.failure()) return nullptr;
  return open_.emplace_back(&all_.emplace_back(recording_, pid, std::move(process),
                                               profile_of(runtime), usual_name_of(runtime)));
}

Subject* Subjects::find(Pid pid) const {
  const auto found =
      std::ranges::find_if(open_, [&](const Subject* one) { return one->run.pid == pid; });
  return found == open_.end() ? nullptr : *found;
}

Subject* Subjects::find_by_inner_pid(Pid pid) const {
  const auto found = std::ranges::find_if(open_, [&](const Subject* one) {
    return (one->process ? one->process->inner_pid() : one->run.pid) == pid;
  });
  return found == open_.end() ? nullptr : *found;
}

const Subject* Subjects::largest() const {
  return open_.empty() ? nullptr : std::ranges::max(open_, {}, &Subject::resident);
}

void Subjects::note_shortage(std::string_view line, WallTime time) {
  for (const Runtime runtime : kKnownRuntimes) {
    if (const Shortage* shortage = shortage_in(line, &profile_of(runtime)))
      place_shortage(*shortage, time);
  }
}

void Subjects::place_shortage(const Shortage& shortage, WallTime time) {
  const auto is_of_it = [&](const Subject* one) { return one->run.runtime == shortage.runtime; };
  if (shortage.told != Shortage::Told::kInDying && std::ranges::count_if(open_, is_of_it) == 1)
    return mark_shortage(**std::ranges::find_if(open_, is_of_it), shortage, time);
  std::erase_if(shortages_,
                [&](const SeenShortage& seen) { return time - seen.time > kLongestDeath; });
  if (std::ranges::none_of(shortages_, [&](const SeenShortage& seen) {
        return seen.shortage->runtime == shortage.runtime;
      }))
    shortages_.push_back({&shortage, time});
}

void Subjects::close(Subject& subject) {
  // Nothing tells how one that was never seen has ended, unless the recorder is its parent.
  if (!subject.process) subject.set_ending({});
  const auto own = std::ranges::find_if(shortages_, [&](const SeenShortage& seen) {
    return seen.shortage->runtime == subject.run.runtime &&
           *subject.run.last.wall - seen.time < kLongestDeath;
  });
  if (own != shortages_.end() && may_have_failed(subject)) {
    mark_shortage(subject, *own->shortage, own->time);
    shortages_.erase(own);
  }
  if (subject.run.runtime == &profile_of(Runtime::kGo) && !subject.has_collected)
    subject.note_no_collections(
        "no line of its trace came; it never collected, or its standard error goes elsewhere");
  subject.close();
}

void Subjects::close_if(const std::function<bool(const Subject&)>& is_due) {
  for (Subject* subject : open_) {
    if (is_due(*subject)) close(*subject);
  }
  std::erase_if(open_, [](const Subject* subject) { return !subject->is_open(); });
}

void Subjects::attend() {
  // Its last lines may still be on their way through the relay.
  constexpr Nanos kTimeForLastLines = 1s;
  for (Subject* subject : open_) {
    subject->attend();
    if (!subject->process && can_see_processes()) subject->set_ending({});
  }
  close_if([&](const Subject& subject) {
    if (subject.ending()) return subject.since_last_news() > kTimeForLastLines;
    return recording_.failure() || (subject.tap && subject.tap->has_run_dry());
  });
}

void Subjects::finish() {
  constexpr Nanos kBrief = 5s;
  for (Subject* subject : open_) subject->attend();
  close_if([](const Subject& /*subject*/) { return true; });
  const bool has_any_runtime = std::ranges::any_of(all_, &Subject::has_runtime);
  const bool has_any_collected = std::ranges::any_of(all_, &Subject::has_collected);
  const bool has_more_than_tools = std::ranges::any_of(
      all_, [](const Subject& one) { return one.has_collected && !is_tool(one); });
  for (Subject& subject : all_) {
    const bool was_killed = subject.ending() && subject.ending()->signal == kSigkill;
    const bool is_idle_helper = has_any_collected && !subject.has_collected && !was_killed &&
                                *subject.run.last.wall - *subject.run.first.wall < kBrief;
    const bool is_mere_tool = has_more_than_tools && is_tool(subject) && !was_killed;
    if (subject.has_runtime() ? is_idle_helper || is_mere_tool : has_any_runtime) subject.discard();
  }
}

}  // namespace gcconv::recorder
