/**
 * A script for `node -e`, given the path of `tsc` and of a tsconfig. It prints what `tsc --project` would.
 *
 * `tsc` reads a referenced project through its built declarations, which a fresh copy lacks or has stale, and
 * `tsc --build` writes them. This has the project's own TypeScript read the referenced sources, as editors do.
 */
export const CHECK_WITH_REFERENCES = `
const path = require("node:path");
const [tsc, project] = process.argv.slice(1);
const paths = [process.cwd(), path.dirname(require("node:fs").realpathSync(tsc))];
const ts = require(require.resolve("typescript", { paths }));
const finish = (diagnostics) => {
  const format = { getCurrentDirectory: process.cwd, getCanonicalFileName: String, getNewLine: () => "\\n" };
  process.stdout.write(ts.formatDiagnostics(diagnostics, format));
  process.exitCode = diagnostics.length > 0 ? 1 : 0;
};
const reader = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: (fatal) => finish([fatal]) };
const parsed = ts.getParsedCommandLineOfConfigFile(path.resolve(project), { noEmit: true }, reader);
if (parsed) {
  const program = ts.createProgram({
    rootNames: parsed.fileNames,
    options: parsed.options,
    projectReferences: parsed.projectReferences,
    configFileParsingDiagnostics: ts.getConfigFileParsingDiagnostics(parsed),
    host: { ...ts.createCompilerHost(parsed.options), useSourceOfProjectReferenceRedirect: () => true },
  });
  finish(ts.getPreEmitDiagnostics(program));
}
`;
