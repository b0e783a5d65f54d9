import path from "node:path";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import { isHtmlTemplate } from "../file-kinds.ts";
import type { Linter } from "../linter.ts";
import { readLines, skippedFile } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

/** The bare word is also a make target, and part of `go mod tidy`. */
const NAME = /(?<!mod )tidy(?= +-.*(?:\.html?\b|config ))/;
const LINE =
  /^(?<file>.+?):(?<line>\d+):(?<column>\d+): (?<level>Error|Warning): (?<message>.+) \((?<rule>\w+)\)$/;
const OWN_CONFIG = /(^|\/)(\.tidyrc|tidy\.conf)$/;

export const tidy: Linter = {
  name: "tidy",
  covers: ["*.{html,htm}"],
  accepts: (_file, text) => !isHtmlTemplate(text),
  usedWhen: [{ file: "{.tidyrc,tidy.conf}" }, ...scriptsRunning(NAME)],
  // Its count of errors, and so its limit, carries over from one file to the next.
  scope: "file",
  program: "tidy",
  install: systemInstallCommand("tidy"),
  versionArgs: ["-version"],
  command: ({ program, root, config = "", configText, files }) => [
    program,
    ...(OWN_CONFIG.test(config)
      ? ["-config", path.join(root, config)]
      : optionsAmong(argumentsIn(configText, NAME), ["-config"])),
    ...["-quiet", "-errors", "--write-back", "no", "--show-errors", "1000"],
    ...["--gnu-emacs", "yes", "--mute-id", "yes", "--show-warnings", "yes", "-language", "en"],
    ...files,
  ],
  // It exits with 1 for warnings, even those that the project has muted.
  ranWith: [0, 1, 2],
  read: ({ code, stderr }, { files }) => {
    const isMuted = code === 1 && stderr.trim() === "";
    return isMuted ? [skippedFile(files[0], "its warnings are muted")] : readLines(stderr, LINE);
  },
};
