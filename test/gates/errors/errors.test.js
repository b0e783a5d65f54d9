import { beforeAll, expect, test } from "vitest";
import { project } from "../../support/project.js";

const SWALLOWED = "P2 swallowed-error";
const BROADENED = "P2 broadened-catch";
const UNTESTED = "P3 untested-error-path";
const python = (type, body = "log()") => `try:\n    save()\nexcept ${type}:\n    ${body}\n`;
const go = (body) => `package a\nfunc f() {\n\t${body}\n}\n`;

/** Each row: the file's name, what is reported, its text, and its text at the base if it had one. */
// biome-ignore format: a table
const CASES = [
  ["empty.ts", SWALLOWED, "try { save(); } catch {}"],
  ["examples/brief.ts", "P3 swallowed-error", "try { show(); } catch {}"],
  ["scripts/of-the-product.js", SWALLOWED, "try { announce(); } catch {}"],
  ["converts.py", "P3 swallowed-error", python("ValueError", "pass").replace("save()", "size = int(size)")],
  ["invalid.py", SWALLOWED, python("ValueError", "pass")],
  ["query.js", "P3 swallowed-error", "async function isMember(id) { try { return await ask(id); } catch {} }"],
  ["command.js", SWALLOWED, "async function enrol(id) { try { return await ask(id); } catch {} }"],
  ["held.js", "P3 swallowed-error", "this.ready.catch(() => {});"],
  ["promise.js", SWALLOWED, "save().catch(() => {});"],
  ["unread.js", SWALLOWED, "const all = await run(async () => { await save().catch(() => undefined); });"],
  ["unawaited.js", SWALLOWED, "const saveLater = () => save().catch(() => undefined);"],
  ["absent.ts", "", "const stats = await fs.stat(file).catch(() => undefined);"],
  ["pass.py", SWALLOWED, python("Exception", "pass")],
  ["Empty.java", SWALLOWED, "class A { void a() { try { save(); } catch (IOException e) { /* ignore */ } } }"],
  ["empty.kt", SWALLOWED, "fun a() {\n  try { save() } catch (e: Exception) {}\n}"],
  ["empty.swift", SWALLOWED, "func a() {\n  do { try save() } catch {}\n}"],
  ["empty.php", SWALLOWED, "<?php try { save(); } catch (Exception $e) {}"],
  ["empty.cpp", SWALLOWED, "void a() { try { save(); } catch (...) {} }"],
  ["empty.rb", SWALLOWED, "def a\n  save\nrescue => e\nend"],
  ["check.go", SWALLOWED, go("if err := save(); err != nil {\n\t}")],
  ["blank.go", SWALLOWED, go("n, _ := strconv.Atoi(s)")],
  ["arm.rs", SWALLOWED, "fn a() { match save() { Ok(x) => go(x), Err(_) => {} } }"],
  ["let.rs", "P3 swallowed-error", "fn a() { let _ = save(); }"],
  ["wider.py", BROADENED, python("Exception"), python("ValueError")],
  ["narrowed.py", "", python("OSError", "pass"), python("(OSError, ImportError)", "pass")],
  ["all.py", BROADENED, python("Exception", "pass"), python("OSError", "pass")],
  ["answer.py", SWALLOWED, python("(KeyError, OSError)", "pass"), python("KeyError", "pass")],
  ["kept.js", BROADENED, "try { a(); } catch (e) { log(e); }", "try { a(); } catch (e) { if (!e.soft) throw e; }"],
  ["raises.py", UNTESTED, "def a(x):\n    if x:\n        raise ValueError('x')\n    raise KeyError('y')\n"],
  ["returns.go", UNTESTED, go('return errors.New("no")')],
  ["reworded.js", "", "throw new Error('new words');", "throw new Error('old words');"],
  ["reason.js", "", "try { save(); } catch {\n  // The cache is optional.\n}"],
  ["reason.py", "", python("OSError", "pass  # the cache is optional")],
  ["cleanup.js", "", "try { fs.unlinkSync(file); } catch {}"],
  ["explicit.go", "", go("_, _ = fmt.Fprintln(w)"), go("fmt.Fprintln(w)")],
  ["cleanup.go", "", go("_ = file.Close()")],
  ["assertion.go", "", go("n, _ = value.(int)")],
  ["fallback.js", "", "function a() { try { return fast(); } catch {} return slow(); }"],
  ["probe.js", "", "let isOn = false;\n// Not everywhere.\ntry { isOn = probe(); } catch {}"],
  ["unset.js", SWALLOWED, "let other = 1;\ntry { isOn = probe(); } catch {}"],
  ["handled.js", "", "function a() { const job = run(); job.catch(() => {}); return job; }"],
  ["raced.js", "", "const job = run();\nawait Promise.race([job, new Promise(() => { void job.finally(tick).catch(() => {}); })]);"],
  ["side.js", SWALLOWED, "const job = run();\nvoid job.finally(tick).catch(() => {});"],
  ["nested.js", "", "function a(x) { if (x) { try { return fast(x); } catch {} } return slow(); }"],
  ["handed.js", "", "try { a(); } catch (e) { retry(e); }\nfunction retry(e) { throw e; }", "try { a(); } catch (e) { throw e; }"],
  ["optional.py", "", python("ImportError", "pass")],
  ["narrower.py", "", python("ValueError"), python("Exception")],
  ["old.js", "", "start();\ntry { a(); } catch (x) {}", "try { a(); } catch (x) {}"],
];

const scan = (made) => made.judge({ job: "scan", only: ["errors"] });

let verdict;
beforeAll(async () => {
  const side = (column) => Object.fromEntries(CASES.map((row) => [`src/${row[0]}`, row[column] ?? null]));
  verdict = await scan(project(side(3)).write(side(2)));
});

test.each(CASES)("%s is reported as '%s'", (name, expected) => {
  const found = verdict.findings.filter(({ file }) => file === `src/${name}`);
  expect(found.map(({ severity, rule }) => `${severity} ${rule}`).join()).toBe(expected);
});

test("nothing blocks", () => {
  expect([verdict.status, verdict.row("errors").result]).toEqual(["pass", "WARN"]);
});

test("a changed test covers new error paths in its own language only", async () => {
  const files = { "a.ts": "throw new Error('a');", "a.test.js": "run();", "b.py": "raise KeyError('b')\n" };
  expect((await scan(project().write(files))).findings.map(({ file }) => file)).toEqual(["b.py"]);
});

test("an error that the project's own scripts drop is a note", async () => {
  const dropped = "try { announce(); } catch {}";
  const repo = project().write({ "bin/shop.js": dropped, "scripts/release.js": dropped });
  const { findings } = await repo.judge({ only: ["errors"] });
  expect(findings.map(({ severity, file }) => `${severity} ${file}`)).toEqual([
    "P2 bin/shop.js",
    "P3 scripts/release.js",
  ]);
});
