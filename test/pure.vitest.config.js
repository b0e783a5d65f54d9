import { defineConfig } from "vitest/config";

// The tests of the code that proofmark.yaml mutates. They call pure functions, so they need no build or isolation.
export default defineConfig({
  test: {
    include: [
      "test/core/**/*.test.js",
      "test/gates/review/rules/*.test.js",
      "test/models/{anchor,listing,outline,replies}.test.js",
    ],
    isolate: false,
  },
});
