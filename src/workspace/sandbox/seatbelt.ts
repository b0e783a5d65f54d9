import type { Sandbox } from "./sandbox.ts";

/** Later rules win. No rule allows the network, which includes Unix sockets, or the keychain's service. */
const BASICS = [
  "(version 1)",
  "(deny default)",
  "(allow process-exec process-fork file-read-metadata)",
  "(allow signal process-info* (target same-sandbox))",
  '(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.") (sysctl-name-prefix "kern.os"))',
  '(allow sysctl-read (sysctl-name "kern.version" "kern.hostname" "kern.argmax" "kern.usrstack64" "kern.maxfilesperproc"))',
  '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
  '(allow file-read* (literal "/" "/dev/random" "/dev/urandom" "/dev/zero"))',
  '(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))',
];

export const seatbelt: Sandbox = {
  program: "sandbox-exec",
  remedies: {
    missing: "It comes with macOS: put /usr/bin on PATH.",
    failing:
      "It cannot start inside another sandbox, such as a coding agent's. Run Proofmark from a terminal.",
  },
  system: [
    ...["/usr", "/bin", "/sbin", "/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes"],
    ...[
      "/Library/Developer",
      "/Library/Frameworks",
      "/Library/Java",
      "/Applications/Xcode.app",
      "/nix/store",
    ],
    ...[
      "/opt/homebrew/Cellar",
      "/opt/homebrew/opt",
      "/private/etc/ssl/openssl.cnf",
      "/private/var/db/timezone",
    ],
  ],
  mounts: false,
  argumentsFor({ root, home, system, hidden, readable }) {
    const rules = [
      ...system.map((file) => ({ file, rule: "allow file-read*" })),
      ...hidden.map((file) => ({ file, rule: "deny file-read-data" })),
      ...readable.map((file) => ({ file, rule: "allow file-read-data file-read*" })),
      ...[root, home].map((file) => ({ file, rule: "allow file-read-data file-read* file-write*" })),
    ];
    // Paths go in as parameters, so that no folder's name can be read as a rule.
    const profile = [...BASICS, ...rules.map(({ rule }, index) => `(${rule} (subpath (param "P${index}")))`)];
    return [
      ...rules.flatMap(({ file }, index) => ["-D", `P${index}=${file}`]),
      "-p",
      profile.join("\n"),
      "--",
    ];
  },
};
