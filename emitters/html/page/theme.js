// Light, dark, or for paper.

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
  const apply = (onPaper = false) => {
    document.documentElement.classList.toggle("dark", dark && !onPaper);
    document.documentElement.classList.toggle("paper", onPaper);
    redraw();
  };
  const choose = (/** @type {boolean} */ wantsDark) => {
    dark = wantsDark;
    apply();
  };
  system.addEventListener("change", () => {
    // While it prints, a browser says that the system is light.
    if (!document.documentElement.classList.contains("paper")) choose(system.matches);
  });
  document.getElementById("theme")?.addEventListener("click", () => choose(!dark));

  // The charts are drawn at the paper's width first. Otherwise the browser would shrink the whole
  // page until the screen's fit.
  /** @type {HTMLDetailsElement[]} */
  let opened = [];
  addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll("details")].filter(({ open }) => !open);
    for (const details of opened) details.open = true;
    apply(true);
  });
  addEventListener("afterprint", () => {
    for (const details of opened) details.open = false;
    apply();
  });
  apply();
}
