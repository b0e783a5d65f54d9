// How to install the programs that no language's package manager provides.

interface SystemPackage {
  /** Homebrew's formula, where it is not named as the program is. */
  brew?: string;
  /** The command for Linux, where it is not `apt install` with the program's name. */
  linux?: string;
}

const fromReleases = (repository: string): string =>
  `download it from https://github.com/${repository}/releases`;

const PACKAGES: Record<string, SystemPackage> = {
  "clang-tidy": { brew: "llvm" },
  detekt: { linux: "sdk install detekt" },
  "g++": { brew: "gcc" },
  go: { linux: "apt install golang-go" },
  "golangci-lint": { linux: "go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@latest" },
  gradle: { linux: "sdk install gradle" },
  hadolint: { linux: fromReleases("hadolint/hadolint") },
  javac: { brew: "openjdk", linux: "apt install default-jdk-headless" },
  kotlin: { linux: "sdk install kotlin" },
  ktlint: { linux: fromReleases("pinterest/ktlint") },
  opentofu: { linux: "snap install --classic opentofu" },
  php: { linux: "apt install php-cli" },
  protoc: { brew: "protobuf", linux: "apt install protobuf-compiler" },
  swift: { linux: "swiftly install latest" },
  swiftlint: { linux: fromReleases("realm/SwiftLint") },
  tflint: { linux: fromReleases("terraform-linters/tflint") },
  tidy: { brew: "tidy-html5" },
  xmllint: { brew: "libxml2", linux: "apt install libxml2-utils" },
};

/** What to tell someone who lacks a program: Homebrew's command on macOS, and elsewhere one that works on Debian. */
export function systemInstallCommand(program: string, platform: string = process.platform): string {
  const { brew = program, linux = `apt install ${program}` } = PACKAGES[program] ?? {};
  return platform === "darwin" ? `brew install ${brew}` : linux;
}
