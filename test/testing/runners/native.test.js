import { expect } from "vitest";
import { ctest } from "../../../src/testing/runners/ctest.ts";
import { project } from "../../support/project.js";
import { runIn, testRunner } from "../../support/runners.js";
import { testWith } from "../../support/tools.js";

const add = (body) => ({ "add.c": `int add(int a, int b) { return ${body}; }\n` });
const sources = {
  ...add("a + b"),
  "tests/add_test.c": "#include <assert.h>\nint add(int, int);\nint main(void) { assert(add(1, 2) == 3); }\n",
};

testRunner(ctest, {
  needs: ["cmake", "cc"],
  files: {
    ...sources,
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.21)
project(calc C)
enable_testing()
add_executable(add_test add.c tests/add_test.c)
add_test(NAME adds COMMAND add_test)
add_test(NAME other COMMAND true)
add_test(NAME later COMMAND false)
set_tests_properties(later PROPERTIES DISABLED TRUE)
`,
  },
  fault: add("a - b"),
  finds: "tests/add_test.c:3",
  results: ["failed adds", "passed other", "skipped later"],
  selects: [
    [{ names: ["other"] }, ["other"]],
    [{ bail: true }, ["adds"]],
  ],
  unbuildable: add("c"),
});

testWith("make", "cc")("make test passes, blocks a failure, and tells a failed build", async () => {
  const Makefile = "test:\n\tcc -o add_test add.c tests/add_test.c\n\t./add_test\n";
  const repo = project({ Makefile }).write(sources);
  expect((await repo.judge({ only: ["tests"] })).row("tests").result).toBe("PASS");
  const verdict = await repo
    .commit()
    .write(add("a - b"))
    .judge({ only: ["tests"] });
  expect(verdict.blocking).toMatchObject([{ rule: "introduced", file: "tests/add_test.c", line: 3 }]);
  expect(await runIn(repo, {})).toMatchObject({ crashed: true, buildFailed: false });
  expect(await runIn(repo.write(add("c")), {})).toMatchObject({ crashed: true, buildFailed: true });
});

testWith("make")("a test target that make takes for an up-to-date folder is no pass", async () => {
  const repo = project({ Makefile: "test:\n\tfalse\n", "test/a_test.c": "" }).write(add("a + b"));
  expect((await repo.judge({ only: ["tests"] })).row("tests").result).toBe("ERROR");
});
