import type { ChangedFile, FileVersion } from "../core/change.ts";
import type { FileEffect } from "../core/route.ts";
import { roleOf } from "./roles.ts";

/** Settings that no build, test or deployment reads. Anything not listed may matter, so it counts as code. */
const INERT = [
  /(^|\/)(\.editorconfig|\.gitignore|\.mailmap|\.git-blame-ignore-revs|\.all-contributorsrc|CITATION\.cff)$/,
  /^\.github\/(FUNDING\.yml|ISSUE_TEMPLATE\/[^/]+|labeler\.yml)$/,
  /^\.idea\/|^\.vscode\/extensions\.json$/,
];

const ILLUSTRATION = /(^|\/)(docs?|documentation|\.github)\/.*\.(png|jpe?g|gif|webp|svg|pdf)$/i;

/** A page among source or tests may be a template, a prompt or expected output. */
const AMONG_CODE = /(^|\/)(src|lib|app|pkg|internal|tests?|__tests__|spec)\/(?!.*\breadme\b[^/]*$)/i;

/** What a file could affect before the change, and after it. */
export function effectsOf({ before, after }: ChangedFile): FileEffect[] {
  return [before, after].flatMap((version) => (version ? effectOf(version) : []));
}

function effectOf({ path, kind, text }: FileVersion): FileEffect {
  if (kind === "submodule") return "code";
  if (INERT.some((pattern) => pattern.test(path))) return "inert";
  const isDocs = roleOf(path, text) === "docs" && !AMONG_CODE.test(path) && !path.endsWith(".mdx");
  return isDocs || ILLUSTRATION.test(path) ? "docs" : "code";
}
