// A stop in words.
import { momentText } from "./clock.js";
import { spanText } from "./units.js";

/**
 * "Pause Full (System.gc())"
 * @param {Pause} pause
 */
function pauseText({ name, cause }) {
  return cause ? `${name} (${cause})` : name;
}

/**
 * What most of its time went to.
 * @param {Stop} stop
 */
export function stopName(stop) {
  if (stop.isSlowToReach) return "Time to safepoint";
  if (stop.sort !== "safepoint" && stop.longest) return pauseText(stop.longest);
  return stop.safepoint?.operation ? `Safepoint ${stop.safepoint.operation}` : "Safepoint";
}

/**
 * Its parts, where it has several.
 * @param {Stop} stop
 */
export function stopParts(stop) {
  const { safepoint, pauses, duration } = stop;
  const reach =
    safepoint && safepoint.reach >= duration / 100
      ? [`${spanText(safepoint.reach)} waiting for all threads to stop`]
      : [];
  if (pauses.length === 1 && spanText(pauses[0].duration) === spanText(duration)) return reach;
  const work = pauses.map((pause) => `${spanText(pause.duration)} in ${pauseText(pause)}`);
  if (safepoint && pauses.length === 0 && stop.isSlowToReach)
    work.push(
      `${spanText(duration - safepoint.reach)} in ${safepoint.operation || "its operation"}`,
    );
  return [...reach, ...work];
}

/**
 * "gc.log.2:120", without the folder.
 * @param {Stop} stop
 */
export function stopPosition({ sort, safepoint, longest, file }) {
  const line = (sort === "safepoint" ? safepoint : longest)?.line ?? NaN;
  return Number.isNaN(line) ? "" : `${file.replace(/.*[/\\]/, "")}:${line}`;
}

/**
 * For a tip.
 * @param {Stop} stop
 * @param {Clock | null} clock
 */
export function describeStop(stop, clock) {
  const gcId =
    stop.sort !== "stall" && stop.longest && !Number.isNaN(stop.longest.gcId)
      ? `GC ${stop.longest.gcId}`
      : "";
  return [
    `${spanText(stop.duration)}: ${stopName(stop)}`,
    ...stopParts(stop),
    clock && momentText(clock, stop.start),
    [gcId, stopPosition(stop)].filter(Boolean).join(", "),
  ]
    .filter(Boolean)
    .join("\n");
}
