import { expect, test } from "vitest";
import { findCargoManifest, findGradleRoot, findRootPom } from "../../src/projects/build-tools.ts";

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
])("the build of %s is %s", async (file, manifest, findBuild) => {
  expect(await findBuild(file, tree)).toBe(manifest);
});
