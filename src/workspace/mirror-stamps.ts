// Mirroring a folder of packages looks at tens of thousands of files, and one run updates its copies many times.
// `find` tells in a tenth of that time whether there is anything to do.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "../core/hash.ts";
import { entriesOf, type PathPair, pairAt, parentsOf, remove, textOf } from "../platform/files.ts";
import { run } from "../platform/process/run.ts";
import { stampOf } from "../platform/stamps.ts";
import { type MirrorRules, mirror } from "./mirror.ts";

const FIND_TIMEOUT_MS = 30_000;
/** The clock that dates files moves in steps, and a later write must not share a step with a stamp. */
const CLOCK_STEP_MS = 10;

/** Copies are filled in turn, so that each can link to the files of the one before. */
let lastMirror: Promise<unknown> = Promise.resolve();

/** Like `mirror`, unless neither side was touched since the last time. `folder` keeps the stamps that say when that was. */
export async function mirrorIfTouched(entry: PathPair, rules: MirrorRules, folder: string): Promise<void> {
  const stem = path.join(folder, digest(entry.copy));
  const [begun, ended] = [`${stem}.begun`, `${stem}.ended`];
  const source = digest(entry.original, stampOf(entry.original), rules.relocations);
  const isOwn = (file: string): boolean =>
    [file, ...parentsOf(file)].some((one) => rules.treat(pairAt(entry, one)) === "own");
  const hasNewer = async (side: string, test: string, stamp: string): Promise<boolean> => {
    const options = { cwd: side, timeoutMs: FIND_TIMEOUT_MS, signal: rules.signal };
    const { code, stdout } = await run(["find", ".", "-mindepth", "1", test, stamp, "-print0"], options);
    return code !== 0 || stdout.split("\0").some((file) => file && !isOwn(path.normalize(file)));
  };
  // Tools make their caches at the top, so there the names are compared and not the date.
  const namesIn = (side: string): string =>
    digest(
      entriesOf(side)
        .flatMap(({ name }) => (isOwn(name) ? [] : name))
        .sort(),
    );

  if (textOf(ended) === source && namesIn(entry.original) === namesIn(entry.copy)) {
    // An install may bring files with old dates, so the original goes by the time of its last change. A hard link
    // from another copy moves that time, so the copy goes by its dates.
    const sides = [hasNewer(entry.original, "-cnewer", begun), hasNewer(entry.copy, "-newer", ended)];
    if (!(await Promise.all(sides)).includes(true)) return;
  }
  remove(ended);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(begun, source);
  const mirroring = lastMirror.then(() => mirror(entry, rules));
  lastMirror = mirroring.catch(() => undefined);
  await mirroring;
  fs.writeFileSync(ended, source);
  await sleep(CLOCK_STEP_MS);
}
