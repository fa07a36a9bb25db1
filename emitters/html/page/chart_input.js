// Mouse, finger and keyboard on a chart.
import { panBy, zoomBy } from "./address.js";

export const KEYS_HELP = "← and → go from point to point.";
export const ZOOM_KEYS_HELP = `${KEYS_HELP} + and − zoom, Shift with an arrow moves, and Escape shows everything.`;

/** @param {import("./chart_tip.js").Target | null} target */
function followLink(target) {
  const address = target?.series.link?.(target.point);
  if (address) location.hash = address;
}

/** @param {import("./chart_tip.js").Target | null} target */
function middleOf(target) {
  return target ? (target.point.x + (target.point.end ?? target.point.x)) / 2 : undefined;
}

/**
 * Pointing shows the nearest point. Dragging sideways zooms, and a double click goes back.
 * @param {HTMLElement} box
 * @param {import("./chart_tip.js").ChartTip} tip
 * @param {Zoom} [zoom]
 */
export function takePointer(box, tip, zoom) {
  const LEAST_DRAG = 8;
  /** @type {number | null} */
  let dragStart = null;
  const placeOf = (/** @type {PointerEvent} */ event) => {
    const area = tip.plot?.over.getBoundingClientRect() ?? new DOMRect();
    return {
      x: Math.min(Math.max(event.clientX - area.left, 0), area.width),
      y: event.clientY - area.top,
    };
  };
  const select = (/** @type {number} */ from, /** @type {number} */ to) =>
    tip.plot?.setSelect(
      {
        left: Math.min(from, to),
        width: Math.abs(to - from),
        top: 0,
        height: tip.plot.over.clientHeight,
      },
      false,
    );
  const endDrag = () => {
    dragStart = null;
    select(0, 0);
  };

  box.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    dragStart = placeOf(event).x;
    box.setPointerCapture(event.pointerId);
  });
  box.addEventListener("pointermove", (event) => {
    const { x, y } = placeOf(event);
    if (zoom && dragStart !== null && Math.abs(x - dragStart) >= LEAST_DRAG) {
      tip.show(null);
      select(dragStart, x);
    } else if (event.pointerType === "mouse") {
      tip.show(tip.nearest(x, y, 40));
    }
  });
  box.addEventListener("pointerup", (event) => {
    const [start, { x, y }, { plot, target: before }] = [dragStart, placeOf(event), tip];
    endDrag();
    if (start === null || !plot) return;
    if (Math.abs(x - start) >= LEAST_DRAG) {
      zoom?.go({
        from: plot.posToVal(Math.min(start, x), "x"),
        to: plot.posToVal(Math.max(start, x), "x"),
      });
      return;
    }
    // A finger cannot hover, so its first tap only shows the tip.
    const target = tip.nearest(x, y, event.pointerType === "mouse" ? 4 : 40);
    if (target && target.point === before?.point) followLink(target);
    if (event.pointerType !== "mouse") tip.show(target);
  });
  box.addEventListener("pointercancel", endDrag);
  box.addEventListener(
    "pointerleave",
    ({ pointerType }) => pointerType === "mouse" && tip.show(null),
  );
  box.addEventListener("dblclick", () => zoom?.go(null));
}

/**
 * @param {HTMLElement} box
 * @param {import("./chart_tip.js").ChartTip} tip
 * @param {Zoom} [zoom]
 */
export function takeKeys(box, tip, zoom) {
  /** @type {Record<string, () => void>} */
  const actions = {
    ArrowLeft: () => tip.step(-1),
    ArrowRight: () => tip.step(1),
    PageUp: () => tip.step(-20),
    PageDown: () => tip.step(20),
    Home: () => tip.step(-Infinity),
    End: () => tip.step(Infinity),
    Enter: () => followLink(tip.target),
    Escape: () => (zoom && !zoom.isWhole() ? zoom.go(null) : tip.show(null)),
  };
  if (zoom) {
    actions["+"] = actions["="] = () => zoomBy(zoom, 0.5, middleOf(tip.target));
    actions["-"] = () => zoomBy(zoom, 2, middleOf(tip.target));
    actions.ShiftArrowLeft = () => panBy(zoom, -1);
    actions.ShiftArrowRight = () => panBy(zoom, 1);
  }
  box.addEventListener("keydown", (event) => {
    const action = (event.shiftKey && actions[`Shift${event.key}`]) || actions[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  box.addEventListener("blur", () => tip.show(null));
}
