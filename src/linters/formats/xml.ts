import { XMLParser, XMLValidator } from "fast-xml-parser";
import { unexpected } from "../reading.ts";

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "",
  htmlEntities: true,
  parseTagValue: false,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

/** The `root` element in a tool's output, with attributes as strings and every element in an array. */
export function readXml<T>(text: string, root: string): T {
  // Tools print notices around the report.
  const document = new RegExp(`<${root}(\\s[^>]*)?/>|<${root}[\\s>].*</${root}>`, "s").exec(text)?.[0];
  if (!document || XMLValidator.validate(document) !== true) throw unexpected(text);
  return parser.parse(document);
}
