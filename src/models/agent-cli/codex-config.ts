// The part of a user's Codex configuration that says where their code goes, and on whose account.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parse } from "smol-toml";
import type { Environment } from "../../platform/process/environment.ts";
import { ModelError } from "../model.ts";
import { pick, readUserSettings, type Settings, tableOf, unknownProvider } from "./user-settings.ts";

const CHOICE = /^model(?!_instructions)|provider|base_url|login|chatgpt|^cli_auth|^service_tier$/;
const CONNECTION_FEATURE = /proxy|auth|compression|websocket/;

export function codexHome(env: Environment): string {
  return path.resolve(env.CODEX_HOME || path.join(os.homedir(), ".codex"));
}

/** The user's config.toml, under the profile that it selects. */
export function readCodexConfig(env: Environment): Settings {
  const file = path.join(codexHome(env), "config.toml");
  const config = readUserSettings(file, parse);
  if (config.profile === undefined) return config;
  const name = String(config.profile);
  const ownFile = path.join(codexHome(env), `${name}.config.toml`);
  const profile = fs.existsSync(ownFile) ? readUserSettings(ownFile, parse) : tableOf(config.profiles)[name];
  if (!profile)
    throw unknownProvider(`${file} selects a profile "${name}" that does not exist`, "Fix that file.");
  return overlay(config, tableOf(profile));
}

function overlay(under: Settings, over: Settings): Settings {
  const merged = Object.entries(over).map(([key, value]) => {
    const isTable = typeof value === "object" && !Array.isArray(value);
    return [key, isTable ? overlay(tableOf(under[key]), tableOf(value)) : value];
  });
  return { ...under, ...Object.fromEntries(merged) };
}

/** The provider, the model and the login, for a config.toml that lies in another folder. */
export function choicesIn(config: Settings, env: Environment): Settings & { features: Settings } {
  const catalog = config.model_catalog_json;
  const inFull = (file: string): string =>
    path.resolve(codexHome(env), file.replace(/^~(?=\/)/, os.homedir()));
  return {
    ...pick(config, (key) => CHOICE.test(key)),
    ...(typeof catalog === "string" && { model_catalog_json: inFull(catalog) }),
    features: pick(config.features, (key) => CONNECTION_FEATURE.test(key)),
  };
}

/** The variables that carry the key. Those that a provider names are its login, whatever `billing` says. */
export function keysFor(config: Settings, env: Environment): Environment {
  // `codex exec` does not read OPENAI_API_KEY.
  if (isOpenAi(config)) return { CODEX_API_KEY: env.CODEX_API_KEY || env.OPENAI_API_KEY };
  const { env_key, env_http_headers } = providerIn(config);
  const names = [env_key ?? [], Object.values(tableOf(env_http_headers))].flat().map(String);
  return Object.fromEntries(names.map((name) => [name, process.env[name]]));
}

/** Codex files a login in the system's keyring under the path of its home, so no other home can find it. */
export function requireLoginInFile(config: Settings, env: Environment): void {
  const store = config.cli_auth_credentials_store;
  const hasFile = fs.existsSync(path.join(codexHome(env), "auth.json"));
  const isInKeyring = store === "keyring" || (store === "auto" && !hasFile);
  const needsLogin = isOpenAi(config) || providerIn(config).requires_openai_auth === true;
  if (!isInKeyring || !needsLogin || keysFor(config, env).CODEX_API_KEY) return;
  throw new ModelError(
    "auth",
    "codex keeps its login in the system's keyring, where a reviewer cannot use it, so nothing was sent. " +
      'Set cli_auth_credentials_store = "file" in its config.toml and run "codex login", or use an API key.',
  );
}

function isOpenAi({ model_provider = "openai" }: Settings): boolean {
  return model_provider === "openai";
}

function providerIn({ model_provider, model_providers }: Settings): Settings {
  return tableOf(tableOf(model_providers)[String(model_provider)]);
}
