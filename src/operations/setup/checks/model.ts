import type { ApiModelSettings, ModelSettings } from "../../../config/config.ts";
import { chainOf, modelNamed, reviewerName, reviewerOf } from "../../../config/models.ts";
import { isCli, PROVIDERS } from "../../../models/open-model.ts";
import { which } from "../../../platform/process/which.ts";
import { type DoctorCheck, editRemedy, hasProgram, passed } from "../check.ts";

const HOSTED = ["anthropic", "openai", "google"] as const;
const CLIENTS = ["claude", "codex", "gemini"];

/** Goes by names alone: no key is read, no client is run and nothing is sent. */
export const model: DoctorCheck = async (context) => {
  const { config } = await context.settings();
  if (config.gates.review === "off") return { status: "skip", evidence: "The review is switched off." };
  const name = reviewerName(config);
  const settings = reviewerOf(config);
  if (!settings) {
    const isRequired = config.profile === "strict" || config.review.required !== false;
    const description = `Set models.default.provider in proofmark.yaml. ${await suggestions()}`;
    return {
      status: isRequired ? "fail" : "warn",
      evidence: `No model is named, so changes are not reviewed${isRequired ? ", and this project requires it" : ""}.`,
      remedy: { ...editRemedy("proofmark.yaml", description), safety: "network" },
    };
  }
  const reviewer = `The reviewer "${name}" (${settings.provider})`;
  const { root } = await context.repository();
  const chain = chainOf(config, name);
  const lacks = await Promise.all(
    chain.map((link) => findMissingPrerequisite(modelNamed(config, link), root)),
  );
  const at = lacks.findIndex(Boolean);
  if (at < 0) return passed(`${reviewer} is set up. It was not called.`);
  return {
    status: lacks.every(Boolean) ? "fail" : "warn",
    evidence: `${at === 0 ? reviewer : `The fallback "${chain[at]}"`} needs ${lacks[at]}.`,
    remedy: {
      description: "Provide it, or name another model. Then try it.",
      command: "proofmark review",
      safety: "network",
    },
  };
};

async function findMissingPrerequisite(
  settings: ModelSettings | undefined,
  root: string,
): Promise<string | undefined> {
  if (!settings) return "an entry under `models`";
  if (settings.provider === "agent") return undefined;
  if (isCli(settings)) return missingProgram(settings.provider, root);
  if (settings.provider === "command") {
    // What a line for the shell will start cannot be told without running it.
    return typeof settings.command === "string" ? undefined : missingProgram(settings.command[0] ?? "", root);
  }
  const names = settings.apiKeyEnv ? [settings.apiKeyEnv] : await keyVariablesOf(settings.provider);
  return names.length === 0 || names.some(isSet) ? undefined : `${names.join(" or ")}, which is not set`;
}

function missingProgram(name: string, root: string): string | undefined {
  return hasProgram(name, root) ? undefined : `${name}, which is not installed`;
}

async function suggestions(): Promise<string> {
  const choices = CLIENTS.filter((client) => which(client)).map((client) => `${client}, as it is on PATH`);
  for (const provider of HOSTED) {
    const variable = (await keyVariablesOf(provider)).find(isSet);
    if (variable) choices.push(`${provider} with a "model", as ${variable} is set`);
  }
  choices.push('"agent", to have your own coding agent do the review');
  return `It could be ${choices.join("; or ")}. Your code is sent to the one that you name.`;
}

async function keyVariablesOf(name: ApiModelSettings["provider"]): Promise<readonly string[]> {
  return (await PROVIDERS[name]()).provider.keyVariables;
}

function isSet(variable: string): boolean {
  return Object.hasOwn(process.env, variable);
}
