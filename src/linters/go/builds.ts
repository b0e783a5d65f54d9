// The builds that compile a Go file which its name or its `//go:build` line keeps out of the usual one.
import { posix as path } from "node:path";
import type { ChangedFile } from "../../core/change.ts";
import { MOST_FLAGS, parseBuildCondition, subsetsOf } from "../../languages/tests/build-conditions.ts";
import { foldersAbove } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { BuildVariant, ExtraBuilds, LintJob } from "../linter.ts";

/** Platforms that Go compiles for from any machine, the most common first. */
const PORTS =
  `linux/amd64 darwin/arm64 windows/amd64 linux/arm64 darwin/amd64 windows/arm64 windows/386 freebsd/amd64
  openbsd/amd64 netbsd/amd64 dragonfly/amd64 solaris/amd64 illumos/amd64 aix/ppc64 plan9/amd64 android/arm64 js/wasm
  wasip1/wasm linux/386 linux/arm linux/riscv64 linux/s390x linux/ppc64le linux/ppc64 linux/loong64 linux/mips
  linux/mipsle linux/mips64 linux/mips64le`
    .split(/\s+/)
    .map((port) => port.split("/"));
const SYSTEMS = new Set([...PORTS.map(([system]) => system), "ios", "zos", "hurd"]);
const PROCESSORS = new Set([...PORTS.map(([, processor]) => processor), "sparc64"]);
const HOST = [process.platform, process.arch === "x64" ? "amd64" : process.arch];

const NOT_UNIX = ["windows", "plan9", "js", "wasip1"];
const ALWAYS_SET = /^(gc|go1_\d+)$/;
/** By convention, these mark a file that is no part of its package: a generator, or a list of tools to download. */
const NEVER_SET = /^(ignored?|never|none|tools?|generate|mage)$/;
/** The go command passes over such files and folders. */
const HIDDEN = /(^|\/)[_.]/;

export async function planGoBuilds(
  changed: readonly ChangedFile[],
  jobs: readonly LintJob[],
  tree: Tree,
): Promise<ExtraBuilds> {
  const planned: ExtraBuilds = { jobs: [], unchecked: [] };
  for (const { path: file, after } of changed) {
    const [usual] = foldersAbove(file).flatMap((folder) => jobs.filter((job) => job.folder === folder));
    const name = usual && path.relative(`/${usual.folder}`, `/${file}`);
    const constraint = constraintOf(file, after?.text ?? "");
    if (!name || !constraint || HIDDEN.test(name)) continue;
    const build = findBuild(constraint);
    if (build === "usual" || build === "never") continue;
    if (!build || (build.env?.GOOS && (await usesCgo(path.dirname(file), tree)))) {
      planned.unchecked.push({
        file,
        reason: `is compiled only under "${constraint}", which cannot be built here`,
      });
      continue;
    }
    const same = planned.jobs.find((job) => job.folder === usual.folder && job.build?.title === build.title);
    if (same) same.files.push(`./${name}`);
    else planned.jobs.push({ ...usual, files: [`./${name}`], build });
  }
  return planned;
}

/** What a file's `//go:build` line and the end of its name demand together. */
function constraintOf(file: string, text: string): string {
  const line = /^\/\/go:build (.+)/m.exec(text.split(/^package /m, 1)[0] ?? "")?.[1]?.trim();
  const endings = path
    .basename(file)
    .replace(/(_test)?\.go$/, "")
    .split("_")
    .slice(1);
  const processor = PROCESSORS.has(endings.at(-1)) ? endings.pop() : undefined;
  const named = [SYSTEMS.has(endings.at(-1)) && endings.at(-1), processor].filter(Boolean);
  return [...named, line && (named.length > 0 ? `(${line})` : line)].filter(Boolean).join(" && ");
}

/** The build that meets a constraint and is most like the usual one. */
function findBuild(constraint: string): BuildVariant | "usual" | "never" | undefined {
  const { flags, isTooLong, holds } = parseBuildCondition(constraint);
  const isPlatform = (flag: string): boolean =>
    SYSTEMS.has(flag) || PROCESSORS.has(flag) || /^(unix|cgo)$/.test(flag);
  const tags = flags.filter((flag) => !isPlatform(flag) && !ALWAYS_SET.test(flag) && !NEVER_SET.test(flag));
  if (isTooLong || tags.length > MOST_FLAGS) return undefined;

  const platforms = [
    { port: HOST, hasCgo: true, env: {} },
    { port: HOST, hasCgo: false, env: { CGO_ENABLED: "0" } },
    ...PORTS.map((port) => ({ port, hasCgo: false, env: { GOOS: port[0], GOARCH: port[1] } })),
  ];
  for (const { port, hasCgo, env } of platforms) {
    const set = [...port, ...(hasCgo ? ["cgo"] : []), ...(NOT_UNIX.includes(port[0] ?? "") ? [] : ["unix"])];
    const chosen = subsetsOf(tags).find((some) =>
      holds((flag) => [...set, ...some].includes(flag) || ALWAYS_SET.test(flag)),
    );
    if (!chosen) continue;
    const written = (constraint.match(/[\w.]+/g) ?? []).filter((tag) =>
      chosen.includes(tag.replaceAll(".", "_")),
    );
    const args = written.length > 0 ? [`-tags=${[...new Set(written)].join(",")}`] : [];
    const settings = [...Object.entries(env).map((entry) => entry.join("=")), ...args];
    return settings.length === 0 ? "usual" : { title: `with ${settings.join(" ")}`, args, env };
  }
  return flags.some((flag) => NEVER_SET.test(flag)) ? "never" : undefined;
}

/** A build for another platform leaves out the files that call C, and the rest would miss what those define. */
async function usesCgo(folder: string, tree: Tree): Promise<boolean> {
  const files = [...(await tree.paths())].filter(
    (file) => path.dirname(file) === folder && file.endsWith(".go"),
  );
  return [...(await tree.readAll(files)).values()].some((text) => /^import "C"/m.test(text));
}
