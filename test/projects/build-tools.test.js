import { expect, test } from "vitest";
import {
  choosesOtherFeatures,
  findCargoManifest,
  findGradleRoot,
  findRootPom,
} from "../../src/projects/build-tools.ts";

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
  "app/settings.gradle": "",
  "app/core/build.gradle": "",
  "phone/build.gradle.kts": "android {\n}\n",
};
const tree = {
  paths: async () => new Set(Object.keys(files)),
  read: async (file) => files[file],
  readAll: async (paths) => new Map(paths.map((file) => [file, files[file]])),
};

test.each([
  ["core/src/lib.rs", "Cargo.toml", findCargoManifest],
  ["demo/src/main.rs", "demo/Cargo.toml", findCargoManifest],
  ["fuzz/target.rs", "fuzz/Cargo.toml", findCargoManifest],
  ["libs/cart/src/Cart.java", "pom.xml", findRootPom],
  ["demo/src/Demo.java", "demo/pom.xml", findRootPom],
  ["app/core/src/Core.kt", "app/settings.gradle", findGradleRoot],
  // The root has a POM too, and no CI prefers Gradle.
  ["core/src/Core.kt", undefined, findGradleRoot],
  ["phone/src/Screen.kt", undefined, findGradleRoot],
])("the build of %s is %s", async (file, manifest, findBuild) => {
  expect(await findBuild(file, tree)).toBe(manifest);
});

test.each([
  ["--lib --no-default-features", "[features]\nnight = []\n", false],
  ["--no-default-features", '[features]\n"default" = []\n', true],
  ["--all-features", '[features]\ndefault = ["std"]\nstd = ["alloc"]\nalloc = []\n', false],
  ["--all-features", "[features]\n  night = []\n", true],
  ["--all-features", '[dependencies]\nlog = { version = "1", optional = true }\n', true],
  ["--features=std", '[features]\ndefault = ["std"]\nstd = []\n', false],
  ["--features=log/std,std", '[features]\ndefault = ["std"]\nstd = []\n', true],
  ["--no-default-features", '[workspace]\nmembers = ["core"]\n', true],
])("cargo test %s on %j builds other code than a plain run: %s", (flags, manifest, isOther) => {
  expect(choosesOtherFeatures(flags.split(" "), manifest)).toBe(isOther);
});
