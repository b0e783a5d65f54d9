import type { Value } from "../../../core/behaviour/value.ts";
import { keyText } from "../../harness/calls/objects.ts";
import { DEFAULT_AS, EXPORTS } from "../../harness/calls/protocol.ts";

/** A call as source. An object with a history needs statements first. */
export interface Rendered {
  setUp: string[];
  expression: string;
}

export function render(call: Value): string {
  const { setUp, expression } = renderApart(call);
  return [...setUp, expression].join(" ");
}

export function renderApart(call: Value): Rendered {
  const setUp: string[] = [];
  let variables = 0;
  const list = (values: readonly Value[]): string => values.map(text).join(", ");
  const text = (value: Value): string => {
    switch (value.kind) {
      case "boolean":
      case "string":
        return JSON.stringify(value.value);
      case "number":
        return value.type === "bigint" ? `${value.text}n` : value.text;
      case "list":
        return `[${list(value.items)}]`;
      case "map": {
        const fields = value.entries.map(
          ([key, item]) => `${key.kind === "string" ? keyText(key.value) : `[${text(key)}]`}: ${text(item)}`,
        );
        if (value.type === "null-prototype") fields.unshift("__proto__: null");
        return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
      }
      case "code":
        return value.text;
      case "name":
        return value.name.replace(DEFAULT_AS, "");
      case "member": {
        const { object, name } = value;
        return object.kind === "name" && object.name === EXPORTS ? name : `${text(object)}.${name}`;
      }
      case "call":
        return `${value.isNew ? "new " : ""}${text(value.callee)}(${list(value.args)})`;
      case "used": {
        const made = text(value.object);
        if (value.calls.length === 0) return made;
        const variable = ++variables > 1 ? `subject${variables}` : "subject";
        setUp.push(`const ${variable} = ${made};`);
        for (const { name, args } of value.calls) setUp.push(`${variable}.${name}(${list(args)});`);
        return variable;
      }
    }
  };
  return { expression: text(call), setUp };
}
