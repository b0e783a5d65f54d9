import { anyOf } from "../core/patterns.ts";

const MISSING_NAME = anyOf(
  /is not (a function|a constructor|defined|exported)/,
  /does not provide an export|Named export .* not found|has no exported member/,
  /Cannot find (module|package)|Failed to (resolve import|load url)/,
  /\b(ImportError|ModuleNotFoundError|NameError|NoMethodError)\b|has no attribute|unexpected keyword argument/,
  /undefined: \w|undefined \(type |unknown field|no required module provides|is not in (std|GOROOT)/,
  /error\[E0(412|422|425|432|433|560|599|609)\]/,
  /cannot find symbol|[Uu]nresolved reference|Call to undefined|undefined reference/,
);
/** An attribute that `None` lacks, or a lost `this`, is a wrong value. */
const WRONG_VALUE =
  /'NoneType' object has no attribute|: (this|undefined|null) is not a (function|constructor)/;

/** Whether a failure's message says that a function, a module or a field does not exist. */
export const namesWhatIsMissing = (message = ""): boolean =>
  MISSING_NAME.test(message) && !WRONG_VALUE.test(message);

/** The few words of a message that `namesWhatIsMissing` goes by. The rest may hold secrets. */
export function gistOf(message: string): string {
  return namesWhatIsMissing(message) ? (MISSING_NAME.exec(message)?.[0] ?? "") : "";
}
