// Writes the licence of every package that is bundled into dist/, as those licences require.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { COMMAND_LINE, HARNESS, MODULES } from "./lib/bundle.mjs";
import { GRAMMAR_PACKAGES } from "./lib/grammars.mjs";

/** The innermost package's folder in a path, scoped or not. */
const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
const RULE = `\n\n${"-".repeat(80)}\n\n`;

const builds = await Promise.all(
  [COMMAND_LINE, HARNESS, MODULES].map((bundle) => build({ ...bundle, write: false, metafile: true })),
);
const outputs = builds.flatMap(({ metafile }) => Object.values(metafile.outputs));
const inputs = outputs.flatMap((output) => Object.keys(output.inputs));
const folders = new Set(inputs.flatMap((file) => file.match(PACKAGE_FOLDER) ?? []));
for (const name of GRAMMAR_PACKAGES) folders.add(`node_modules/${name}`);
const notices = new Set([...folders].map(noticeOf).sort());

// Apache's licence must travel in full, but many packages under it only point to it.
const apache = fs.readFileSync("scripts/licences/Apache-2.0.txt", "utf8");
// The grammars' packages carry only the licence of those who packaged them.
const grammars = fs.readFileSync("scripts/licences/grammars.txt", "utf8").trim();
const text = ["Proofmark includes code from these packages.", ...notices, grammars, apache].join(RULE);
fs.writeFileSync("dist/THIRD-PARTY-NOTICES.txt", `${text}\n`);

function noticeOf(folder) {
  const read = (file) => fs.readFileSync(path.join(folder, file), "utf8").trim();
  const { name, version, license, homepage } = JSON.parse(read("package.json"));
  const texts = fs
    .readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map(read);
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const title = [`${name} ${version}`, license && `Licence: ${license}`, homepage].filter(Boolean).join("\n");
  return [title, ...texts].join("\n\n");
}
