// The rules about a JVM's metaspace, or PermGen, and the classes in it.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "model/analysis/core/first_markers.h"
#include "model/analysis/liveset/live_trend.h"
#include "model/analysis/liveset/steady_rise.h"
#include "model/records/quantities.h"
#include "model/rules/growth.h"
#include "model/runtimes/hotspot/evidence/class_evidence.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"

namespace gcconv::hotspot {
namespace {

constexpr Threshold kClassGrowth{"rise_bytes", Past::kFrom, 4 * kMiB,
                                 "Metaspace rose steadily by this much"};
constexpr Threshold kOnLine{"off_line_pct", Past::kUnder, 15,
                            "Of the rise. In the first five minutes, every size must be this near "
                            "a straight line, as those of start-up are not"};
constexpr Threshold kClassesStay{
    "kept_of_rise_pct", Past::kFrom, 50,
    "This much of the rise was still there after the last collection that could unload classes"};
constexpr Threshold kSeveralAtLimit{"class_collections", Past::kFrom, 3,
                                    "It set off this many collections"};
constexpr Threshold kNearClassLimit{"class_limit_pct", Past::kFrom, 90,
                                    "And this much of its stated limit is in use"};
constexpr Threshold kManyForClasses{"class_collections", Past::kFrom, 10,
                                    "This many are more than start-up needs"};
constexpr Threshold kStuck{
    "without_growth_pct", Past::kFrom, 80,
    "Full ones that keep coming while nothing grows show a threshold that is at the limit"};

constexpr Threshold kSeveralLate{"late_class_collections", Past::kFrom, 3,
                                 "A warning from this many after the first minute; one is a note"};
constexpr Threshold kCostlyStartUp{
    "paused_ms", Past::kFrom, 100,
    "Every program has a few at start-up, which are a note only if full ones take this long"};

struct ClassSpace {
  std::string_view name;
  Name first_threshold;
  Name limit;
  std::string_view how_to_list_loaders;
};

ClassSpace class_space(const Analyses& a) {
  const Run& run = summary_of(a).run;
  if (a.get<TriggerEvidence>().has_permgen || is_before(Jdk::kNoPermGen, run)) {
    return {"PermGen", "PermSize", "MaxPermSize", "jmap -permstat PID"};
  }
  return {"Metaspace", "MetaspaceSize", "MaxMetaspaceSize", "jcmd PID VM.classloader_stats"};
}

std::string loader_leak_advice(const ClassSpace& space) {
  return fmt::format("class loaders are leaking; `{}` lists them.", space.how_to_list_loaders);
}

// Then only the part of it that compressed pointers reach can be full.
bool has_no_metaspace_limit(const Analyses& a) {
  const Settings& settings = settings_of(a);
  if (const Setting* limit = settings.find("MaxMetaspaceSize")) return limit->value == kNoLimit;
  // A JDK 8 header and a recording would both list the limit if there were one.
  return settings.find("CompressedClassSpaceSize") != nullptr;
}

struct FullClassSpace {
  bool is_compressed_part = false;
  Name flag;  // that limits it
  std::optional<Bytes> limit;
};

FullClassSpace full_class_space(const Analyses& a) {
  const Name whole = class_space(a).limit;
  const bool is_part = first_marker(MarkerKind::kOutOfClassPointers, a) ||
                       (!settings_of(a).number(whole) && has_no_metaspace_limit(a));
  const Name flag = is_part ? Name("CompressedClassSpaceSize") : whole;
  const std::optional<Bytes> stated = settings_of(a).number(flag);
  return {is_part, flag, stated || is_part ? stated : a.get<ClassEvidence>().committed_max};
}

Judgement measure_full_class_space(Trial& t) {
  const Analyses& a = t.analyses;
  const auto& e = t.get<TriggerEvidence>();
  const std::optional<Occasion>& class_error = first_marker(MarkerKind::kOutOfClassPointers, a);
  const std::optional<Occasion>& error =
      class_error ? class_error : first_marker(MarkerKind::kOutOfMetadata, a);
  const std::optional<Bytes> stated = settings_of(a).number(class_space(a).limit);
  const bool is_full =
      t.saw("class_space_errors", error ? 1 : 0) ||
      t.saw("last_ditch_collections", e.metaspace_exhausted.count) ||
      (stated && t.summary.metadata_max && t.passes(kSeveralAtLimit, e.metaspace.count) &&
       t.passes(kNearClassLimit, percent_of(*t.summary.metadata_max, *stated))) ||
      (e.metaspace.worst.kind == CycleKind::kFull && t.passes(kManyForClasses, e.metaspace.count) &&
       t.passes(kStuck, percent_of(e.metaspace_without_growth, e.metaspace.count)));
  if (!is_full) return Cleared{};

  const FullClassSpace full = full_class_space(a);
  std::string message = fmt::format(
      "{} was full{}",
      full.is_compressed_part ? "The compressed class space of metaspace" : class_space(a).name,
      full.limit ? ", at " + size_text(*full.limit) : "");
  if (e.metaspace.count > 0)
    message += fmt::format(", and set off a collection {}", how_often(e.metaspace));
  message += error ? ". The program got an OutOfMemoryError." : ".";
  const Occurrences<Cycle>& seen =
      e.metaspace_exhausted.count > 0 ? e.metaspace_exhausted : e.metaspace;
  return Finding{Severity::kCritical, message, error ? *error : occasion_of(seen.worst),
                 std::max<Count>(e.metaspace.count, 1)};
}

Advice higher_class_limit(const Analyses& a, const Finding& /*found*/) {
  // Doubling would leave a limit under this too small, since little more than the JDK's classes
  // fit.
  constexpr Bytes kSmallLimit = 128 * kMiB;
  constexpr int kTimesSmallLimit = 4;
  constexpr Bytes kLargestCompressedPart = 3 * kGiB;  // that JVMs take
  const auto [is_part, name, limit] = full_class_space(a);
  const std::string afterwards =
      "A larger heap does not help. If it fills again, " + loader_leak_advice(class_space(a));
  if (!limit)
    return {fmt::format("Raise -XX:{}, whose value the input does not give. {}", name.view(),
                        afterwards)};
  const int times = *limit < kSmallLimit ? kTimesSmallLimit : 2;
  const Flag flag =
      size_option(name.view(), std::min(rounded_up(static_cast<double>(*limit) * times),
                                        is_part ? kLargestCompressedPart : kMaxBytes));
  return {fmt::format("Use {}, {} the {} at which it was full. {}", flag.text(),
                      times == 2 ? "twice" : "four times", size_text(*limit), afterwards),
          {flag}};
}

Judgement measure_class_threshold(Trial& t) {
  const auto& e = t.get<TriggerEvidence>();
  const bool are_many = t.passes(kSeveralLate, e.metaspace_after_start_up) ||
                        t.passes(kManyForClasses, e.metaspace.count);
  if (!are_many && !t.saw(kSeveralLate.name, e.metaspace_after_start_up) &&
      !(e.metaspace.worst.kind == CycleKind::kFull &&
        t.passes(kCostlyStartUp, total_of(e.metaspace))))
    return Cleared{};
  return finding_on(e.metaspace, are_many ? Severity::kWarning : Severity::kNote,
                    fmt::format("{} outgrew its threshold and set off a collection {}.",
                                class_space(t.analyses).name, how_often(e.metaspace)));
}

// The JVM collects whenever classes outgrow a threshold, and then raises that a little.
Advice higher_class_threshold(const Analyses& a, const Finding& /*found*/) {
  const ClassSpace space = class_space(a);
  constexpr std::string_view kAfterwards =
      "If it goes on, see whether its limit is set, and look for classes that "
      "are generated at run time.";
  const Settings& settings = settings_of(a);
  std::optional<Bytes> most = summary_of(a).metadata_max;
  keep_max(most, a.get<ClassEvidence>().committed_max);
  keep_max(most, settings.number(space.first_threshold));
  if (!most) {
    return {
        fmt::format("Set -XX:{} above what the program's classes settle at, which this input does "
                    "not show; 256m is enough for most. {}",
                    space.first_threshold.view(), kAfterwards)};
  }
  const Bytes threshold = rounded_up(2 * static_cast<double>(*most));
  Flags flags{size_option(space.first_threshold.view(), threshold)};
  if (const std::optional<Bytes> limit = settings.number(space.limit);
      limit && *limit < threshold) {
    flags.push_back(size_option(space.limit.view(), threshold));
  }
  return {fmt::format("Use {}, twice the {} that it reached. {}", flags_text(flags),
                      size_text(*most), kAfterwards),
          flags};
}

// ---- class-leak

// A program loads its code in spurts, ever more slowly, and a leak follows the load. The first few
// seconds are a spurt in any program.
bool may_be_start_up(const Stretch& rise) {
  constexpr int kFirstPart = 5;
  if (!is_in_warm_up(rise.points.back().time)) return false;
  const Points late = from_time(rise.points, rise.points.back().time / kFirstPart);
  if (late.size() < 2) return true;
  const auto risen = static_cast<double>(late.back().bytes - late.front().bytes);
  const Nanos length = late.back().time - late.front().time;
  return !kClassGrowth.passed_by(risen) || std::ranges::any_of(late, [&](TimedBytes size) {
    const double on_line = percent_of(size.time - late.front().time, length);
    return !kOnLine.passed_by(std::abs(
        percent_of(static_cast<double>(size.bytes - late.front().bytes), risen) - on_line));
  });
}

bool was_class_space_full(const Analyses& a) {
  return first_marker(MarkerKind::kOutOfMetadata, a) ||
         first_marker(MarkerKind::kOutOfClassPointers, a) ||
         a.get<TriggerEvidence>().metaspace_exhausted.count > 0;
}

// A program that dies of a full metaspace can let go of its classes as it does.
Points before_death(const Minima& sizes, const Analyses& a) {
  constexpr Nanos kDying = std::chrono::seconds(5);
  const Points all = sizes.points();
  if (all.empty() || !was_class_space_full(a)) return all;
  const Points last = from_time(all, all.back().time - kDying);
  const auto highest = std::ranges::max_element(last, {}, &TimedBytes::bytes);
  return all.first(all.size() - static_cast<std::size_t>(last.end() - highest - 1));
}

// Dead classes pile up between the collections that unload them. So all sizes show a leak only
// where few classes die, and else only those after such collections do.
std::optional<Stretch> rise_of_metaspace(const Analyses& a) {
  const auto& e = a.get<ClassEvidence>();
  const auto rise_of = [&](Points all, std::size_t fewest) -> std::optional<Stretch> {
    if (all.empty()) return std::nullopt;
    const Points sizes = was_class_space_full(a) ? until_full(all, highest_of(all)) : all;
    const Nanos run = *summary_of(a).duration - (all.back().time - sizes.back().time);
    const std::optional<Stretch> rise = rise_at_end(sizes, run, kClassGrowth.value, fewest);
    return rise && !may_be_start_up(*rise) ? rise : std::nullopt;
  };
  const std::optional<Stretch> rise = rise_of(before_death(e.used, a), kFewestSizes);
  return rise ? rise
              : rise_of(before_death(e.kept, a), static_cast<std::size_t>(kEnoughFloors.value));
}

std::string class_counts_text(const ClassEvidence& e, const Stretch& rise) {
  const auto during_rise = [&](const ClassEvidence::ClassCounts& counts) -> std::optional<Count> {
    const auto& all = counts.points();
    const auto from = std::ranges::lower_bound(all, rise.points.front().time, {},
                                               &ClassEvidence::ClassCount::time);
    return from == all.end() ? std::nullopt : std::optional(all.back().classes - from->classes);
  };
  const std::optional<Count> loaded = during_rise(e.loaded);
  const std::optional<Count> unloaded = during_rise(e.unloaded);
  return loaded && unloaded
             ? fmt::format(" Since that began, {} classes were loaded and {} unloaded.", *loaded,
                           *unloaded)
             : "";
}

Judgement measure_class_leak(Trial& t) {
  const auto& e = t.get<ClassEvidence>();
  if (e.used.points().empty()) return Undecided{Lack::kMetaspace};
  const std::optional<Stretch> rise = rise_of_metaspace(t.analyses);
  if (!rise) {
    t.note("metaspace_bytes", e.used.points().back().bytes);
    if (has_settled(e.used.points(), *t.summary.duration, kClassGrowth.value) ||
        has_settled(e.kept.points(), *t.summary.duration, kClassGrowth.value))
      return Cleared{};
    return Undecided{Lack::kLevelMemory};
  }
  t.passes(kClassGrowth, rise->rise());
  note_rise(t, *rise);
  const TimedBytes first = rise->points.front();
  const Points kept = from_time(before_death(e.kept, t.analyses), first.time);
  const double risen_by_then =
      kept.empty() ? 0
                   : rise->bytes_per_second *
                         to_seconds(std::min(kept.back().time - first.time, rise->length()));
  if (!kClassGrowth.passed_by(risen_by_then)) return Undecided{Lack::kUnloading};
  if (!t.passes(kClassesStay,
                percent_of(static_cast<double>(kept.back().bytes - first.bytes), risen_by_then)))
    return Undecided{Lack::kLevelMemory};

  const ClassSpace space = class_space(t.analyses);
  Finding finding{
      .message = fmt::format(
          "{} grows by {}/s, {}, and collections do not unload what was added.{}", space.name,
          size_text(rise->bytes_per_second), rise_text(*rise), class_counts_text(e, *rise)),
      .worst = e.last,
      .will_run_out = true};
  if (const std::optional<Bytes> limit = settings_of(t.analyses).number(space.limit)) {
    // The limit is on what is committed, which can be over twice what is used.
    const Bytes room = was_class_space_full(t.analyses)
                           ? 0
                           : *limit - std::max(rise->size(), e.committed_max.value_or(0));
    add_outlook(
        t, finding,
        {"it", fmt::format("its limit of {}", size_text(*limit)), room, rise->bytes_per_second},
        rise->length());
  }
  return finding;
}

Advice advice_on_class_leak(const Analyses& a, const Finding& /*found*/) {
  const ClassSpace space = class_space(a);
  return {fmt::format(
      "Unless the program is still starting, it keeps classes or their loaders: scripts, proxies, "
      "serializers or redeployed applications. Run `{}` twice, some minutes apart, to see which "
      "loaders grow. Classes that only soft references hold go after some minutes. Else a higher "
      "{} or {} only delays the failure.",
      space.how_to_list_loaders, space.first_threshold.view(), space.limit.view())};
}

}  // namespace

std::vector<RuleSpec> class_rules() {
  const std::vector<AddAnalysis> reads =
      analyses<TriggerEvidence, ClassEvidence, Settings, FirstMarkers>();
  return {
      {.id = RuleId::kClassLeak,
       .finds = "Metaspace or PermGen rises steadily up to the end, or until it is full, and "
                "collections do not unload what was added. At least a warning",
       .needs = {Lack::kTimestamps},
       .reads = reads,
       .thresholds =
           joined<Threshold>({{kClassGrowth, kRisingPace, kRiseLasts, kOnLine, kClassesStay},
                              thresholds_of_outlook()}),
       .measure = measure_class_leak,
       .advise = advice_on_class_leak},
      {.id = RuleId::kMetaspace,
       .finds = "Metaspace or PermGen is full: there is an OutOfMemoryError, a last-ditch "
                "collection, or a second full one of a PermGen that did not grow. Critical",
       .reads = reads,
       .thresholds = {kSeveralAtLimit, kNearClassLimit, kManyForClasses, kStuck},
       .measure = measure_full_class_space,
       .advise = higher_class_limit,
       .causes = {{RuleId::kClassLeak}}},
      {.id = RuleId::kMetaspace,
       .finds = "It outgrows its threshold, and sets off collections",
       .needs = {Lack::kCauses},
       .reads = reads,
       .thresholds = {kSeveralLate, kManyForClasses, kCostlyStartUp},
       .measure = measure_class_threshold,
       .advise = higher_class_threshold,
       .causes = {{RuleId::kClassLeak}}},
  };
}

}  // namespace gcconv::hotspot
