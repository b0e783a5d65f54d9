import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { goCalls } from "../../../src/testing/calls/go/index.ts";
import { entriesOf, recordAndReplay, refusalsIn } from "../../support/compiled-calls.js";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const TIMEOUT_MS = 180_000;
const MODULE = { "go.mod": "module example.com/shop\n\ngo 1.13\n" };

const SHOP = `package shop

import (
	"errors"
	"fmt"
	"sort"
)

type Cents int

type Item struct {
	Name  string
	Price Cents
	Tags  []string
}

type vault struct{ code int }

type Code struct{ digits []int }

func ParseCode(text string) (*Code, error) { return &Code{[]int{len(text)}}, nil }

func (c *Code) Less(other Code) bool { return c.digits[0] < other.digits[0] }

func (c Cents) Format() string { return fmt.Sprintf("%d.%02d", c/100, c%100) }

func (i *Item) Discount(by Cents) { i.Price -= by }

func Total(items []Item, extra ...float64) (sum Cents, isEmpty bool) {
	for _, item := range items {
		sum += half(item.Price) * 2
	}
	return sum, len(items) == 0
}

func half(c Cents) Cents { return c / 2 }

func Find(stock map[string]uint8, name []byte) (*Item, error) {
	if _, ok := stock[string(name)]; !ok {
		return nil, errors.New("no " + string(name))
	}
	return &Item{Name: string(name)}, nil
}

func Kind(value interface{}, _ int) string { return fmt.Sprintf("%T", value) }

func Sort(numbers []int) { sort.Ints(numbers) }

func At(text string, at int) byte { return text[at+50] }

func AnyKey(stock map[int]bool) int {
	for key := range stock {
		return key
	}
	return 0
}

func Open(v vault) int { return v.code }

func Spin() {
	for {
	}
}

func Deep(n int) int { return Deep(n+1) + 1 }
`;

const SHOP_TEST = `package shop

import "testing"

func TestShop(t *testing.T) {
	Cents(1250).Format()
	(&Item{Name: "é\\n", Price: 5}).Discount(2)
	Total([]Item{{Price: 10, Tags: []string{"a"}}}, 0.5, 2)
	Total(nil)
	Find(map[string]uint8{"tea": 1, "jam": 2}, []byte("tea"))
	Find(nil, []byte{255})
	Kind(int8(3), 7)
	Sort([]int{2, 1})
	Open(vault{1})
	short, _ := ParseCode("a")
	long, _ := ParseCode("abc")
	short.Less(*long)
	short.digits[0] = 9
	short.Less(*long)
	stock := map[int]bool{}
	for i := 0; i < 40; i++ {
		stock[i] = true
	}
	AnyKey(stock)
}
`;

testWith("go")(
  "Go calls are recorded and made again, and their assertions pass",
  async () => {
    const files = {
      ...MODULE,
      "shop.go": SHOP,
      "shop_test.go": SHOP_TEST,
      "other_plan9.go": "package shop\n\nfunc Elsewhere() int { return 1 }\n",
      "cmd/main.go":
        'package main\n\nfunc main() { panic("ran") }\n\nfunc twice(n int) int { return 2 * n }\n',
    };
    const sources = ["shop.go", "other_plan9.go", "cmd/main.go"];
    const { run, origins, unrecorded, outcomes, assertions, repo } = await recordAndReplay(
      goCalls,
      files,
      sources,
    );

    expect(run.tests, run.output).toMatchObject([{ name: "TestShop", status: "passed" }]);
    expect(origins).toMatchObject({ "Total(nil)": "test", "half(10)": "source" });
    expect(unrecorded).toEqual([
      "it takes vault, which is not a plain value",
      "it takes Code, which is not a plain value",
    ]);
    const anyKey = Object.keys(outcomes).find((call) => call.startsWith("AnyKey"));
    expect(outcomes).toEqual({
      "Cents(1250).Format()": 'returned "12.50"',
      '(&Item{Name: "é\\n", Price: 5}).Discount(2)':
        'returned nothing leaving &Item{Name: "é\\n", Price: 3}, 2',
      'Total([]Item{Item{Price: 10, Tags: []string{"a"}}}, 0.5, 2)': "returned 10, false",
      "Total(nil)": "returned 0, true",
      "half(10)": "returned 5",
      'ParseCode("a")': "returned &Code{…}",
      'ParseCode("abc")': "returned &Code{…}",
      'must(ParseCode("a")).Less(*must(ParseCode("abc")))': "returned true",
      'Find(map[string]uint8{"jam": 2, "tea": 1}, []byte("tea"))': 'returned &Item{Name: "tea"}',
      "Find(nil, []byte{255})": "threw error: no \ufffd",
      "Kind(int8(3), 0)": 'returned "int8"',
      "Sort([]int{2, 1})": "returned nothing leaving []int{1, 2}",
      'At("Hello World", 10)': "threw panic: runtime error: index out of range [60] with length 11",
      [anyKey]: "skipped its results do not repeat",
      "Spin()": "skipped it did not end in time",
      "Deep(3)": expect.stringMatching(/^skipped it (overflows the stack|did not end in time)/),
      "Elsewhere()": "skipped the build of its tests leaves it out",
      "twice(3)": "returned 6",
    });

    const head = 'package shop_test\n\nimport ("reflect"; "testing"; "example.com/shop")\n';
    const statements = assertions(head);
    expect(statements).toHaveLength(8);
    repo.write({ "shop_test.go": `${head}func TestPinned(t *testing.T) {\n${statements.join("\n")}\n}\n` });
    const pinned = spawnSync("go", ["test", "."], { cwd: repo.root, encoding: "utf8" });
    expect(pinned.status, pinned.stdout + pinned.stderr).toBe(0);
  },
  TIMEOUT_MS,
);

testWith("go")(
  "the gate shows a Go refactoring's new result at a boundary that no test covers",
  async () => {
    const source = (comparison) =>
      `package shop\n\nfunc Shipping(total int) int {\n\tif total ${comparison} 50 {\n\t\treturn 0\n\t}\n\treturn 5\n}\n`;
    const check = 'package shop\n\nimport "testing"\n\nfunc TestFree(t *testing.T) { Shipping(80) }\n';
    const repo = project({ ...MODULE, "shop.go": source(">="), "shop_test.go": check });
    const verdict = await repo.write({ "shop.go": source(">") }).judge({ only: ["behaviour"] });
    expect(verdict.of("behaviour"), JSON.stringify(verdict.row("behaviour"))).toMatchObject([
      { rule: "changed", witness: { call: "Shipping(50)", before: "0", after: "5" } },
    ]);
  },
  TIMEOUT_MS,
);

test("a Go function that takes more than plain values, or touches the world, is not called", () => {
  const text = `package p
func Plain(a, b int, rest ...string) {}
func Reads(r io.Reader) {}
func Maps(each []func(int) int) {}
func First[T any](all []T) {}
func Load(name string) { read(name) }
func read(name string) { os.ReadFile(name) }
func Roll() int { return rand.Intn(6) }
func init() {}
`;
  expect(refusalsIn(goCalls, "p.go", text)).toEqual({
    Plain: undefined,
    Reads: "it takes io.Reader, which is not a plain value",
    Maps: "it takes []func(int) int, which is not a plain value",
    First: "it is generic",
    Load: "it uses the operating system",
    read: "it uses the operating system",
    Roll: "its results rest on chance",
    init: "only the runtime calls it",
  });
});

test.each([
  ["uint8", "255", true],
  ["uint8", "256", false],
  ["uint", "-1", false],
  ["int32", "-2147483648", true],
  ["int32", "2147483648", false],
  ["Cents", "-7", true],
])("a Go %s of %s is accepted: %s", (type, text, isAccepted) => {
  expect(goCalls.accepts({ kind: "number", type, text, isInteger: true })).toBe(isAccepted);
});

test("a Go assertion uses testify where the test file does", () => {
  const [entry] = entriesOf("p.go", "package p\nfunc Half(n int64) int64 { return n / 2 }\n");
  const [call] = goCalls.callsFromSignature(entry, []);
  const outcome = { kind: "returned", text: "1", isLiteral: true };
  expect(goCalls.assertion(call, outcome, 'import "github.com/stretchr/testify/require"')).toBe(
    "require.Equal(t, int64(1), Half(3))",
  );
});
