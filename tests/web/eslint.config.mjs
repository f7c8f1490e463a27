// For all TypeScript and JavaScript. Run it from the top of the project, as ./dev lint does.

import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["**/*.ts", "**/*.tsx"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: "client/web/tsconfig.json", tsconfigRootDir: process.cwd() } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      // Users' text must stay text.
      "no-restricted-syntax": [
        "error",
        ":matches(Identifier, JSXIdentifier)[name=/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]",
      ],
    },
  },
  // A test has code for both sides.
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["tests/web/*.mjs"],
    ignores: ["tests/web/clean_up.mjs"],
    rules: { "no-restricted-properties": ["error", { object: "t", property: "after", message: "Use cleanUp." }] },
  },
);
