import { beforeAll, expect, test } from "vitest";
import { project } from "../../support/project.js";

const THROWS = "P1 not-implemented";
const PLACEHOLDER = "P1 placeholder-body";
const ELIDED = "P1 elided-code";
const real = "def total(unit, qty):\n    gross = unit * qty\n    return gross - 1\n";

/** Each row: the file's name, what is reported, its text, and its text at the base if it had one. */
// biome-ignore format: a table
const CASES = [
  ["throw.ts", THROWS, "export const a = (id: string) => { console.log(id); throw new Error('Not yet implemented'); };"],
  ["reject.js", THROWS, "class Shop { pay() { return Promise.reject(new Error('TODO')); } }"],
  ["bare.py", THROWS, 'def b(x):\n    """Refunds."""\n    raise NotImplementedError\n'],
  ["method.py", THROWS, "class Till:\n    def c(self):\n        raise NotImplementedError()\n"],
  ["error.go", THROWS, 'package a\nfunc D() (int, error) {\n\treturn 0, errors.New("not implemented")\n}'],
  ["macro.rs", THROWS, "impl Pay for Card { fn e(&self) -> u8 { unimplemented!() } }"],
  ["examples/shape.rs", "P3 not-implemented", "fn e() -> u8 { unimplemented!() }"],
  ["Ide.java", THROWS, 'class F { int f() { throw new UnsupportedOperationException("Not supported yet."); } }'],
  ["expression.kt", THROWS, "fun g(): Int = TODO()"],
  ["raise.rb", THROWS, "def h(x)\n  raise NotImplementedError\nend"],
  ["throw.php", THROWS, "<?php\nfunction i($x) { throw new Exception('not implemented'); }"],
  ["fatal.swift", THROWS, 'func j() -> Int {\n  fatalError("unimplemented")\n}'],
  ["throw.cpp", THROWS, 'int k() { throw std::logic_error("not implemented"); }'],
  ["assert.c", THROWS, 'int l(int x) { assert(0 && "not implemented"); return 0; }'],
  ["echo.sh", THROWS, 'm() {\n  echo "not implemented" >&2\n  exit 1\n}'],
  ["route.js", THROWS, "app.get('/cart', auth, async (req, res) => { throw new Error('not implemented'); });"],
  ["route.go", THROWS, 'package a\nfunc R() {\n\thttp.HandleFunc("/x", func(w W, r *R) { panic("not implemented") })\n}'],
  ["default.js", "", "export const Cart = createContext(() => { throw new Error('not implemented'); });\nbus.on('idle', () => {});"],
  ["zero.c", PLACEHOLDER, "int n(void) {\n  /* TODO: implement */\n  return 0;\n}"],
  ["colon.sh", PLACEHOLDER, "o() {\n  # TODO: implement\n  :\n}"],
  ["list.py", PLACEHOLDER, "def p(x):\n    return []  # TODO: query the database\n"],
  ["same.py", PLACEHOLDER, "def q(price):\n    # TODO: implement\n    return price\n"],
  ["now.ts", PLACEHOLDER, "function r(x) {\n  // For now, just return success\n  return { ok: true };\n}"],
  ["ok.rs", PLACEHOLDER, "fn s(x: u8) -> R {\n    // placeholder\n    Ok(Vec::new())\n}"],
  ["nil.rb", PLACEHOLDER, "def t(x)\n  # FIXME\nend"],
  ["rest.js", ELIDED, "run();\n// ... rest of the code unchanged\n"],
  ["existing.py", ELIDED, "run()\n# ... existing code ...\n"],
  ["Same.java", ELIDED, "class U {\n  // Other methods remain the same\n}"],
  ["gutted.py", "P1 body-replaced", "def total(unit, qty):\n    return 90\n", real],
  ["explained.py", "P2 body-replaced", "def total(unit, qty):\n    # All is free now.\n    return 0\n", real],
  ["early.py", "P1 body-replaced", real.replace("\n", "\n    return 90\n"), real],
  ["outline.py", "P2 not-implemented,P2 not-implemented", "class Bus:\n    def a(self):\n        raise NotImplementedError\n    def b(self):\n        raise NotImplementedError\n"],
  ["template.py", "P2 not-implemented", "class Job:\n    def run(self):\n        log(self.work())\n    def work(self):\n        raise NotImplementedError\n"],
  ["plugin.py", "P2 not-implemented", 'class Codec:\n    def encode(self, x):\n        """Gives bytes."""\n        raise NotImplementedError\n'],
  ["hollowed.py", THROWS, "class Task:\n    def go(self):\n        log(self.step())\n    def step(self):\n        raise NotImplementedError\n", "class Task:\n    def go(self):\n        log(self.step())\n    def step(self):\n        return load()\n"],
  ["empty.ts", "P2 empty-body", "export function refund(id: string): void {}"],
  ["holder.rs", "", "/// ```compile_fail\n/// let fee: u8 = -1;\n/// ```\nfn _fee_is_unsigned() {}"],
  ["empty.py", "P2 empty-body", "def refund(id):\n    pass\n"],
  ["empty.go", "P2 empty-body", "package a\nfunc (s *Shop) Refund(id string) {}"],
  ["note.js", "P3 todo-marker", "// TODO: cache this\nrun();"],
  ["setting.js", "P3 todo-marker", "function delay() {\n  // TODO: make configurable\n  return 30;\n}"],
  ["abstract.py", "", "class A(ABC):\n    @abstractmethod\n    def a(self):\n        raise NotImplementedError\n"],
  ["protocol.py", "", "class P(Protocol):\n    def a(self, x): ...\n@overload\ndef f(x): ...\n"],
  ["parent.py", "", "class Store:\n    def save(self):\n        raise NotImplementedError\n"],
  ["child.py", "", "class Disk(Store):\n    def save(self):\n        write()\n"],
  ["told.rb", "", "class A\n  def a\n    raise NotImplementedError, 'subclasses must define a'\n  end\nend"],
  ["Refuses.java", "", "class V { V() {} void add(int x) { throw new UnsupportedOperationException(); } }"],
  ["refuses.py", "", "def seek(x):\n    raise NotImplementedError('pipes do not support seeking')\n"],
  ["branch.py", "", "def f(x):\n    if x:\n        return 1\n    raise NotImplementedError(x)\n"],
  ["hooks.ts", "", "const noop = () => {};\nclass A { constructor(private a: B) {} onOpen() {} }\nrun({ log() {} });"],
  ["marker.go", "", "package a\nfunc (Leaf) isNode() {}"],
  ["coder.swift", "", 'class A: B {\n  required init?(coder: NSCoder) { fatalError("not implemented") }\n}'],
  ["inline.rs", "", "#[cfg(test)]\nmod tests {\n    impl A for B {\n        fn a() { todo!() }\n    }\n}"],
  ["double.test.js", "", "class A { a() { throw new Error('not implemented'); } }"],
  ["words.js", "", "const a = '// TODO: ... rest unchanged';\nfunction b() { throw new Error('todo not found'); }"],
  ["prose.js", "", "// ... and the rest of the arguments go to the child\nrun();"],
  ["renamed.py", "", "def now(x):\n    raise NotImplementedError\n", "def was(x):\n    raise NotImplementedError\n"],
];

let verdict;
beforeAll(async () => {
  const side = (column) => Object.fromEntries(CASES.map((row) => [`src/${row[0]}`, row[column] ?? null]));
  verdict = await project(side(3))
    .write(side(2))
    .judge({ job: "scan", only: ["stubs"] });
});

test.each(CASES)("%s is reported as '%s'", (name, expected) => {
  const found = verdict.findings.filter(({ file }) => file === `src/${name}`);
  expect(found.map(({ severity, rule }) => `${severity} ${rule}`).join()).toBe(expected);
  expect(found.some(({ blocking }) => blocking)).toBe(expected.startsWith("P1"));
});

test("a marker blocks under the strict profile", async () => {
  const noted = project().write({ "a.js": "// FIXME: slow\nrun();\n" });
  expect((await noted.judge({ job: "scan", only: ["stubs"], profile: "strict" })).status).toBe("fail");
});
