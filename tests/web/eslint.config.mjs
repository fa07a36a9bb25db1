// Run from the repository's root, as scripts/lint does.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.browser, uPlot: "readonly" } } },
  {
    files: ["**/worker.js"],
    languageOptions: { globals: { ...globals.worker, startProgram: "readonly" } },
  },
];
