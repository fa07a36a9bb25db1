"use strict";
/* exported chartBox, drawCharts, forgetCharts */

const CHART_HEIGHT = 230;
const TIME_STEPS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800]
  .concat([1, 2, 3, 6, 12, 24, 48, 168, 720, 8760].map((hours) => hours * 3600));
const POWERS_OF_TWO = Array.from({ length: 60 }, (_, power) => 2 ** power);

/** @type {{ box: HTMLElement, chart: Chart, hidden: Set<Series>, plot?: Plot }[]} */
let charts = [];
/** @type {{ min: number, max: number } | null} */
let zoom = null;

/** @param {string} name of a CSS variable */
function colourOf(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** Outlines of the marks, around the origin. A null lifts the pen. @type {Record<string, (number[] | null)[]>} */
const OUTLINES = {
  square: [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]],
  diamond: [[0, -1.5], [1.5, 0], [0, 1.5], [-1.5, 0], [0, -1.5]],
  triangle: [[0, -1.3], [1.2, 1], [-1.2, 1], [0, -1.3]],
  cross: [[-1.2, -1.2], [1.2, 1.2], null, [-1.2, 1.2], [1.2, -1.2]],
  plus: [[-1.5, 0], [1.5, 0], null, [0, -1.5], [0, 1.5]],
};

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Series} series
 * @param {number[][]} places in canvas pixels
 */
function drawMarks(pen, series, places) {
  const size = (places.length > 500 ? 1.8 : 2.6) * devicePixelRatio;
  pen.beginPath();
  for (const [x, y] of places) {
    const outline = OUTLINES[series.shape ?? ""];
    if (outline) {
      outline.forEach((corner, i) => corner && pen[outline[i - 1] ? "lineTo" : "moveTo"](x + corner[0] * size, y + corner[1] * size));
    } else {
      pen.moveTo(x + size, y);
      pen.arc(x, y, size, 0, 2 * Math.PI);
    }
  }
  pen.fillStyle = pen.strokeStyle = colourOf(series.colour);
  pen.lineWidth = 1.5 * devicePixelRatio;
  pen.setLineDash([]);
  pen[series.shape === "cross" || series.shape === "plus" ? "stroke" : "fill"]();
}

/**
 * uPlot draws lines itself. Marks and bars are drawn here.
 * @param {Plot} plot
 * @param {Series} series
 */
function drawShapes(plot, series) {
  const { ctx: pen, bbox: area } = plot;
  const places = series.points.map(([x, y]) => [plot.valToPos(x, "x", true), plot.valToPos(Math.max(y, plot.scales.y.min ?? 0), "y", true)]);
  pen.save();
  pen.beginPath();
  pen.rect(area.left - 4, area.top - 4, area.width + 8, area.height + 8);
  pen.clip();
  if (series.shape) drawMarks(pen, series, places);
  pen.fillStyle = colourOf(series.colour);
  series.barEnds?.forEach((end, i) => {
    const [x, y] = places[i];
    // A lone pause in its class must still show.
    const height = series.points[i][1] > 0 ? Math.max(area.top + area.height - y, 2) : 0;
    pen.fillRect(x + 1, area.top + area.height - height, plot.valToPos(end, "x", true) - x - 2, height);
  });
  pen.restore();
}

/**
 * @param {Axis} axis
 * @returns {import("uplot").Axis}
 */
function axisOptions(axis) {
  const lines = { stroke: colourOf("line"), width: 1 };
  /** @type {import("uplot").Axis} */
  const options = {
    stroke: colourOf("quiet"),
    font: "12px system-ui, sans-serif",
    grid: lines,
    ticks: lines,
    values: (_plot, values) => values.map((value) => (value === null ? "" : axis.text(value))),
  };
  if (axis.binary) options.incrs = POWERS_OF_TWO;
  if (axis.logarithmic) {
    options.filter = (_plot, values) => values;
    options.splits = (_plot, _axis, min, max) => {
      const factors = max / min > 300 ? [1] : max / min > 6 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 7];
      const decades = Array.from({ length: 20 }, (_, i) => 10 ** (i - 6));
      return decades.flatMap((decade) => factors.map((factor) => factor * decade)).filter((tick) => tick >= min && tick <= max);
    };
  }
  return options;
}

/**
 * Ticks fall on round times of the log's clock.
 * @param {Timeline} timeline
 * @returns {import("uplot").Axis}
 */
function timeAxisOptions(timeline) {
  const offset = timeline.start === null ? 0 : Date.parse(timeline.start) / 1e3 + timeline.zoneMinutes * 60;
  return {
    space: 90,
    incrs: TIME_STEPS,
    splits: (_plot, _axis, min, max, step) => {
      const first = Math.ceil((min + offset) / step) * step - offset;
      return Array.from({ length: Math.floor((max - first) / step) + 1 }, (_, i) => first + i * step);
    },
    values: (_plot, values, _axis, _space, step) => values.map((value) => clockText(timeline, value, step)),
  };
}

/**
 * The range of the values in view.
 * @param {Plot} plot
 * @param {Axis} axis
 * @param {Series[]} shown
 * @returns {[number, number]}
 */
function valueRange(plot, axis, shown) {
  const { min = -Infinity, max = Infinity } = plot.scales.x;
  const all = shown.flatMap((series) => series.points);
  // A line comes into view from its neighbours outside.
  const inView = shown.every((series) => series.shape) ? all.filter(([x]) => x >= min && x <= max) : all;
  const values = (inView.length > 0 ? inView : all).map((point) => point[1]).filter((value) => value > 0);
  const most = values.reduce((a, b) => Math.max(a, b), 0) || 1;
  return axis.logarithmic ? [values.reduce((a, b) => Math.min(a, b), most) / 1.5, most * 1.5] : [0, most * 1.08];
}

/**
 * Shows the details of the point nearest to the pointer.
 * @param {Plot} plot
 * @param {Chart} chart
 * @param {Series[]} shown
 * @param {HTMLElement} tip
 */
function showNearest(plot, chart, shown, tip) {
  const { left = -1, top = -1 } = plot.cursor;
  let nearest = { distance: 60, text: "" };
  for (const series of left < 0 ? [] : shown) {
    series.points.forEach((point, i) => {
      const across = plot.valToPos(point[0], "x") - left;
      const overBar = series.barEnds && across <= 0 && plot.valToPos(series.barEnds[i], "x") >= left;
      const distance = overBar ? 0 : Math.hypot(across, plot.valToPos(point[1], "y") - top);
      if (distance < nearest.distance) nearest = { distance, text: chart.describe(series, point, i) };
    });
  }
  tip.hidden = nearest.text === "";
  tip.textContent = nearest.text;
  const onLeft = left > plot.over.clientWidth / 2;
  tip.style.left = `${onLeft ? left - tip.offsetWidth - 12 : left + 12}px`;
  tip.style.top = `${top + 12}px`;
}

/** @param {{ min: number, max: number } | null} range */
function zoomTo(range) {
  zoom = range;
  for (const { plot, chart } of charts) {
    if (chart.timeline) plot?.setScale("x", range ?? { min: 0, max: chart.timeline.length });
  }
}

/**
 * @param {Series} series
 * @param {Set<Series>} hidden
 */
function legendEntry(series, hidden) {
  const swatch = element("canvas", "");
  [swatch.width, swatch.height] = [22 * devicePixelRatio, 12 * devicePixelRatio];
  const pen = /** @type {CanvasRenderingContext2D} */ (swatch.getContext("2d"));
  if (series.shape) {
    drawMarks(pen, series, [[swatch.width / 2, swatch.height / 2]]);
  } else {
    pen.strokeStyle = colourOf(series.colour);
    pen.lineWidth = (series.width ?? 1.5) * devicePixelRatio;
    pen.setLineDash(series.dash ?? []);
    pen.moveTo(0, swatch.height / 2);
    pen.lineTo(swatch.width, swatch.height / 2);
    pen.stroke();
  }
  const entry = element("button", "", swatch, series.label);
  entry.setAttribute("aria-pressed", String(!hidden.has(series)));
  entry.addEventListener("click", () => {
    if (!hidden.delete(series)) hidden.add(series);
    drawCharts();
  });
  return entry;
}

/**
 * @param {HTMLElement} box
 * @param {Chart} chart
 * @param {Set<Series>} hidden
 */
function drawChart(box, chart, hidden) {
  const { timeline, x, y } = chart;
  const shown = chart.series.filter((series) => !hidden.has(series));
  const tip = element("div", "tip");
  tip.hidden = true;
  /** @type {import("uplot").Options} */
  const options = {
    width: box.clientWidth,
    height: CHART_HEIGHT,
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: timeline !== undefined, setScale: false } },
    scales: {
      x: { time: false, distr: x.logarithmic ? 3 : 1, range: x.range ?? ((_plot, min, max) => [min, max]) },
      y: { distr: y.logarithmic ? 3 : 1, range: y.range ?? ((plot) => valueRange(plot, y, shown)) },
    },
    axes: [
      { ...axisOptions(x), ...(timeline ? timeAxisOptions(timeline) : {}), size: 32 },
      { ...axisOptions(y), size: 78 },
    ],
    series: [
      {},
      ...chart.series.map((series) => ({
        show: !hidden.has(series),
        stroke: colourOf(series.colour),
        width: series.shape || series.barEnds ? 0 : (series.width ?? 1.5),
        dash: series.dash,
        spanGaps: true,
        points: { show: false },
        ...(series.stepped ? { paths: uPlot.paths.stepped?.({ align: -1 }) } : {}),
      })),
    ],
    hooks: {
      draw: [(plot) => shown.forEach((series) => drawShapes(plot, series))],
      setCursor: [(plot) => showNearest(plot, chart, shown, tip)],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          if (width > 4) zoomTo({ min: plot.posToVal(left, "x"), max: plot.posToVal(left + width, "x") });
        },
      ],
    },
  };
  box.replaceChildren();
  const data = uPlot.join(chart.series.map(({ points }) => [points.map((point) => point[0]), points.map((point) => point[1])]));
  const plot = new uPlot(options, data, box);
  plot.over.append(tip);
  if (timeline) {
    plot.over.addEventListener("dblclick", () => zoomTo(null));
    box.append(element("div", "legend", ...chart.series.map((series) => legendEntry(series, hidden))));
  }
  return plot;
}

/**
 * The place for a chart, which drawCharts() fills once it is on the page. Null without points.
 * @param {Chart} chart
 */
function chartBox(chart) {
  const series = chart.series.filter(({ points }) => points.length > 0);
  if (series.length === 0) return null;
  const box = element("div", "chart");
  charts.push({ box, chart: { ...chart, series }, hidden: new Set() });
  return box;
}

function drawCharts() {
  for (const entry of charts) entry.plot?.destroy();
  for (const entry of charts) entry.plot = drawChart(entry.box, entry.chart, entry.hidden);
  zoomTo(zoom);
}

function forgetCharts() {
  for (const { plot } of charts) plot?.destroy();
  charts = [];
  zoom = null;
}
