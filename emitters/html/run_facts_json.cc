#include <fmt/format.h>

#include <cmath>

#include "emitters/html/run_json.h"
#include "emitters/text/doubt_text.h"
#include "emitters/text/evidence_text.h"
#include "emitters/text/findings_text.h"
#include "emitters/text/human.h"
#include "emitters/text/summary_facts.h"
#include "model/analysis/core/latest_statistics.h"

namespace gcconv {
namespace {

void write_names(JsonWriter& json, const ReportedRun& reported) {
  const Run& run = reported.run;
  const RuntimeProfile& runtime = *run.runtime;
  json.key("index").value(value_of(reported.index));
  json.key("name").value(human_run_name(run));
  json.key("input").object([&] {
    json.key("paths").each(reported.input.paths, [&](Name path) { json.value(path.view()); });
    json.key("options").texts(reported.input.options);
  });
  json.key("extent").value(reported.input.has_window ? "window" : "run");
  json.key("side").value(word_for(reported.side));
  json.key("about").value(describe_run(reported.metrics, run.first.zone));
  json.key("runtimeTitle")
      .value(runtime.facts_title.empty() ? run.collector->title : runtime.facts_title);
  json.key("fullWord").value(word_for_cycle(CycleKind::kFull, {}, runtime));
}

void write_coverage(JsonWriter& json, const ReportedRun& reported) {
  const Run& run = reported.run;
  json.key("covers").object([&] {
    json.key("pauses").value(run.covers.pauses);
    json.key("cycles").value(run.covers.cycles && !reported.summary.has_totals &&
                             !reported.records.has_untimed_cycles);
    json.key("safepoints").value(run.covers.safepoints);
    json.key("stalls").value(run.collector->reports_stalls || reported.records.stalls.seen > 0);
  });
  json.key("heapBeforeIsAtEnd").value(run.runtime->measures_heap_before_at_end);
  json.key("logsOnly").value(run.format->logs_only);
}

void write_clock(JsonWriter& json, const ReportedRun& reported) {
  const Run& run = reported.run;
  json.key("clock");
  if (!run.first.elapsed || !run.last.elapsed) return json.value({});
  const Nanos origin = reported.origin();
  json.object([&] {
    json.key("from").value(run.cut_from_start.count());
    json.key("to").value((*run.last.elapsed - origin).count());
    json.key("uptime").value(origin.count());
    json.key("date").value(run.first.wall
                               ? value_of(run.first.wall->time_since_epoch() - run.cut_from_start)
                               : Value());
    json.key("zoneMinutes")
        .value(run.first.zone.known() ? value_of(run.first.zone.offset().count()) : Value());
  });
}

void write_findings(JsonWriter& json, const ReportedRun& reported) {
  json.key("findings").each(reported.diagnosis.findings, [&](const Finding& finding) {
    const Occasion& worst = finding.worst;
    json.object([&] {
      json.key("severity").value(value_of(finding.severity));
      json.key("rule").value(value_of(finding.rule));
      json.key("message").value(finding.message);
      json.key("advice").value(finding.advice.text);
      write_flags(json.key("flags"), finding.advice.flags);
      json.key("evidence").each(finding.evidence, [&](const Measurement& one) {
        json.value(measurement_text(one));
      });
      json.key("causedBy").value(value_of(finding.caused_by));
      json.key("start").value(worst.start.elapsed
                                  ? Value((*worst.start.elapsed - reported.origin()).count())
                                  : Value());
      json.key("duration").value(worst.duration.value_or(Nanos{}).count());
      if (const std::optional<Period>& rise = finding.rise) {
        json.key("rise").row(
            {(rise->first - reported.origin()).count(), (rise->last - reported.origin()).count()});
      }
      json.key("position").value(human_position(worst.where));
    });
  });
  json.key("undecided").each(reported.diagnosis.undecided, [&](const Undecided& undecided) {
    json.row({value_of(undecided.rule), reason_text(undecided, reported.run)});
  });
  json.key("doubts").value(doubts_text(reported.summary));
  json.key("noFindings").value(no_findings_text(reported.diagnosis));
}

void write_figures(JsonWriter& json, const ReportedRun& reported) {
  json.key("metrics").object([&] {
    for (const std::string_view name : kShownMetrics) json.key(name).value(reported.metrics[name]);
  });
  write_bounds(json.key("bounds"), reported.metrics, kShownMetrics);
  const std::string losses = losses_text(reported.summary.losses);
  json.key("losses").value(losses);
  const auto write_fact = [&](const Fact& fact) { json.row({fact.label, fact.text}); };
  json.key("facts").each(main_facts(reported.metrics, losses), write_fact);
  json.key("runtimeFacts").each(collector_facts(reported.analyses, reported.metrics), write_fact);
  json.key("missing").each(missing_facts(reported.analyses), write_fact);
}

void write_time_tables(JsonWriter& json, const ReportedRun& reported) {
  const auto write_tally = [&](std::string_view name, Count count, const Tally& tally) {
    json.row({name.empty() ? "(unknown)" : name, count, tally.count, value_of(tally.total.value()),
              known_if(tally.count > 0, tally.longest)});
  };
  const auto write_group = [&](const BreakdownRow& row) {
    write_tally(row.name, row.figures.cycles, row.figures.pauses);
  };
  const auto write_phase = [&](const ByName<Tally>::Entry& phase) {
    write_tally(phase.name.view(), phase.figures.count, phase.figures);
  };
  const PageSeries& series = reported.series;
  json.key("kinds").each(breakdown_by_kind(reported.summary), write_group);
  json.key("causes").each(breakdown_by_cause(reported.summary), write_group);
  json.key("pausePhases")
      .each((series.has_pause_phases ? series.pause_phases : ByName<Tally>()).entries(),
            write_phase);
  json.key("concurrentPhases").each(series.concurrent_phases.entries(), write_phase);
  json.key("statistics")
      .each(reported.analyses.get<LatestStatistics>().rows, [&](const Statistic& row) {
        json.row({fmt::format("{}: {}", row.group.view(), row.name.view()),
                  row.windows.back().average, row.windows.back().maximum, row.unit.view()});
      });
}

// Four windows to a power of ten, from a millisecond.
void write_mmu(JsonWriter& json, Summary& summary) {
  json.key("mmu").array([&] {
    if (!summary.run.covers.pauses || summary.run.format->is_partial()) return;
    for (int step = 0;; ++step) {
      const Nanos window(std::llround(1e6 * std::pow(10, step / 4.0)));
      const std::optional<PauseLog::Window> busiest =
          window <= summary.duration ? summary.pause_log.busiest(window) : std::nullopt;
      if (!busiest) return;
      json.row({value_of(window), std::round(*running_pct(busiest->paused, window) * 100) / 100});
    }
  });
}

}  // namespace

void write_run_facts(JsonWriter& json, const ReportedRun& reported) {
  write_names(json, reported);
  write_coverage(json, reported);
  write_clock(json, reported);
  write_findings(json, reported);
  write_figures(json, reported);
  write_time_tables(json, reported);
  write_mmu(json, reported.summary);
}

}  // namespace gcconv
