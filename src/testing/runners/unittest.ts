import path from "node:path";
import { quote } from "../../core/shell.ts";
import { NAME_SEPARATOR, words } from "../../projects/shell-words.ts";
import { readResultLines } from "./formats/result-lines.ts";
import { findPythonProjects } from "./python-projects.ts";
import { type DetectedSuite, GRACE_MS, type Runner } from "./runner.ts";

/** Python waits for every thread that a test has left running. */
export const END_IF_STUCK = `
def end_if_stuck(code):
    import atexit, os, sys, threading

    def watch():
        threading.main_thread().join()
        threading.Event().wait(${GRACE_MS / 1000})
        if any(thread.is_alive() and not thread.daemon for thread in threading.enumerate()):
            atexit._run_exitfuncs()
            sys.stdout.flush()
            os._exit(code)

    threading.Thread(target=watch, daemon=True).start()
`;

/**
 * Starts `-m unittest` or Django's manage.py with the project's own arguments. Neither has a report, so it takes over
 * the first run of tests, and chooses among those that were loaded.
 */
const MAIN = `
import inspect, os, runpy, sys, time, unittest
${END_IF_STUCK}
sys.path[0] = os.getcwd()
# Tests may replace the functions of the time module.
clock = time.perf_counter

def write(entry):
    with open(request["report"], "a", encoding="utf-8") as report:
        report.write(json.dumps(entry) + "\\n")

def identify(test):
    test = getattr(test, "test_case", test)
    kind, method = type(test), getattr(test, "_testMethodName", None)
    if method is None:
        return {"name": test.id()}
    if kind.__module__ == "unittest.loader":
        files = [os.path.join(folder, *method.split(".")) + ".py" for folder in sys.path]
        return next(({"file": file, "name": ""} for file in files if os.path.exists(file)), {"name": method})
    if kind.__module__ in ("doctest", "unittest.case"):
        return {"name": test.id()}
    found = {"name": kind.__name__ + ${JSON.stringify(NAME_SEPARATOR)} + method}
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    if file:
        found["file"] = os.path.abspath(file)
    code = getattr(inspect.unwrap(getattr(kind, method, None)), "__code__", None)
    if code and code.co_filename == file:
        found["line"] = code.co_firstlineno
    return found

def chosen(suite):
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from chosen(test)
            continue
        found = identify(test)
        wanted = [(request.get("files"), found.get("file")), (request.get("names"), found["name"])]
        if all(among is None or not own or own in among for among, own in wanted):
            yield test

class Reporting:
    # Some versions of Python stop a skipped test without starting it.
    before = [0, 0, 0, 0]
    started = None

    def lists(self):
        return self.failures, self.errors, self.skipped, self.unexpectedSuccesses

    def startTest(self, test):
        super().startTest(test)
        self.started = clock()
        self.before = [len(entries) for entries in self.lists()]

    def stopTest(self, test):
        super().stopTest(test)
        failures, errors, skipped, lucky = [entries[at:] for entries, at in zip(self.lists(), self.before)]
        self.before = [len(entries) for entries in self.lists()]
        messages = [message for _, message in failures + errors] + ["Unexpected success" for _ in lucky]
        failure = "broken" if type(test).__module__ == "unittest.loader" else "failed"
        status = failure if messages else "skipped" if skipped else "passed"
        ms = (clock() - self.started) * 1000 if self.started else 0
        self.started = None
        write(dict(identify(test), status=status, message="\\n".join(messages), ms=ms))

    def stopTestRun(self):
        super().stopTestRun()
        for test, message in self.errors:
            if not isinstance(test, unittest.TestCase):
                write(dict(identify(test), status="broken", message=message))
        # This is called after an exit or an interruption too.
        if sys.exc_info()[0] is None:
            write("end")

plain_run = unittest.TextTestRunner.run

def run(runner, suite):
    unittest.TextTestRunner.run = plain_run
    runner.resultclass = type("Result", (Reporting, runner.resultclass), {})
    runner.failfast = bool(request.get("bail"))
    narrowed = "files" in request or "names" in request
    return plain_run(runner, unittest.TestSuite(chosen(suite)) if narrowed else suite)

if __name__ == "__main__":
    unittest.TextTestRunner.run = run
    try:
        if request["isModule"]:
            runpy.run_module("unittest", run_name="__main__", alter_sys=True)
        else:
            del sys.argv[0]
            sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
            runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as ending:
        end_if_stuck(int(bool(ending.code)))
        raise
    end_if_stuck(0)
`;

const moduleAt = (args: readonly string[]): number =>
  args.findIndex((arg, index) => arg === "-m" && args[index + 1] === "unittest");

/** Whether unittest alone would find every test in a file. */
export function isPlainUnittest(text: string): boolean {
  return /^class .*TestCase\b/m.test(text) && !/^(async )?def test|^class Test\w*:|\bpytest\b/m.test(text);
}

const managerAt = (args: readonly string[]): number =>
  args.findIndex((arg, index) => path.basename(arg) === "manage.py" && args[index + 1] === "test");

/** It names the files, since discovery would pass over a folder that has no __init__.py. */
export function unittestCommand(python: string, dir: string, files: readonly string[]): string {
  return [python, "-m", "unittest", ...files.map((file) => path.posix.relative(dir, file))]
    .map(quote)
    .join(" ");
}

/** The files that pytest would collect are found by `pytest.ts`, which falls back on this runner. */
export const unittest: Runner = {
  name: "unittest",
  tests: (file) => /\.pyi?$/.test(file),
  matches: (program, args) =>
    /^(python[\d.]*|coverage)$/.test(program) &&
    // Django's parallel workers report through a suite of its own.
    (moduleAt(args) >= 0 || (managerAt(args) >= 0 && !args.some((arg) => arg.startsWith("--parallel")))),

  detect: async (tree) =>
    (await findPythonProjects(tree)).flatMap(({ dir, usesDjango, unittestFiles }): DetectedSuite[] => {
      if (usesDjango) return [{ dir, script: "python3 manage.py test --noinput" }];
      if (unittestFiles.length === 0) return [];
      return [
        { dir, script: "python3 -m unittest", adapt: () => unittestCommand("python3", dir, unittestFiles) },
      ];
    }),

  arguments(args, { report, files, names, bail, provide }) {
    const values = args.map(({ value }) => value);
    const isModule = moduleAt(values) >= 0;
    const at = isModule ? moduleAt(values) : managerAt(values);
    const request = JSON.stringify(JSON.stringify({ report, files, names, bail, isModule }));
    return [
      ...args.slice(0, at),
      ...words(provide("unittest_main.py", `import json\nrequest = json.loads(${request})\n${MAIN}`)),
      ...args.slice(isModule ? at + 2 : at),
    ];
  },

  noTestsCode: 5,
  read: readResultLines,
};
