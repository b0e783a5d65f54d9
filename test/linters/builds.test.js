import { expect, test } from "vitest";
import { goVet } from "../../src/linters/go/vet.ts";
import { checkGoal } from "../../src/linters/jvm/builds.ts";
import { readCompilers } from "../../src/linters/jvm/compilers.ts";
import { cargoCheck } from "../../src/linters/rust/cargo.ts";

test.each([
  ["", "style:check"],
  ["<execution><goals><goal>check</goal></goals></execution>", "style:check@default"],
  ["<execution><id>ours</id><goals><goal>check</goal></goals></execution>", "style:check@ours"],
])("a Maven plug-in runs with the settings of its execution: %s", (execution, goal) => {
  expect(checkGoal(`<plugin><artifactId>it</artifactId>${execution}</plugin>`, "it", "style")).toBe(goal);
});

test("a compiler's warnings count only where they fail the build", () => {
  const warning = "[WARNING] /project/Cart.java:[4,3] found raw type: List\n";
  expect(readCompilers(warning)).toEqual([]);
  expect(readCompilers(`${warning}[ERROR] warnings found and -Werror specified\n`)).toMatchObject([
    { line: 4, level: "error" },
  ]);
});

test.each([
  [goVet, 'a.go:3:8: example.com/b@v1.0.0: Get "https://example.com/b.zip": dial tcp: no such host\n'],
  [cargoCheck, "error: failed to get `b` as a dependency of package `a`\n"],
])("a download that fails is no fault of the change (%#)", (linter, stderr) => {
  expect(linter.read({ code: 1, stdout: "", stderr, report: "" }, {})).toMatchObject([{ kind: "unready" }]);
});
