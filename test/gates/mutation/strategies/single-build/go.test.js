import { expect } from "vitest";
import { project } from "../../../../support/project.js";
import { testWith } from "../../../../support/tools.js";

/** Only the lines with this mark are new, which keeps the plain path short. */
const NEW_LINE = /.* \/\/\+\n/g;

const SOURCE = `package shop

import (
	"errors"
	"runtime"
)

type Cents int64
type Flag bool

var limit Cents = 2 * 50 //+

func sign(n Cents) (Cents, error) {
	if n < 0 {
		return n, errors.New("negative")
	}
	return n, nil
}

func Fee(n Cents) (fee Cents, err error) {
	base, err := sign(n + 1) //+
	fee = base
	return
}

func IsDear(n Cents) Flag {
	return n > limit //+
}

func Count(rows [][]int) (n int) {
rows:
	for _, row := range rows[len(rows)-1:] { //+
		for range row {
			n++
			continue rows
		}
	}
	return
}

func Join(a, b []byte) string {
	x, y := string(a), string(b)
	return x + y //+
}

func Check(n Cents) error {
	if _, err := sign(n); n != 0 {
		return err //+
	}
	_, err := sign(n)
	return err
}

func Line(a, b int) (sum, line int) {
	sum = a + //+
		b
	_, _, line, _ = runtime.Caller(0)
	return
}
`;

const TESTS = `package shop

import "testing"

func TestShop(t *testing.T) {
	fee, _ := Fee(1)
	_, err := Fee(-5)
	if _, line := Line(1, 2); fee != 2 || err == nil || line != 57 || !IsDear(500) || IsDear(5) {
		t.Fail()
	}
}

func TestCount(t *testing.T) {
	if !testing.Short() || Count([][]int{{1, 2}}) != 1 {
		t.Fail()
	}
}
`;

async function mutate(fast) {
  const files = {
    "shop.go": SOURCE,
    "other.go": "// +build other\n\npackage shop\n\nfunc Other(a, b int) int {\n\treturn a + b //+\n}\n",
  };
  const edited = (edit) =>
    Object.fromEntries(Object.entries(files).map(([file, text]) => [file, edit(text)]));
  const steps = [];
  const verdict = await project({
    "go.mod": "module shop\n\ngo 1.12\n",
    "shop_test.go": TESTS,
    "proofmark.yaml": `mutation: { fast: ${fast}, exhaustive: true, testCommand: go test -short ./... }`,
    ...edited((text) => text.replace(NEW_LINE, "")),
  })
    .write(files)
    .judge({ only: ["mutation"], onProgress: ({ doing }) => steps.push(doing) });
  return { verdict, usedPlainPath: steps.some((step) => step?.endsWith("without mutants")) };
}

testWith("go")("a single build agrees with the plain path, mutant for mutant", async () => {
  const [fast, plain] = [await mutate(true), await mutate(false)];
  const outcome = ({ verdict }) => ({
    living: verdict.of("mutation").map(({ line, replacement }) => `${line}: ${replacement}`),
    row: { ...verdict.row("mutation"), ms: 0 },
  });
  expect([fast.usedPlainPath, plain.usedPlainPath]).toEqual([false, true]);
  expect(outcome(fast)).toEqual(outcome(plain));
  expect(outcome(fast).row).toMatchObject({
    summary: expect.stringMatching(/^[1-9]\d* of \d+ mutants killed, \d+ did not compile$/),
    gaps: [expect.stringContaining("No test run compiles other.go:6")],
  });
});

testWith("go")(
  "a test that sees only what a mutant left behind kills it, among survivors that share a run",
  async () => {
    const source = (sign) => `package shop

var total int

func Book(n int) { total = n ${sign} 2 }

func Fee(n int) int { return n ${sign} 3 }
`;
    const tests = `package shop

import (
	"testing"
	"time"
)

func TestBook(t *testing.T) { Book(5); Fee(5) }

func TestLater(t *testing.T) {
	if total != 7 {
		t.Fatal()
	}
	time.Sleep(200 * time.Millisecond)
}
`;
    const verdict = await project({
      "go.mod": "module shop\n\ngo 1.19\n",
      "proofmark.yaml": "gates: { behaviour: off }",
      "shop.go": source("-"),
      "shop_test.go": tests,
    })
      .write({ "shop.go": source("+") })
      .judge({ only: ["mutation"] });
    expect(verdict.of("mutation").map(({ line }) => line)).toEqual([7]);
  },
);
