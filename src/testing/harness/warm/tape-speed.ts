type Callable = (...args: unknown[]) => unknown;

const { bind, call } = Function.prototype;

/** Most of a short run goes to tape's support for old engines. These do the same as the packages that they name. */
const REPLACEMENTS: Record<string, (real: Callable) => Callable> = {
  // Tape binds some sixty methods for each test, even a skipped one.
  "call-bind":
    () =>
    (...args) =>
      Reflect.apply(bind, call, args),
  // It tells types apart by catching errors, whose stacks nobody reads.
  "deep-equal":
    (real) =>
    (...args) => {
      const { stackTraceLimit } = Error;
      Reflect.set(Error, "stackTraceLimit", 0);
      try {
        return real(...args);
      } finally {
        Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
      }
    },
};

/** Loads tape's `Test` class with the stand-ins. Every other module gets the real packages. */
export function loadWithReplacements(file: string): void {
  if (require.cache[file]) return;
  require(file);
  const originals = Object.entries(REPLACEMENTS).flatMap(([name, standIn]) => {
    const loaded = loadedBy(file).find(({ filename }) => filename.endsWith(`/${name}/index.js`));
    if (!loaded) return [];
    const real = loaded.exports;
    loaded.exports = standIn(real);
    return { loaded, real };
  });
  delete require.cache[file];
  require(file);
  for (const { loaded, real } of originals) loaded.exports = real;
}

/** A worker's output is thrown away, so tape's default stream need not print it. */
export function silence(file: string): void {
  const create = require(file);
  const loaded = require.cache[file];
  if (loaded) loaded.exports = () => Object.assign(create(), { write: () => true });
}

function loadedBy(file: string): NodeJS.Module[] {
  return require.cache[file]?.children ?? [];
}
