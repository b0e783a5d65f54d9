// Shapes of settings that several hosts share.

export function nestedEntry(command: string, timeout: number, matcher?: string): object {
  return { matcher, hooks: [{ type: "command", command, timeout }] };
}

/** For a host that keeps keys from a server unless its settings name them. An unset variable arrives empty. */
export function expandedEnv(variables: readonly string[]): Record<string, unknown> {
  return { env: Object.fromEntries(variables.map((name) => [name, `\${${name}:-}`])) };
}
