// PIT, given the changed classes and every core. It cannot be given lines, so it tries all of each class's mutants.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { XMLParser } from "fast-xml-parser";

const SOURCE = /^(?<module>.*?)src\/main\/java\/(?<name>.*)\.java$/;
const JUNIT_5 =
  "<dependency><groupId>org.pitest</groupId><artifactId>pitest-junit5-plugin</artifactId><version>1.2.2</version></dependency>";

/** `options` are further properties. `mutants` counts all that PIT tried, and `weakLines` has only changed lines. */
export async function runPeer({ clone, changed, options, run }) {
  const sources = [...changed.keys()].flatMap((file) => SOURCE.exec(file)?.groups ?? []);
  const modules = [...new Set(sources.map(({ module }) => module))];
  const reportOf = (module) => path.join(clone.root, module, "target/pit-reports/mutations.xml");
  const settings = {
    targetClasses: sources
      .flatMap(({ name }) => [name, `${name}$*`])
      .join(",")
      .replaceAll("/", "."),
    threads: os.availableParallelism(),
    outputFormats: "XML",
    failWhenNoMutations: false,
    ...options,
  };
  const properties = Object.entries(settings).map(([name, value]) => `-D${name}=${value}`);
  for (const module of modules) fs.rmSync(reportOf(module), { force: true });
  const { ms, stdout, stderr } = await withProfile(clone.root, modules, () =>
    run([
      "mvn",
      "--batch-mode",
      "-Ppit-peer",
      "test-compile",
      "org.pitest:pitest-maven:mutationCoverage",
      ...properties,
    ]),
  );
  if (!stdout.includes("BUILD SUCCESS"))
    return { ms, mutants: 0, weakLines: [], error: `${stdout}${stderr}`.slice(-2000) };
  const mutants = modules.flatMap((module) => mutantsIn(reportOf(module), module));
  const weak = mutants.filter(
    ({ status, file, line }) =>
      ["SURVIVED", "NO_COVERAGE"].includes(status) && changed.get(file)?.includes(line),
  );
  return {
    ms,
    mutants: mutants.length,
    weakLines: [...new Set(weak.map(({ file, line }) => `${file}:${line}`))],
  };
}

/**
 * PIT finds JUnit 5 tests only through a plug-in among its own dependencies, which no flag can add. So for the
 * length of the run the root POM has a profile that declares PIT, with that plug-in if a POM mentions JUnit 5.
 */
async function withProfile(root, modules, work) {
  const file = path.join(root, "pom.xml");
  const poms = ["", ...modules].map((module) => fs.readFileSync(path.join(root, module, "pom.xml"), "utf8"));
  const [pom] = poms;
  const profile = `<profile><id>pit-peer</id><build><plugins><plugin>
    <groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.19.1</version>
    <dependencies>${poms.some((text) => text.includes("junit-jupiter")) ? JUNIT_5 : ""}</dependencies>
  </plugin></plugins></build></profile>`;
  const withProfiles = pom.includes("</profiles>")
    ? pom
    : pom.replace("</project>", "<profiles></profiles>$&");
  fs.writeFileSync(file, withProfiles.replace("</profiles>", `${profile}$&`));
  try {
    return await work();
  } finally {
    fs.writeFileSync(file, pom);
  }
}

/** A module without mutants or tests has no report. */
function mutantsIn(report, module) {
  if (!fs.existsSync(report)) return [];
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "" });
  const found = [parser.parse(fs.readFileSync(report, "utf8")).mutations.mutation ?? []].flat();
  return found.map(({ status, mutatedClass, sourceFile, lineNumber }) => ({
    status,
    file: path.posix.join(module, "src/main/java", ...mutatedClass.split(".").slice(0, -1), sourceFile),
    line: lineNumber,
  }));
}
