import fs from "node:fs";
import path from "node:path";
import { distinctBy } from "../../src/core/lists.ts";
import { linesOf } from "../../src/core/text.ts";
import { parseText } from "../../src/languages/parse.ts";
import { filesBelow } from "../../src/platform/files.ts";
import { Repository } from "../../src/platform/git/repository.ts";
import { Tree } from "../../src/platform/git/tree.ts";
import { entriesIn } from "../../src/testing/calls/entries.ts";
import { replay } from "../../src/testing/calls/replay.ts";
import { TestSession } from "../../src/testing/session.ts";
import { findSuites } from "../../src/testing/suites/find.ts";
import { openWorkspaces } from "../../src/workspace/index.ts";
import { project } from "./project.js";

const TIMEOUT_MS = 120_000;

export const entriesOf = (file, text) => entriesIn(file, parseText(file, text));

/** Why each function of a file cannot be called, by its name. */
export function refusalsIn(backend, file, text) {
  return Object.fromEntries(
    entriesOf(file, text).map((entry) => [entry.definition.name, backend.whyUncallable(entry)]),
  );
}

/**
 * Records the calls that a project's tests make to the functions of `sources`, and makes them again. A function that
 * they do not call gets the first call of its signature. `outcomes` are by the calls' texts.
 */
export async function recordAndReplay(backend, files, sources) {
  const repo = project(files);
  const repository = await Repository.open(repo.root);
  const tree = new Tree(repository, repo.git("write-tree"));
  const [suite] = await findSuites(tree, { env: {} });
  const settings = { include: [], memoryMb: 4096, secretNames: [], signal: new AbortController().signal };
  const workspace = await openWorkspaces(repository, settings).acquire({ tree: tree.id });
  await using session = new TestSession(workspace, tree.id, suite);
  const entries = sources
    .flatMap((file) => entriesOf(file, files[file]))
    .filter((entry) => !backend.whyUncallable(entry));
  const request = { session, suite, tree, entries };

  const folder = fs.mkdtempSync(path.join(workspace.scratch, "recorded-"));
  const { edits, env } = await backend.instrument(request, folder);
  await session.edit(edits);
  const run = await session.run({ env, timeoutMs: TIMEOUT_MS });
  const lines = filesBelow(folder).flatMap((file) => linesOf(fs.readFileSync(file, "utf8")).map(JSON.parse));
  const recorded = lines.filter(({ call }) => call);
  const made = entries
    .filter((_, index) => !recorded.some(({ entry }) => entry === index))
    .flatMap((entry) => backend.callsFromSignature(entry, []).slice(0, 1));
  const calls = distinctBy([...recorded.map(({ call }) => call), ...made], backend.render);

  const replayer = await backend.prepareReplay(request, new Map());
  const outcomes = await replay(workspace, replayer, backend, calls, TIMEOUT_MS);
  const textOf = ({ kind, text, reason, changed }) =>
    [kind, text ?? reason, changed && `leaving ${changed}`].filter(Boolean).join(" ");
  return {
    run,
    origins: Object.fromEntries(recorded.map(({ call, origin }) => [backend.render(call), origin])),
    unrecorded: lines.flatMap(({ unrecorded }) => unrecorded ?? []),
    outcomes: Object.fromEntries(calls.map((call, at) => [backend.render(call), textOf(outcomes[at])])),
    assertions: (testText) =>
      calls.flatMap((call, at) => backend.assertion(call, outcomes[at], testText) ?? []),
    repo,
  };
}
