import { defineConfig } from "vitest/config";
import { PAGE_ASSETS } from "./scripts/lib/page-assets.mjs";

export default defineConfig({
  define: PAGE_ASSETS,
  // Node 20 lacks `await using`, so the tests are compiled like the source.
  oxc: { include: /\.[jt]s$/, exclude: /node_modules/, target: "node20" },
  test: {
    include: ["test/**/*.test.js"],
    exclude: ["test/fixtures/**"],
    globalSetup: "test/support/build.js",
    setupFiles: "test/support/environment.js",
    // Tests start real compilers and test runners. The limit only ends a hang.
    testTimeout: 300_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
  },
});
