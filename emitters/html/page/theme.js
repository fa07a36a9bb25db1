// Light or dark.

/** @param {string} name of a CSS variable */
export function colourOf(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * Follows the system's light or dark, until the button is used. Paper is always light.
 * @param {() => void} redraw
 */
export function manageTheme(redraw) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let dark = system.matches;
  const apply = (/** @type {boolean} */ on) => {
    document.documentElement.classList.toggle("dark", on);
    redraw();
  };
  system.addEventListener("change", () => apply((dark = system.matches)));
  document.getElementById("theme")?.addEventListener("click", () => apply((dark = !dark)));
  // This fires once the page is laid out for paper, so the charts take its width.
  matchMedia("print").addEventListener("change", ({ matches }) => apply(dark && !matches));
  addEventListener("beforeprint", () =>
    document.querySelectorAll("details").forEach((details) => (details.open = true)),
  );
  apply(dark);
}
