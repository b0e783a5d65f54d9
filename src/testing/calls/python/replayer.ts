import path from "node:path";
import { shippedPath } from "../../../platform/package.ts";
import { commandsIn } from "../../../projects/shell.ts";
import { pytestInterpreterIn } from "../../runners/pytest.ts";
import { MANIFESTS, pathsIn } from "../../runners/python-projects.ts";
import type { FileEdits } from "../../session.ts";
import type { BackendRequest, Replayer } from "../backend.ts";

const ENVIRONMENT = { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", TZ: "UTC" };
const DJANGO_SETTINGS = /DJANGO_SETTINGS_MODULE["']?\s*[,=]\s*["']?([\w.]+)/;
/** An attribute that is set on `self`, a method or property, or an annotated field. */
const MEMBER = /(?<=\bself\.)\w+(?=\s*[:,=])|(?<=^[ \t]+def )\w+|(?<=^[ \t]+)\w+(?=: \S)/gm;

export async function prepareReplay(request: BackendRequest, edits: FileEdits): Promise<Replayer> {
  const { session, suite, tree } = request;
  const { workspace } = session;
  const named = commandsIn(suite.script)
    .flatMap(({ words }) => words)
    .find(({ value }) => /(^|\/)python[\d.]*$/.test(value))?.value;
  const python = named ?? pytestInterpreterIn(workspace, suite.dir) ?? workspace.which("python3", suite.dir);
  if (!python) throw new Error("python3 is not installed");
  await session.edit(edits);

  const manifests = await tree.readAll(
    [...MANIFESTS, "manage.py"].map((name) => path.posix.join(suite.dir, name)),
  );
  const configured = [...manifests.values()].join("\n");
  const inScript = /\bPYTHONPATH=["']?([^\s"']+)/.exec(suite.script)?.[1]?.split(":") ?? [];
  const folders = [...(pathsIn(configured, "pythonpath") ?? []), ".", ...inScript];
  const settings = {
    root: workspace.root,
    importPath: folders.map((folder) => path.resolve(workspace.root, suite.dir, folder)),
    djangoSettings: DJANGO_SETTINGS.exec(configured)?.[1],
    hidden: await oneSidedMembers(request),
  };
  const command = [python, shippedPath("dist/harness/proofmark_replay.py"), JSON.stringify(settings)];
  return { command, cwd: suite.dir, env: { ...suite.env, ...ENVIRONMENT } };
}

/** A new attribute alters no call that could be made before, so objects are shown without it. */
async function oneSidedMembers({ tree, counterpart, entries }: BackendRequest): Promise<string[]> {
  if (!counterpart) return [];
  const files = new Set(entries.map(({ file }) => file));
  const [own, other] = await Promise.all([tree.readAll(files), counterpart.readAll(files)]);
  const membersIn = (texts: Map<string, string>): string[] =>
    [...texts.values()].join("\n").match(MEMBER) ?? [];
  const shared = new Set(membersIn(other));
  return [...new Set(membersIn(own))].filter((name) => !shared.has(name));
}
