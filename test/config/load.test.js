import fs from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { withReviewer } from "../../src/config/models.ts";
import { jsonSchema } from "../../src/config/schema.ts";
import { compare } from "../../src/platform/git/comparison.ts";
import { Repository } from "../../src/platform/git/repository.ts";
import { Tree } from "../../src/platform/git/tree.ts";
import { project } from "../support/project.js";

const personalFile = path.join(process.env.XDG_CONFIG_HOME, "proofmark/config.yaml");
afterEach(() => fs.rmSync(personalFile, { force: true }));

/** Loads with `before` committed and `after` on disk; null is no file. */
async function load(before, after = before, personal = null) {
  if (personal) {
    fs.mkdirSync(path.dirname(personalFile), { recursive: true });
    fs.writeFileSync(personalFile, personal);
  }
  const repository = await Repository.open(
    project({ "proofmark.yaml": before }).write({ "proofmark.yaml": after }).root,
  );
  const { base, tree } = await compare(repository, { kind: "uncommitted" });
  return loadConfig(new Tree(repository, base), new Tree(repository, tree));
}

const commandModel = (program) => `models: { default: { provider: command, command: [${program}] } }\n`;

describe("reading", () => {
  const text =
    "profile: strict\ntest:\n  command: |\n    npm test\n  env: { PORT: 8080 }\ngates:\n  # lint: off\n";

  test.each([
    ["plain", text],
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["with a byte-order mark", `\uFEFF${text}`],
    ["as UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le")],
  ])("a file saved %s reads as usual", async (_, saved) => {
    const { config } = await load(saved);
    expect(config).toMatchObject({
      profile: "strict",
      test: { command: "npm test\n", env: { PORT: "8080" }, timeout: 600 },
    });
  });

  test("a value is understood in another case, in quotes, or as yes or no", async () => {
    const { config } = await load(`version: "1"
profile: QUICK
hotfix: Yes
test: { timeout: "300", command: "Yes", env: { A: "300" } }
lint: { tools: { mypy: OFF, vale: { command: vale, files: "*.md", format: SARIF } } }
models: { a: { provider: OpenAI, model: M, maxOutputTokens: "9" } }
review: { required: "true" }
`);
    expect(config).toMatchObject({
      ...{ profile: "quick", hotfix: true, review: { required: true } },
      test: { timeout: 300, command: "Yes", env: { A: "300" } },
      lint: { tools: { mypy: "off", vale: { format: "sarif" } } },
      models: { a: { provider: "openai", model: "M", maxOutputTokens: 9 } },
    });
  });

  test("a program's settings are refused for an unknown key, but not for one that only a call can give", async () => {
    const judge = (settings) => project().judge({ only: ["stubs"], settings });
    await expect(judge({ tests: { timeout: 5 } })).rejects.toMatchObject({
      name: "UsageError",
      message: 'settings: unknown key "tests".',
      remedy: 'Did you mean "test"?',
    });
    await expect(judge({ review: { deep: true, cycle: 2 } })).rejects.toMatchObject({
      message: 'settings: unknown key "review.cycle".',
      remedy: 'Did you mean "cycles"?',
    });
    expect((await judge({ review: { deep: true } })).passed).toBe(true);
  });

  test("a file of nothing but comments changes nothing", async () => {
    expect(await load("# later\n")).toEqual(await load(null));
  });

  test.each([
    ["profil: quick\n", 'proofmark.yaml:1: unknown key "profil".', 'Did you mean "profile"?'],
    ["\ntest:\n  timeuot: 5\n", 'proofmark.yaml:3: unknown key "test.timeuot".', 'Did you mean "timeout"?'],
    ["gates: { lnt: off }\n", 'unknown key "gates.lnt"', 'Did you mean "lint"?'],
    ["profile: fast\n", '"profile" must be one of quick, standard, strict, not "fast"', "Correct"],
    ["test:\n  timeout: soon\n", ':2: "test.timeout" must be a number', "Correct"],
    ["test: { cwd: ../up }\n", '"test.cwd" must be a folder inside the repository', "Correct"],
    ["models:\n  a: { provider: opnai }\n", ':2: "models.a.provider" must be one of anthropic', "Correct"],
    ["models:\n  a:\n    provider: openai\n", ':2: "models.a.model" is missing', "Correct"],
    ["models:\n  a: { provider: claude, effort: none }\n", '"models.a.effort" must be one of low', "Correct"],
    ["test:\n\tcommand: x\n", "proofmark.yaml:2: not valid YAML", "Indent with spaces"],
    ["ignore: [*.min.js]\n", "not valid YAML", "Quote"],
    ["# A\u00a0note\ntest:\n\u00a0\u00a0timeout: 5\n", ":3: this line has a non-breaking space", "ordinary"],
    ["ignore: [a,\u00a0b]\n", ":1: this line has a non-breaking space", "ordinary"],
    ["# A\u00a0note\nprofil: quick\n", ':2: unknown key "profil"', "profile"],
    ["test: { command: npm\u00a0test }\n", ":1: this line has a non-breaking space", "ordinary"],
    ["- a\n", "the file must be a mapping", "Correct"],
    ["version: 2\n", '"version" must be 1', "Correct"],
  ])("%j is refused with its place and the remedy", async (saved, cause, remedy) => {
    await expect(load(saved)).rejects.toMatchObject({
      message: expect.stringContaining(cause),
      remedy: expect.stringContaining(remedy),
    });
  });

  test("the published schema is the one in use", async () => {
    await expect(`${JSON.stringify(jsonSchema(), null, 2)}\n`).toMatchFileSnapshot("../../schema.json");
  });
});

describe("a change is judged by its base's rules", () => {
  test.each([
    ["edits", "profile: quick\n"],
    ["deletes", null],
  ])("when it %s the file", async (_, after) => {
    const { config, notes } = await load("profile: strict\n", after);
    expect([config.profile, notes]).toEqual(["strict", [expect.stringContaining("once it is committed")]]);
  });

  test("with none at the base, its own apply except where they loosen", async () => {
    const { config, notes } = await load(
      null,
      "profile: quick\nignore: [src]\ngates: { lint: off, tests: block }\nlint: { timeout: 9 }\n",
    );
    expect(config).toMatchObject({ profile: "standard", ignore: [], lint: { timeout: 9 } });
    expect(config.gates).toEqual({ tests: "block" });
    expect(notes).toEqual([expect.stringContaining("profile, ignore, gates.lint")]);
  });

  test("lines that end in a lone CR are lines", async () => {
    const text = "# Rules\rprofile: strict\r";
    expect((await load(text, text)).config.profile).toBe("strict");
  });

  test("a change that breaks the file is stopped, and one that mends it is not", async () => {
    await expect(load("profile: strict\n", "profil: strict\n")).rejects.toThrow(/unknown key/);
    expect((await load("profil: strict\n", "profile: strict\n")).config.profile).toBe("strict");
  });
});

describe("models", () => {
  test("the base may replace the user's reviewer, and a change may not", async () => {
    const reviewerWith = async (before) => {
      const { config } = await load(before, commandModel("theirs"), commandModel("mine"));
      return config.models.default.command;
    };
    expect([await reviewerWith(commandModel("theirs")), await reviewerWith(null)]).toEqual([
      ["theirs"],
      ["mine"],
    ]);
  });

  test("personal settings cannot switch a gate off", async () => {
    await expect(load(null, null, "gates: { tests: off }\n")).rejects.toThrow(
      /config\.yaml:1: unknown key "gates"/,
    );
  });

  test("--model takes a configured name or provider/model, and nothing else", async () => {
    const { config } = await load(commandModel("mine"));
    expect(withReviewer(config, "default").review.model).toBe("default");
    expect(withReviewer(config, "openai/org/m").models["openai/org/m"]).toEqual({
      provider: "openai",
      model: "org/m",
    });
    expect(() => withReviewer(config, "constructor")).toThrow(/no model named "constructor"/);
  });
});

test.each(["proofmark.yaml", ".proofmark/waivers.yaml"])(
  "a binary %s is refused, and can be mended",
  async (name) => {
    const repo = project().write({ [name]: Buffer.from("version: 1\n", "utf16le") });
    await expect(repo.judge({ job: "scan" })).rejects.toThrow(`${name} is not text`);
    const mended = await repo
      .commit()
      .write({ [name]: "version: 1\n" })
      .judge({ job: "scan" });
    expect(mended.passed).toBe(true);
  },
);
