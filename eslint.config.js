import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig(
  // The scripts elsewhere are shaders in users' dialects.
  globalIgnores(["*/", "!parity/", "!tests/", "tests/*/", "!tests/pages/"]),
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["tests/pages/**"], languageOptions: { globals: globals.node } },
);
