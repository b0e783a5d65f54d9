import { NAME_SEPARATOR, withoutFlags, words } from "../../projects/shell-words.ts";
import { readResultLines } from "./formats/result-lines.ts";
import type { Runner } from "./runner.ts";

/** Stands in for `-m unittest`, which has no report. It loads what the project's arguments say, and then chooses. */
const MAIN = `
import inspect, os, sys, time, unittest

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

class Result(unittest.TextTestResult):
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
        for test, message in self.errors:
            if not isinstance(test, unittest.TestCase):
                write(dict(identify(test), status="broken", message=message))
        write("end")

class Runner(unittest.TextTestRunner):
    resultclass = Result

    def run(self, suite):
        narrowed = "files" in request or "names" in request
        return super().run(unittest.TestSuite(chosen(suite)) if narrowed else suite)

if __name__ == "__main__":
    unittest.main(module=None, testRunner=Runner, failfast=request.get("bail") or None)
`;

const moduleAt = (args: readonly string[]): number =>
  args.findIndex((arg, index) => arg === "-m" && args[index + 1] === "unittest");

/** Whether unittest alone would find every test in a file. */
export function isPlainUnittest(text: string): boolean {
  return /^class .*TestCase\b/m.test(text) && !/^(async )?def test|^class Test\w*:|\bpytest\b/m.test(text);
}

/** A project's tests are found by `pytest.ts`, which falls back on this runner. */
export const unittest: Runner = {
  name: "unittest",
  tests: (file) => /\.pyi?$/.test(file),
  matches: (program, args) => /^(python[\d.]*|coverage)$/.test(program) && moduleAt(args) >= 0,

  arguments(args, { report, files, names, bail, provide }) {
    const at = moduleAt(args.map(({ value }) => value));
    const request = JSON.stringify(JSON.stringify({ report, files, names, bail }));
    return [
      ...args.slice(0, at),
      ...words(provide("unittest_main.py", `import json\nrequest = json.loads(${request})\n${MAIN}`)),
      ...withoutFlags(args.slice(at + 2), ["-f", "--failfast"]),
    ];
  },

  noTestsCode: 5,
  read: readResultLines,
};
