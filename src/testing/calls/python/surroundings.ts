// What the source around a change says of the calls that could show it.
import type { SgNode } from "@ast-grep/napi";
import type { Value } from "../../../core/behaviour/value.ts";
import { distinctBy, groupBy } from "../../../core/lists.ts";
import { enclosing, findKinds, nameOf } from "../../../languages/nodes.ts";
import type { Entry, GuessRequest } from "../backend.ts";
import { entriesIn, ownerOf } from "../entries.ts";
import { classesOf, type Parameter, parametersOf, roleOf, whyUncallable } from "./definition.ts";
import { examplesOf } from "./examples.ts";
import { call, code } from "./literals.ts";

/** As in `kwargs.get("strict")` and `self.options["strict"]`. */
const READS_KEYWORD = /(?<=\b_?(?:kw|opt)\w*(?:\.get\(|\.pop\(|\[)["'])\w+/g;
const READS_ATTRIBUTE = /(?<=\bself\.)[a-z]\w*/g;
const CONVERTS = /^(str|int|float|bool|list|tuple|set|frozenset|dict|bytearray)$/;

const wordsIn = (text: string): Set<string> => new Set(text.match(/[A-Za-z]\w*/g));
const listOf = (node: SgNode): string => node.field("parameters")?.text() ?? "";
const isMaker = (node: SgNode): boolean => roleOf(node) === "constructor";

/** The name that an assignment sets on `self` or in the body of a class. Empty for any other. */
function attributeSetBy(assignment: SgNode): string {
  const target = assignment.field("left")?.text() ?? "";
  if (target.startsWith("self.")) return target.slice("self.".length);
  return enclosing(assignment, "function_definition").length === 0 ? target : "";
}

/** Those that stand more often in one text than in the other. */
function signsBetween(one: string, other: string): string[] {
  const signs = new Set(`${one}${other}`.match(/[^\w\s]/gu));
  return [...signs].filter((sign) => one.split(sign).length !== other.split(sign).length);
}

export class Surroundings {
  readonly objects: readonly Value[];
  readonly #request: GuessRequest;
  readonly #options = new Map<string, Parameter[]>();
  #callables?: Map<string, Entry[]>;
  #readers?: string[];
  #settings?: Parameter[];
  #clues?: string[];

  constructor(request: GuessRequest) {
    this.#request = request;
    this.objects = request.objects;
  }

  /** The methods of the changed classes that need no argument. */
  get readers(): string[] {
    const owners = new Set(this.#request.changed.map(ownerOf));
    this.#readers ??= [...this.#byName().values()]
      .flat()
      .filter((entry) => owners.has(ownerOf(entry)) && /^([a-z]|__\w+__$)/.test(entry.definition.name))
      .map(({ definition }) => definition.node)
      .filter((node) => roleOf(node) === "method" && parametersOf(node).every(({ fallback }) => fallback))
      .map(nameOf);
    return this.#readers;
  }

  /** The public attributes that the changed methods read, and that their class sets only as it makes an object. */
  get settings(): Parameter[] {
    this.#settings ??= this.#request.changed.flatMap(({ definition: { node } }) => {
      const owner = classesOf(node).at(-1);
      const assignments = owner ? findKinds(owner, ["assignment", "augmented_assignment"]) : [];
      const byName = groupBy(assignments, attributeSetBy);
      return [...new Set(node.text().match(READS_ATTRIBUTE))].flatMap((name) => {
        const [only, ...others] = byName.get(name) ?? [];
        const isSetting =
          only && others.length === 0 && enclosing(only, "function_definition").every(isMaker);
        const fallback = only?.field("right") ?? undefined;
        return isSetting ? { name, type: only.field("type")?.text() ?? "", fallback } : [];
      });
    });
    return this.#settings;
  }

  /** Pieces of text that no literal shows: the signs that a changed pattern gains or loses, and the last word of a name. */
  get clues(): string[] {
    const { changed, removed, added } = this.#request;
    this.#clues ??= [
      ...signsBetween(removed, added),
      ...changed.flatMap(({ definition }) => /(?<=[a-z]_)[a-z\d]+$/.exec(definition.name) ?? []),
    ];
    return this.#clues;
  }

  /** The optional parameters of a function or class. Those that the changed functions mention are there thrice. */
  optionsOf(name: string): Parameter[] {
    const options = this.#options.get(name) ?? this.#findOptions(name);
    this.#options.set(name, options);
    return options;
  }

  takesAnyNumber(name: string): boolean {
    return this.#nodesOf(name).some((node) => /[(,]\s*\*\w/.test(listOf(node)));
  }

  /** Values of the types that the changed lines name, made from this one where the type can take it. */
  ofNamedTypes(value: Value): Value[] {
    return [...wordsIn(`${this.#request.removed}\n${this.#request.added}`)].flatMap((name) => {
      if (CONVERTS.test(name)) return [call(code(name), value), ...examplesOf(name)];
      const made = this.#byName()
        .get(name)
        ?.find((entry) => ownerOf(entry) === name);
      return made ? call({ kind: "name", file: made.file, name }, value) : examplesOf(name);
    });
  }

  #findOptions(name: string): Parameter[] {
    const text = this.#request.changed.map(({ definition }) => definition.node.text()).join("\n");
    const mentioned = wordsIn(text);
    const isMentioned = (option: Parameter): boolean => mentioned.has(option.name);
    const optional = (nodes: readonly SgNode[]): Parameter[] =>
      nodes.flatMap(parametersOf).filter((one) => one.fallback && !one.name.startsWith("_"));
    const nodes = this.#nodesOf(name);
    const own = optional(nodes);
    // A class that has no constructor here inherits one, and `**kwargs` are most often handed on.
    const isOpen = nodes.length > 0 ? nodes.some((node) => /\*\*\w/.test(listOf(node))) : /^[A-Z]/.test(name);
    if (!isOpen) return [...own, ...own.filter(isMentioned), ...own.filter(isMentioned)];
    const classes = [...this.#byName().keys()].filter((one) => /^[A-Z]/.test(one));
    const takers = [
      ...this.#request.changed.map(({ definition }) => definition.node),
      ...classes.flatMap((one) => this.#nodesOf(one)),
    ];
    const handedOn = [
      ...optional(takers).map((option) => ({ ...option, position: undefined })),
      ...(text.match(READS_KEYWORD) ?? []).map((key) => ({ name: key, type: "" })),
    ];
    const likely = distinctBy([...own, ...handedOn].filter(isMentioned), (option) => option.name);
    return [...own, ...likely, ...likely];
  }

  #nodesOf(name: string): SgNode[] {
    return (this.#byName().get(name) ?? []).map(({ definition }) => definition.node);
  }

  /** The functions of the files, by the name that calls them. Most changes are settled before these are needed. */
  #byName(): Map<string, Entry[]> {
    this.#callables ??= groupBy(
      distinctBy(this.#request.nearby, ({ file }) => file)
        .flatMap(({ file, parsed }) => entriesIn(file, parsed))
        .filter((entry) => !whyUncallable(entry)),
      ({ definition: { node } }) =>
        nameOf((roleOf(node) === "constructor" && classesOf(node).at(-1)) || node),
    );
    return this.#callables;
  }
}
