import * as z from "zod";
import { matcher } from "../core/globs.ts";
import type { Mask } from "../core/secrets/mask.ts";
import { clip, count, linesOf } from "../core/text.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { ModelTool } from "./model.ts";

const MOST_LINES = 300;
const MOST_FILES = 50;
const LONGEST_LINE = 400;
const LONGEST_RESULT = 12_000;

const path = z.string().describe("From the repository's root.");

/** Tools that see one git tree, and so nothing on disk: no untracked file, and nothing behind a link. */
export function treeTools(tree: Tree, ignore: readonly string[], mask: Mask): ModelTool[] {
  const view = new TreeView(tree, ignore, mask);
  return [
    tool(
      "read",
      `Reads up to ${MOST_LINES} numbered lines of a file, as it is after the change.`,
      z.object({ path, line: z.number().nullish().describe("The first line to read.") }),
      (input) => view.read(input.path, Math.max(1, Math.trunc(input.line ?? 1))),
    ),
    tool(
      "grep",
      "Finds the lines that hold a name or a phrase, as whole words. It takes no regular expression.",
      z.object({ text: z.string().regex(/^.+$/), path: path.nullish() }),
      (input) => view.grep(input.text, input.path ?? ""),
    ),
    tool("list", "Lists a folder, or the root.", z.object({ path: path.nullish() }), (input) =>
      view.list(input.path ?? ""),
    ),
  ];
}

function tool<Input>(
  name: string,
  description: string,
  shape: z.ZodType<Input>,
  use: (input: Input) => Promise<string>,
): ModelTool {
  const { $schema: _draft, ...schema } = z.toJSONSchema(shape);
  return {
    name,
    description,
    schema,
    async use(input) {
      const { data, error } = shape.safeParse(input);
      return error ? `Refused: ${z.prettifyError(error)}` : use(data);
    },
  };
}

class TreeView {
  readonly #tree: Tree;
  readonly #isIgnored: (path: string) => boolean;
  readonly #mask: Mask;

  constructor(tree: Tree, ignore: readonly string[], mask: Mask) {
    this.#tree = tree;
    this.#isIgnored = matcher(ignore);
    this.#mask = mask;
  }

  async read(given: string, first: number): Promise<string> {
    const file = tidy(given);
    if (!(await this.#filesAt(file)).includes(file)) return refusal(given);
    const text = await this.#tree.read(file);
    if (text === undefined) return "This is not a text file.";
    const lines = this.#numbered(text);
    return page(lines.slice(first - 1)) || `The file has ${count(lines.length, "line")}.`;
  }

  async grep(phrase: string, given: string): Promise<string> {
    const visible = new Set(await this.#filesAt(tidy(given)));
    if (visible.size === 0) return refusal(given);
    const matches = (await this.#tree.grep([phrase])).filter(({ file }) => visible.has(file));
    const files = [...new Set(matches.map(({ file }) => file))];
    // A line alone may not look like a secret, so whole files are masked. What matched only a secret is dropped.
    const texts = await this.#tree.readAll(files.slice(0, MOST_FILES));
    const masked = new Map([...texts].map(([file, text]) => [file, linesOf(this.#mask(text))]));
    const found = matches.flatMap(({ file, line }) => {
      const text = masked.get(file)?.[line - 1];
      return text?.includes(phrase) ? `${file}:${line}: ${clip(text, LONGEST_LINE)}` : [];
    });
    const more = files.length > MOST_FILES ? "\nMore files match. Give a narrower path." : "";
    return (page(found) || "No line matches.") + more;
  }

  async list(given: string): Promise<string> {
    const folder = tidy(given);
    const start = folder === "" ? 0 : folder.length + 1;
    const names = (await this.#filesAt(folder)).map(
      (file) => file.slice(start).replace(/\/.*/s, "/") || file,
    );
    return page([...new Set(names)]) || refusal(given);
  }

  /** A path is only ever compared with the tree's own, so one that leads outside matches nothing. */
  async #filesAt(place: string): Promise<string[]> {
    return [...(await this.#tree.paths())].filter(
      (file) => (place === "" || file === place || file.startsWith(`${place}/`)) && !this.#isIgnored(file),
    );
  }

  #numbered(text: string): string[] {
    return linesOf(this.#mask(text)).map((line, index) => `${index + 1}| ${clip(line, LONGEST_LINE)}`);
  }
}

function tidy(given: string): string {
  return given.replace(/^\.(\/|$)/, "").replace(/(?<=.)\/$/, "");
}

function refusal(given: string): string {
  const named = JSON.stringify(clip(given, LONGEST_LINE));
  return `Refused: ${named} is not among the files that you may read. Paths start at the repository's root.`;
}

function page(lines: readonly string[]): string {
  let size = 0;
  const shown = lines.slice(0, MOST_LINES).filter((line) => {
    size += line.length + 1;
    return size <= LONGEST_RESULT;
  });
  const rest = lines.length - shown.length;
  return [...shown, ...(rest > 0 ? [`(${count(rest, "more line")} not shown)`] : [])].join("\n");
}
