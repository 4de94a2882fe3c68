import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {rules: {'eqeqeq': 'error', 'prefer-const': 'error', 'max-len': ['error', 120]}},
  {files: ['tests/**'], languageOptions: {globals: globals.node}},
  {
    files: ['tools/station/page/**'],
    languageOptions: {globals: {...globals.browser, Dygraph: 'readonly'}},
    rules: {
      // Names and lessons are the users' text, and must never be taken for markup.
      'no-restricted-properties': [
        'error', {property: 'innerHTML'}, {property: 'outerHTML'}, {property: 'insertAdjacentHTML'},
      ],
    },
  },
];
