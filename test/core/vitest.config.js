import { defineConfig } from "vitest/config";

// These tests call pure functions, so they need no build, sandbox or isolation.
export default defineConfig({ test: { include: ["test/core/**/*.test.js"], isolate: false } });
