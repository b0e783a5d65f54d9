// Gathers, as one text, all that tells a suite's runner what to load and when to fail.
import { posix } from "node:path";
import { anyOf } from "../../core/patterns.ts";
import type { ImportGraph } from "../../languages/imports/graph.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { jsonKey } from "../../projects/sections.ts";
import { commandsOf, suiteOfTask, tasksOf } from "../../testing/suites/commands.ts";
import type { Suite } from "../../testing/suites/suite.ts";

/** The files that can tell a runner what to load. */
const SETTINGS = anyOf(
  /^(package\.json|node\.config\.json|\.npmrc|jest-preset\..*|\.(mocha|nyc|c8|coverage)rc.*|mocha\.opts)$/,
  /^(jest|vitest|vite|ava)[.\w-]*\.(config|conf|workspace|projects|preset)\b.*$/,
  /^(\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.(cfg|py)|conftest\.py)$/,
);
/** Whether a threshold of coverage is met depends on just which tests run, and on just which code. */
export const HAS_THRESHOLD =
  /coverageThreshold|\bthresholds\b|check-coverage|--100\b|fail[-_]under|test-coverage-(lines|branches|functions)/;

export function isNamedAsTest(file: string): boolean {
  return /[./](test|spec)\.\w+$|(^|\/)test_[^/]*\.py$|_test\.(py|go)$/.test(file);
}

/** The suite's commands and variables, and the settings in, below and above its folder with what they import. */
export async function readSettings(suite: Suite, tree: Tree, graph: ImportGraph): Promise<string> {
  const suites = [suite, ...tasksOf(suite).map((task) => suiteOfTask(suite, task))];
  const words = suites.flatMap(commandsOf).flatMap((command) => command.map(({ value }) => value));
  // Variables such as NODE_OPTIONS are no words of a command.
  const variables = suites.flatMap(({ script, scripts }) =>
    [script, ...Object.values(scripts)].flatMap(
      (text) => text.match(/\b(NODE_OPTIONS|PYTEST_\w+)=("[^"]*"|'[^']*'|\S+)/g) ?? [],
    ),
  );
  const named = new Set(words.map((word) => posix.basename(word.replace(/.*=/, ""))));
  const files = [...(await tree.paths())].filter((file) => {
    const isNear = isWithin(suite.dir, file) || isWithin(posix.dirname(file), suite.dir);
    return (
      isNear &&
      (SETTINGS.test(posix.basename(file)) || (named.has(posix.basename(file)) && !isNamedAsTest(file)))
    );
  });
  const imported = files.filter((file) => !file.endsWith(".py")).flatMap((file) => graph.importsOf(file));
  const texts = [...(await tree.readAll([...files, ...imported]))].map(([file, text]) =>
    loadingPartOf(file, text),
  );
  return [...words, ...variables, ...Object.values(suite.env), ...texts].join("\n");
}

/** Manifests also name the product's own entry points, which no runner loads by itself. */
function loadingPartOf(file: string, text: string): string {
  const name = posix.basename(file);
  if (name === "package.json")
    return ["jest", "mocha", "ava", "c8", "nyc"].map((key) => jsonKey(key)(text)).join("\n");
  if (name === "conftest.py") return /\bpytest_plugins\b[^=]*=\s*([[(][^\])]*|.*)/.exec(text)?.[0] ?? "";
  if (!/^(pyproject\.toml|tox\.ini|setup\.\w+)$/.test(name)) return text;
  const options = /^(addopts\s*=\s*(\[[^\]]*|"{3}[^"]*|.*(\n[ \t]+\S.*)*))/gm;
  return [text.match(options), text.match(/^fail_under.*/gm), text.match(/pytest11.*(\n(?!\[).+)*/g)]
    .flat()
    .join("\n");
}
