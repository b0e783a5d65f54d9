import { defineConfig } from "vitest/config";

// These tests call pure functions, so they need neither a build nor a sandbox.
export default defineConfig({ test: { include: ["test/core/**/*.test.js"] } });
