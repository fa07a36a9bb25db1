#include <ranges>

#include "emitters/html/flame_graph.h"
#include "emitters/html/run_json.h"
#include "emitters/text/allocation_notes.h"
#include "emitters/text/latency_text.h"
#include "emitters/text/latency_verdict.h"
#include "model/analysis/liveset/leak_outlook.h"
#include "model/analysis/liveset/live_set.h"
#include "model/analysis/liveset/sizing.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

constexpr std::size_t kListedRows = 10;  // as `allocations` has

void write_live_set(JsonWriter& json, const ReportedRun& reported) {
  const LiveTrend& live = reported.analyses.get<LiveSet>().trend();
  if (!live.growth) return;
  const HeapHistory& history = reported.analyses.get<LiveSet>().history();
  json.key("live").each(std::array{live.growth->first, live.growth->last}, [&](const Floor& end) {
    json.row({(end.time - reported.origin()).count(), history.live_at(end)});
  });
  if (live.course != LiveCourse::kLeak) return;
  const std::optional<LeakOutlook> outlook = project_leak(live, reported.summary);
  if (!outlook || outlook->is_too_far_off()) return;
  json.key("leak").object([&] {
    json.key("room").value(outlook->room);
    json.key("roomIsLimit").value(outlook->room_is_limit);
    json.key("secondsLeft").row({outlook->least_left, outlook->left, outlook->most_left});
  });
}

void write_heap_sizes(JsonWriter& json, const ReportedRun& reported) {
  const auto size_heap = reported.run.runtime->size_heap;
  if (size_heap == nullptr) return;
  const Sizing sizing = size_heap(reported.analyses, {});
  json.key("sizing").object([&] {
    json.key("warning").value(sizing.warning);
    json.key("containerBound").value(bound_text(sizing.container_bound));
    json.key("listsFlags").value(sizing.lists_flags);
    json.key("notes").texts(sizing.notes);
    json.key("heaps").each(sizing.heaps, [&](const HeapForecast& row) {
      json.object([&] {
        json.key("heap").value(row.heap);
        json.key("outlook").value(value_of(row.outlook));
        json.key("cycles").row(
            {value_of(row.cycles_low), value_of(row.cycles), value_of(row.cycles_high)});
        json.key("paused").value(value_of(row.pause_total));
        json.key("recommended").value(row.recommended);
        write_flags(json.key("flags"), row.flags);
        json.key("container").value(value_of(row.container_limit));
      });
    });
  });
}

void write_top_rows(JsonWriter& json, const AllocationRows& rows) {
  json.array([&] {
    if (std::ranges::none_of(rows, &AllocationRow::is_named)) return;
    for (const AllocationRow& row : rows | std::views::take(kListedRows)) {
      json.row({row.name.known() ? row.name.view() : Stack::kUnknownFrame, row.caller.view(),
                row.share_pct, value_of(row.bytes)});
    }
  });
}

void write_allocations(JsonWriter& json, const ReportedRun& reported) {
  const auto& profile = reported.analyses.get<AllocationProfile>();
  if (profile.samples.empty()) return;
  const Run& run = reported.run;
  const AllocationRows sites = rank_allocated(profile, GroupBy::kSite, *run.runtime);
  json.key("allocations").object([&] {
    json.key("samples").value(profile.sampled.samples);
    json.key("notes").texts(notes_on_ranking(profile, sites, {}, run));
    write_top_rows(json.key("sites"), sites);
    write_top_rows(json.key("types"), rank_allocated(profile, GroupBy::kType, *run.runtime));
    write_flame_graph(json.key("flame"), profile);
  });
}

void write_retained(JsonWriter& json, const ReportedRun& reported) {
  const auto& profile = reported.analyses.get<AllocationProfile>();
  if (profile.survivors.empty() && profile.census.empty()) return;
  const Run& run = reported.run;
  const AllocationRows sites = rank_retained(profile, GroupBy::kSite, *run.runtime);
  const AllocationRows types = rank_retained(profile, GroupBy::kType, *run.runtime);
  const std::vector<Holder> holders = rank_holders(profile.survivors, *run.runtime);
  // A census has types and no sites, which is no lack.
  const RankingAsked asked{sites.empty() ? GroupBy::kType : GroupBy::kSite, true};
  json.key("retained").object([&] {
    json.key("notes").texts(notes_on_ranking(profile, sites.empty() ? types : sites, asked, run));
    write_top_rows(json.key("sites"), sites);
    write_top_rows(json.key("types"), types);
    json.key("holders").each(holders | std::views::take(kListedRows), [&](const Holder& holder) {
      json.row({holder.path, holder.survivors, value_of(holder.youngest->age)});
    });
  });
}

void write_requests(JsonWriter& json, const ReportedRun& reported) {
  if (reported.latency == nullptr) return;
  const Latency& latency = *reported.latency;
  const auto write_ranks = [&](std::string_view title, const std::optional<LatencyRanks>& ranks) {
    if (!ranks) return;
    json.row({title, value_of(ranks->p50), value_of(ranks->p90), value_of(ranks->p99),
              value_of(ranks->p999), value_of(ranks->max)});
  };
  json.key("requests").object([&] {
    json.key("verdict").value(latency_verdict(latency));
    json.key("notes").texts(latency_notes(latency));
    json.key("count").value(latency.requests);
    json.key("slow").value(latency.slow.count());
    json.key("isEstimate").value(latency.is_estimate);
    json.key("seesStops").value(latency.stops.has_value());
    json.key("ranks").array([&] {
      write_ranks("As logged", latency.ranks);
      write_ranks("Without stops", latency.ranks_without_stops);
    });
    json.key("worstStops").array([&] {
      if (!latency.stops || !latency.stops->beats_chance) return;
      for (const auto& [stop, requests] : latency.stops->worst) {
        json.row({(stop.elapsed - reported.origin()).count(), stop.span.length().count(),
                  what_stopped(stop), requests});
      }
    });
  });
}

}  // namespace

void write_run_answers(JsonWriter& json, const ReportedRun& reported) {
  write_live_set(json, reported);
  write_heap_sizes(json, reported);
  write_allocations(json, reported);
  write_retained(json, reported);
  write_requests(json, reported);
}

}  // namespace gcconv
