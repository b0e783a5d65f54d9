// Runs action.yml as a runner would: its scripts for real, and the actions that it uses as stand-ins.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "yaml";
import { TOKEN } from "../support/github-server.js";
import { checkoutRoot, Project, tempDir } from "../support/project.js";

export const readYaml = (file) => parse(fs.readFileSync(path.join(checkoutRoot, file), "utf8"));
export const ACTION = readYaml("action.yml");

/** Does not block, so that a server of the test's can answer meanwhile. */
export async function bash(script, options) {
  const child = spawn(
    "bash",
    ["--noprofile", "--norc", "-eo", "pipefail", "-c", `exec 2>&1\n${script}`],
    options,
  );
  child.stdin.end();
  const [log, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
  return { log, code };
}

/** What actions/checkout leaves by default: one commit, and no branch. */
export function checkOut(origin, revision, depth = ["--depth=1"]) {
  const clone = new Project(tempDir());
  clone.git("init", "--quiet");
  clone.git("remote", "add", "origin", `file://${origin.root}`);
  clone.git("fetch", "--quiet", ...depth, "origin", origin.git("rev-parse", revision));
  clone.git("checkout", "--quiet", "--detach", "FETCH_HEAD");
  return clone;
}

/** The expressions that action.yml uses are JavaScript too, once each name is looked up. */
function evaluate(expression, contexts) {
  const lookUp = (name) => name.split(".").reduce((value, key) => value?.[key], contexts) ?? "";
  const source = expression.replace(/\b(github|inputs|steps)(\.[\w-]+)+/g, (name) =>
    JSON.stringify(lookUp(name)),
  );
  return new Function(`return ${source}`)();
}

/** Only the caches of one file are really kept, as the others' paths are those of this checkout and this machine. */
const STAND_INS = {
  "actions/cache/save": ({ key, path: file }, { caches }) => {
    if (!caches.has(key)) caches.set(key, file.includes("\n") ? undefined : fs.readFileSync(file, "utf8"));
  },
  "actions/cache/restore": ({ key, path: file, "restore-keys": prefix }, { caches, restored }) => {
    restored.push(key);
    const found = caches.has(key) ? key : [...caches.keys()].findLast((other) => other.startsWith(prefix));
    if (caches.get(found)) fs.writeFileSync(file, caches.get(found));
    return { "cache-hit": String(found === key) };
  },
  "actions/upload-artifact": ({ name, path: folder }, { artifacts }) => artifacts.set(name, folder),
  "actions/download-artifact": ({ name, pattern, path: folder }, { artifacts }) => {
    const wanted = new RegExp(`^${name ?? pattern.replace("*", ".*")}$`);
    for (const [each, source] of artifacts)
      if (wanted.test(each)) fs.cpSync(source, folder, { recursive: true });
  },
  "github/codeql-action/upload-sarif": ({ sarif_file: file }, { scans }) => {
    if (!scans) throw new Error("Code scanning is not enabled");
    scans.push(JSON.parse(fs.readFileSync(file, "utf8")));
  },
};

/**
 * `world` holds `github` (the stand-in server), `artifacts` and `caches` (maps), `restored` (the keys asked for) and
 * `scans` (a list, if code scanning is on). With `only`, just the steps of those ids run.
 */
export async function runAction(clone, world, { on, event = {}, inputs = {}, env = {}, only }) {
  const temp = new Project(tempDir()).write({ "event.json": JSON.stringify(event), summary: "" });
  const contexts = { github: { event, token: TOKEN }, inputs: {}, steps: {} };
  const fill = (value) => String(value).replace(/\$\{\{(.+?)\}\}/g, (_, inner) => evaluate(inner, contexts));
  const fillAll = (values = {}) =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, fill(value)]));
  for (const [name, input] of Object.entries(ACTION.inputs))
    contexts.inputs[name] = fill(inputs[name] ?? input.default);

  const shared = {
    ...process.env,
    CI: "true",
    RUNNER_TEMP: temp.root,
    GITHUB_ACTIONS: "true",
    GITHUB_ACTION_PATH: checkoutRoot,
    GITHUB_API_URL: world.github.url,
    GITHUB_SERVER_URL: new URL(world.github.url).origin,
    GITHUB_REPOSITORY: "shop/cart",
    GITHUB_RUN_ID: "42",
    GITHUB_RUN_ATTEMPT: "1",
    GITHUB_EVENT_NAME: on,
    GITHUB_EVENT_PATH: temp.path("event.json"),
    GITHUB_OUTPUT: temp.path("output"),
    GITHUB_STEP_SUMMARY: temp.path("summary"),
    ...env,
  };
  const perform = async (step) => {
    if (step.run) {
      const cwd = path.resolve(clone.root, fill(step["working-directory"] ?? "."));
      return bash(step.run, { cwd, env: { ...shared, ...fillAll(step.env) } });
    }
    try {
      const outputs = STAND_INS[step.uses.split("@")[0]](fillAll(step.with), world);
      return { code: 0, log: "", outputs };
    } catch (error) {
      return { code: 1, log: `${error.message}\n` };
    }
  };

  const result = { code: 0, log: "", steps: contexts.steps };
  for (const step of ACTION.runs.steps) {
    if (result.code !== 0 || (only && !only.includes(step.id)) || !evaluate(step.if ?? "true", contexts))
      continue;
    temp.write({ output: "" });
    const { code, log, outputs } = await perform(step);
    const pairs = [...temp.read("output").matchAll(/^(.+?)=(.*)$/gm)].map((match) => match.slice(1));
    contexts.steps[step.id] = {
      outcome: code === 0 ? "success" : "failure",
      outputs: { ...Object.fromEntries(pairs), "cache-hit": outputs?.["cache-hit"] },
    };
    result.log += log;
    if (!step["continue-on-error"]) result.code = code;
  }
  const outputs = Object.entries(ACTION.outputs).map(([name, { value }]) => [name, fill(value)]);
  return { ...result, outputs: Object.fromEntries(outputs), summary: temp.read("summary") };
}
