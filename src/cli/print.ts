import { withoutControls } from "../reports/sanitize.ts";

export interface JsonFlag {
  json?: boolean;
}

/** A command's result: the document under `--json`, or else the text, which cannot drive the terminal. */
export function print(document: object, text: string, { json }: JsonFlag): void {
  if (json) printJson(document);
  else process.stdout.write(`${withoutControls(text)}\n`);
}

/** As `print`, for text that its renderer has already sanitized and ended with a newline, and that may be in colour. */
export function printRendered(document: object, render: () => string, { json }: JsonFlag): void {
  if (json) printJson(document);
  else process.stdout.write(render());
}

export function printJson(document: object): void {
  process.stdout.write(`${JSON.stringify({ version: 1, ...document }, null, 2)}\n`);
}

/** A remark for the person, kept out of the result. */
export function say(sentence: string): void {
  process.stderr.write(`proofmark: ${withoutControls(sentence)}\n`);
}
