import type { ReportedTest } from "../runner.ts";

/** A `<testcase>` as it was written. What `classname` and `line` mean differs from runner to runner. */
export interface JUnitCase extends ReportedTest {
  classname: string;
  /** What the test printed. */
  printed?: string;
  /** CTest's `status` attribute. */
  state?: string;
}

interface Element {
  [child: string]: unknown;
  $?: Record<string, string | undefined>;
  "#text"?: string;
}

/** Reads JUnit XML. Throws unless it is well-formed, since the parser would make a green run of half a file. */
export async function readJUnit(xml: string): Promise<JUnitCase[]> {
  const { XMLParser, XMLValidator } = await import("fast-xml-parser");
  const validity = XMLValidator.validate(xml);
  if (validity !== true) throw new Error(`line ${validity.err.line}: ${validity.err.msg}`);
  const document: Element = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "",
    attributesGroupName: "$",
    alwaysCreateTextNode: true,
    parseTagValue: false,
    htmlEntities: true,
  }).parse(xml);
  if (!document.testsuites && !document.testsuite) throw new Error("it holds no <testsuite>");
  return casesIn(document).map(readCase);
}

function children(parent: Element, tag: string): Element[] {
  return [parent[tag] ?? []].flat() as Element[];
}

function casesIn(parent: Element): Element[] {
  const groups = [...children(parent, "testsuites"), ...children(parent, "testsuite")];
  return [...children(parent, "testcase"), ...groups.flatMap(casesIn)];
}

function readCase(testCase: Element): JUnitCase {
  const { name = "", classname = "", file, line, time, status: state } = testCase.$ ?? {};
  const printed = children(testCase, "system-out")[0]?.["#text"];
  const identity = {
    printed,
    state,
    name,
    classname,
    file,
    line: line === undefined ? undefined : Number(line),
    ms: time === undefined ? undefined : Number(time) * 1000,
  };
  const [failure] = children(testCase, "failure");
  if (failure) return { ...identity, status: "failed", message: messageIn(failure) };
  const [error] = children(testCase, "error");
  if (error) return { ...identity, status: "broken", message: messageIn(error) };
  const [skip] = children(testCase, "skipped");
  return skip
    ? { ...identity, status: "skipped", message: skip.$?.message }
    : { ...identity, status: "passed" };
}

function messageIn(problem: Element): string {
  return [problem.$?.message, problem["#text"]].filter(Boolean).join("\n\n");
}
