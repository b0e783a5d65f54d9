import type { AgentHost } from "../host.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const HOSTS: readonly AgentHost[] = [claude, codex, gemini, cursor, opencode, copilot];
export const HOST_NAMES: string[] = HOSTS.map((host) => host.name);

export function hostNamed(name: string | undefined): AgentHost | undefined {
  return HOSTS.find((host) => host.name === name);
}
