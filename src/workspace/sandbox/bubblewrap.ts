import type { Sandbox } from "./sandbox.ts";

/** /etc also holds keys and registry tokens, so only what programs need to start is shown. */
const OF_ETC = [
  ...["alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "localtime", "os-release"],
  ...["passwd", "group", "hosts", "nsswitch.conf", "ssl/certs", "ssl/openssl.cnf", "php"],
];

/** Starts from an empty root in new namespaces, so what is not named here does not exist. */
export const bubblewrap: Sandbox = {
  program: "bwrap",
  remedies: {
    missing: "Install it: `sudo apt install bubblewrap`, or `sudo dnf install bubblewrap`.",
    failing:
      "It needs user namespaces, which containers and AppArmor may forbid. Ask whoever runs this machine.",
  },
  system: [
    ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"],
    ...OF_ETC.map((name) => `/etc/${name}`),
  ],
  mounts: true,
  argumentsFor: ({ root, copy, home, packages = [], caches = [], system, hidden, readable }) => [
    ...["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session"],
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    // Root needs no capability to write to /proc/sys.
    ...["--remount-ro", "/proc"],
    ...system.flatMap(readOnly),
    ...hidden.flatMap((folder) => ["--tmpfs", folder]),
    ...readable.flatMap(readOnly),
    ...["--bind", copy, root],
    ...packages.flatMap(readOnly),
    ...caches.flatMap((folder) => ["--tmpfs", folder]),
    ...["--bind", home, home, "--remount-ro", "/", "--chdir", root, "--"],
  ],
};

function readOnly(file: string): string[] {
  return ["--ro-bind-try", file, file];
}
