import { skipped } from "../../core/gates.ts";
import { languageOf } from "../../languages/index.ts";
import type { Gate } from "../gate.ts";
import { isSource } from "../scan.ts";
import { checkDeclared } from "./declared.ts";
import { checkGuessed } from "./guessed.ts";
import { loadLayout } from "./layout.ts";

/** Asks for an end-to-end test where a change crosses from one component into another. */
export const e2e: Gate = async (change, context) => {
  const sources = change.files.filter((file) => isSource(file) && languageOf(file.path, file.after?.text));
  if (sources.length < 2) return skipped("the change stays within one component");
  const [layout, paths] = await Promise.all([loadLayout(context), context.head.paths()]);
  return Object.keys(layout.components).length > 0
    ? checkDeclared(sources, layout, paths)
    : checkGuessed(change, sources, layout, paths);
};
