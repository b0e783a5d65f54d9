import type { DiffFile } from "../core/diff.ts";
import type { Verdict } from "../core/verdict.ts";
import type { TerminalStyle } from "./text/style.ts";
import { renderText } from "./text.ts";

/** What a renderer may need besides the verdict. */
export interface RenderContext {
  style: TerminalStyle;
  /** Proofmark's own. */
  version: string;
  /** The change itself; undefined when git no longer has it. */
  diff(): Promise<DiffFile[] | undefined>;
}

export type ReportRenderer = (verdict: Verdict, setting: RenderContext) => string | Promise<string>;

/** All but the first two load when they are asked for. */
export const FORMATS = {
  text: (verdict, { style }) => renderText(verdict, style),
  json: (verdict) => `${JSON.stringify(verdict, null, 2)}\n`,
  html: async (verdict, { diff }) => (await import("./html.ts")).renderHtml(verdict, await diff()),
  sarif: async (verdict, { version }) => (await import("./sarif.ts")).renderSarif(verdict, version),
  markdown: async (verdict) => (await import("./markdown.ts")).renderMarkdown(verdict),
  github: async (verdict, { style }) => (await import("./github.ts")).renderGithub(verdict, style),
  gitlab: async (verdict) => (await import("./gitlab.ts")).renderCodeQuality(verdict),
} satisfies Record<string, ReportRenderer>;

export type Format = keyof typeof FORMATS;

const BY_EXTENSION: Record<string, Format> = {
  json: "json",
  sarif: "sarif",
  md: "markdown",
  markdown: "markdown",
  html: "html",
  htm: "html",
  txt: "text",
};

/** The format that a file's name asks for, if any. */
export function formatOf(file: string): Format | undefined {
  const name = file.toLowerCase().replace(/\.sarif\.json$/, ".sarif");
  return Object.entries(BY_EXTENSION).find(([extension]) => name.endsWith(`.${extension}`))?.[1];
}
