#include "parsers/hotspot/jdk8/lifetimes.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace gcconv::hotspot::jdk8 {
namespace {

using namespace std::chrono_literals;

// Whether `uptime` may follow `latest` without a digit of other text in front of it.
bool has_likely_length(Nanos uptime, Nanos latest) {
  Nanos longer = 10s;
  while (longer <= latest) longer *= 10;
  return uptime < longer || uptime < latest + 5s;
}

// "\r[1%] 500\r[1%] 1000\r[2%] " or " 1 2 ": what stood before a number twice stands there again.
bool ends_before_count(std::string_view text) {
  constexpr std::size_t kLongestLooked = 200;
  std::string shape;
  for (const char c : text.substr(text.size() - std::min(text.size(), kLongestLooked))) {
    if (!is_digit(c) || !shape.ends_with('9')) shape += is_digit(c) ? '9' : c;
  }
  shape += '9';
  for (std::size_t length = 2; 3 * length <= shape.size(); ++length) {
    const std::string unit = shape.substr(shape.size() - length);
    if (unit.find_first_of(" \r") != std::string::npos && shape.ends_with(unit + unit + unit))
      return true;
  }
  return false;
}

// Of the uptimes that `written` can end in, the first that is not before `latest`.
Nanos without_count(Nanos written, Nanos latest) {
  for (Nanos longer = 10s; longer <= written; longer *= 10) {
    if (written % longer + kJitter >= latest) return written % longer;
  }
  return written;
}

}  // namespace

Jvm& Lifetimes::start() {
  jvm_ = std::make_unique<Jvm>(reading_, origin_);
  gap_ = false;
  return *jvm_;
}

void Lifetimes::restart() {
  if (const std::unique_ptr<Jvm> ended = std::move(jvm_)) ended->assembler().finish();
  start();
}

void Lifetimes::finish() {
  apply_header();
  if (const std::unique_ptr<Jvm> ended = std::move(jvm_)) ended->assembler().finish();
  saved_.reset();
  files_.reset();
  undated_first_.reset();
  rotated_ = boundary_ = doubted_ = follows_counter_ = false;
}

// A log that was cut inside its first stamp has "345.123: " for "12345.123: ". Only the date that
// is missing with the digits can show it.
void Lifetimes::check_first_uptime(const LineTime& time) {
  const std::optional<Nanos> first =
      std::exchange(undated_first_, jvm_ || time.wall ? std::nullopt : time.uptime);
  if (!first || !time.wall || has_likely_length(*time.uptime, *first)) return;
  reading_.report(Problem::kCutOff,
                  "the first stamp is cut off and may have lost digits, which would make the run "
                  "seem longer; remove that line");
}

void Lifetimes::note_text_before_stamp(std::string_view text) {
  follows_counter_ = follows_counter_ || ends_before_count(text);
}

// Program output that ends in a number and has no newline makes "order 12" and "0.565: [GC" into
// "order 120.565: [GC". Where one line after another has text in front, it is a prefix instead,
// unless it is plainly a counter.
void Lifetimes::mend_glued_uptime(Prefix& prefix) {
  if (!prefix.time.uptime) return;
  if (follows_counter_ && !prefix.sure) {
    const std::optional<Nanos> latest = jvm_ ? jvm_->run().info.last.elapsed : std::nullopt;
    prefix.time.uptime = without_count(*prefix.time.uptime, latest.value_or(Nanos{}));
    reading_.report(Problem::kClock,
                    "the program's own numbers run into the uptimes, so those were told from their "
                    "order and may be too low; log to a file with -Xloggc:gc.log");
  }
  if (!jvm_ || undated_first_) check_first_uptime(prefix.time);
  const bool again = std::exchange(doubted_, !prefix.sure) && !follows_counter_;
  if (prefix.sure || again || !jvm_) return;
  const LogRun& run = jvm_->run();
  if (run.info.last.elapsed && (run.clock.restarted_by(prefix.time) ||
                                !has_likely_length(*prefix.time.uptime, *run.info.last.elapsed))) {
    prefix.time.uptime.reset();
  }
}

// Date less uptime is when the JVM started.
bool Lifetimes::moved_origin(const LineTime& time) const {
  constexpr Nanos kLargestDrift = 1min;
  const Run& info = jvm_->run().info;
  if (!time.wall || !time.uptime || !info.last.wall || !info.elapsed_is_uptime) return false;
  return std::chrono::abs((*time.wall - *time.uptime) - (*info.last.wall - *info.last.elapsed)) >
         kLargestDrift;
}

// A JVM that lived briefly leaves the next too little uptime to fall by. Each of these signs has
// another cause too, such as a thread dump or a machine that slept, so it takes two.
bool Lifetimes::follows_short_life(const LineTime& time, Stamped what) const {
  const LogRun& run = jvm_->run();
  const Run& info = run.info;
  if (!info.elapsed_is_uptime || !info.last.elapsed) return false;
  const std::optional<WallTime> date = origin_.complete(time).wall;

  const bool falls = time.uptime < jvm_->latest_start();
  const bool falls_to_start = falls && what == Stamped::kPause &&
                              2 * *time.uptime < *info.first.elapsed + *info.last.elapsed;
  const bool started_since = date && info.last.wall && *date - *time.uptime > *info.last.wall;
  const bool printed_heap = run.allocated_by_exit.has_value();
  return std::ranges::count(std::array{falls, falls_to_start, started_since, printed_heap}, true) >=
         2;
}

Stamp Lifetimes::stamp(const LineTime& time) {
  Jvm& jvm = open();
  if (!boundary_ && !origin_.time.known()) return jvm.run().clock.stamp(time);

  const Stamp before = jvm.run().info.last;
  const Stamp now = jvm.run().clock.stamp(origin_.complete(time));
  if (!boundary_ || (!now.elapsed && before.elapsed)) return now;
  apply_header();
  if (gap_) jvm.assembler().gap(before, now);
  rotated_ = boundary_ = gap_ = false;
  return now;
}

void Lifetimes::apply_header() {
  if (!header_) return;
  LogRun& run = jvm_->run();
  run.announced = true;
  run.info.runtime_version = header_->version;
  if (header_->collector.known()) run.info.collector = header_->collector;
  if (header_->heap_max) run.info.heap_max = header_->heap_max;
  if (header_->pause_goal) run.info.pause_goal = header_->pause_goal;
  run.info.covers.safepoints |= header_->logs_safepoints;
  for (const Setting& setting : header_->settings.all()) run.settings.on_setting(setting);
  header_.reset();
}

void Lifetimes::header_read() {
  if (jvm_->run().info.last.elapsed) {
    boundary_ = true;
  } else {
    apply_header();
  }
}

void Lifetimes::version(std::string_view text) {
  const Name name = reading_.intern(text);
  if (!std::exchange(rotated_, false)) {
    apply_header();
    restart();
    jvm_->run().allocation.start_empty();
    saved_.reset();
  }
  header_ = {.version = name};
  header_read();
}

void Lifetimes::memory(std::string_view text, Count line) {
  Header& header =
      header_ ? *header_ : header_.emplace(Header{.version = open().run().info.runtime_version});
  read_memory(text, {reading_.file(), line}, header);
}

void Lifetimes::flags(std::string_view text, Count line) {
  const Run& info = open().run().info;
  if (!header_) header_ = {.version = info.runtime_version};
  read_flags(text, {reading_.file(), line}, *header_);
  files_ = header_->files;
  header_read();
}

// A JVM saves one file and creates the next at once, and numbers them in a ring.
bool Lifetimes::follows_saved(const Rotation& created) const {
  constexpr Nanos kLongestRotation = 10s;
  if (!saved_ || std::chrono::abs(created.time - saved_->time) > kLongestRotation) return false;
  if (!saved_->number || !created.number) return true;
  const Count next = *saved_->number + 1;
  return *created.number == next || (*created.number == 0 && files_.value_or(next) == next);
}

void Lifetimes::rotation(const Rotation& line) {
  const bool continues = jvm_ != nullptr;
  open();
  if (!line.created) {
    saved_ = line;
    return;
  }
  gap_ |= continues && !follows_saved(line);
  saved_.reset();
  rotated_ = boundary_ = true;
}

}  // namespace gcconv::hotspot::jdk8
