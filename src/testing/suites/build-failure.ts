/** What compilers, linkers and build tools say when code does not compile. */
const COMPLAINTS = [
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
  return COMPLAINTS.some((complaint) => complaint.test(output));
}
