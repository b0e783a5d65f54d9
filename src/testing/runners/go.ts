import path from "node:path";
import { quote } from "../../core/shell.ts";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import { goTagFlags } from "../../projects/build-flags.ts";
import { readCiCommands } from "../../projects/ci-commands.ts";
import {
  escapePattern,
  NAME_SEPARATOR,
  splitAt,
  withoutFlags,
  withoutTargets,
  words,
} from "../../projects/shell-words.ts";
import { readGoJson } from "./formats/go-json.ts";
import { testsDeclaredIn } from "./go-functions.ts";
import { narrowToAffectedPackages } from "./go-packages.ts";
import { canDetectRaces, dropUnneededRaceFlag, isRaceTested, PLAIN, RACED } from "./go-race.ts";
import { smallStackFlags } from "./go-stack.ts";
import { findFilesNamed, findProjectsWithTests } from "./projects.ts";
import type { DetectedSuite, Runner } from "./runner.ts";

const SWITCHES = ["-v", "-race", "-short", "-cover", "-trimpath"];
/** The go command passes over these folders. */
const HIDDEN = /(^|\/)[._][^/]/;

const functionOf = (name: string): string => name.split(NAME_SEPARATOR)[0] ?? name;

/** Files choose the tests that they declare, and a subtest's name chooses its whole function. */
export const goTest: Runner = {
  name: "go-test",
  compiles: true,
  tests: (file) => file.endsWith(".go"),
  install: systemInstallCommand("go"),
  matches: (program, [command]) => program === "go" && command === "test",

  async detect(tree) {
    const dirs = (await findProjectsWithTests(tree, ["go.mod"], /_test\.go$/)).filter(
      (dir) => !HIDDEN.test(dir),
    );
    const manifests = await tree.readAll(dirs.map((dir) => path.posix.join(dir, "go.mod")));
    const isJoined = (await findFilesNamed(tree, ["go.work"])).length > 0;
    const commands = dirs.length > 0 ? await readCiCommands(tree) : [];
    return [...manifests].map(([file, text]): DetectedSuite => {
      const dir = path.posix.dirname(file);
      const variants = goTagFlags(commands, dir).map(({ args, needsServices }) => ({
        script: `go test ${args.map(quote).join(" ")} ./...`,
        needsServices,
      }));
      const suite = { dir, script: PLAIN, standsAlone: !isJoined && !text.includes(".."), variants };
      if (!isRaceTested(dir, commands)) return suite;
      return { ...suite, script: RACED, adapt: (workspace) => (canDetectRaces(workspace) ? RACED : PLAIN) };
    });
  },

  arguments(args, request) {
    const { files, names, bail, lean } = request;
    const [own, forTests] = splitAt(args.slice(1), "-args");
    const dropped = ["-json", "-failfast", ...(lean ? ["-race"] : [])];
    const flags = withoutFlags(withoutFlags(own, dropped), names ? ["-run"] : [], /./);
    const hasOwnFilter = args.some(({ value }) => /^--?(test\.)?run(=|$)/.test(value));
    const chosen = names?.map(functionOf) ?? (files && !hasOwnFilter ? testsDeclaredIn(files) : undefined);
    return [
      // Any -count keeps Go from answering with an earlier run's result.
      ...words(
        "test",
        "-json",
        "-count=1",
        ...(bail ? ["-failfast"] : []),
        ...(lean ? ["-vet=off", ...smallStackFlags(request)] : []),
      ),
      ...words(...(chosen ? [`-run=^(${[...new Set(chosen)].map(escapePattern).join("|")})$`] : [])),
      ...withoutTargets(flags, files, SWITCHES),
      ...words(...new Set(files?.map((file) => path.dirname(file)))),
      ...forTests,
    ];
  },

  // The race detector would sleep for a second at each exit. This is enough for the goroutines that can still run.
  prelude: () => 'export GORACE="atexit_sleep_ms=50 $GORACE"',

  narrow: (suite, edited, workspace) =>
    narrowToAffectedPackages([...edited.keys()], dropUnneededRaceFlag(edited.values(), suite), workspace),

  choosesByName: true,
  printsReport: "stdout",
  read: readGoJson,

  locate({ owner = "", name }, cwd, sources) {
    const test = functionOf(name) || "TestMain";
    // A function may have thousands of subtests.
    return sources.once(`${owner} ${test}`, () => {
      const manifest = sources.above(cwd, "go.mod");
      const module = manifest && /^module\s+"?([^\s"]+)/m.exec(sources.read(manifest) ?? "")?.[1];
      if (!manifest || !module || !`${owner}/`.startsWith(`${module}/`)) return undefined;
      const dir = path.join(path.dirname(manifest), owner.slice(module.length));
      const files = sources.list(dir).filter((file) => file.endsWith("_test.go"));
      return sources.declaration(files, "func", test);
    });
  },
};
