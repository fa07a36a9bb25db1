// Says what time is in view, and has the buttons that change it. It stays on the screen.
import { panBy, zoomBy } from "./address.js";
import { shortMomentText, zoneText } from "./clock.js";
import { button, element, fill, withAttributes } from "./dom.js";
import { spanText } from "./units.js";

/**
 * @param {Zoom} zoom
 * @param {string} whole what there is without a zoom, such as "run"
 * @returns {Part}
 */
export function zoomBar(zoom, whole) {
  const { clock } = zoom;
  const control = (
    /** @type {string} */ label,
    /** @type {string} */ sign,
    /** @type {() => void} */ act,
  ) => withAttributes(button("button sign", act, sign), { "aria-label": label, title: label });
  const earlier = control("Earlier", "←", () => panBy(zoom, -1));
  const later = control("Later", "→", () => panBy(zoom, 1));
  const closer = control("Zoom in", "+", () => zoomBy(zoom, 0.5));
  const wider = control("Zoom out", "−", () => zoomBy(zoom, 2));
  const reset = button("button reset", () => zoom.go(null), `Show the whole ${whole}`);
  const status = withAttributes(element("p", ""), { role: "status" });
  const node = element(
    "div",
    "zoom-bar",
    status,
    element("div", "controls", earlier, later, closer, wider, reset),
  );

  const update = () => {
    const { from, to } = zoom.shown();
    const times = `${shortMomentText(clock, from)} to ${shortMomentText(clock, to)}${clock.date === null ? "" : ` ${zoneText(clock)}`}`;
    fill(
      status,
      element(
        "strong",
        "",
        zoom.isWhole() ? `The whole ${whole}` : `Zoomed to ${spanText(to - from)}`,
      ),
      " ",
      element("span", "quiet", times),
    );
    node.classList.toggle("zoomed", !zoom.isWhole());
    // A button that is really disabled would lose the keyboard's focus.
    withAttributes(earlier, { "aria-disabled": from <= clock.from });
    withAttributes(later, { "aria-disabled": to >= clock.to });
    for (const needsZoom of [wider, reset])
      withAttributes(needsZoom, { "aria-disabled": zoom.isWhole() });
  };
  return { node, update };
}
