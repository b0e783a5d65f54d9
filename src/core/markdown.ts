// The parts of a brief or a prompt. Nothing is escaped: reports/markdown does that, for pages that others render.

/** Left out when it is false or empty, so that a condition can stand before its text. */
type Block = string | false | undefined;

export function paragraphs(...blocks: Block[]): string {
  return blocks.filter(Boolean).join("\n\n");
}

/** Empty when there is nothing to say under the heading. */
export function section(heading: string, ...blocks: Block[]): string {
  const body = paragraphs(...blocks);
  return body && `## ${heading}\n\n${body}`;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");
}
