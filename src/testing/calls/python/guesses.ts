// Calls that lie further from the tests' than a neighbour does. Many a fix is for an input of which no test had thought.
import { replaceEverywhere } from "../../../core/behaviour/call-edits.ts";
import type { Chance } from "../../../core/behaviour/chance.ts";
import { type EditContext, someConstant } from "../../../core/behaviour/edit.ts";
import { editValue } from "../../../core/behaviour/edits.ts";
import { partsOf } from "../../../core/behaviour/parts.ts";
import type { Arguments, Value } from "../../../core/behaviour/value.ts";
import type { Guesser, GuessRequest } from "../backend.ts";
import type { Parameter } from "./definition.ts";
import { examplesOf } from "./examples.ts";
import { bool, call, code, float, int, literalOf, NONE, str } from "./literals.ts";
import { blindCalls } from "./signature.ts";
import { Surroundings } from "./surroundings.ts";

type Guess = (seed: Value, context: EditContext, around: Surroundings) => Value | undefined;

const list = (type: string, ...items: Value[]): Value => ({ kind: "list", items, type });

const SETTINGS = [bool(true), bool(false), int(0), int(1), int(2), str("a"), str("")];
const STRANGERS: Value[] = [
  ...[NONE, NONE, ...SETTINGS, int(-1), float(2.5), code("object()"), code("lambda *args: True")],
  ...[list("list"), list("tuple"), list("tuple", int(1), int(2)), { kind: "map", entries: [] } as Value],
];
/** What a function that no test calls is given first, where nothing tells the type of a parameter. */
const FIRST_TRIES: Value[] = [
  str("a b"),
  int(3),
  list("list", int(3), int(1), int(2)),
  { kind: "map", entries: [[str("a"), int(1)]] },
];

export function guesserFor(request: GuessRequest): Guesser {
  const around = new Surroundings(request);
  return {
    starts: () => blindCalls(request.entry, request.objects, FIRST_TRIES),
    guess(seed, context) {
      const guess = context.chance.weighted([
        [5, withStandIn],
        [4, withOption],
        [around.settings.length > 0 ? 4 : 0, withSetting],
        [4, withClue],
        [1, withOtherCount],
        [1, onOtherObject],
        [1, goOn],
      ]);
      return guess?.(seed, context, around);
    },
  };
}

/** A value of another type, in one place or wherever the same value stands. */
const withStandIn: Guess = (seed, { chance }, around) => {
  const inputs = partsOf(seed).filter(({ role }) => role !== "" && !/[!@]$/.test(role));
  const part = chance.one(inputs);
  if (!part) return undefined;
  const key = part.value.kind === "map" && chance.oneIn(2) ? chance.one(part.value.entries)?.[0] : undefined;
  const value = key ?? part.value;
  const pools = [STRANGERS, STRANGERS, relativesOf(value), around.ofNamedTypes(value), around.objects];
  const other = chance.one(chance.one(pools.filter(({ length }) => length > 0)) ?? []) ?? NONE;
  return key || chance.oneIn(4) ? replaceEverywhere(seed, value, other) : part.replace(other);
};

/** Much the same content, in another type or at another depth. */
function relativesOf(value: Value): Value[] {
  const wrapped = [list("list", value), list("tuple", value, value)];
  const as = (...types: string[]): Value[] => types.map((type) => call(code(type), value));
  switch (value.kind) {
    case "number": {
      const fractions = [0, 0.5, Number.NaN, Number.POSITIVE_INFINITY].map(
        (more) => Number(value.text) + more,
      );
      return [...wrapped, ...fractions.map(float), str(value.text), ...as("decimal.Decimal")];
    }
    case "string":
      return [...wrapped, { ...value, type: value.type ? undefined : "bytes" }];
    case "list":
      return [
        ...wrapped,
        ...value.items.slice(0, 1),
        list("list", ...value.items, NONE),
        ...as("iter", "set"),
      ];
    case "map":
      return [...wrapped, ...as("collections.OrderedDict")];
    default:
      return wrapped;
  }
}

/** One of the calls within a call, or the whole. */
interface Site extends Arguments {
  name: string;
  replace(given: Arguments): Value;
}

function someSite(seed: Value, chance: Chance): Site | undefined {
  const sites = partsOf(seed).flatMap(({ value, replace }): Site[] => {
    if (value.kind === "used") {
      return value.calls.map((use, at) => ({
        ...use,
        replace: (given) => replace({ ...value, calls: value.calls.with(at, { ...use, ...given }) }),
      }));
    }
    if (value.kind !== "call") return [];
    const { callee } = value;
    const name = "name" in callee ? callee.name : callee.kind === "code" && callee.source && callee.text;
    return name ? [{ ...value, name, replace: (given) => replace({ ...value, ...given }) }] : [];
  });
  return chance.one(sites);
}

/** An optional argument for the function, or for whatever made one of its objects. */
const withOption: Guess = (seed, context, around) => {
  const site = someSite(seed, context.chance);
  if (!site) return undefined;
  const { args, named = [] } = site;
  const absent = around
    .optionsOf(site.name)
    .filter(
      ({ name, position = args.length }) => position >= args.length && !named.some(([own]) => own === name),
    );
  const option = context.chance.one(absent);
  return option && site.replace({ args, named: [...named, [option.name, settingOf(option, context)]] });
};

/** An object is configured by an attribute before it is used. */
const withSetting: Guess = (seed, context, { settings }) => {
  const setting = context.chance.one(settings);
  const receiver = partsOf(seed).find(({ role }) => role === "!@");
  if (!setting || !receiver || receiver.value.kind === "name") return undefined;
  const use = { name: "__setattr__", args: [code(`'${setting.name}'`), settingOf(setting, context)] };
  return receiver.replace({ kind: "used", object: receiver.value, calls: [use] });
};

const withClue: Guess = (seed, context, { clues }) => {
  const part = context.chance.one(partsOf(seed).filter(({ value }) => value.kind === "string"));
  const edit = part && editValue(part.value, { ...context, touched: { numbers: [], strings: clues } });
  return edit && part.replace(edit.value);
};

function settingOf({ type, fallback }: Parameter, context: EditContext): Value {
  const { chance } = context;
  const usual = literalOf(fallback) ?? NONE;
  if (usual.kind === "boolean") return bool(!usual.value);
  const typical = [usual, ...examplesOf(type)].filter((value) => value !== NONE);
  const value = chance.one(typical.length > 0 ? typical : SETTINGS) ?? NONE;
  if (value.kind === "string" && chance.oneIn(2)) return str(someConstant("strings", context) ?? "");
  return ((value === usual || chance.oneIn(3)) && editValue(value, context)?.value) || value;
}

/** One argument fewer, or one more where there may be any number. */
const withOtherCount: Guess = (seed, { chance }, around) => {
  const site = someSite(seed, chance);
  if (!site) return undefined;
  const { args, named = [] } = site;
  if (named.length > 0) return site.replace({ args, named: named.toSpliced(chance.below(named.length), 1) });
  const isMore = around.takesAnyNumber(site.name) && chance.oneIn(2);
  return site.replace({ args: isMore ? [...args, ...args.slice(-1)] : args.slice(0, -1) });
};

const onOtherObject: Guess = (seed, { chance }, { objects }) => {
  const object = chance.one(objects);
  return (
    object &&
    partsOf(seed)
      .find(({ role }) => role === "!@")
      ?.replace(object)
  );
};

/** What a call does to private state shows only in the next: the same one again, or one that reads the object. */
const goOn: Guess = (seed, { chance }, { readers }) => {
  if (seed.kind !== "call") return undefined;
  const { callee, args, named } = seed;
  const name = chance.one(readers) ?? "__str__";
  if (callee.kind !== "member" || chance.oneIn(3)) return call({ kind: "member", object: seed, name });
  const object: Value = { kind: "used", object: callee.object, calls: [{ name: callee.name, args, named }] };
  return chance.oneIn(2)
    ? { ...seed, callee: { ...callee, object } }
    : call({ kind: "member", object, name });
};
