// `.ci/run` installs these packages under target/, and finds them through NODE_PATH.
const js = require("@eslint/js");
const globals = require("globals");

const parsesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

module.exports = [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-eval": "error", "no-shadow": "error" } },
  { files: ["**/*.cjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["templates/page/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...parsesMarkup.map((property) => ({ property }))],
      // The modules are joined into one, so a name must be the same in each.
      "no-restricted-syntax": [
        "error",
        "ImportDefaultSpecifier, ImportNamespaceSpecifier, ExportDefaultDeclaration, ExportSpecifier",
      ],
    },
  },
];
