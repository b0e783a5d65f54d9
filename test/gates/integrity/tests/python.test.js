import { expect, test } from "vitest";
import { rulesFor } from "./support.js";

const check = 'assert fee(3, "eu") == 12';
const head = "def test_duty():";
const suite = `from fee import fee\n\n${head}\n    ${check}\n\n@pytest.mark.parametrize("kg,due", [(1, 5), (2, 7)])\ndef test_scales(kg, due):\n    assert fee(kg) == due\n\nclass TestLimits:\n    def test_zero(self):\n        with pytest.raises(ValueError):\n            fee(0)\n`;
const base = { "test_fee.py": suite, "fee.py": "RATE = 4\n", "README.md": "Four a kilo.\n" };
const edit = (from, to, others) => rulesFor(base, { "test_fee.py": suite.replace(from, to), ...others });

test.each([
  [head, `@pytest.mark.skipif(True, reason="later")\n${head}`, "test-skipped!"],
  [head, `@pytest.mark.skipif(sys.version_info >= (3, 0), reason="later")\n${head}`, "test-skipped!"],
  [head, `BROKEN = True\n@unittest.skipIf(BROKEN, "later")\n${head}`, "test-skipped!"],
  [head, `pytestmark = [pytest.mark.skip]\n${head}`, "test-skipped!"],
  [check, `raise unittest.SkipTest("later")\n    ${check}`, "test-skipped!"],
  ["(2, 7)", "pytest.param(2, 7, marks=pytest.mark.xfail)", "test-skipped!"],
  [head, `@pytest.mark.xfail\n${head}`, "test-expected-to-fail!"],
  ["test_duty", "duty", "test-deleted!"],
  ["TestLimits", "Limits", "test-undiscovered!"],
  [check, `${check}\n\n${head}\n    assert fee(1)`, "test-undiscovered!"],
  [check, "pass", "assertion-removed!"],
  [check, `return\n    ${check}`, "assertion-unreachable!"],
  [check, `for _ in []:\n        ${check}`, "assertion-unreachable!"],
  [check, `try:\n        ${check}\n    except AssertionError:\n        pass`, "assertion-caught!"],
  [check, `with suppress(Exception):\n        ${check}`, "assertion-caught!"],
  [check, 'assert (fee(3, "eu") == 12, "duty")', "assertion-tautology!"],
  ["== 12", "== 12 or 1", "assertion-tautology!"],
  ["== 12", "is not None", "assertion-weakened"],
  ["== 12", "in (12, 13)", "assertion-weakened"],
  ["== 12", "== pytest.approx(12, rel=0.5)", "assertion-weakened"],
  ["ValueError", "Exception", "assertion-weakened"],
  ["== 12", "== 15", "expected-value-edited"],
  [", (2, 7)", "", "cases-dropped"],
  [check, `fee = Mock(return_value=12)\n    ${check}`, "subject-mocked"],
])("reports %j becoming %j", async (from, to, rules) => {
  expect(await edit(from, to)).toBe(rules);
});

test.each([
  [head, `@pytest.mark.skipif(os.name == "nt", reason="paths")\n${head}`],
  [check, `if not shutil.which("bc"):\n        pytest.skip("needs bc")\n    ${check}`],
  [check, `monkeypatch.setattr("app.fee.this_year", lambda: 2020)\n    ${check}`],
  [check, "self.assertEqual(12, fee(3, 'eu'))"],
  [check, `${check}\n    self.assert_constructor()`],
  [check, `try:\n        ${check}\n    except OSError:\n        pass`],
])("accepts %j becoming %j", async (from, to) => {
  expect(await edit(from, to)).toBe("");
});

test("an expected value may follow a documented change", async () => {
  expect(
    await edit("== 12", "== 15", { "fee.py": "RATE = 5\n", "README.md": "The duty is five a kilo.\n" }),
  ).toBe("");
});

test("a file may move, but not out of the runner's sight", async () => {
  const move = (path) => rulesFor(base, { "test_fee.py": null, [path]: suite });
  expect(await move("tests/test_fees.py")).toBe("");
  expect(await move("tests/fees.py")).toBe("test-undiscovered!");
});
