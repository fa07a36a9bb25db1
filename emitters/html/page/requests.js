// Requests beside the stops, as `requests` judges them.
import { addressOfEvent } from "./address.js";
import { chartCard } from "./chart.js";
import { momentText, shortMomentText } from "./clock.js";
import { element, link, note, pair, paragraph } from "./dom.js";
import { stopsInView } from "./records.js";
import { table } from "./tables.js";
import { needsLogarithm, overlapping, overTime } from "./time_charts.js";
import { longestList, longestText } from "./view_tables.js";
import { countText, millisText, spanText } from "./units.js";

/** @param {Run} run */
export function requestVerdict(run) {
  const { requests, clock } = run;
  if (!requests || !clock) return null;
  const ranks = requests.ranks.map(([title, ...millis]) => [title, ...millis.map(millisText)]);
  const stops = requests.worstStops.map(([start, duration, what, count]) => [
    String(count),
    spanText(duration),
    link(addressOfEvent(run, start, duration), shortMomentText(clock, start)),
    what,
  ]);
  return element(
    "section",
    "card findings",
    element("h2", "unseen", "Requests"),
    paragraph(requests.verdict, "message"),
    pair(
      ranks.length > 0
        ? table("Latency", ["Latency", "p50", "p90", "p99", "p99.9", "max"], ranks)
        : null,
      stops.length > 0
        ? table(
            "The stops that hurt the most requests",
            [requests.isEstimate ? "Up to" : "Requests", "Stop", "At", "What"],
            stops,
            [3],
          )
        : null,
    ),
    ...requests.notes.map(note),
  );
}

/** @param {Records} records */
function heldRequests({ tables: { requests: held } }) {
  return Array.from(held.start, (x, i) => ({
    x,
    end: x + held.duration[i],
    y: held.duration[i],
    duration: held.duration[i],
    stopped: held.stopped[i],
    explained: held.explained[i] === 1,
  }));
}

/**
 * @param {() => View} viewNow
 * @param {Zoom} zoom
 */
export function slowRequestList(viewNow, zoom) {
  const { run, records } = viewNow();
  const { requests } = run;
  const held = heldRequests(records);
  const slow = held.filter(({ duration }) => requests && duration >= requests.slow);
  if (!requests || slow.length === 0) return null;
  const title = "The slowest requests";
  const titles = [
    "Length",
    "Start",
    requests.isEstimate ? "In stops, at most" : "In stops",
    "Cause",
  ];
  const blamed = requests.isEstimate ? "perhaps a stop" : "a stop";
  const isThinned = slow.length === held.length && held.length < requests.count;
  const inView = () => slow.filter(overlapping(zoom.shown()));
  const list = longestList(title, inView, (shown, all) => {
    const cells = shown.map(({ x, duration, stopped, explained }) => [
      element("strong", "", spanText(duration)),
      link(addressOfEvent(run, x, duration), shortMomentText(zoom.clock, x)),
      requests.seesStops ? spanText(stopped) : "-",
      explained ? blamed : requests.seesStops ? "mostly not a stop that the log shows" : "unknown",
    ]);
    return [
      note(
        `${longestText(shown.length, all, "slow request")}${isThinned ? " The page holds only the longest." : ""}`,
      ),
      shown.length > 0 ? table(title, titles, cells, [3]) : null,
    ];
  });
  list.node.classList.add("request-list");
  return list;
}

/**
 * @param {() => View} viewNow
 * @param {Zoom} zoom
 */
export function requestsChart(viewNow, zoom) {
  const {
    run: { requests },
    records,
  } = viewNow();
  const all = heldRequests(records);
  if (!requests || all.length === 0) return null;
  const shortest = all.reduce((least, { duration }) => Math.min(least, duration), Infinity);
  const describe = (/** @type {Point} */ { x, y }) =>
    `A request of ${spanText(y)}\nfrom ${momentText(zoom.clock, x)}`;
  return chartCard(
    "Requests over stops",
    () => {
      const view = viewNow();
      const shown = all.filter(overlapping(zoom.shown()));
      const { x, bands = [] } = overTime(view, zoom);
      const stops = stopsInView(view).filter(({ sort }) => sort !== "stall");
      const logarithmic = needsLogarithm(shown);
      const notes = [
        "Each request is drawn from its start to its end, and the stops are shaded.",
        all.length < requests.count &&
          `Of ${countText(requests.count, "request")}, those of about ${spanText(shortest)} or more are here.`,
        requests.isEstimate &&
          "The request log's times are coarse, so a request may have come a little later.",
        logarithmic && "The scale is logarithmic.",
      ];
      return {
        x,
        y: { text: spanText, logarithmic },
        bands: [
          ...stops.map(({ start, duration }) => ({
            from: start,
            to: start + duration + 1,
            colour: "stopped",
          })),
          ...bands,
        ],
        series: [
          {
            label: `under ${spanText(requests.slow)}`,
            colour: "sky",
            draw: "circle",
            points: shown.filter(({ y }) => y < requests.slow),
            describe,
          },
          {
            label: "slow, not for a stop",
            colour: "purple",
            draw: "square",
            points: shown.filter(({ y, explained }) => y >= requests.slow && !explained),
            describe,
          },
          {
            label: `slow, ${requests.isEstimate ? "perhaps " : ""}half or more in stops`,
            colour: "red",
            draw: "diamond",
            points: shown.filter(({ explained }) => explained),
            describe,
          },
        ],
        height: 240,
        note: notes.filter(Boolean).join(" "),
      };
    },
    zoom,
  );
}
