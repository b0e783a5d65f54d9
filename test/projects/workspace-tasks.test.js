import { expect, test } from "vitest";
import { workspaceTasksOf } from "../../src/projects/workspace-tasks.ts";

const member = (name, ...dependencies) => ({
  name: `@shop/${name}`,
  dir: `packages/${name}`,
  dependencies,
  scripts: { build: "", test: "" },
});
const graph = { test: ["^build"], build: ["^build"] };
const monorepo = {
  dir: ".",
  members: [member("app", "@shop/core"), member("core")],
  turbo: graph,
  nx: graph,
};
const BOTH = "core test, app test";
const BUILT = "core test, core build, app test";

test.each([
  ["pnpm --color -r run test", BOTH],
  ["pnpm --filter @shop/* test", BOTH],
  ["pnpm --filter ./packages/app test", "app test"],
  ["pnpm -r --filter=!@shop/app test", "core test"],
  ["npm test --workspaces --if-present", BOTH],
  ["npm run test -w packages/core", "core test"],
  ["yarn workspaces foreach -Apt run test", BOTH],
  ["yarn workspace @shop/app test", "app test"],
  ["turbo run test --concurrency 2", BUILT],
  ["npx turbo test --filter=@shop/app", "core build, app test"],
  ["nx run-many -t test", BUILT],
  ["lerna run test --stream", BUILT],
  ["npm test", undefined],
  ["pnpm --filter ...[main] test", undefined],
  ["pnpm -r exec jest", undefined],
  ["pnpm -r run build --stub", undefined],
  ["turbo run test -- --coverage", undefined],
  ["nx affected -t test", undefined],
])("%s comes to %s", (command, expected) => {
  const tasks = workspaceTasksOf(command.split(" "), monorepo);
  expect(tasks?.map(({ member, script }) => `${member.dir.slice(9)} ${script}`).join(", ")).toBe(expected);
});
