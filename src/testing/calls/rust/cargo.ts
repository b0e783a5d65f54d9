import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { linesOf } from "../../../core/text.ts";
import { cargoTargetOf } from "../../../workspace/builds/build-cache.ts";
import { commandsOf } from "../../suites/commands.ts";
import type { Suite } from "../../suites/suite.ts";
import type { BackendRequest } from "../backend.ts";
import { compile } from "../compiled/replayer.ts";
import { manifestAbove } from "../compiled/source.ts";

/** Builds the unit tests of the entries' packages, in the suite's own build folder, and lists them. */
export async function buildUnitTests(request: BackendRequest): Promise<{ program: string; test: string }[]> {
  const { session, suite } = request;
  const command = ["cargo", "test", "--no-run", "--message-format=json-render-diagnostics", "--color=never"];
  const env = { CARGO_TARGET_DIR: cargoTargetOf(session.workspace, suite.dir) };
  const messages = await compile(request, [...command, ...(await targetsOf(request))], env);
  const tests: { program: string; test: string }[] = [];
  for (const line of linesOf(messages).filter((one) => one.startsWith('{"reason":"compiler-artifact"'))) {
    const { executable: program, profile } = JSON.parse(line);
    const listed = program && profile.test ? await compile(request, [program, "--list"]) : "";
    for (const [, test = ""] of listed.matchAll(/^(\S+): test$/gm)) tests.push({ program, test });
  }
  return tests;
}

async function targetsOf({ entries, suite, tree }: BackendRequest): Promise<string[]> {
  const flags = buildFlagsOf(suite);
  const [packages, targets] = [new Set<string>(), new Set(["--bins"])];
  for (const { file } of entries) {
    const { dir, text } = await manifestAbove(file, "Cargo.toml", tree);
    const manifest = parseToml(text) as { package?: { name: string }; lib?: object };
    packages.add(manifest.package?.name ?? "");
    if (manifest.lib || (await tree.read(posix.join(dir, "src/lib.rs"))) !== undefined) targets.add("--lib");
  }
  // A feature that the suite names may be that of any member.
  const namesFeatures = flags.some((flag) => flag.startsWith("--features"));
  const chosen = namesFeatures ? ["--workspace"] : [...packages].map((name) => `--package=${name}`);
  const profile = flags.includes("--release") ? "release" : "test";
  return [
    ...flags,
    ...chosen,
    ...targets,
    ...[...packages].flatMap((name) => withoutDebugInfo(name, profile)),
  ];
}

/**
 * It is set for one package alone, so that the dependencies stay as they are built. It also gives these
 * builds an incremental cache of their own, which the suite's builds do not overwrite.
 */
function withoutDebugInfo(name: string, profile: string): string[] {
  return ["debug=0", 'strip="debuginfo"'].map(
    (setting) => `--config=profile.${profile}.package.${name}.${setting}`,
  );
}

/** Those of the suite's flags that choose which code is built. */
function buildFlagsOf(suite: Suite): string[] {
  const commands = commandsOf(suite).map((words) => words.map(({ value }) => value));
  const args = commands.find((words) => words.includes("cargo") && words.includes("test")) ?? [];
  return args.flatMap((arg, at) => {
    if (/^(--features|-F)$/.test(arg)) return `--features=${args[at + 1]}`;
    return /^--(features=|all-features$|no-default-features$|release$)/.test(arg) ? arg : [];
  });
}
