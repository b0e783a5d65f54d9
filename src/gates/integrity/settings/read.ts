import type { FileVersion } from "../../../core/change.ts";
import { type SettingsFormatName, settingsFileAt } from "./files.ts";
import {
  conftest,
  gradle,
  ini,
  json,
  patterns,
  type SettingsParser,
  script,
  toml,
  xml,
  yaml,
} from "./formats.ts";
import { entriesOf, isRecord, MAX_DEPTH, type SettingEntry, type SettingsContents } from "./model.ts";
import { optionsOf } from "./programs.ts";
import { wordsOf } from "./shell.ts";
import { TASK_READERS } from "./tasks.ts";
import { filtersIn } from "./workflow-triggers.ts";

const FORMATS: Record<SettingsFormatName, SettingsParser> = {
  conftest,
  gradle,
  ini,
  json,
  patterns,
  script,
  toml,
  xml,
  yaml,
};

/** Other spellings of a key, so that a setting is the same one in whichever file it stands. */
const SPELLINGS: readonly [RegExp, string][] = [
  [/^tool\./, ""],
  [/^pytest\.ini_options\./, "pytest."],
  [/^pytest\.(strict|strict_xfail)$/, "pytest.xfail_strict"],
  [/^eslintConfig\./, "eslint."],
  [/^eslintIgnore$/, "eslint.exclude"],
  [/^c8\./, "nyc."],
  [/^golangci\.issues\.exclude-rules\./, "golangci.linters.exclusions.rules."],
  [/^golangci\.formatters\.enable$/, "golangci.linters.enable"],
  [/^mypy(-|\.overrides\.)/, "mypy."],
  [/^ruff\.lint\./, "ruff."],
  [/^vitest\.test\./, "vitest."],
  [/^cargo\.workspace\./, "cargo."],
];

/** Fields that tell the items of a list apart, and so belong in their keys. */
const IDENTIFYING_FIELDS = ["artifactId", "counter", "module", "files"];

/** Throws where the file cannot be parsed. */
export async function parseSettingsFile(version: FileVersion | undefined): Promise<SettingsContents> {
  const file = version?.kind === "text" ? settingsFileAt(version.path) : undefined;
  if (!version || !file) return { entries: [], tasks: [] };
  const data = file.format && (await FORMATS[file.format](version));
  const entries = file.tool === "ci" ? [] : entriesOf(identified(data), file.tool).map(withCanonicalKey);
  return {
    entries: [...entries, ...addoptsOf(entries), ...defaultLintersOf(entries)],
    tasks: file.tasks ? TASK_READERS[file.tasks](data, version) : [],
    filters: filtersIn(data),
  };
}

function withCanonicalKey({ key, value }: SettingEntry): SettingEntry {
  return { key: SPELLINGS.reduce((spelt, [from, to]) => spelt.replace(from, to), key), value };
}

function identified(data: unknown, depth = 0, parent = ""): unknown {
  if (depth > MAX_DEPTH) return undefined;
  if (Array.isArray(data)) return data.map((item) => identified(item, depth + 1, parent));
  if (!isRecord(data)) return data;
  const inner = Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, identified(value, depth + 1, key)]),
  );
  const isOverride = "rules" in data || parent === "overrides";
  const field = IDENTIFYING_FIELDS.slice(0, isOverride ? undefined : 2).find((name) => name in data);
  return field && !("modelVersion" in data) ? { [String(data[field])]: inner } : inner;
}

/** pytest's `addopts` is a command line. */
function addoptsOf(entries: readonly SettingEntry[]): SettingEntry[] {
  const values = entries.filter(({ key }) => key === "pytest.addopts").map(({ value }) => value);
  const words = values.flatMap((value) =>
    /^\s*-/.test(value) ? wordsOf(value.replaceAll("\n", " ")) : [value],
  );
  return optionsOf("pytest", words);
}

/** golangci-lint runs these whether or not they are listed, unless it is told to start from none. */
function defaultLintersOf(entries: readonly SettingEntry[]): SettingEntry[] {
  const startsFromNone = ({ key, value }: SettingEntry): boolean =>
    /^golangci\.linters\.(disable-all true|default none)$/.test(`${key} ${value}`);
  if (!entries[0]?.key.startsWith("golangci.") || entries.some(startsFromNone)) return [];
  const linters = ["errcheck", "gosimple", "govet", "ineffassign", "staticcheck", "unused"];
  return linters.map((value) => ({ key: "golangci.linters.enable", value }));
}
