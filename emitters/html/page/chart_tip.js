// Pointing at a chart's points, and the tip that describes one.
import { placeOf, rowHeight } from "./chart_marks.js";
import { element, fill, withAttributes } from "./dom.js";

/** @typedef {{ series: Series, point: Point }} Target */

export class ChartTip {
  node = withAttributes(element("div", "tip"), { role: "status", hidden: "" });
  ring = withAttributes(element("div", "ring"), { hidden: "" });
  /** @type {Target | null} */
  target = null;
  /** @type {Plot | null} */
  plot = null;
  /** @type {Series[]} */
  #series = [];
  /** @type {Target[] | null} */
  #inOrder = null;

  /**
   * The point that was chosen stays so, if the new plot has it.
   * @param {Plot} plot
   * @param {Series[]} series
   */
  moveTo(plot, series) {
    const chosen = this.target;
    this.show(null);
    this.plot = plot;
    this.#series = series.filter(({ describe }) => describe);
    this.#inOrder = null;
    plot.over.append(this.ring);
    const same = this.#series.find(({ label }) => label === chosen?.series.label);
    const point = same?.points.find(({ x, y }) => x === chosen?.point.x && y === chosen.point.y);
    if (same && point) this.show({ series: same, point });
  }

  /**
   * @param {number} x in pixels from the corner of the axes
   * @param {number} y
   * @param {number} reach
   */
  nearest(x, y, reach) {
    /** @type {Target | null} */
    let found = null;
    const { plot } = this;
    if (!plot) return found;
    for (const series of this.#series) {
      // A bar is hit at any height, and a strip anywhere in its row.
      const slack =
        series.draw === "bars"
          ? Infinity
          : series.draw === "strips"
            ? rowHeight(plot, false) / 2
            : 0;
      for (const point of series.points) {
        const { left, right, top } = placeOf(plot, point, false);
        const distance = Math.hypot(
          Math.max(left - x, x - right, 0),
          Math.max(Math.abs(top - y) - slack, 0),
        );
        if (distance <= reach) [found, reach] = [{ series, point }, distance];
      }
    }
    return found;
  }

  /** @param {number} by points to the right, or to the left if negative */
  step(by) {
    this.#inOrder ??= this.#series
      .flatMap((series) =>
        series.points.filter(({ y }) => !Number.isNaN(y)).map((point) => ({ series, point })),
      )
      .sort((a, b) => a.point.x - b.point.x);
    const all = this.#inOrder;
    const now = this.target
      ? all.findIndex(({ point }) => point === this.target?.point)
      : by > 0
        ? -1
        : all.length;
    this.show(all[Math.min(Math.max(now + by, 0), all.length - 1)] ?? null);
  }

  /** @param {Target | null} target */
  show(target) {
    const { node, ring, plot } = this;
    this.target = target;
    node.hidden = ring.hidden = target === null;
    if (!target || !plot || !node.parentElement) return;
    fill(node, target.series.describe?.(target.point) ?? "");
    const { left, right, top } = placeOf(plot, target.point, false);
    ring.style.left = `${(left + right) / 2}px`;
    ring.style.top = `${top}px`;

    // Beside the point if there is room, else under it, and never off the chart's box.
    node.style.left = "0";
    const [x, y] = [plot.over.offsetLeft + (left + right) / 2, plot.over.offsetTop + top];
    const lastPlace = node.parentElement.clientWidth - node.offsetWidth;
    const beside = x + 14 <= lastPlace ? x + 14 : x - 14 - node.offsetWidth;
    node.style.left = `${Math.max(Math.min(beside, lastPlace), 0)}px`;
    node.style.top = `${y + 14}px`;
  }
}
