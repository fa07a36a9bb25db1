// The paths of the series that uPlot has no style for: marks with a length, bars and strips.
import { colourOf } from "./theme.js";

/**
 * Around the origin. A null lifts the pen.
 * @type {Record<string, (number[] | null)[]>}
 */
const OUTLINES = {
  square: [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
    [-1, -1],
  ],
  diamond: [
    [0, -1.5],
    [1.5, 0],
    [0, 1.5],
    [-1.5, 0],
    [0, -1.5],
  ],
  triangle: [
    [0, -1.3],
    [1.2, 1],
    [-1.2, 1],
    [0, -1.3],
  ],
  cross: [[-1.2, -1.2], [1.2, 1.2], null, [-1.2, 1.2], [1.2, -1.2]],
  plus: [[-1.5, 0], [1.5, 0], null, [0, -1.5], [0, 1.5]],
};

/** @param {Series} series */
export function isLine({ draw }) {
  return draw === "line" || draw === "steps";
}

/**
 * Where a point is, cut to the axes.
 * @param {Plot} plot
 * @param {Point} point
 * @param {boolean} onCanvas else in the pixels of the page, from the corner of the axes
 */
export function placeOf(plot, { x, y, end = x }, onCanvas) {
  const { min: first = 0, max: last = 0 } = plot.scales.x;
  const across = (/** @type {number} */ value) =>
    plot.valToPos(Math.min(Math.max(value, first), last), "x", onCanvas);
  return {
    left: across(x),
    right: across(end),
    top: plot.valToPos(Math.max(y, plot.scales.y.min ?? 0), "y", onCanvas),
  };
}

/**
 * Of a chart of strips.
 * @param {Plot} plot
 * @param {boolean} onCanvas
 */
export function rowHeight(plot, onCanvas) {
  return Math.abs(plot.valToPos(1, "y", onCanvas) - plot.valToPos(0, "y", onCanvas));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} shape
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function drawMark(pen, shape, x, y, size) {
  const outline = OUTLINES[shape];
  pen.beginPath();
  if (!outline) pen.arc(x, y, shape === "ring" ? 1.7 * size : size, 0, 2 * Math.PI);
  outline?.forEach(
    (corner, i) =>
      corner &&
      pen[outline[i - 1] ? "lineTo" : "moveTo"](x + corner[0] * size, y + corner[1] * size),
  );
  pen[shape === "ring" || outline?.includes(null) ? "stroke" : "fill"]();
}

/**
 * @param {Plot} plot
 * @param {Series} series
 * @param {boolean} isCrowded
 */
function drawMarks(plot, { points, draw, shaded }, isCrowded) {
  const { ctx: pen, bbox: area } = plot;
  const size = (isCrowded ? 1.8 : 3) * devicePixelRatio;
  const taken = new Set();
  for (const point of points) {
    const { left, right, top } = placeOf(plot, point, true);
    if (shaded && right - left >= devicePixelRatio) {
      pen.globalAlpha = 0.2;
      pen.fillRect(left, top, right - left, area.top + area.height - top);
      pen.globalAlpha = 1;
    }
    if (right - left > 2 * size)
      pen.fillRect(
        left,
        top - devicePixelRatio / 2,
        right - left,
        (shaded ? 2 : 1) * devicePixelRatio,
      );
    // A second mark on the same pixel would change nothing.
    const pixel = Math.round((left + right) / 2) * 65536 + Math.round(top);
    if (!taken.has(pixel)) drawMark(pen, draw, (left + right) / 2, top, size);
    taken.add(pixel);
  }
}

/**
 * @param {Plot} plot
 * @param {Series} series
 */
function drawBars(plot, { points }) {
  const bottom = plot.bbox.top + plot.bbox.height;
  for (const point of points) {
    const { left, right, top } = placeOf(plot, point, true);
    // A lone pause in its class must still show.
    const height = Math.max(bottom - top, 2 * devicePixelRatio);
    plot.ctx.fillRect(left + 1, bottom - height, Math.max(right - left - 2, 1), height);
  }
}

/**
 * @param {Plot} plot
 * @param {Series} series
 */
function drawStrips(plot, { points, thickness = 1, width = 1 }) {
  const height = thickness * rowHeight(plot, true);
  for (const point of points) {
    const { left, right, top } = placeOf(plot, point, true);
    plot.ctx.fillRect(
      left,
      top - height / 2,
      Math.max(right - left, width * devicePixelRatio),
      height,
    );
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 */
function takeColour(pen, colour) {
  pen.fillStyle = pen.strokeStyle = colourOf(colour);
  pen.lineWidth = 1.5 * devicePixelRatio;
  pen.setLineDash([]);
}

/**
 * @param {Plot} plot
 * @param {Series[]} all
 */
export function drawShapes(plot, all) {
  plot.ctx.save();
  for (const series of all.filter((one) => !isLine(one))) {
    takeColour(plot.ctx, series.colour);
    if (series.draw === "bars") drawBars(plot, series);
    else if (series.draw === "strips") drawStrips(plot, series);
    else drawMarks(plot, series, series.points.length > plot.width / 3);
  }
  plot.ctx.restore();
}

/**
 * @param {Plot} plot
 * @param {Band[]} bands
 */
export function drawBands(plot, bands) {
  const {
    ctx: pen,
    bbox: area,
    scales: {
      x: { min = 0, max = 0 },
    },
  } = plot;
  pen.save();
  for (const { from, to, colour } of bands.filter((band) => band.to >= min && band.from <= max)) {
    const { left, right } = placeOf(plot, { x: from, end: to, y: 0 }, true);
    pen.fillStyle = colourOf(colour);
    pen.fillRect(left, area.top, from === to ? 2 * devicePixelRatio : right - left, area.height);
  }
  pen.restore();
}

/**
 * A sample of a series, for its legend.
 * @param {Series} series
 */
export function swatchOf(series) {
  const canvas = document.createElement("canvas");
  const [width, height] = ([canvas.width, canvas.height] = [
    22 * devicePixelRatio,
    12 * devicePixelRatio,
  ]);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  takeColour(pen, series.colour);
  if (isLine(series)) {
    pen.lineWidth = (series.width ?? 1.5) * devicePixelRatio;
    pen.setLineDash((series.dash ?? []).map((length) => length * devicePixelRatio));
    pen.moveTo(0, height / 2);
    pen.lineTo(width, height / 2);
    pen.stroke();
  } else if (series.draw === "bars" || series.draw === "strips") {
    const thickness = (series.thickness ?? 1) * height;
    pen.fillRect(width / 3, (height - thickness) / 2, width / 3, thickness);
  } else {
    drawMark(pen, series.draw, width / 2, height / 2, 3.4 * devicePixelRatio);
  }
  return canvas;
}
