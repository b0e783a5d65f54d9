import fs from "node:fs";
import path from "node:path";
import type { Config } from "../../config/config.ts";
import type { Repository } from "../../platform/git/repository.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { which } from "../../platform/process/which.ts";

export interface DoctorRemedy {
  description: string;
  command: string;
  safety: "read-only" | "local-write" | "global-install" | "network";
}

/** "warn" is something that Proofmark works without, and "fail" something that is set up but broken. */
export interface Diagnosis {
  status: "pass" | "warn" | "fail" | "skip";
  evidence: string;
  remedy?: DoctorRemedy;
  /** Carries out a local-write remedy. Absent where that takes a person's decision. */
  repair?(): Promise<unknown>;
}

/** What checks look at. Each part is read once, and rejects with a UsageError if it cannot be. */
export interface DoctorContext {
  cwd: string;
  repository(): Promise<Repository>;
  /** The files on disk. */
  files(): Promise<Tree>;
  settings(): Promise<{ config: Config; file?: string; notes: string[] }>;
}

/** Writes nothing that outlasts it. */
export type DoctorCheck = (context: DoctorContext) => Promise<Diagnosis>;

export function passed(evidence: string): Diagnosis {
  return { status: "pass", evidence };
}

/** `name` is looked for on PATH, unless it is a path. */
export function hasProgram(name: string, root: string): boolean {
  return name.includes("/") ? fs.existsSync(path.resolve(root, name)) : which(name) !== undefined;
}

export function editRemedy(file: string, description: string): DoctorRemedy {
  return { description, command: `$EDITOR ${file}`, safety: "local-write" };
}

/** The remedy of installing a program with the system's package manager. */
export function installRemedy(name: string, description: string): DoctorRemedy {
  const manager = process.platform === "darwin" ? "brew" : "sudo apt";
  return { description, command: `${manager} install ${name}`, safety: "global-install" };
}
