import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { project, tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const sum = (expression) => ({
  "sums/sums.go": `package sums\n\nfunc Add(a, b int) int { return ${expression} }\n`,
});
const goFile = (name, imports, ...code) =>
  [`package ${name}`, ...imports.map((one) => `import "${one}"`), ...code, ""].join("\n");
const goTest = (name, body) => `func Test${name}(t *testing.T) { ${body} }`;
const MODULE = { "go.mod": "module shop\n\ngo 1.19\n", ...sum("b + a") };

/** A test that leaves a file behind if it runs. */
function witness() {
  const trace = path.join(tempDir(), "ran");
  const code = goTest("Bystander", `os.WriteFile(${JSON.stringify(trace)}, nil, 0o600)`);
  return { code, hasRun: () => fs.existsSync(trace) };
}

async function mutate(files) {
  const verdict = await project({ ...MODULE, ...files })
    .write(sum("a + b"))
    .judge({ only: ["mutation"] });
  return verdict.row("mutation").result;
}

testWith("go")("mutants meet the tests that import them from afar, and no other package's", async () => {
  const result = await mutate({
    "cart/cart.go": goFile("cart", ["shop/sums"], "func Total() int { return sums.Add(2, 5) }"),
    "checks/cart_test.go": goFile(
      "checks_test",
      ["testing", "shop/cart"],
      goTest("Total", "if cart.Total() != 7 { t.Fail() }"),
    ),
    "other/other_test.go": goFile("other", ["testing"], goTest("Bystander", "t.Fail()")),
  });
  expect(result).toBe("PASS");
});

testWith("go")("a test that runs the program without importing it still kills mutants", async () => {
  const runs =
    'if out, _ := exec.Command("go", "run", "../cmd").CombinedOutput(); string(out) != "7\\n" { t.Fail() }';
  const result = await mutate({
    "sums/sums_test.go": goFile("sums", ["testing"], goTest("Idle", "")),
    "cmd/main.go": goFile("main", ["shop/sums"], "func main() { println(sums.Add(2, 5)) }"),
    "e2e/run_test.go": goFile("e2e", ["os/exec", "testing"], goTest("Run", runs)),
  });
  expect(result).toBe("PASS");
});

testWith("go")("redgreen runs a new test alone, and progress names the command that runs", async () => {
  vi.stubEnv("CGO_ENABLED", "0");
  onTestFinished(() => vi.unstubAllEnvs());
  const bystander = witness();
  const tests = (...more) => ({
    "sums/sums_test.go": goFile("sums", ["os", "testing"], bystander.code, ...more),
  });
  const repo = project({
    ...MODULE,
    ...sum("a - b"),
    ...tests(),
    Makefile: "check:\n\tgo test -race ./...\n",
  });
  const steps = [];
  const judge = async (body) => {
    repo.write({ ...sum("a + b"), ...tests(goTest("Add", body)) });
    return repo.judge({ only: ["redgreen"], onProgress: ({ doing }) => steps.push(doing) });
  };

  const red = await judge("if Add(2, 5) != 7 { t.Fail() }");
  expect([red.row("redgreen").summary, bystander.hasRun()]).toEqual(["1 test red without the change", false]);
  if (process.platform === "linux") expect(steps).toContain('running "go test ./..." with the change');
  const green = await judge("if Add(2, 0) != 2 { t.Fail() }");
  expect([green.of("redgreen")[0].rule, bystander.hasRun()]).toEqual(["never-red", true]);
});
