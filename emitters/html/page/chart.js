// A card with a chart, which uPlot draws afresh whenever the address, the width or the theme changes.
import { axisOptions, rangeFor } from "./chart_axes.js";
import { KEYS_HELP, takeKeys, takePointer, ZOOM_KEYS_HELP } from "./chart_input.js";
import { drawBands, drawShapes, isLine, swatchOf } from "./chart_marks.js";
import { ChartTip } from "./chart_tip.js";
import { button, element, fill, note, withAttributes } from "./dom.js";
import { colourOf } from "./theme.js";

/**
 * @param {HTMLElement} box
 * @param {Chart} chart
 * @param {Series[]} shown
 */
function drawPlot(box, { x, y, bands = [], height = 210 }, shown) {
  const width = box.clientWidth;
  const lines = shown.filter(isLine);
  const scale = (/** @type {Axis} */ axis, /** @type {[number, number]} */ range) => ({
    time: false,
    auto: false,
    distr: axis.logarithmic ? 3 : 1,
    min: range[0],
    max: range[1],
    range: () => range,
  });
  /** @type {import("uplot").Options} */
  const options = {
    mode: 2, // each series has x values of its own
    width,
    height,
    padding: [8, x.clock || x.ticks ? 28 : 18, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    select: { show: true, left: 0, top: 0, width: 0, height: 0 },
    scales: { x: scale(x, x.range), y: scale(y, rangeFor(y, shown)) },
    axes: [
      { ...axisOptions(x, width / 85), size: 28 },
      { ...axisOptions(y, height / 28), size: y.size ?? 72 },
    ],
    series: [
      {},
      ...[...lines, null].map((series) => ({
        facets: [{ scale: "x" }, { scale: "y" }],
        stroke: colourOf(series?.colour ?? "line"),
        width: series?.width ?? 1.5,
        dash: series?.dash?.map((length) => length * devicePixelRatio),
        paths:
          series?.draw === "steps" ? uPlot.paths.stepped?.({ align: -1 }) : uPlot.paths.linear?.(),
        // uPlot needs one series, also where there are only marks.
        show: series !== null,
      })),
    ],
    hooks: {
      drawClear: [(plot) => drawBands(plot, bands)],
      draw: [(plot) => drawShapes(plot, shown)],
    },
  };
  const data = [
    null,
    ...lines.map(({ points }) => [
      points.map((point) => point.x),
      points.map(({ y }) => (Number.isNaN(y) ? null : y)),
    ]),
    [[0], [1]],
  ];
  const plot = new uPlot(options, /** @type {any} */ (data), box);
  // This makes it draw now. Once this task is over, Firefox has already copied the page to print it.
  plot.batch(() => {});
  return plot;
}

/**
 * @param {string} title
 * @param {() => Chart} chartNow
 * @param {Zoom} [zoom] for a chart over time
 * @returns {Part}
 */
export function chartCard(title, chartNow, zoom) {
  const tip = new ChartTip();
  const help = zoom ? ZOOM_KEYS_HELP : KEYS_HELP;
  const box = withAttributes(element("div", "chart", tip.node), {
    tabindex: 0,
    role: "application",
    "aria-roledescription": "chart",
    "aria-label": `${title}. ${help}`,
  });
  const [notes, legend] = [element("div", ""), element("div", "legend")];
  takePointer(box, tip, zoom);
  takeKeys(box, tip, zoom);

  // A series stays hidden only until the page moves on, so that no link or zoom hides a pause.
  const draw = (/** @type {Chart} */ chart, /** @type {Set<string>} */ hidden) => {
    const shown = chart.series.filter(
      ({ label, points }) => points.length > 0 && !hidden.has(label),
    );
    tip.plot?.destroy();
    const plot = drawPlot(box, chart, shown);
    tip.moveTo(plot, shown);
    Object.assign(box, { drawn: { plot, series: shown } }); // for the browser tests
  };
  const update = () => {
    const chart = chartNow();
    /** @type {Set<string>} */
    const hidden = new Set();
    const entries = new Map(
      chart.series
        .filter(({ label, points }) => label && points.length > 0)
        .map((series) => [series.label, series]),
    );
    fill(
      notes,
      chart.gestures ? element("p", "note gestures", chart.gestures) : null,
      note(chart.note ?? ""),
    );
    fill(
      legend,
      ...[...entries].map(([label, series]) => {
        const entry = button(
          "",
          () => {
            withAttributes(entry, { "aria-pressed": hidden.delete(label) || !hidden.add(label) });
            draw(chart, hidden);
          },
          swatchOf(series),
          label,
        );
        return withAttributes(entry, { "aria-pressed": true });
      }),
    );
    draw(chart, hidden);
  };
  return {
    node: element(
      "section",
      "card",
      element("h3", "", title),
      notes,
      box,
      element("p", "note keys", help),
      legend,
    ),
    update,
  };
}
