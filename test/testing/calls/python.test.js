import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { isDoubtful } from "../../../src/core/behaviour/difference.ts";
import { Neighbourhood } from "../../../src/core/behaviour/neighbourhood.ts";
import { nameOf } from "../../../src/languages/nodes.ts";
import { parseText } from "../../../src/languages/parse.ts";
import { entriesIn } from "../../../src/testing/calls/entries.ts";
import { pythonCalls } from "../../../src/testing/calls/python/index.ts";
import { call, code, int, str } from "../../../src/testing/calls/python/literals.ts";
import { probeContext } from "../../support/probes.js";
import { emptyProject, project, tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const { render, assertion, callsFromSignature } = pythonCalls;
const named = (name) => ({ kind: "name", file: "shop.py", name });
const entriesOf = (source) => entriesIn("shop.py", parseText("shop.py", source));
const linesIn = (file) => fs.readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);

/** The backend's programs, on a folder that stands in for a workspace. */
function harnessFor(source, only, isIndirect) {
  const folder = emptyProject().write({ "shop.py": source });
  const { root } = folder;
  const request = {
    entries: entriesOf(source)
      .filter(({ definition }) => !only || nameOf(definition.node) === only)
      .flatMap((entry) => (isIndirect ? [entry, { ...entry, isIndirect }] : entry)),
    suite: { dir: ".", script: "python3 -m unittest", env: {} },
    tree: {
      grep: async () => [],
      readAll: async (files) => new Map([...files].includes("shop.py") ? [["shop.py", source]] : []),
    },
    session: { workspace: { root }, edit: async () => undefined },
  };
  const run = ([program, ...args], env) => {
    const result = spawnSync(program, args, {
      cwd: root,
      env: { ...process.env, PYTHONDONTWRITEBYTECODE: "1", ...env },
      encoding: "utf8",
    });
    expect(result.status, result.stderr).toBe(0);
  };
  return {
    root,
    folder,
    async record(script) {
      const records = tempDir();
      const { edits } = await pythonCalls.instrument(request, records);
      folder.write({ ...Object.fromEntries(edits), "test_shop.py": `from shop import *\n${script}` });
      run(["python3", "test_shop.py"]);
      folder.write({ "shop.py": source });
      return fs
        .readdirSync(records)
        .flatMap((file) => linesIn(path.join(records, file)))
        .filter((line) => !line.object && !line.other);
    },
    async replay(calls) {
      const { command, env } = await pythonCalls.prepareReplay(request, new Map());
      folder.write({ calls: calls.map((one) => `${JSON.stringify(one)}\n`).join(""), outcomes: "" });
      run([...command, "calls", "outcomes"], env);
      return linesIn(folder.path("outcomes"));
    },
  };
}

testWith("python3")("a recorded value is made again as the tests had it", async () => {
  const values = [
    ['[1, 2.0, None, True, "é\\n"]'],
    ['b"\\xff"', "b'\\xff'"],
    ['{"a": (1,), 2: {3}}'],
    ['Decimal("1.50")', "Decimal('1.50')"],
    ["datetime.timedelta(seconds=-90)", "datetime.timedelta(days=-1, seconds=86310)"],
    [
      "datetime.datetime(2020, 1, 2, 3, 4, 0, tzinfo=datetime.timezone.utc)",
      expect.stringContaining("(2020, 1, 2, 3, 4, tzinfo"),
    ],
    ["datetime.datetime.now() + datetime.timedelta(days=-1)", "datetime.datetime(2024, 6, 14, 12, 30, 45)"],
    ["iter([1, 2])"],
    ["range(3)", "range(0, 3)"],
    ['io.StringIO("a")', 'StringIO("a")'],
    ["lambda x: operator.neg(x) + 1", "<function>"],
    ["Size.BIG"],
    ["PRICES", `[${"1, ".repeat(29)}1]`],
    [`re.compile('${"a".repeat(300)}')`],
    ["Point(x=1, y=[2])"],
  ];
  const shop = harnessFor(`import dataclasses, enum
class Size(enum.Enum):
    BIG = 1
@dataclasses.dataclass
class Point:
    x: int
    y: list
PRICES = [1] * 30
def same(value): return value`);
  const recorded =
    await shop.record(`import datetime, io, operator, re, threading\nfrom decimal import Decimal
${values.map(([value]) => `same(${value})`).join("\n")}
assert next(same(iter([1, 2]))) == 1
same(threading.Lock())`);
  expect(recorded.pop().unrecorded).toMatch(/lock, which cannot be copied/);
  expect(recorded.map((line) => render(line.call))).toEqual(values.map(([value]) => `same(${value})`));
  const outcomes = await shop.replay(recorded.map((line) => line.call));
  expect(outcomes.map(({ text }) => text)).toEqual(values.map(([value, shown = value]) => shown));
});

testWith("python3")("an object is written as the calls that made and changed it", async () => {
  const shop = harnessFor(`import asyncio, functools, warnings
class Cart:
    def __init__(self, owner): self.owner, self._prices = owner, []
    @classmethod
    def of(cls, price):
        cart = cls("nobody")
        cart._prices.append(price)
        return cart
    def add(self, price): self._prices.append(price)
    @property
    def total(self): return sum(self._prices)
    def __lt__(self, other): return self.total < other.total
    async def pay(self):
        await asyncio.sleep(0)
        return self.total
@functools.lru_cache
def old(): warnings.warn("old", stacklevel=2)`);
  const recorded = await shop.record(`import inspect, pickle
cart = Cart.of(5)
cart.add(2)
cart.owner = "Ada"
assert Cart("Bo") < cart and asyncio.run(cart.pay()) == 7
assert inspect.iscoroutinefunction(cart.pay) and pickle.loads(pickle.dumps(old)) is old
with warnings.catch_warnings(record=True) as caught: old()
assert caught[0].filename.endswith("test_shop.py") and old.cache_info().misses == 1`);
  const calls = recorded.filter(({ origin }) => origin === "test").map((line) => line.call);
  const outcomes = await shop.replay(calls);
  const used = "[it := Cart.of(5), it.add(2), setattr(it, 'owner', \"Ada\")][0]";
  expect(calls.map((one, at) => [render(one), outcomes[at].changed ?? outcomes[at].text])).toEqual([
    ["Cart.of(5)", 'Cart(owner="nobody", total=5)'],
    ["Cart.of(5).add(2)", 'Cart(owner="nobody", total=7)'],
    ['Cart("Bo")', 'Cart(owner="Bo", total=0)'],
    [`Cart("Bo") < ${used}`, "True"],
    [`${used}.pay()`, "7"],
    ["old()", "None"],
  ]);
});

testWith("python3")("a part of a result is written as the way to it, and a hot spy steps aside", async () => {
  const shop = harnessFor(
    `class Word:
    def __init__(self, text): self.text = text
    def loud(self): return self.text.upper()
class Line:
    __slots__ = "words"
    def __init__(self, text): self.words = [Word(each) for each in text.split()]
spied = []
def parse(text, times=1):
    lines = [Line(text) for _ in range(times)]
    spied.append(type(vars(Word)["__init__"]).__name__)
    return lines`,
    "loud",
  );
  const recorded = await shop.record(`parse("a b", 300)[0].words[1].loud()
Word("c").loud()
assert spied == ["function"], spied`);
  const calls = recorded.filter(({ origin }) => origin === "test").map((line) => line.call);
  expect(calls.map(render)).toEqual(['parse("a b", 300)[0].words[1].loud()', 'Word("c").loud()']);
  expect((await shop.replay(calls)).map(({ text }) => text)).toEqual(['"B"', '"C"']);
});

testWith("python3")("an object that a computed attribute gives is written as the way to it", async () => {
  const shop = harnessFor(
    `class Path:
    def __init__(self): self._steps = ()
    def __getattr__(self, step):
        longer = Path()
        longer._steps = (*self._steps, step)
        return longer
    def join(self): return "/".join(self._steps)`,
    "join",
  );
  const calls = (await shop.record('getattr(Path().a, "b c").join()')).filter(
    ({ origin }) => origin === "test",
  );
  expect(calls.map((line) => render(line.call))).toEqual(['getattr(Path().a, "b c").join()']);
  expect(await shop.replay(calls.map((line) => line.call))).toMatchObject([{ text: '"a/b c"' }]);
});

testWith("python3")("a test's calls are kept if they reach a function, or use what it shaped", async () => {
  const shop = harnessFor(
    `def _trim(text): return text.strip()
class Shelf:
    def __init__(self): self._items = []
    def put(self, name): self._items.append(_trim(name))
class Store:
    def __init__(self): self._shelves = {"a": Shelf()}
    def __getitem__(self, key): return self._shelves[key]
def dump(store): return store["a"]._items
def names(*texts): yield from map(_trim, texts)
def collector(first):
    seen = [_trim(first)]
    def collect(text):
        seen.append(text)
        return seen[:]
    return collect`,
    "_trim",
    true,
  );
  const recorded = await shop.record(`store = Store()
dump(store)
store["a"].put(" x")
dump(store)
collect = collector("a ")
collect("b")
collect("c")
list(names(" y"))`);
  const calls = recorded.filter(({ entry }) => entry === 1).map((line) => line.call);
  const outcomes = await shop.replay(calls);
  expect(calls.map((one, at) => [render(one), outcomes[at].text])).toEqual([
    ['Store()["a"].put(" x")', "None"],
    ['dump([it := Store(), it["a"].put(" x")][0])', '["x"]'],
    ['collector("a ")', "<function>"],
    ['collector("a ")("b")', '["a", "b"]'],
    ['[it := collector("a "), it("b")][0]("c")', '["a", "b", "c"]'],
    ['names(" y")', 'iter(["y"])'],
  ]);
});

testWith("python3")("what a test defines is replayed, where that side's tests have it too", async () => {
  const shop = harnessFor(
    `class Rule:
    def __init__(self, rate): self._rate = rate
    def apply(self, item, hook): return hook(self.base(item) * self._rate)`,
    "apply",
  );
  const script = `import math, threading
lock = threading.Lock()
class Item:
    def __init__(self, price, note=None): self.price = price
def main(extra):
    class Double(Rule):
        def __init__(self, rate=1): super().__init__(2 * rate)
        def base(self, item): return item.price + item.tip + extra
    def rounded(total):
        if total > 100: lock.locked()
        return math.floor(total)
    for price in (1.3, 99):
        item = Item(price)
        item.tip = 1
        Double(3).apply(item, rounded)
main(2)`;
  const calls = (await shop.record(script)).map((line) => line.call);
  expect(render(calls[0])).toBe(
    "Double(3).apply([it := Item(price=1.3), setattr(it, 'tip', 1)][0], rounded)" +
      "  # Double at test_shop.py:7, Item at test_shop.py:4, rounded at test_shop.py:10",
  );
  shop.folder.write({ "test_shop.py": script });
  expect(await shop.replay(calls)).toMatchObject([
    { text: "25" },
    { reason: "the tests' rounded cannot be used apart from them" },
  ]);
  shop.folder.write({ "test_shop.py": script.replace("2 * rate", "rate") });
  expect((await shop.replay(calls))[0].reason).toBe("the tests' Double is not the same on both sides");
});

testWith("python3")("a value is also tried as its near relatives, which are of another kind", async () => {
  const values = [str("a"), { kind: "list", items: [], type: "list" }, { kind: "map", entries: [] }];
  const variants = values.flatMap(pythonCalls.variantsOf);
  expect(variants.every(({ kind }) => kind === "call")).toBe(true);
  const shop = harnessFor("def kinds(x): return ' '.join(each.__name__ for each in type(x).__mro__[:-1])");
  const outcomes = await shop.replay(variants.map((variant) => call(named("kinds"), variant)));
  expect(outcomes.map(({ text }) => JSON.parse(text))).toEqual([
    "bytes",
    "Subclass str",
    "tuple",
    "Subclass list",
    "mappingproxy",
    "Subclass dict",
    "dict_keys",
    "dict_items",
  ]);
});

testWith("python3")("a call that touches the world, runs on or is missing is skipped", async () => {
  const shop = harnessFor(`import asyncio, datetime, itertools, os, random, subprocess, sys, time, uuid
def run(action): return action(globals())
class Tag:
    def __repr__(self): return f"Tag#{id(self)}#{id(self):X}"
class Rule:
    def __init__(self): self.count = 1
    def __repr__(self): return "<function f at 0x7f1100001100>"
def quietly():
    try: os.remove("shop.py")
    except OSError: return 1
def forever():
    while True: pass`);
  const evaluating = (text) => call(named("run"), code(`lambda scope: eval(${JSON.stringify(text)}, scope)`));
  const cases = [
    [call(named("quietly")), { reason: "it writes a file" }],
    [evaluating("open('new', 'w')"), { reason: "it writes a file" }],
    [evaluating("subprocess.run(['true'])"), { kind: "skipped" }],
    [evaluating("input()"), { reason: "it reads its standard input" }],
    [evaluating("sys.exit()"), { reason: "it ends the process (SystemExit)" }],
    [call(named("forever")), { reason: "it did not end in time" }],
    [call(named("gone")), { reason: "gone exists on one side only" }],
    [call(named("forever"), int(1)), { reason: "its parameters are not the same on both sides" }],
    [evaluating("uuid.uuid4()"), { usedChance: true }],
    [evaluating("random.random()"), { usedChance: true }],
    [evaluating("asyncio.sleep(60, 1)"), { text: "1", isAwaited: true }],
    [evaluating("(time.sleep(86400), str(datetime.date.today()))"), { text: '(None, "2024-06-16")' }],
    [evaluating("itertools.count()"), { text: expect.stringMatching(/^iter\(\[0, 1, .* 99, …\]\)$/) }],
    [evaluating("(__file__, {'b': 1, 'a': 2})"), { text: '("shop.py", {"a": 2, "b": 1})' }],
    [evaluating("Tag(), repr(object())"), { text: '(Tag#…#…, "<object object at 0x…>")' }],
    [evaluating("Rule()"), { text: "<function f at 0x…> with count=1" }],
    [evaluating("int('x')"), { isIncidental: true, text: expect.stringMatching(/^ValueError: invalid/) }],
  ];
  expect(await shop.replay(cases.map(([one]) => one))).toMatchObject(cases.map(([, outcome]) => outcome));
  expect(["shop.py", "new"].map((file) => fs.existsSync(path.join(shop.root, file)))).toEqual([true, false]);
});

test.each([
  ["def f(a, *, loud=False): ...", [int(1)], ["f(1, loud=True)"]],
  ["def f(a: int | None): ...", [int(1)], ["f(None)"]],
  ["def f(iterable): ...", [{ kind: "list", items: [] }], ["f(iter([]))"]],
  ["def f(a: bool, b: list[bytes]): ...", undefined, ['f(True, [b"a b"])']],
  ['def f(a):\n  """\n  >>> list(f([1, "b"]))\n  """', undefined, ['f([1, "b"])']],
  ["def f(*iterables): ...", [str("a")], ['f(iter("a"))']],
  ["def f(a): return isinstance(a, slice)", [int(1)], ["f(slice(1, 4))"]],
  ["def f(a, key=None): ...", [int(1)], []],
  ["def f(a): ...", undefined, []],
])("%j invites calls that no test makes", (source, args, expected) => {
  const recorded = args ? [{ entry: 0, origin: "test", call: call(named("f"), ...args) }] : [];
  expect(callsFromSignature(entriesOf(source)[0], recorded).map(render).slice(0, 1)).toEqual(expected);
});

test("a long document is also tried in parts", () => {
  const [entry] = entriesOf("def f(text): ...");
  const texts = [
    `<body>${"<p><b>a</b></p>".repeat(30)}<i>b</i></body>`,
    `${"c\nd\n\n".repeat(70)}e`,
    "short\n\ntext",
  ];
  const recorded = texts.map((text) => ({ origin: "test", call: call(named("f"), str(text)) }));
  expect(callsFromSignature({ ...entry, isIndirect: true }, recorded).map(render)).toEqual([
    'f("<p><b>a</b></p>")',
    'f("c\\nd")',
    'f("<i>b</i>")',
    'f("e")',
  ]);
});

testWith("python3")("a parser's working state counts only after a call that gives nothing", async () => {
  const shop = harnessFor(`class Parser:
    def __init__(self): vars(self).update({f"flag{at}": False for at in range(30)})
    def feed(self): self.flag0 = True
    def convert(self): return self.feed() or "text"`);
  const calls = ["feed", "convert"].map((name) =>
    call({ kind: "member", object: call(named("Parser")), name }),
  );
  const outcomes = await shop.replay(calls);
  expect(outcomes.map(({ changed }) => changed)).toEqual([expect.stringContaining("flag0=True"), undefined]);
  const isDoubted = (one) =>
    isDoubtful({ origin: "test", distance: 0, before: one, after: { ...one, text: "1" } });
  expect(outcomes.map(isDoubted)).toEqual([true, false]);
});

testWith("python3", "pytest")(
  "a new method that is found by its name is shown through the tests' calls",
  async () => {
    const converter = (more) => `import re
class Converter:
    def convert(self, html): return re.sub(r"<(\\w+)>(.*?)</\\1>", self._element, html)
    def _element(self, match): return getattr(self, f"on_{match[1]}", str)(match[2])
    def on_b(self, text): return f"**{text}**"
${more}`;
    const repo = project({
      "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n',
      "shop.py": converter(""),
      "test_shop.py":
        'from shop import *\n\ndef test_it():\n    assert Converter().convert("<b>a</b>") == "**a**"\n',
    }).write({ "shop.py": converter('    def on_del(self, text): return f"~{text}~"\n') });
    expect((await repo.judge({ only: ["behaviour"] })).of("behaviour")).toMatchObject([
      {
        severity: "P3",
        line: 6,
        witness: { call: expect.stringMatching(/^Converter\(\)\.convert\(".*<del>/) },
      },
    ]);
  },
);

test("guesses give other types, options, objects and next steps, and all are odd", () => {
  const nearby = entriesOf(`class Tag:
    def __init__(self, name): ...
class Shelf:
    def __init__(self, stock, strict=False, **options): self.sorts = False
    def count(self): ...
    def put(self, item): return isinstance(item, Tag) and self.strict and self.options.get("loud") or self.sorts`);
  const entry = nearby.at(-1);
  const { guess, starts } = pythonCalls.guesserFor({
    entry,
    nearby,
    changed: [entry],
    removed: "item ~ ~",
    added: "isinstance(item, Tag) ~",
    objects: [call(named("Shelf"), int(7))],
  });
  const shelf = call(named("Shelf"), { kind: "map", entries: [[str("a"), int(1)]] });
  const start = { origin: "test", call: call({ kind: "member", object: shelf, name: "put" }, str("a")) };
  const none = { numbers: [], strings: [] };
  const rules = { touched: none, nearby: none, examples: [], isChanged: () => false, guess };
  const neighbourhood = new Neighbourhood([start], rules);
  neighbourhood.next(0);
  const odd = neighbourhood.next(3000).filter(({ isOdd }) => isOdd);
  expect(odd.map((one) => render(one.call))).toEqual(
    expect.arrayContaining([
      'Shelf({"a": 1}).put(None)',
      'Shelf({"a": 1}).put(Tag("a"))',
      'Shelf({"a": 1.5}).put("a")',
      'Shelf({("a", "a"): 1}).put(("a", "a"))',
      'Shelf({"a": 1}, strict=True).put("a")',
      'Shelf({"a": 1}, loud=True).put("a")',
      'Shelf(7).put("a")',
      'Shelf({"a": 1}).put("a~")',
      `[it := Shelf({"a": 1}), setattr(it, 'sorts', True)][0].put("a")`,
      '[it := Shelf({"a": 1}), it.put("a")][0].put("a")',
      '[it := Shelf({"a": 1}), it.put("a")][0].count()',
    ]),
  );
  expect(starts().map(render)).toEqual(expect.arrayContaining(["Shelf(7).put(3)", "Shelf(7).put(Shelf(7))"]));
});

testWith("python3", "pytest")(
  "guesses can show an untested or overriding method to differ, but never to agree",
  async () => {
    const shelf = (first, second, more = "") => `class Shelf:
    def __init__(self, names): self._names = names
    def first(self, count): return self._names[:${first}]
    def last(self, count): return self._names[${second}:]
${more}`;
    const repo = project({
      "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n',
      "shop.py": shelf("count - 1", "-count"),
      "test_shop.py": "from shop import Shelf\n\ndef test_it():\n    assert Shelf([1, 2, 3])\n",
    }).write({
      "shop.py": shelf(
        "count",
        "(-count)",
        "    def __eq__(self, other): return vars(self) == vars(other)\n",
      ),
    });
    const verdict = await repo.judge({ only: ["behaviour"] });
    expect(verdict.of("behaviour")).toMatchObject([
      {
        severity: "P3",
        witness: { call: "Shelf([1, 2, 3]).first(3)", before: "[1, 2]", after: "[1, 2, 3]" },
      },
      { severity: "P3", witness: { call: "Shelf([1, 2, 3]) == Shelf([1, 2, 3])", after: "True" } },
    ]);
    expect(verdict.gates[0].notCompared).toMatchObject([{ name: "Shelf.last", reason: "no test calls it" }]);
  },
);

test.each([
  [{ kind: "returned", text: "1", isLiteral: true }, "", 'assert f("a") == 1'],
  [{ kind: "returned", text: "None", isLiteral: true }, "self.assertTrue", 'self.assertIs(f("a"), None)'],
  [
    { kind: "returned", text: "iter([1])", isLiteral: true, isDrained: true },
    "",
    'assert list(f("a")) == [1]',
  ],
  [{ kind: "threw", text: "KeyError: a", isAwaited: true }, "", 'with pytest.raises(KeyError): await f("a")'],
  [{ kind: "returned", text: "Cart()" }, "", undefined],
])("the outcome %j is pinned in the style of %j", (outcome, testText, expected) => {
  expect(assertion(call(named("f"), str("a")), outcome, testText)).toBe(expected);
});

test("other files' classes and public functions are watched too", async () => {
  const files = {
    "a/__init__.py": "def make(): ...\n",
    "a/b.py": "class B: ...\n",
    "a/c.py": "def _c(): ...\n",
  };
  const tree = (await probeContext(project({ ...files, "shop.py": "def f(b): ...\n" }))).head;
  const request = {
    entries: entriesOf("def f(b): ..."),
    suite: {},
    session: { workspace: { root: "." } },
    tree,
  };
  const { edits } = await pythonCalls.instrument(request, "records");
  expect([...edits.keys()].sort()).toEqual(["a/__init__.py", "a/b.py", "shop.py"]);
});

testWith("python3", "pytest")(
  "a method's moved boundary is found, and a new attribute is no difference",
  async () => {
    const cart = (extra, sign) => `class Cart:
    def __init__(self, total):
        self.total = total${extra}

    def shipping(self):
        return 0 if self.total ${sign} 50 else 5
`;
    const repo = project({
      "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["src"]\n',
      "src/shop/cart.py": cart("", ">="),
      "tests/test_cart.py":
        "from shop.cart import Cart\n\ndef test_it():\n    assert Cart(10).shipping() == 5\n",
    }).write({ "src/shop/cart.py": cart("\n        self.notes = []", ">") });
    const verdict = await repo.judge({ only: ["behaviour"], intent: "refactor: cart" });
    expect(verdict.of("behaviour").map(({ witness }) => witness)).toEqual([
      { call: "Cart(50).shipping()", before: "0", after: "5", source: "invented" },
    ]);
  },
);
