// Run from the repository's root, as scripts/lint does.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { files: ['**/*.mjs'], languageOptions: { globals: { ...globals.node, document: 'readonly' } } },
  // The report's scripts share their names, which tsc checks across the files.
  { files: ['**/*.js'], languageOptions: { sourceType: 'script' }, rules: { 'no-undef': 'off' } },
];
