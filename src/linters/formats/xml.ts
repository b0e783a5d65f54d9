import { XMLParser, XMLValidator } from "fast-xml-parser";
import type { LintDiagnostic } from "../linter.ts";
import { unexpected } from "../output.ts";

interface Report {
  checkstyle?: { file?: { name: string; error?: Violation[] }[] }[];
}

interface Violation {
  line?: string;
  column?: string;
  severity?: string;
  message?: string;
  source?: string;
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "",
  htmlEntities: true,
  parseTagValue: false,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

/** Reads Checkstyle's XML, which many other tools write too. */
export function readCheckstyle(text: string): LintDiagnostic[] {
  const [report] = readXml<Report>(text, "checkstyle").checkstyle ?? [];
  if (report === undefined) throw unexpected(text);
  return (report.file ?? []).flatMap(({ name, error = [] }) =>
    error
      .filter(({ severity }) => severity !== "ignore")
      .map(({ line, column, severity = "error", message = "", source }) => ({
        file: name,
        line: Number(line) || undefined,
        column: Number(column) || undefined,
        level: severity === "error" ? "error" : "warning",
        rule: source || "finding",
        message,
      })),
  );
}

/** The `root` element in a tool's output, with attributes as strings and every element in an array. */
export function readXml<T>(text: string, root: string): T {
  // Tools print notices around the report.
  const document = new RegExp(`<${root}(\\s[^>]*)?/>|<${root}[\\s>].*</${root}>`, "s").exec(text)?.[0];
  if (!document || XMLValidator.validate(document) !== true) throw unexpected(text);
  return parser.parse(document);
}
