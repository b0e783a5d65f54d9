import { isManifest } from "../file-kinds.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonObject, unexpected, unready } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

interface Resource {
  filename: string;
  kind: string;
  name: string;
  status: string;
  msg: string;
  validationErrors?: { path: string; msg: string }[];
}

const NAME = /kubeconform/;
const OPTIONS = ["-schema-location", "-kubernetes-version", "-skip", "-reject", "-ignore-filename-pattern"];
const SWITCH = /^--?(strict|ignore-missing-schemas)(=true)?$/;
const BAD_DOCUMENT = /^(error unmarshalling|error while parsing|prohibited resource)/;

export const kubeconform: Linter = {
  name: "kubeconform",
  covers: ["*.{yml,yaml}"],
  accepts: (_file, text) => isManifest(text),
  usedWhen: scriptsRunning(NAME),
  scope: "files",
  program: "kubeconform",
  install: "go install github.com/yannh/kubeconform/cmd/kubeconform@latest",
  versionArgs: ["-v"],
  command: ({ program, configText, files }) => {
    // It has no configuration file, so its flags are all the settings that there are.
    const words = argumentsIn(configText, NAME);
    const options = optionsAmong(words, [...OPTIONS, ...OPTIONS.map((option) => `-${option}`)]);
    return [program, "-output=json", ...options, ...words.filter((word) => SWITCH.test(word)), ...files];
  },
  ranWith: [0, 1],
  read: ({ stdout }) => {
    const { resources } = jsonObject<{ resources?: Resource[] }>(stdout);
    if (!resources) throw unexpected(stdout);
    return resources.flatMap(diagnosticsOf);
  },
};

function diagnosticsOf({
  filename: file,
  kind,
  name,
  status,
  msg,
  validationErrors,
}: Resource): LintDiagnostic[] {
  if (status === "statusInvalid") {
    return (validationErrors ?? [{ path: "", msg }]).map((problem) => ({
      file,
      // A Kustomize patch looks like any object, and rightly leaves required fields out.
      level: problem.msg.startsWith("missing propert") ? "warning" : "error",
      rule: "schema",
      message: `${kind} ${name}, at ${problem.path || "/"}: ${problem.msg}`,
    }));
  }
  if (BAD_DOCUMENT.test(msg)) return [{ file, level: "error", rule: "document", message: msg }];
  const advice = "Check the network, or pass -schema-location a folder of schemas where the project runs it.";
  return [unready(msg, advice)];
}
