/** The parts of Vitest that are used here, in the shapes that versions 1 to 5 give them. */

export interface VitestConfig {
  name?: string;
  pool: string;
  environment: string;
  environmentMatchGlobs?: unknown[];
  poolMatchGlobs?: unknown[];
  runner?: string;
  /** 0 for none. */
  testTimeout: number;
  maxWorkers?: number;
  minWorkers?: number;
  shard?: unknown;
  browser?: { enabled?: boolean };
  coverage: { enabled: boolean };
  dangerouslyIgnoreUnhandledErrors?: boolean;
  onUnhandledError?: unknown;
}

export interface VitestProject {
  config: VitestConfig;
}

/** A test file of a project. Before version 2.1 it is only a pair. */
export type VitestSpecification =
  { project: VitestProject; moduleId: string; pool: string } | [VitestProject, string];

export interface Vitest {
  config: VitestConfig;
  projects: VitestProject[];
  reporters: unknown[];
  runFiles(specifications: VitestSpecification[], allTestsRun: boolean): Promise<unknown>;
}

export interface VitestTask {
  result?: { state: string };
  tasks?: VitestTask[];
}

export interface VitestMocker {
  /** Before version 2.1 the mocks are in the worker's `mockMap`. */
  reset?(): void;
}

export interface VitestRunner {
  config: VitestConfig;
  cancelRun: boolean;
  workerState: {
    filepath?: string;
    mockMap?: Map<string, unknown>;
    moduleCache?: Map<string, unknown>;
    evaluatedModules?: { idToModuleMap: Map<string, object>; invalidateModule(module: object): void };
  };
  moduleRunner?: { mocker?: VitestMocker };
  __vitest_executor?: { mocker?: VitestMocker };
  importFile(file: string, source: string): unknown;
  onAfterRunTask(task: VitestTask): unknown;
}

/** What the project's own copy of Vitest exports. */
export interface VitestExports {
  TestRunner: new (config: VitestConfig) => VitestRunner;
  startTests(files: string[], runner: VitestRunner): Promise<VitestTask[]>;
  vi: Record<
    | "resetModules"
    | "resetConfig"
    | "restoreAllMocks"
    | "useRealTimers"
    | "unstubAllEnvs"
    | "unstubAllGlobals",
    () => unknown
  >;
}

/** What a worker is started for: any file of a group, or one run of one file. */
export type WorkerAssignment = { group: string } | { file: number };

/** Names the file that holds the round's assignments, by `assignmentKey`. */
export const ASSIGNMENTS_VARIABLE = "PROOFMARK_ASSIGNMENTS";

export function assignmentKey({ name }: VitestConfig, file: string): string {
  return `${name ?? ""} ${file}`;
}
