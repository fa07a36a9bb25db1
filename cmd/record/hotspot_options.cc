// The options that have a JVM log from its start.
//
// No one set suits all. -Xlog stops JDK 8, and JDK 8's options make later ones print warnings to
// standard output. Only later ones read JDK_JAVA_OPTIONS, so that is always set. JDK 8's options
// are given only if it is the JVM that the command would start. One that gets neither is attached
// to.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "cmd/record/hotspot.h"
#include "cmd/record/kernel_text.h"
#include "cmd/record/runtimes.h"
#include "parsers/text/cursor.h"

namespace gcconv::recorder {
namespace {

constexpr std::string_view kUnifiedLogStart = "jvm-";
constexpr std::string_view kJdk8LogStart = "jdk8-pid";  // it writes "pid4121" for %p

// From JDK 9 there is no rt.jar.
bool is_jdk8(const std::filesystem::path& java) {
  const std::filesystem::path home = java.parent_path().parent_path();
  std::error_code ignored;
  return runtime_of_launcher(java.string()) == Runtime::kHotspot &&
         (exists(home / "lib/rt.jar", ignored) || exists(home / "jre/lib/rt.jar", ignored));
}

// One that the command names, as in sh -c '/opt/jdk8/bin/java ...', or else the one that scripts
// use.
std::string likely_java(const Launch& launch) {
  for (const std::string& argument : launch.words) {
    for (const std::string_view word : parts_of(argument, " \t\n\"';&|(")) {
      if (runtime_of_launcher(word) == Runtime::kHotspot) return path_of_program(std::string(word));
    }
  }
  const std::string home = variable_of_user("JAVA_HOME").value_or("");
  return path_of_program(home.empty() ? "java" : home + "/bin/java");
}

// JDK 8 has only one log, and these options would move or change the user's.
bool has_own_jdk8_log(const Launch& launch) {
  const auto asks_for_one = [](const std::string& text) {
    return contains(text, "-Xloggc") || contains(text, "-verbose:gc") ||
           contains(text, "-verbosegc") || contains(text, "-XX:+PrintGC");
  };
  return std::ranges::any_of(launch.words, asks_for_one) ||
         std::ranges::any_of(all_variables_of_user(), asks_for_one);
}

// "NOTE: Picked up JDK_JAVA_OPTIONS: -Xlog:...". What it says of the user's options stays.
LineKind announcement(const std::string& start, const std::string& options) {
  const auto resolve = [=](std::string_view line, const TakeLine& /*take*/) {
    std::string rest(line);
    if (const std::size_t at = rest.find(' ' + options); at != std::string::npos)
      rest.erase(at, options.size() + 1);
    return rest == start + '\n' ? "" : rest;
  };
  const auto length_of_piece = [=](std::string_view line, std::string_view more) -> std::size_t {
    const bool awaits_newline = line.ends_with(options) && !more.starts_with(' ');
    return awaits_newline && !more.starts_with('\n') ? 0 : rest_of_line(line, more);
  };
  return {start, length_of_piece, resolve};
}

}  // namespace

std::vector<LineKind> prepare_hotspot(Launch& launch, const Inbox& inbox) {
  const std::string unified = fmt::format(
      "-Xlog:gc*,safepoint:file={}/{}%p.log:time,uptime,level,tags:filecount=1,filesize={}",
      inbox.path(), kUnifiedLogStart, inbox.room_for_log());
  launch.put_before("JDK_JAVA_OPTIONS", unified, ' ');
  std::vector<LineKind> kinds{announcement("NOTE: Picked up JDK_JAVA_OPTIONS:", unified)};
  if (!is_jdk8(likely_java(launch)) || has_own_jdk8_log(launch)) return kinds;

  const std::vector<std::string> options{"-Xloggc:" + inbox.path_of("jdk8-%p.log"),
                                         "-XX:+PrintGCDetails", "-XX:+PrintGCDateStamps",
                                         "-XX:+PrintGCApplicationStoppedTime"};
  if (runtime_of_launcher(launch.words.front()) == Runtime::kHotspot) {
    launch.words.insert(launch.words.begin() + 1, options.begin(), options.end());
    return kinds;
  }
  // JDK 8 takes no notice of the first from there, and a later JVM would not start without it.
  const std::string all =
      fmt::format("-XX:+IgnoreUnrecognizedVMOptions {}", fmt::join(options, " "));
  launch.put_before("JAVA_TOOL_OPTIONS", all, ' ');
  kinds.push_back(announcement("Picked up JAVA_TOOL_OPTIONS:", all));
  return kinds;
}

// A later JDK writes a header at once, unless the user's -Xlog:disable has undone the option.
std::optional<Pid> jvm_that_logs_to(const Inbox& inbox, const std::string& name) {
  if (!name.ends_with(".log")) return std::nullopt;
  if (name.starts_with(kJdk8LogStart)) return leading_number(name.substr(kJdk8LogStart.size()));
  if (!name.starts_with(kUnifiedLogStart) || inbox.folder().open_file(name).size() == 0)
    return std::nullopt;
  return leading_number(name.substr(kUnifiedLogStart.size()));
}

std::string output_name_of(const std::string& name) {
  return name.starts_with(kJdk8LogStart) ? "" : std::string(kUnifiedLogStart) + "%p.log";
}

void empty_large_jdk8_logs(const Inbox& inbox) {
  constexpr Bytes kLarge = 32 * kMiB;
  for (const std::string& name : inbox.folder().names()) {
    if (!name.starts_with(kJdk8LogStart)) continue;
    if (const Descriptor log = inbox.folder().open_file(name, true); log.size() > kLarge)
      log.truncate(0);
  }
}

bool is_jdk8_logging(const Inbox& inbox) {
  return std::ranges::any_of(inbox.folder().names(), [&](const std::string& name) {
    if (!name.starts_with(kJdk8LogStart)) return false;
    const std::optional<Process> jvm = Process::find(jvm_that_logs_to(inbox, name).value_or(0));
    return jvm && runtime_of(*jvm) == Runtime::kHotspot;
  });
}

}  // namespace gcconv::recorder
