import type { Arguments, Use, Value } from "./value.ts";

/** A value within another. */
export interface Part {
  value: Value;
  /** The same for the parts of two calls that play one role, such as the `limit` of the second argument. */
  role: string;
  /** The whole, with something else in this part's place. */
  replace(other: Value): Value;
}

/** The value itself, and every value within it. */
export function partsOf(value: Value): Part[] {
  const parts: Part[] = [];
  const visit = (part: Part): void => {
    parts.push(part);
    for (const child of childrenOf(part.value)) {
      const replace = (other: Value): Value => part.replace(child.replace(other));
      visit({ value: child.value, role: part.role + child.role, replace });
    }
  };
  visit({ value, role: "", replace: (other) => other });
  return parts;
}

/** The same for two calls whose arguments have the same kinds and the same keys. */
export function shapeOf(value: Value): string {
  const inner = ["call", "member", "map"].includes(value.kind) ? childrenOf(value) : [];
  return `${value.kind}(${inner.map((child) => child.role + shapeOf(child.value))})`;
}

/** Rebuilds a value from the inside out. */
export function rewrite(value: Value, change: (part: Value) => Value): Value {
  let whole = value;
  for (const index of childrenOf(value).keys()) {
    const child = childrenOf(whole)[index];
    if (child) whole = child.replace(rewrite(child.value, change));
  }
  return change(whole);
}

function childrenOf(value: Value): Part[] {
  switch (value.kind) {
    case "list":
      return value.items.map((item, at) => ({
        value: item,
        role: value.isFixed ? `[${at}]` : "[]",
        replace: (other) => ({ ...value, items: value.items.with(at, other) }),
      }));
    case "map":
      return value.entries.map(([key, item], at) => ({
        value: item,
        role: key.kind === "string" ? `.${key.value}` : "{}",
        replace: (other) => ({ ...value, entries: value.entries.with(at, [key, other]) }),
      }));
    case "member":
      return [{ value: value.object, role: "@", replace: (object) => ({ ...value, object }) }];
    case "call":
      return [
        { value: value.callee, role: "!", replace: (callee) => ({ ...value, callee }) },
        ...argumentsOf(value, "", (changed) => changed),
      ];
    case "used":
      return [
        { value: value.object, role: "", replace: (object) => ({ ...value, object }) },
        ...value.calls.flatMap((use, at) =>
          childrenOfUse(use, (changed) => ({ ...value, calls: value.calls.with(at, changed) })),
        ),
      ];
    default:
      return [];
  }
}

function childrenOfUse(use: Use, rebuild: (use: Use) => Value): Part[] {
  const replace = (on: Value): Value => rebuild({ ...use, on });
  const receiver = use.on ? [{ value: use.on, role: `${use.name}@`, replace }] : [];
  return [...receiver, ...argumentsOf(use, use.name, rebuild)];
}

function argumentsOf<Call extends Arguments>(
  call: Call,
  name: string,
  rebuild: (call: Call) => Value,
): Part[] {
  const { args, named = [] } = call;
  return [
    ...args.map((value, at) => ({
      value,
      role: `${name}(${at})`,
      replace: (other: Value) => rebuild({ ...call, args: args.with(at, other) }),
    })),
    ...named.map(([key, value], at) => ({
      value,
      role: `${name}(${key})`,
      replace: (other: Value) => rebuild({ ...call, named: named.with(at, [key, other]) }),
    })),
  ];
}
