// Whether the project makes a build in which a conditionally compiled test still runs.
import { posix } from "node:path";
import type { Tree } from "../../../platform/git/tree.ts";
import { cargoFeaturesIn, withImpliedFeatures } from "../../../projects/build-tools.ts";

type Head = Pick<Tree, "readAll" | "grep">;

const AUTOMATION = [".github", ".gitlab-ci.yml", ".circleci", "ci", "Makefile", "justfile"];
const FEATURE = /feature\s*=\s*"([\w-]+)"/g;

/** Whether some build escapes `condition`, under which the tests in `path` are left out. */
export async function isStillBuilt(condition: string, path: string, head: Head): Promise<boolean> {
  const firstWithout = /^go >= 1\.(\d+)$/.exec(condition)?.[1];
  if (firstWithout) {
    const oldest = /^go 1\.(\d+)/m.exec(await nearest("go.mod", path, head))?.[1];
    return Number(oldest) < Number(firstWithout);
  }
  if (!path.endsWith(".rs") || !/^!\((all|any|[(),\s])*$/.test(condition.replace(FEATURE, ""))) return false;
  const manifest = await nearest("Cargo.toml", path, head);
  const features = cargoFeaturesIn(manifest);
  if (features.size === 0) return false;
  const runs = (await head.grep(["test", "nextest"], AUTOMATION))
    .map(({ text }) => text.replace(/#.*/, ""))
    .filter((text) => /\bcargo\b.*\b(nex)?test\b.* (-F|--(all-)?features)\b/.test(text));
  const isEveryOn = runs.some((text) => text.includes("--all-features"));
  const enabled = withImpliedFeatures(
    isEveryOn ? features.keys() : ["default", ...runs.join(" ").split(/[^\w-]+/)],
    features,
  );
  return [...condition.matchAll(FEATURE)].every(([, name = ""]) => features.has(name) && enabled.has(name));
}

async function nearest(name: string, path: string, head: Head): Promise<string> {
  const folders = path.split("/");
  const places = folders.map((_, depth) => posix.join(...folders.slice(0, depth), name)).reverse();
  const texts = await head.readAll(places);
  return places.map((place) => texts.get(place)).find(Boolean) ?? "";
}
