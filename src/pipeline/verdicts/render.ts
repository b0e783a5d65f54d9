import { UsageError } from "../../core/errors.ts";
import type { Verdict } from "../../core/verdict.ts";
import { VERSION } from "../../platform/package.ts";
import { FORMATS, type Format, type ReportRenderer } from "../../reports/formats.ts";

export interface ReportOptions {
  /** In the repository that was judged. The HTML page reads its diff from there. */
  cwd?: string;
  /** For text: whether to use a terminal's colours, and the columns to wrap at. */
  colour?: boolean;
  width?: number;
}

/** A verdict in any format. */
export async function renderReport(
  verdict: Verdict,
  format: Format,
  { cwd = ".", colour = false, width = 100 }: ReportOptions = {},
): Promise<string> {
  if (!Object.hasOwn(FORMATS, format)) {
    throw new UsageError(
      `There is no format named "${format}".`,
      `The formats are ${Object.keys(FORMATS).join(", ")}.`,
    );
  }
  const render: ReportRenderer = FORMATS[format];
  return render(verdict, {
    style: { colour, width },
    version: VERSION,
    diff: async () => (await import("./diff.ts")).readDiff(cwd, verdict),
  });
}
