import { expect, test } from "vitest";
import { isGoFileCompiled, mayHold } from "../../../src/languages/build-conditions.ts";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";
import { check } from "./support.js";

test.each([
  ["a_windows.go", "", false],
  ["a_windows_amd64_test.go", "", false],
  ["windows.go", "", true],
  ["a.go", "//go:build night && (unix || plan9)\n", true],
  ["a.go", "//go:build !night\n", false],
  ["a.go", "//go:build day || windows\n", false],
  ["a.go", "//go:build !cgo\n", true],
])("with the tag night, whether Go may compile %s under %j: %s", (file, header, expected) => {
  expect(isGoFileCompiled(file, `${header}package a\n`, ["night"])).toBe(expected);
});

test.each([
  ['all(unix, feature = "night")', true],
  ['any(windows, not(feature = "night"))', false],
  ['target_os = "redox"', false],
  ["not(test)", true],
])("with the feature night, whether cfg(%s) may hold: %s", (condition, expected) => {
  expect(mayHold([condition], ["night"])).toBe(expected);
});

const tagged = (tag, body) => `//go:build ${tag}\n\npackage fare\n\n${body}\n`;
const goTest = (name, body) => `import "testing"\n\nfunc Test${name}(t *testing.T) { ${body} }`;
const goProject = (tag) =>
  project({
    "go.mod": "module fare\n\ngo 1.19\n",
    Makefile: `test:\n\tgo test -tags ${tag} ./...\n`,
    "fare.go": "package fare\n\nconst Day = 1\n",
    "fare_test.go": `package fare\n\n${goTest("Day", "")}\n`,
    "night.go": tagged(tag, "const Night = 2 * Day"),
    "night_test.go": tagged(tag, goTest("Night", "if Night != 2 { t.Fail() }")),
  });
const dearerDay = { "fare.go": "package fare\n\nconst Day = 5\n" };

testWith("go")("a test behind a tag that the Makefile sets catches a change", async () => {
  expect((await check(goProject("night").write(dearerDay))).rules).toEqual(["introduced"]);
});

testWith("go")("a tag for services is set only for a changed file that needs it", async () => {
  expect((await check(goProject("integration").write(dearerDay))).result).toBe("PASS");
  const edit = { "night.go": tagged("integration", "const Night = 3") };
  expect((await check(goProject("integration").write(edit))).rules).toEqual(["introduced"]);
});

testWith("go")("Go code for another platform is a gap", async () => {
  const row = await check(
    goProject("night").write({ "fare_windows.go": "package fare\n\nconst Lost = lost\n" }),
  );
  expect(row.gaps).toEqual([expect.stringContaining("No test run compiled fare_windows.go")]);
});

const rustProject = (more) =>
  project({
    "Cargo.toml": '[package]\nname = "fare"\nversion = "0.1.0"\nedition = "2021"\n[features]\nnight = []\n',
    "src/lib.rs": '#[cfg(feature = "night")]\npub mod night;\n\n#[test]\nfn day() {}\n',
    "src/night.rs": "pub const NIGHT: u32 = 2;\n",
    ...more,
  }).write({ "src/night.rs": "pub const NIGHT: u32 = lost();\n" });

testWith("cargo")("Rust code behind a feature blocks if CI tests that, and is otherwise a gap", async () => {
  expect((await check(rustProject({ Makefile: "test:\n\tcargo test --all-features\n" }))).result).toBe(
    "FAIL",
  );
  expect((await check(rustProject())).gaps).toEqual([expect.stringContaining("compiled src/night.rs:1")]);
});
