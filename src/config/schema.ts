import { closest } from "fastest-levenshtein";
import * as z from "zod";
import { GATE_MODES, GATE_SPELLINGS, PROFILES, resolveAliases } from "../core/gates.ts";
import { EFFORTS, type Settings } from "./config.ts";
import { effortsOf } from "./models.ts";

/** A mapping that refuses an unknown key and offers the nearest one that it knows. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `Did you mean "${closest(issue.keys[0]?.toLowerCase() ?? "", Object.keys(shape))}"?`
        : undefined,
  });
}

const text = z
  .string()
  .min(1, "must not be empty")
  .refine((value) => !/^\u00a0|\u00a0$/.test(value), "must not start or end with a non-breaking space");
export const globs = z.array(text);
export const seconds = z
  .number()
  .positive("must be a number of seconds above 0")
  .max(86_400, "must be in seconds, a day at most");
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
export const command = z
  .union([text, z.array(scalar).min(1)], "must be a command line, or a list of a program and its arguments")
  .refine(
    (line) => typeof line !== "string" || !line.replace(/'[^']*'|"[^"]*"/g, "").includes("\u00a0"),
    "must not have a non-breaking space between its words",
  )
  .describe("A string runs in the shell; a list does not.");
export const folder = text.refine(
  (path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path),
  "must be a folder inside the repository",
);
export const variables = z.record(text, scalar);
export const cycles = z.int().min(1, "must be 1 or more").max(20, "must be 20 at most");
const url = z.url({ protocol: /^https?$/, error: "must be a URL, such as http://127.0.0.1:11434/v1" });

const effort = z.enum(EFFORTS).optional().describe("How hard the model reasons before it answers.");
const fallback = z
  .array(text)
  .optional()
  .describe("Names, under models, of those to ask in turn when this one fails.");

const apiModel = {
  model: text,
  apiKeyEnv: text.optional().describe("The name of the variable that holds the key."),
  maxOutputTokens: z.int().positive().optional(),
  price: section({ input: z.number().nonnegative(), output: z.number().nonnegative() })
    .optional()
    .describe("What a million tokens cost, for the ledger."),
  timeout: seconds.optional(),
  effort,
  fallback,
};

const cliModel = section({
  provider: z.enum(["claude", "codex", "gemini"]),
  model: text.optional(),
  billing: z.enum(["login", "api"]).optional().describe("With api, the client is given its vendor's key."),
  timeout: seconds.optional(),
});
const commandModel = section({ provider: z.literal("command"), command, timeout: seconds.optional() });
const builder = z
  .discriminatedUnion("provider", [cliModel, commandModel, section({ provider: z.literal("agent") })])
  .describe("Who edits, for proofmark fix and for a feature's items.");

const model = z
  .discriminatedUnion("provider", [
    section({ provider: z.enum(["anthropic", "openai", "google"]), baseUrl: url.optional(), ...apiModel }),
    section({ provider: z.literal("openai-compatible"), baseUrl: url, ...apiModel }),
    section({ ...cliModel.shape, effort, fallback }),
    section({ provider: z.literal("agent") }),
    section({ ...commandModel.shape, fallback }),
  ])
  .superRefine((settings, context) => {
    const known = effortsOf(settings.provider);
    if (!("effort" in settings) || !settings.effort || known.includes(settings.effort)) return;
    const message = `must be one of ${known.join(", ")} for ${settings.provider}`;
    context.addIssue({ code: "custom", path: ["effort"], message });
  });

const models = z
  .record(text, model)
  .describe('Models by name. The review uses "default" unless told otherwise.');
const reviewModel = text.describe("The name, under models, of the reviewer.");
const overseer = text.describe("The name, under models, of the overseer: another vendor's model.");
const linePattern = text.refine(
  isLinePattern,
  "must be a regular expression with named groups, such as ^(?<file>.+?):(?<line>\\d+): (?<message>.+)",
);
const customTool = section({
  command: command.describe("{files} stands for the changed files, and {report} for a file to write to."),
  files: z.union([text.transform((glob) => [glob]), globs], "must be a glob, or a list of globs"),
  format: z.enum(["sarif", "checkstyle", "rdjson"]).optional(),
  pattern: linePattern.optional(),
  install: text.optional(),
}).refine(({ format, pattern }) => !format !== !pattern, 'needs either a "format" or a "pattern"');
const onOrOff = z.union([z.enum(["on", "off"]), z.boolean().transform((isOn) => (isOn ? "on" : "off"))]);
const lintTools = z
  .record(text, z.union([customTool, onOrOff], "must be on, off, or a tool's command, files and format"))
  .describe("Built-in tools to switch on or off, and tools of your own.");

function isLinePattern(source: string): boolean {
  try {
    return new RegExp(source).source.includes("(?<message>");
  } catch {
    return false;
  }
}

export const components = z
  .record(text, section({ paths: globs, depends_on: z.array(text).optional() }))
  .describe("The project's parts by name. A file belongs to the first whose paths match.");
export const dataPaths = z.array(z.tuple([text, text], "must be a pair of components"));

const version = z.literal(1).describe("The version of this file's format.");
const gates = section(Object.fromEntries(GATE_SPELLINGS.map((gate) => [gate, z.enum(GATE_MODES).optional()])))
  .refine(
    (modes) => Object.keys(resolveAliases(modes)).length === Object.keys(modes).length,
    "names one gate twice, in two spellings",
  )
  .describe("Whether each gate blocks, only warns, or is off.")
  .transform(resolveAliases);

const features = section({
  specsDir: folder,
  docsDir: folder,
  backlogDir: folder.describe("Where backlogs go, if not beside the specs."),
  gitCommitAfterStage: z.boolean(),
  commitPrefix: z.string(),
  branchPerFeature: z.boolean(),
  branchPrefix: z.string(),
  autoVerify: z.boolean().describe("Whether leaving a stage schedules its verification."),
  autoVerifyStages: z.record(text, z.boolean()).describe("The same, for single stages."),
  loopIterationMultiplier: z.number().positive().describe("The loop's iterations for each open item."),
  testCommand: text,
  typeCheckCommand: text,
  smokeCommand: text,
}).partial();

/** proofmark.yaml */
export const projectSchema = section({
  version,
  profile: z.enum(PROFILES),
  gates,
  ignore: globs.describe("Paths that are no part of any change."),
  hotfix: z.boolean().describe("Whether a receipt earned with --hotfix counts."),
  receipts: section({
    trustNotes: z.boolean().describe("Whether receipts that others shared as git notes count."),
  }).partial(),
  unicode: section({
    asciiOnly: z.boolean().describe("Whether any added character outside ASCII blocks, as under strict."),
  }).partial(),
  lint: section({ timeout: seconds, tools: lintTools }).partial(),
  test: section({
    command,
    timeout: seconds,
    cwd: folder,
    env: variables,
    sources: globs.describe("The only files whose changes make the command run."),
    draft: z.boolean().describe("Have a model draft a test for each untested function."),
  }).partial(),
  mutation: section({
    engine: z.union(
      [z.enum(["built-in", "stryker", "mutmut", "cargo-mutants"]), section({ command })],
      "must be built-in, stryker, mutmut, cargo-mutants, or a mapping with a command",
    ),
    testCommand: command.describe("The tests to try mutants against, where the whole suite is too slow."),
    exhaustive: z.boolean().describe("Whether to try a line's other mutants once one has survived."),
    budget: seconds.describe("Seconds for the whole gate."),
    include: globs.describe("The only source files to mutate."),
    exclude: globs.describe("Source files not to mutate."),
    fast: z.boolean().describe("Whether to switch mutants at run time, where the test runner allows it."),
  }).partial(),
  components,
  e2e: section({
    patterns: globs.describe("What end-to-end tests are called."),
    dataPaths: dataPaths.describe("Pairs of components that exchange data."),
    absentOk: z.array(text).describe("Components that need no end-to-end test."),
  }).partial(),
  smoke: section({
    command,
    timeout: seconds,
    generate: z.boolean().describe("Have a model write smoke cases."),
  }).partial(),
  hooks: section({
    budget: seconds.describe("Seconds that pre-commit may take, except under strict."),
    background: z.boolean().describe("Whether a run that outlasts the budget goes on after the commit."),
  }).partial(),
  commit: section({
    attribution: z
      .enum(["any", "forbid", "require"])
      .describe("Whether a message may, or must, credit an AI."),
    trailer: z.boolean().describe("Whether a commit with a receipt gets the QC-Verdict trailer."),
  }).partial(),
  workspace: section({
    include: globs.describe(
      "Ignored files that every tool gets, such as generated code that a linter needs.",
    ),
    install: z.boolean().describe("Whether dependencies are installed afresh when yours do not fit a tree."),
    memory: z.int().positive().describe("Megabytes that one tool or test run may use."),
  }).partial(),
  models,
  builder,
  features: features.describe("For proofmark feature. Without it, forge.config.json is read."),
  review: section({
    model: reviewModel,
    prose: globs.describe("Instructions shipped to agents, which go to the prose lens."),
    overseer,
    shadow: z.array(text).describe("Names, under models, of reviewers whose verdicts are only recorded."),
    cycles: cycles.describe("The fewest clean cycles that a review needs."),
    budget: z.int().positive().describe("Tokens for one run, over all models."),
    required: z
      .literal([true, false, "independent"])
      .describe('Whether a run with no model is an error. "independent" also refuses a self-review.'),
    passes: z
      .record(text, text)
      .describe("For a pass, such as design, the name under models of its own reviewer."),
  }).partial(),
}).partial() satisfies z.ZodType<Settings>;

/** The user's own config.yaml, which cannot change what blocks. */
export const personalSchema = section({
  version,
  models,
  builder,
  review: section({
    model: reviewModel,
    overseer,
    privateTerms: z.array(text.regex(/\S/, "must not be blank")),
  }).partial(),
}).partial() satisfies z.ZodType<Settings>;

/** The JSON Schema that ships as schema.json. */
export function jsonSchema(): object {
  return { title: "proofmark.yaml", ...z.toJSONSchema(projectSchema, { io: "input", target: "draft-7" }) };
}
