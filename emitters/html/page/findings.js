// What `diagnose` finds. The leading cause comes first and in full, and each has its effects under it.
import { addressOfEvent, addressOfRise } from "./address.js";
import { momentText, shortMomentText } from "./clock.js";
import { badge, command, element, link, paragraph, warning } from "./dom.js";

/** Their rise shows on the chart of the heap. */
const HEAP_RULES = ["memory-leak", "rising-heap"];

/**
 * @param {Run} run
 * @param {Finding} finding
 */
function placeOf(run, { rule, start, duration, rise, position }) {
  const { clock } = run;
  const file = position && `, in ${position.replace(/.*[/\\]/, "")}`;
  if (clock && rise) {
    const [from, to] = rise;
    const address = addressOfRise(run, { from, to }, HEAP_RULES.includes(rule) ? "heap" : null);
    return element(
      "p",
      "note",
      rule,
      ", from ",
      link(address, `${shortMomentText(clock, from)} to ${shortMomentText(clock, to)}`),
      file,
    );
  }
  const moment =
    clock && start !== null
      ? link(addressOfEvent(run, start, duration), momentText(clock, start))
      : null;
  return element("p", "note", rule, moment && ", at ", moment, file);
}

/** @param {Finding} finding */
function adviceOf({ advice, flags }) {
  return [paragraph(advice), flags.length > 0 ? element("p", "", "Try ", command(flags)) : null];
}

/**
 * @param {Run} run
 * @param {Finding} cause
 * @param {boolean} leads
 */
function causeWithEffects(run, cause, leads) {
  const effects = run.findings.filter(({ causedBy }) => causedBy === cause.rule);
  const [headline, detail] = cause.message.split(/(?<=\.) (?=[A-Z])(.*)/s);
  const advice =
    leads || !cause.advice
      ? adviceOf(cause)
      : [element("details", "", element("summary", "", "What to do"), ...adviceOf(cause))];
  return element(
    "div",
    `finding ${leads ? `leads is-${cause.severity}` : ""}`,
    badge(cause.severity),
    element(
      "div",
      "",
      paragraph(headline, "message"),
      detail ? paragraph(detail) : null,
      ...advice,
      placeOf(run, cause),
      element(
        "details",
        "",
        element("summary", "", "Evidence"),
        ...cause.evidence.map((line) => element("p", "note", line)),
      ),
      effects.length > 0 ? element("p", "explains", "It explains:") : null,
      effects.length > 0
        ? element(
            "ul",
            "",
            ...effects.map((effect) =>
              element("li", "", paragraph(effect.message), placeOf(run, effect)),
            ),
          )
        : null,
    ),
  );
}

/** @param {Run} run */
export function findings(run) {
  const causes = run.findings.filter(({ causedBy }) => !causedBy);
  const open = run.undecided.length;
  const none = `${run.noFindings}${open > 0 ? ` It cannot decide ${open} of the checks, which are listed at the end.` : ""}`;
  return element(
    "section",
    "card findings",
    element("h2", "unseen", "Findings"),
    ...(causes.length > 0
      ? causes.map((cause, i) => causeWithEffects(run, cause, i === 0))
      : [paragraph(none, "message")]),
    run.doubts ? warning(`Incomplete: ${run.doubts}.`) : null,
  );
}
