// The programs that run another program, which the rest of their command line names.

export type WrapperKind =
  /** Sets variables or a limit, runs the program once and waits for it. */
  | "environment"
  /** May replace the shell, detach, change the user, or run the program many times or not at all. */
  | "process"
  /** Finds or downloads a package's program. */
  | "launcher"
  /** Has subcommands of its own, of which only some run a program. */
  | "package-manager"
  | "coverage"
  /** Runs a script, which is usually the project's own. */
  | "interpreter";

export interface WrapperProgram {
  kind: WrapperKind;
  /** Its options that take a value. Where these are not known, any later word may be the program. */
  valueOptions?: readonly string[];
}

const WRAPPERS = new Map<string, WrapperProgram>(
  Object.entries({
    env: { kind: "environment", valueOptions: ["-u", "--unset", "-C", "--chdir"] },
    time: { kind: "environment", valueOptions: ["-f", "-o"] },
    timeout: { kind: "environment", valueOptions: ["-k", "-s", "--signal", "--kill-after"] },
    nice: { kind: "environment", valueOptions: ["-n"] },
    "cross-env": { kind: "environment", valueOptions: [] },
    dotenv: { kind: "environment" },
    "env-cmd": { kind: "environment" },
    "xvfb-run": { kind: "environment" },

    sudo: { kind: "process", valueOptions: ["-u", "-g", "-D", "--user", "--group"] },
    command: { kind: "process", valueOptions: [] },
    builtin: { kind: "process", valueOptions: [] },
    exec: { kind: "process", valueOptions: ["-a"] },
    nohup: { kind: "process", valueOptions: [] },
    setsid: { kind: "process", valueOptions: [] },
    stdbuf: { kind: "process", valueOptions: ["-i", "-o", "-e"] },
    xargs: { kind: "process", valueOptions: ["-I", "-n", "-P", "-L", "-d", "-a"] },

    npx: { kind: "launcher", valueOptions: ["-p", "--package"] },
    pnpx: { kind: "launcher", valueOptions: [] },
    bunx: { kind: "launcher", valueOptions: [] },
    uvx: { kind: "launcher" },
    // It launches an installed module, as in "python -m pytest".
    python: { kind: "launcher" },

    npm: { kind: "package-manager", valueOptions: ["--prefix", "-w"] },
    pnpm: { kind: "package-manager", valueOptions: ["-C", "--filter"] },
    yarn: { kind: "package-manager", valueOptions: ["--cwd"] },
    bun: { kind: "package-manager", valueOptions: [] },
    uv: { kind: "package-manager", valueOptions: [] },
    poetry: { kind: "package-manager", valueOptions: [] },
    pdm: { kind: "package-manager" },
    pipenv: { kind: "package-manager" },
    hatch: { kind: "package-manager" },
    bundle: { kind: "package-manager" },

    c8: { kind: "coverage" },
    nyc: { kind: "coverage" },
    coverage: { kind: "coverage" },

    node: { kind: "interpreter" },
    tsx: { kind: "interpreter" },
    "ts-node": { kind: "interpreter" },
    php: { kind: "interpreter" },
  } satisfies Record<string, WrapperProgram>),
);

/** Looks a wrapper up by its name, which has no folder but may have a version: "python3.12", "npm@10". */
export function wrapperNamed(name: string): WrapperProgram | undefined {
  return WRAPPERS.get(name.replace(/(?<=^python)[\d.]+$|(?<=^npm)@.*/, ""));
}

/** Whether a program is a wrapper of one of these kinds. */
export function isWrapper(name: string, kinds: readonly WrapperKind[]): boolean {
  const wrapper = wrapperNamed(name);
  return wrapper !== undefined && kinds.includes(wrapper.kind);
}
