// What a Go function's declaration says of how it can be called. The harness learns the rest by reflection.
import type { SgNode } from "@ast-grep/napi";
import type { RecordedCall, Value } from "../../../core/behaviour/value.ts";
import { squeeze } from "../../../core/text.ts";
import { childOfKind, findKinds, kindOf, nameOf, partsOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";
import type { Entry } from "../backend.ts";
import type { Callee } from "../compiled/replayer.ts";
import { allOf, sampleBoolean, sampleCalls, sampleNumber, sampleString } from "../compiled/samples.ts";
import { type Effects, effectOf } from "../compiled/source.ts";
import { labelOf } from "../entries.ts";

export interface Parameter {
  /** Absent where the function does not use it. */
  name?: string;
  /** For a variadic parameter, that of each item. */
  type: SgNode;
  isVariadic: boolean;
}

const EFFECTS: Effects = [
  [/^(os|syscall|exec)\.(?!Is|Err|Path|FileMode|Mode|Std(out|err))/, "it uses the operating system"],
  [/^(ioutil\.(\w+File|\w+Dir)|filepath\.(Walk|Glob|Abs|Eval))/, "it uses the file system"],
  [
    /^(net\.(Dial|Listen|Lookup)|http\.(Get|Head$|Post|Listen|DefaultClient)|sql\.Open)/,
    "it uses the network",
  ],
  [/^time\.(Now|Since|Until|Sleep|After|Tick|NewTi)/, "it uses the clock"],
  [/^rand\./, "its results rest on chance"],
];

const NEVER_PLAIN = /^(func\b|(<-)?chan\b|interface ?\{ ?\w|error$|(context|io|http|os|sql|testing)\.[A-Z])/;
const ALIASES: Record<string, string> = { byte: "uint8", rune: "int32" };
const DEEPEST_SAMPLE = 4;

function parametersIn(list: SgNode | null): Parameter[] {
  return (list ? partsOf(list) : []).flatMap((declaration) => {
    const type = declaration.field("type");
    const names = declaration.fieldChildren("name").filter((name) => name.isNamed());
    const isVariadic = kindOf(declaration) === "variadic_parameter_declaration";
    return (names.length > 0 ? names.map((name) => name.text()) : ["_"]).flatMap((name) =>
      type ? { name: name === "_" ? undefined : name, type, isVariadic } : [],
    );
  });
}

export function packageOf({ root }: ParsedFile): string {
  return childOfKind(root, "package_clause")?.child(1)?.text() ?? "";
}

/** A method's receiver comes first. */
export function parametersOf({ definition: { node } }: Entry): Parameter[] {
  return [...parametersIn(node.field("receiver")), ...parametersIn(node.field("parameters"))];
}

export function resultsOf({ definition: { node } }: Entry): string[] {
  const result = node.field("result");
  const types = kindOf(result) === "parameter_list" ? parametersIn(result).map(({ type }) => type) : [result];
  return types.flatMap((type) => (type ? squeeze(type.text()) : []));
}

/** A method is named "Type.Method". The results are kept for writing an assertion. */
export function calleeOf(entry: Entry): Callee {
  return { kind: "name", file: entry.file, name: labelOf(entry), type: resultsOf(entry).join(";") };
}

export function whyUncallable(entry: Entry): string | undefined {
  const { name, node, body } = entry.definition;
  if (!body || kindOf(node) === "func_literal") return "it is not declared as a Go function";
  if (!node.field("receiver") && /^(init|main|_)$/.test(name)) return "only the runtime calls it";
  if (node.field("type_parameters") || node.field("receiver")?.text().includes("[")) return "it is generic";
  const foreign = parametersOf(entry)
    .map(({ type }) => squeeze(type.text()))
    .find((type) => NEVER_PLAIN.test(type.replace(/^(\*|\[\w*\]|map\[\w+\])+/, "")));
  if (foreign) return `it takes ${foreign}, which is not a plain value`;
  return effectOf(entry, EFFECTS, (code) =>
    findKinds(code, ["selector_expression"]).map((use) => use.text()),
  );
}

export function callsFromSignature(entry: Entry, recorded: readonly RecordedCall[]): Value[] {
  const declared = new Map(
    findKinds(entry.parsed.root, ["type_spec", "type_alias"]).map((spec) => [
      nameOf(spec),
      spec.field("type"),
    ]),
  );
  // Only the tests can say which numbers or strings a named type admits, such as those of an enumeration.
  const isNamed = ({ type }: Parameter): boolean => declared.has(type.text().replace("*", ""));
  const parameters = parametersOf(entry);
  if (recorded.length > 0 && parameters.some(isNamed)) return [];
  return sampleCalls(calleeOf(entry), recorded, (turn) =>
    parameters.map(({ type, isVariadic }, at) => {
      const sample = (offset: number): Value | undefined => sampleOf(type, turn + at + offset, declared, 0);
      const items = isVariadic ? allOf([sample(0), sample(1)]) : undefined;
      return items ? { kind: "list", type: `...${type.text()}`, items } : sample(0);
    }),
  );
}

/** `declared` has the types that the file declares. `type` is the name to give the sample, if `node` is one of them. */
function sampleOf(
  node: SgNode | null | undefined,
  turn: number,
  declared: ReadonlyMap<string, SgNode | null>,
  depth: number,
  type = squeeze(node?.text() ?? ""),
): Value | undefined {
  if (!node || depth > DEEPEST_SAMPLE) return undefined;
  const inner = (part: SgNode | null | undefined, offset = 0): Value | undefined =>
    sampleOf(part, turn + offset, declared, depth + 1);
  const text = node.text();
  if (declared.has(text)) return sampleOf(declared.get(text), turn, declared, depth + 1, type);
  if (text === "bool") return sampleBoolean(turn);
  if (text === "string" || text === "[]byte") return sampleString(type, turn);
  if (/^(u?int\d*|byte|rune|float\d+)$/.test(text))
    return sampleNumber(ALIASES[type] ?? type, !text.startsWith("float"), turn);
  switch (kindOf(node)) {
    case "slice_type": {
      const items = allOf([0, 1, 2].map((offset) => inner(node.field("element"), offset)));
      return items && { kind: "list", type, items };
    }
    case "pointer_type": {
      const items = allOf([inner(partsOf(node)[0])]);
      return items && { kind: "list", type, items, isFixed: true };
    }
    case "map_type": {
      const [key, item] = [inner(node.field("key")), inner(node.field("value"), 1)];
      return key && item && { kind: "map", type, entries: [[key, item]] };
    }
    case "struct_type": {
      const fields = parametersIn(partsOf(node)[0] ?? null);
      const entries = fields.flatMap(({ name = "", type: own }, at): [Value, Value][] => {
        const item = /^\p{Lu}/u.test(name) ? inner(own, at) : undefined;
        return item ? [[{ kind: "string", value: name }, item]] : [];
      });
      return entries.length === fields.length ? { kind: "map", type, entries, isFixed: true } : undefined;
    }
    default:
      return undefined;
  }
}
