import fs from "node:fs";
import { expect, test } from "vitest";
import { Slot } from "../../src/workspace/slots.ts";
import { Project, tempDir } from "../support/project.js";

test("a new slot takes the caches that CI restored, and never those of a slot in use", () => {
  const pool = new Project(tempDir()).write({ "restored/cache/cargo/lib.rlib": "built" });
  const [first, second] = [Slot.create(pool.root), Slot.create(pool.root)];
  expect(fs.readFileSync(first.path("cache/cargo/lib.rlib"), "utf8")).toBe("built");
  expect([fs.existsSync(second.path("cache")), Slot.allIn(pool.root).length]).toEqual([false, 2]);
});
