import { createRequire } from "node:module";

type Properties = Map<string | symbol, PropertyDescriptor | undefined>;

const CLASSES = [Object, Function, Array, String, Number, Boolean, RegExp, Error, Map, Set, Promise, Date];
const BUILT_INS: object[] = [Math, JSON, ...CLASSES, ...CLASSES.map(({ prototype }) => prototype)];

/** Notes the built-in objects, which a mutant may write to by mistake, and returns a function that mends them. */
export function snapshotBuiltIns(): () => void {
  const saved = BUILT_INS.map((object) => ({ object, properties: propertiesOf(object) }));
  return () => {
    for (const { object, properties } of saved) {
      for (const key of Reflect.ownKeys(object))
        if (!properties.has(key)) Reflect.deleteProperty(object, key);
    }
    for (const { object, properties } of saved) putBack(object, properties);
  };
}

/** Notes the globals, environment and folder of this worker, and returns a function that puts them back. */
export function snapshotGlobals(): () => void {
  const globals = propertiesOf(globalThis);
  const { env } = process;
  const variables = { ...env };
  const folder = process.cwd();
  const { cache } = createRequire(__filename);
  const loaded = new Set(Object.keys(cache));
  return () => {
    // Packages stay loaded, and keep what is theirs under symbols: Node's own fetch is one.
    const added = Object.getOwnPropertyNames(globalThis).filter((key) => !globals.has(key));
    for (const key of added) if (!key.startsWith("__vi")) Reflect.deleteProperty(globalThis, key);
    putBack(globalThis, globals);
    process.env = env;
    for (const name of Object.keys(env)) if (!(name in variables)) delete env[name];
    Object.assign(env, variables);
    if (process.cwd() !== folder) process.chdir(folder);
    for (const file of Object.keys(cache)) {
      if (!loaded.has(file) && !/node_modules|\.node$/.test(file)) delete cache[file];
    }
  };
}

function propertiesOf(object: object): Properties {
  return new Map(Reflect.ownKeys(object).map((key) => [key, Object.getOwnPropertyDescriptor(object, key)]));
}

/** Node's lazy globals replace their own getters, so getters are left alone. */
function putBack(object: object, properties: Properties): void {
  for (const [key, descriptor] of properties) {
    if (descriptor && "value" in descriptor) Reflect.defineProperty(object, key, descriptor);
  }
}
