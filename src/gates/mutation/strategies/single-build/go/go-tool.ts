// Asks the go command what a suite compiles, and has it build the test binaries.
import fs from "node:fs/promises";
import path from "node:path";
import { linesOf } from "../../../../../core/text.ts";
import { describeEnd, type RunResult } from "../../../../../platform/process/run.ts";
import { MARK } from "../../../../../platform/process/watcher.ts";
import type { MutantBatch } from "../../../strategy.ts";
import type { GoTestCommand } from "./command.ts";

const LISTING = [
  "{{if not .Standard}}{{.ImportPath}}",
  "{{.Dir}}",
  '{{join .GoFiles "/"}}/{{join .CgoFiles "/"}}',
  '{{range .Deps}}{{if eq . "os/exec"}}starts{{end}}{{end}}{{end}}',
].join('{{"\\t"}}');

/**
 * `go test -exec` calls this in place of each test binary. Unlike `-c`, that also tells how Go would start the binary.
 * The variables that it leaves out are set anew for each confined run.
 */
const KEEP_BINARY = `set -e
kept=$(mktemp -d "$1/XXXXXX")
shift
ln "$1" "$kept" 2>/dev/null || cp "$1" "$kept"
printf '%s\\0' "$PWD" "$@" >"$kept/call"
unset ${MARK} TMPDIR GOCACHE GOPROXY
export -p >"$kept/variables"
`;

export interface Listing {
  /** The files that are compiled, tests among them, from the repository's root. */
  files: Set<string>;
  /** A test may start other programs, and so may build code that it does not import. */
  startsPrograms: boolean;
}

export interface TestBinary {
  /** Its package's folder, where it runs. */
  dir: string;
  file: string;
  args: string[];
  /** A shell script that sets its environment. */
  variables: string;
}

export interface BuildResult {
  ending: RunResult;
  binaries: TestBinary[];
}

export class GoTool {
  readonly #batch: MutantBatch;
  readonly #command: GoTestCommand;

  constructor(batch: MutantBatch, command: GoTestCommand) {
    this.#batch = batch;
    this.#command = command;
  }

  async list(): Promise<Listing> {
    const ending = await this.#run(this.#command.list(["-e", "-deps", "-test", "-f", LISTING]));
    if (ending.code !== 0) throw new Error(`go list ${describeEnd(ending)}`);
    const packages = linesOf(ending.stdout)
      .map((line) => line.split("\t"))
      // The program that Go generates to call the tests imports os/exec itself.
      .filter(([importPath]) => importPath && !importPath.endsWith(".test"));
    const { root } = this.#batch.workspace;
    const files = packages.flatMap(([, dir = "", names = ""]) =>
      names.split("/").flatMap((name) => (name ? path.relative(root, path.join(dir, name)) : [])),
    );
    return { files: new Set(files), startsPrograms: packages.some(([, , , starts]) => starts) };
  }

  /** Compiles, vets and links as the suite's command would, and keeps the binaries in a new folder within `parent`. */
  async build(
    parent: string,
    flags: readonly string[] = [],
    packages?: readonly string[],
  ): Promise<BuildResult> {
    const folder = await fs.mkdtemp(path.join(parent, "build-"));
    await fs.writeFile(`${folder}.sh`, KEEP_BINARY);
    const keep = `-exec=/bin/sh "${folder}.sh" "${folder}"`;
    // Any -count keeps Go from answering with an earlier run's result.
    const ending = await this.#run(this.#command.test(["-count=1", keep, ...flags], packages));
    const kept = ending.code === 0 ? await fs.readdir(folder) : [];
    return { ending, binaries: await Promise.all(kept.map((name) => readKept(path.join(folder, name)))) };
  }

  /** Nothing that is built runs here, so it needs no confinement, and can use the user's build cache. */
  #run(script: string): Promise<RunResult> {
    const { workspace, suite, deadline } = this.#batch;
    const timeoutMs = Math.max(1, deadline - performance.now());
    return (workspace.unconfined ?? workspace).run(script, { cwd: suite.dir, env: suite.env, timeoutMs });
  }
}

async function readKept(folder: string): Promise<TestBinary> {
  const call = await fs.readFile(path.join(folder, "call"), "utf8");
  const [dir = "", binary = "", ...args] = call.split("\0").slice(0, -1);
  return {
    dir,
    args,
    file: path.join(folder, path.basename(binary)),
    variables: path.join(folder, "variables"),
  };
}
