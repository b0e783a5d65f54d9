import type { GateMode, GateName, Profile } from "../core/gates.ts";
import { wordSet } from "../core/patterns.ts";
import type { Command } from "../platform/process/run.ts";

interface CallSettings {
  /** Seconds allowed for one call. */
  timeout?: number;
  /** The names, under `models`, of those to ask in turn when this one fails. */
  fallback?: string[];
}

export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

/** How hard a model reasons before it answers. */
export type Effort = (typeof EFFORTS)[number];

export interface ApiModelSettings extends CallSettings {
  provider: "anthropic" | "openai" | "google" | "openai-compatible";
  model: string;
  /** Required for `openai-compatible`. */
  baseUrl?: string;
  /** The variable that holds the key, where it is not the provider's usual one. */
  apiKeyEnv?: string;
  maxOutputTokens?: number;
  effort?: Effort;
  /** For a million tokens, in any one currency. */
  price?: { input: number; output: number };
}

export interface CommandModelSettings extends CallSettings {
  provider: "command";
  command: Command;
}

/** An agent CLI, run headless. */
export interface CliModelSettings extends CallSettings {
  provider: "claude" | "codex" | "gemini";
  model?: string;
  /** With `api`, the client is given its vendor's API key. By default it has only the user's login. */
  billing?: "login" | "api";
  effort?: Effort;
}

/** A model that Proofmark calls, as opposed to an agent that fetches its tasks. */
export type CalledModelSettings = ApiModelSettings | CliModelSettings | CommandModelSettings;

export type ModelSettings = CalledModelSettings | { provider: "agent" };

/** Who edits the files, in a loop. */
export type BuilderSettings = CliModelSettings | CommandModelSettings;

/** A linter that the project defines. It has a `format` or a `pattern`. */
export interface CustomTool {
  command: Command;
  files: string[];
  format?: "sarif" | "checkstyle" | "rdjson";
  pattern?: string;
  install?: string;
}

/** The advisory lanes' part of `review`. */
interface AdvisorySettings {
  prose: string[];
  overseer?: string;
  shadow: string[];
  /** From the user's own file only. */
  privateTerms: string[];
  /** From the call, never from a file. */
  oversight?: { requested: boolean; tags: string[]; inFixLoop: boolean };
}

/** The settings of one run, with defaults filled in. docs/configuration.md describes each key. */
export interface Config {
  profile: Profile;
  gates: Partial<Record<GateName, GateMode>>;
  ignore: string[];
  /** Whether a receipt earned with --hotfix counts. */
  hotfix: boolean;
  receipts: { trustNotes: boolean };
  unicode: { asciiOnly: boolean };
  lint: { timeout: number; tools: Record<string, "on" | "off" | CustomTool> };
  test: {
    draft?: boolean;
    command?: Command;
    timeout: number;
    cwd?: string;
    sources?: string[];
    env: Record<string, string>;
    /** The command comes from the change under judgement, so it runs beside the detected suites. */
    proposed?: boolean;
  };
  mutation: {
    engine: "built-in" | "stryker" | "mutmut" | "cargo-mutants" | { command: Command };
    testCommand?: Command;
    exhaustive: boolean;
    budget: number;
    include: string[];
    exclude: string[];
    fast: boolean;
  };
  components: Record<string, { paths: string[]; depends_on?: string[] }>;
  e2e: { patterns: string[]; dataPaths: [string, string][]; absentOk: string[] };
  smoke: { command?: Command; timeout: number; generate?: boolean };
  hooks: { budget: number; background: boolean };
  commit: { attribution: "any" | "forbid" | "require"; trailer: boolean };
  workspace: { include: string[]; install: boolean; memory: number };
  models: Record<string, ModelSettings>;
  builder?: BuilderSettings | { provider: "agent" };
  review: AdvisorySettings & {
    model?: string;
    budget?: number;
    cycles?: number;
    required: boolean | "independent";
    passes: Record<string, string>;
    /** From the call, never from a file. */
    deep?: boolean;
  };
}

/** A project's components, and what it asks of their tests. */
export type ComponentLayout = Config["e2e"] & Pick<Config, "components">;

const END_TO_END_TESTS = [
  ...wordSet(`tests/e2e/** test/e2e/** e2e/** cypress/** test_*integration* tests/integration_* tests/e2e_*
  test/integration_* *_integration_test.go *.e2e-spec.* *.e2e.* *IT.java *IT.kt *IntegrationTest.java`),
];

const AGENT_INSTRUCTIONS = [
  ...wordSet(`**/{AGENTS,CLAUDE,GEMINI,SKILL}.md **/{skills,prompts}/** **/*.{prompt,instructions}.md
  **/*.{prompt,mdc} **/.{claude,cursor}/** **/.{cursor,windsurf,cline}rules .github/copilot-instructions.md`),
];

export const DEFAULT_CONFIG: Config = {
  profile: "standard",
  gates: {},
  ignore: [],
  hotfix: false,
  receipts: { trustNotes: false },
  unicode: { asciiOnly: false },
  lint: { timeout: 300, tools: {} },
  test: { timeout: 600, env: {} },
  mutation: { engine: "built-in", exhaustive: false, budget: 600, include: [], exclude: [], fast: true },
  components: {},
  e2e: { patterns: END_TO_END_TESTS, dataPaths: [], absentOk: [] },
  smoke: { timeout: 300 },
  hooks: { budget: 10, background: true },
  commit: { attribution: "any", trailer: true },
  workspace: { include: [], install: true, memory: 8192 },
  models: {},
  review: { prose: AGENT_INSTRUCTIONS, shadow: [], privateTerms: [], passes: {}, required: false },
};

/** What one configuration file says: any part of a `Config`. */
export type Settings = {
  [Key in keyof Config]?: Key extends "models" | "builder" | "ignore" | "components"
    ? Config[Key]
    : Partial<Config[Key]>;
} & {
  /** For `proofmark feature` alone, so no part of a run's configuration. */
  features?: object;
};

export const CODE_FORGE_FILE = ".code-forge/gate.yaml";

/** Where the project's settings are looked for, from the root. Only the first that exists is read. */
export const CONFIG_FILES = ["proofmark.yaml", "proofmark.yml", CODE_FORGE_FILE];
export const COMPONENTS_FILE = ".code-forge/components.yaml";

/** Lays settings over a configuration. Sections merge key by key; a list or a value replaces the one below. */
export function withSettings(config: Config, settings: Settings): Config {
  const merged = Object.entries(config).map(([key, below]) => {
    const above = settings[key as keyof Config];
    return [key, isSection(below) && isSection(above) ? { ...below, ...above } : (above ?? below)];
  });
  // One builder's keys mean nothing to another, so it is replaced whole.
  const builder = settings.builder ?? config.builder;
  return { ...Object.fromEntries(merged), ...(builder && { builder }) } as Config;
}

/** What verdicts and the ledger call a model. */
export function modelLabel({ provider, model }: ApiModelSettings): string {
  return `${provider}/${model}`;
}

function isSection(value: unknown): value is object {
  return typeof value === "object" && !Array.isArray(value);
}
