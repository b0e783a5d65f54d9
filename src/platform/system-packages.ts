// How to install the programs that no language's package manager provides.
import fs from "node:fs";

/** The Linux package managers besides apt. */
const INSTALLS = { dnf: "dnf install", pacman: "pacman -S", apk: "apk add" };
type Manager = keyof typeof INSTALLS;

interface SystemPackage {
  /** Homebrew's formula, where it is not named as the program is. */
  brew?: string;
  /** The command for Linux, where it is not `apt install` with the program's name. */
  linux?: string;
  /** For one that apt has: its names under other managers, where it is not named as the program is. */
  named?: Partial<Record<Manager, string>>;
}

const fromReleases = (repository: string): string =>
  `download it from https://github.com/${repository}/releases`;

const PACKAGES: Record<string, SystemPackage> = {
  "clang-tidy": {
    brew: "llvm",
    named: { dnf: "clang-tools-extra", pacman: "clang", apk: "clang-extra-tools" },
  },
  detekt: { linux: "sdk install detekt" },
  "g++": { brew: "gcc", named: { dnf: "gcc-c++", pacman: "gcc" } },
  go: { linux: "apt install golang-go", named: { dnf: "golang" } },
  "golangci-lint": { linux: "go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@latest" },
  gradle: { linux: "sdk install gradle" },
  hadolint: { linux: fromReleases("hadolint/hadolint") },
  javac: {
    brew: "openjdk",
    linux: "apt install default-jdk-headless",
    named: { dnf: "java-devel", pacman: "jdk-openjdk", apk: "openjdk21-jdk" },
  },
  kotlin: { linux: "sdk install kotlin" },
  ktlint: { linux: fromReleases("pinterest/ktlint") },
  opentofu: { linux: "snap install --classic opentofu" },
  php: { linux: "apt install php-cli", named: { dnf: "php-cli" } },
  protoc: {
    brew: "protobuf",
    linux: "apt install protobuf-compiler",
    named: { dnf: "protobuf-compiler", pacman: "protobuf" },
  },
  shellcheck: { named: { dnf: "ShellCheck" } },
  swift: { linux: "swiftly install latest" },
  swiftlint: { linux: fromReleases("realm/SwiftLint") },
  tflint: { linux: fromReleases("terraform-linters/tflint") },
  tidy: { brew: "tidy-html5", named: { apk: "tidyhtml" } },
  xmllint: {
    brew: "libxml2",
    linux: "apt install libxml2-utils",
    named: { dnf: "libxml2", pacman: "libxml2", apk: "libxml2-utils" },
  },
};

const SYSTEM =
  Object.keys(INSTALLS).find((manager) =>
    ["/usr/bin", "/sbin"].some((bin) => fs.existsSync(`${bin}/${manager}`)),
  ) ?? process.platform;

/** What to tell someone who lacks a program. `system` is "darwin", one of the managers above, or else taken for Debian. */
export function systemInstallCommand(program: string, system: string = SYSTEM): string {
  const { brew = program, linux = `apt install ${program}`, named } = PACKAGES[program] ?? {};
  if (system === "darwin") return `brew install ${brew}`;
  if (!(system in INSTALLS) || !linux.startsWith("apt ")) return linux;
  return `${INSTALLS[system as Manager]} ${named?.[system as Manager] ?? program}`;
}
