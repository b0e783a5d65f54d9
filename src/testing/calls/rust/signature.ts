// What a Rust function's declaration says of how it can be called.
import type { SgNode } from "@ast-grep/napi";
import type { RecordedCall, Value } from "../../../core/behaviour/value.ts";
import { squeeze } from "../../../core/text.ts";
import { enclosing, findKinds, kindOf, modifiersOf, nameOf, partsOf } from "../../../languages/nodes.ts";
import type { Entry } from "../backend.ts";
import type { Callee } from "../compiled/replayer.ts";
import { sampleCalls } from "../compiled/samples.ts";
import { type Effects, effectOf } from "../compiled/source.ts";
import { behind, sampleOf, typeScopeOf } from "./types.ts";

export interface Parameter {
  /** Absent where a pattern takes the argument apart, or drops it. */
  name?: string;
  /** As code outside the function would write it. */
  type: string;
  sample(turn: number): Value | undefined;
}

const EFFECTS: Effects = [
  [/\b(fs|File|OpenOptions)::/, "it uses the file system"],
  [/\b(process|env)::[a-z]+(_\w+)?$|\bCommand::new|\bio::stdin/, "it uses the operating system"],
  [/\b(TcpStream|TcpListener|UdpSocket|reqwest|ureq)::/, "it uses the network"],
  [/\b(Instant|SystemTime|Utc|Local)::now|\bthread::sleep/, "it uses the clock"],
  [/\b(fast)?rand::/, "its results rest on chance"],
];

export function implOf({ definition }: Entry): SgNode | undefined {
  return enclosing(definition.node, "impl_item").at(-1);
}

export function parametersOf(entry: Entry): Parameter[] {
  const self = implOf(entry)?.field("type");
  const scope = typeScopeOf(entry.parsed.root, self);
  const outside = (type: string): string =>
    squeeze(type.replace(/\bSelf\b/g, self?.text() ?? "Self").replace(/'(?!static\b)\w+/g, "'_"));
  const list = entry.definition.node.field("parameters");
  return (list ? partsOf(list) : []).map((parameter): Parameter => {
    if (kindOf(parameter) === "self_parameter") {
      const text = parameter.text();
      const prefix = text.startsWith("&") ? (/\bmut\b/.test(text) ? "&mut " : "&") : "";
      const sample = (turn: number): Value | undefined => behind(prefix, sampleOf(self, scope, turn));
      return { name: "self", type: outside(`${prefix}Self`), sample };
    }
    const [pattern, type] = [parameter.field("pattern"), parameter.field("type")];
    return {
      name: /^(identifier|self)$/.test(kindOf(pattern)) ? pattern?.text() : undefined,
      type: outside((type ?? parameter).text()),
      sample: (turn) => sampleOf(type, scope, turn),
    };
  });
}

/** The function's path from the module that holds it. */
export function pathOf(entry: Entry): string {
  const owner = implOf(entry);
  const [type, trait] = [owner?.field("type")?.text(), owner?.field("trait")?.text()];
  const prefix = trait || /\W/.test(type ?? "") ? `<${type}${trait ? ` as ${trait}` : ""}>` : type;
  return squeeze([prefix, entry.definition.name].filter(Boolean).join("::")).replace(
    /'(?!static\b)\w+/g,
    "'_",
  );
}

export function calleeOf(entry: Entry): Callee {
  const modules = enclosing(entry.definition.node, "mod_item").map(nameOf);
  const isMethod = parametersOf(entry)[0]?.name === "self";
  const name = [...modules, pathOf(entry)].join("::");
  return { kind: "name", file: entry.file, name, ...(isMethod && { type: "method" }) };
}

export function whyUncallable(entry: Entry): string | undefined {
  const { node, name } = entry.definition;
  if (kindOf(node) !== "function_item") return "it is a closure";
  if (name === "main") return "only the runtime calls it";
  const modifier = modifiersOf(node, "function_modifiers").find((word) => word !== "const");
  if (modifier) return `it is ${modifier}`;
  const generics = [node, implOf(entry)].flatMap((item) => item?.field("type_parameters") ?? []);
  const hasTypes = generics.flatMap(partsOf).some((parameter) => !parameter.text().startsWith("'"));
  if (hasTypes || enclosing(node, "trait_item").length > 0) return "it is generic";
  const foreign = parametersOf(entry).find(({ sample, type }) => !sample(0) || /mut str\b/.test(type));
  if (foreign) return `it takes ${foreign.type}, which is not a plain value`;
  return effectOf(entry, EFFECTS, (code) => findKinds(code, ["scoped_identifier"]).map((use) => use.text()));
}

export function callsFromSignature(entry: Entry, recorded: readonly RecordedCall[]): Value[] {
  const parameters = parametersOf(entry);
  return sampleCalls(calleeOf(entry), recorded, (turn) =>
    parameters.map(({ sample }, at) => sample(turn + at)),
  );
}
