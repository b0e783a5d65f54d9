import { defineConfig } from "vitest/config";
import { PAGE_ASSETS } from "./scripts/lib/page-assets.mjs";

export default defineConfig({
  define: PAGE_ASSETS,
  test: {
    include: ["test/**/*.test.js"],
    exclude: ["test/fixtures/**"],
    globalSetup: "test/support/build.js",
    setupFiles: "test/support/environment.js",
    // Tests start real compilers and test runners. The limit only ends a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
  },
});
