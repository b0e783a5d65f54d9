import type { DiffFile } from "../core/diff.ts";
import type { Verdict } from "../core/verdict.ts";
import type { Style } from "./text/style.ts";
import { renderText } from "./text.ts";

/** What a renderer may need besides the verdict. */
export interface Setting {
  style: Style;
  /** Proofmark's own. */
  version: string;
  /** The change itself; undefined when git no longer has it. */
  diff(): Promise<DiffFile[] | undefined>;
}

export type Render = (verdict: Verdict, setting: Setting) => string | Promise<string>;

/** All but the first two load when they are asked for. */
export const FORMATS = {
  text: (verdict, { style }) => renderText(verdict, style),
  json: (verdict) => `${JSON.stringify(verdict, null, 2)}\n`,
  html: async (verdict, { diff }) => (await import("./html.ts")).renderHtml(verdict, await diff()),
} satisfies Record<string, Render>;

export type Format = keyof typeof FORMATS;
