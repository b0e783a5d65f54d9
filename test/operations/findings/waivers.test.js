import { afterEach, expect, test, vi } from "vitest";
import { parseWaivers, withoutWaiver, withWaiver } from "../../../src/config/waivers-file.ts";
import { renderText } from "../../../src/index.ts";
import { project } from "../../support/project.js";

const FILE = ".proofmark/waivers.yaml";
const stub = 'export function refund() {\n  throw new Error("not implemented");\n}\n';
const waiver = (id, more) => ({ id, reason: "INTENTIONAL", why: "Refunds are off", ...more });

afterEach(() => vi.unstubAllEnvs());

async function waived() {
  const repo = project({ "a.js": "export const a = 1;\n" }).write({ "refund.js": stub });
  const scan = (options) => repo.judge({ only: ["stubs"], ...options });
  const [{ id }] = (await scan()).blocking;
  repo.write({ [FILE]: withWaiver("", waiver(id)) });
  return { repo, scan, id };
}

test("a waiver holds when the line moves, and covers no other finding", async () => {
  const { repo, scan, id } = await waived();
  repo.write({ "refund.js": `export const b = 2;\n\n${stub}` });
  expect(await scan()).toMatchObject({
    status: "pass",
    findings: [],
    waived: [{ id, blocking: false }],
    waivers: [{ id, added: true, applied: true }],
  });
  expect(renderText(await scan(), { colour: false, width: 200 }).split(id)).toHaveLength(2);
  repo.write({ "other.js": stub });
  expect((await scan()).blocking).toMatchObject([{ file: "other.js" }]);
});

test("under CI an added waiver is shown, and counts once it is accepted or merged", async () => {
  const { repo, scan } = await waived();
  vi.stubEnv("CI", "true");
  const refused = await scan();
  expect(refused).toMatchObject({ status: "fail", waivers: [{ counts: false, applied: false }] });
  expect(renderText(refused, { colour: false, width: 200 })).toMatch(/Refunds are off.*--accept-waivers/);
  expect((await scan({ acceptWaivers: true })).status).toBe("pass");

  repo.git("add", FILE);
  repo.git("commit", "-m", "Waive");
  expect(await scan()).toMatchObject({ status: "pass", waivers: [{ added: false, applied: true }] });
  repo.write({ [FILE]: null });
  expect((await scan()).status).toBe("fail");
});

test("under CI --full counts the default branch's waivers, and lists all where it has no such branch", async () => {
  const { repo, scan } = await waived();
  const audit = () => scan({ change: { kind: "full" } });
  vi.stubEnv("CI", "true");
  repo.git("switch", "--create", "topic");
  repo.commit();
  expect(await audit()).toMatchObject({ status: "fail", waivers: [{ added: true, counts: false }] });
  repo.git("branch", "--force", "main");
  expect(await audit()).toMatchObject({ status: "pass", waivers: [{ added: false, applied: true }] });
  repo.git("branch", "--move", "main", "other");
  expect(await audit()).toMatchObject({ status: "pass", waivers: [{ added: true, applied: true }] });
});

test.each([
  ["nothing but a comment", "# kept\n"],
  ["an empty key", "version: 1\nwaivers:\n  # kept\n"],
  ["an empty list", "version: 1\nwaivers: [] # kept\n"],
  ["another waiver", "waivers:\n  - id: abc # kept\n    reason: INTENTIONAL\n    why: Yes\n"],
  ["the same waiver", 'waivers:\n  - id: "1234e567"\n    reason: INTENTIONAL # kept\n    why: Old\n'],
])("adding to a file with %s keeps its comments, and any text stays text", (_, text) => {
  const added = waiver("1234e567", { why: 'no: #1\n- id: *x\n"größe"' });
  const after = withWaiver(text, added);
  expect(after).toContain("# kept");
  expect(parseWaivers(after).filter(({ id }) => id === added.id)).toEqual([added]);
  expect(parseWaivers(withoutWaiver(after, added.id))).toHaveLength(parseWaivers(after).length - 1);
});

test.each([
  ["version: 2\nexemptions: []\n", /version 2, from a newer Proofmark/],
  ["waivers:\n  - id: abc\n    reason: INTENTIONAL\n", /waivers.yaml:2: "waivers.0.why" is missing/],
  ["waiver: []\n", /unknown key "waiver"/],
  ["<<<<<<< HEAD\nwaivers: []\n=======\n", /not valid YAML/],
])("a file that cannot be trusted is neither read nor rewritten: %j", (text, message) => {
  expect(() => withWaiver(text, waiver("abc"))).toThrow(message);
});
