export function isInCi(): boolean {
  return !/^(|0|false)$/i.test(process.env.CI ?? "");
}

/** Set to `non-interactive`, either forbids questions. No value of either allows them without a terminal. */
const SWITCHES = ["PROOFMARK_INTERACTION", "FORGE_INTERACTION"];

/** Why no person can be asked a question, if none can. */
export function whyUnattended(): string | undefined {
  const set = SWITCHES.find((name) => process.env[name]?.trim());
  if (set && process.env[set]?.trim().toLowerCase() !== "interactive") return `${set} forbids questions`;
  if (isInCi()) return "CI is set";
  return process.stdin.isTTY && process.stderr.isTTY ? undefined : "there is no terminal";
}
