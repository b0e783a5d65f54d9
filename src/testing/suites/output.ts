// What a failed command's output says about the cause.

const COMMAND_NOT_FOUND = 127;

/** What compilers, linkers and build tools say when code does not compile. */
const BUILD_ERRORS = [
  /\berror (TS|CS|FS)\d+:/,
  /^error: could not compile /m,
  /^FAIL\s.*\[build failed\]/m,
  /^\[ERROR\] (COMPILATION ERROR|.*Compilation failure)/m,
  /^\s*(> Compilation (failed|error)|Execution failed for task '\S*:compile\w+')/m,
  // A failed XCTest assertion reads the same, but has no column.
  /^\S.*\.(c|cc|cpp|cxx|h|hh|hpp|m|mm|swift|zig):\d+:\d+: (fatal )?error: /m,
  /^\S.*\.java:\d+: error: /m,
  /^e: \S+\.kts?:/m,
  /\bld returned \d+ exit status|\blinker command failed/,
];

export function saysBuildFailed(output: string): boolean {
  return BUILD_ERRORS.some((pattern) => pattern.test(output));
}

/** The program that the shell could not find. */
export function missingCommandIn(code: number | null, output: string): string | undefined {
  if (code !== COMMAND_NOT_FOUND) return undefined;
  const program =
    /^bundler: command not found: (\S+)/m.exec(output)?.[1] ??
    /([^\s:]+): (command )?not found/.exec(output)?.[1];
  // A script of the project's own that has gone is the change's doing, and nothing to install.
  return program?.includes("/") && !program.includes("node_modules") ? undefined : program;
}

/** What wrappers such as `python -m`, cross-env and npx say when they cannot find a runner. */
export function lacksRunner(name: string, output: string): boolean {
  const complaints = [
    `No module named ${name}`,
    `spawn ${name} ENOENT`,
    `missing packages and no YES option`,
    `Command "${name}" not found`,
  ];
  return complaints.some((complaint) => output.includes(complaint));
}
