// Making the page's elements. Strings become text nodes, so nothing from an input is read as markup.

/** @typedef {Node | string | null} Child */

/** Characters that set the direction of writing, and so can make a name read as another. */
export const directionMarks = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

/**
 * With those characters spelt out.
 * @param {string} text
 */
function visibleText(text) {
  return text.replace(
    directionMarks,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, ...children);
  return made;
}

/**
 * Replaces what `parent` holds.
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const shown = children.filter((child) => child !== null);
  parent.replaceChildren(
    ...shown.map((child) => (typeof child === "string" ? visibleText(child) : child)),
  );
}

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Record<string, string | number | boolean>} attributes
 */
export function withAttributes(made, attributes) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/**
 * @param {string} address
 * @param {...Child} children
 */
export function link(address, ...children) {
  return withAttributes(element("a", "", ...children), { href: address });
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {...Child} children
 */
export function button(className, onClick, ...children) {
  const made = withAttributes(element("button", className, ...children), { type: "button" });
  made.addEventListener("click", onClick);
  return made;
}

/**
 * Keeps a line from breaking after the dash that starts an option, or inside a date.
 * @param {string} text
 */
function withWholeOptions(text) {
  return text
    .split(/(?<=^|\s)(--?\w+|\d{4}-\d\d-\d\d)/)
    .map((part, i) => (i % 2 === 1 ? element("span", "unbroken", part) : part));
}

/**
 * A paragraph, in which what stands between backticks is code. One that follows a letter is part of
 * a .NET name, as in List`1.
 * @param {string} text
 */
export function paragraph(text, className = "") {
  return element(
    "p",
    className,
    ...text
      .split(/(?<!\w)`([^`]+)`/)
      .flatMap((part, i) => (i % 2 === 1 ? element("code", "", part) : withWholeOptions(part))),
  );
}

/**
 * Something to copy to a command line.
 * @param {string[]} words
 */
export function command(words) {
  return element("code", "command", ...withWholeOptions(words.join(" ")));
}

/** @param {string} text */
export function note(text) {
  return text ? paragraph(text, "note") : null;
}

/**
 * Null when there is nothing to put in it.
 * @param {string} title
 * @param {string} explanation
 * @param {...Child} content
 */
export function card(title, explanation, ...content) {
  if (content.every((part) => part === null)) return null;
  return element("section", "card", element("h3", "", title), note(explanation), ...content);
}

/**
 * Cards side by side, where there is room.
 * @param {...Child} cards
 */
export function pair(...cards) {
  return cards.every((part) => part === null) ? null : element("div", "pair", ...cards);
}

/**
 * Cards under a heading. Null when there are none.
 * @param {string} title
 * @param {...Child} cards
 */
export function chapter(title, ...cards) {
  return cards.every((part) => part === null)
    ? null
    : element("div", "chapter", element("h2", "", title), ...cards);
}

/** @param {Fact[]} facts */
export function factList(facts) {
  if (facts.length === 0) return null;
  return element(
    "dl",
    "",
    ...facts.flatMap(([label, text]) => [
      element("dt", "", label),
      element("dd", "", paragraph(text)),
    ]),
  );
}

/**
 * @param {string} tone a severity, "good" or "quiet"
 * @param {string} text
 */
export function badge(tone, text = tone) {
  return element("span", `badge is-${tone}`, text);
}

/**
 * A badge beside what it is about.
 * @param {HTMLElement} sign
 * @param {...Child} content
 */
export function signed(sign, ...content) {
  return element("div", "finding", sign, element("div", "", ...content));
}

/** @param {string} text */
export function warning(text) {
  return signed(badge("warning"), paragraph(text));
}

/**
 * A sentence, from a clause of the command's messages.
 * @param {string} clause
 */
export function sentence(clause) {
  return `${clause[0].toUpperCase()}${clause.slice(1)}.`;
}
