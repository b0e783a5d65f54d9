import { expect, test } from "vitest";
import { goVet } from "../../src/linters/go/vet.ts";
import { checkGoal, findGradleRoot, findRootPom } from "../../src/linters/jvm/builds.ts";
import { readCompilers } from "../../src/linters/jvm/messages.ts";
import { cargoCheck } from "../../src/linters/rust/cargo.ts";
import { findCargoManifest } from "../../src/projects/cargo.ts";

const files = {
  "Cargo.toml": '[workspace]\nmembers = ["core"]\nexclude = ["demo/"]\n',
  "core/Cargo.toml": "[package]\n",
  "demo/Cargo.toml": "[package]\n",
  "fuzz/Cargo.toml": "[package]\n\n[workspace]\n",
  "pom.xml": "<modules><module>libs</module></modules>",
  "libs/pom.xml": "<modules><module>cart</module></modules>",
  "libs/cart/pom.xml": "",
  "demo/pom.xml": "",
  "settings.gradle": "",
  "core/build.gradle": "",
  "phone/build.gradle.kts": "android {\n}\n",
};
const tree = { paths: async () => new Set(Object.keys(files)), read: async (file) => files[file] };

test.each([
  ["core/src/lib.rs", "Cargo.toml", findCargoManifest],
  ["demo/src/main.rs", "demo/Cargo.toml", findCargoManifest],
  ["fuzz/target.rs", "fuzz/Cargo.toml", findCargoManifest],
  ["libs/cart/src/Cart.java", "pom.xml", findRootPom],
  ["demo/src/Demo.java", "demo/pom.xml", findRootPom],
  ["core/src/Core.kt", "settings.gradle", findGradleRoot],
  ["phone/src/Screen.kt", undefined, findGradleRoot],
])("the build of %s is %s", async (file, manifest, projectOf) => {
  expect(await projectOf(file, tree)).toBe(manifest);
});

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
  expect(linter.read({ code: 1, stdout: "", stderr, report: "" })).toMatchObject([{ kind: "unready" }]);
});
