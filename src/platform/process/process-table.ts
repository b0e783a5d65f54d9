import { execFile } from "node:child_process";
import fs from "node:fs";

/** A living process. The dead that nobody has waited for are left out. */
export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** When it started, in the system's own terms. With `pid`, it tells a process from a later one with the same id. */
  started: string;
}

/** What the system tells of its processes. */
export interface ProcessTable {
  /** It may leave out those that are too old to descend from this one. */
  list(): Promise<ProcessEntry[]>;
  residentKb(pids: readonly number[]): Promise<number>;
  /** Whether the process was started with `NAME=value`; false where the system does not tell. */
  hasVariable(pid: number, assignment: string): boolean;
}

function readProc(pid: number | string, file: string): string {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    // It has ended, or is someone else's.
    return "";
  }
}

function procEntry(pid: string): ProcessEntry[] {
  const stat = readProc(pid, "stat");
  // The program's name, in brackets, may hold anything. proc(5) lists the fields after it.
  const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (!state || state === "Z") return [];
  return [{ pid: Number(pid), parent: Number(parent), group: Number(group), started: rest[16] ?? "" }];
}

function sum(numbers: readonly string[]): number {
  return numbers.reduce((total, number) => total + Number(number), 0);
}

/** A process id is not used again this soon. */
const ELDERS_MS = 5000;
/** The processes that started before this one. Most of a machine's are, and reading them at each poll adds up. */
let elders = { pids: new Set<number>(), until: 0 };

function listProc(): ProcessEntry[] {
  const now = performance.now();
  if (now > elders.until) elders = { pids: new Set(), until: now + ELDERS_MS };
  const ownStart = Number(procEntry(String(process.pid))[0]?.started);
  const entries = fs
    .readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && !elders.pids.has(Number(name)))
    .flatMap(procEntry);
  for (const { pid, started } of entries) if (Number(started) < ownStart) elders.pids.add(pid);
  return entries.filter(({ pid }) => !elders.pids.has(pid));
}

const procTable: ProcessTable = {
  list: async () => listProc(),
  residentKb: async (pids) =>
    sum(pids.map((pid) => /^VmRSS:\s*(\d+)/m.exec(readProc(pid, "status"))?.[1] ?? "0")),
  hasVariable: (pid, assignment) => readProc(pid, "environ").split("\0").includes(assignment),
};

/** The lines that `ps` prints. It fails when a process has just ended, and still lists the others. */
function ps(...args: string[]): Promise<string[]> {
  return new Promise((resolve) => {
    execFile("/bin/ps", args, { env: { LC_ALL: "C" }, maxBuffer: Number.POSITIVE_INFINITY }, (_, stdout) =>
      resolve(stdout.split("\n").filter(Boolean)),
    );
  });
}

function psEntry(line: string): ProcessEntry[] {
  const [pid, parent, group, state = "", ...started] = line.trim().split(/\s+/);
  if (state.startsWith("Z")) return [];
  return [{ pid: Number(pid), parent: Number(parent), group: Number(group), started: started.join(" ") }];
}

export const psTable: ProcessTable = {
  async list() {
    const columns = ["pid", "ppid", "pgid", "state", "lstart"].flatMap((column) => ["-o", `${column}=`]);
    return (await ps("-A", ...columns)).flatMap(psEntry);
  },
  residentKb: async (pids) => (pids.length === 0 ? 0 : sum(await ps("-o", "rss=", "-p", pids.join(",")))),
  hasVariable: () => false,
};

export const systemTable: ProcessTable = fs.existsSync("/proc/self/stat") ? procTable : psTable;
