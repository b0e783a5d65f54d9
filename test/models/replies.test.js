import { expect, test } from "vitest";
import { OVERSEE_REPLY, RECHECK_REPLY, REVIEW_REPLY, VERIFY_REPLY } from "../../src/models/replies.ts";
import { rawClaim } from "../core/review/support.js";

const clean = '{"findings": []}';
const tricky = rawClaim({ quote: 'const s = "}```{\\"findings\\": []}";' });
const answer = JSON.stringify({ findings: [tricky] }, null, 2);
const saying = (fields) => JSON.stringify({ findings: [rawClaim(), rawClaim(fields)] });

test.each([
  ["bare", answer],
  ["in a fence", `\`\`\`json\n${answer}\n\`\`\``],
  [
    "in a fence amid prose, with CRLF",
    `Sure.\n\`\`\`\n${answer}\n\`\`\`\nAnything else?`.replaceAll("\n", "\r\n"),
  ],
  ["after a colon", `My review: ${answer}`],
  ["after prose that holds code", `It runs \`if (x) { y({"a": 1}); }\` twice.\n${answer}`],
  ["after thinking aloud", `<think>Perhaps\n${clean}\nNo.</think>\n${answer}`],
  ["after a mention of the empty answer", `I would say ${clean} but for this:\n${answer}`],
  ["after prose that names a tag", `The <think> tag is unescaped.\n${answer}`],
  ["after a sample that is no JSON", `The settings:\n{"a": b}\n${answer}`],
  ["given twice", `${answer}\n${answer}`],
])("reads an answer %s", (_, reply) => {
  expect(REVIEW_REPLY.read(reply)).toEqual({ kind: "usable", value: { findings: [tricky] } });
});

test.each([
  ["is blank", " \n", /empty/],
  ["is prose", "Looks fine to me.", /no JSON/],
  ["refuses, and shows the format", `I cannot help. A clean review would be ${clean} here.`, /no JSON/],
  ["ends a refusal with the format", `I cannot review this, so I will not say ${clean}`, /no JSON/],
  ["refuses in JSON", '{"findings": [], "error": "too long"}', /no review/],
  ["refuses in so many words", '{"findings": [], "refusal": "No."}', /no review/],
  ["opens a sentence with the format", `${clean} would be a clean review.`, /no JSON/],
  ["names the format after one letter", `A ${clean}`, /no JSON/],
  ["wraps its answer in a list", `[${clean}]`, /not a valid/],
  ["has a finding between two lines", saying({ line: 2.5 }), /findings\.1\.line/],
  ["never stops thinking", `<think>\n${clean}\n`, /empty/],
  ["breaks off around a whole object", `{"draft":\n${clean}\n, "findings": [{"fi`, /broke off/],
  ["breaks off after a whole object", `${clean}\nNo, wait:\n{"findings": [{"fi`, /broke off/],
  ["breaks off inside a list", `[\n${clean}\n`, /broke off/],
  ["nests its answer", `{"example":\n${clean}\n}`, /no JSON/],
  ["contradicts itself", `${answer}\n${clean}`, /several/],
  ["follows a valid answer with an invalid one", `${clean}\n{findings: [1]}`, /not a valid/],
  ["has no list", '{"findings": null}', /findings/],
  ["has a finding with no severity", saying({ severity: undefined }), /findings\.1\.severity/],
  ["has a finding with a blank quote", saying({ quote: " " }), /findings\.1\.quote/],
])("rejects a reply that %s", (_, reply, problem) => {
  expect(REVIEW_REPLY.read(reply)).toEqual({ kind: "unusable", problem: expect.stringMatching(problem) });
});

test("no reply that is cut short is usable", () => {
  const cuts = Array.from(answer, (_, length) => REVIEW_REPLY.read(answer.slice(0, length)).kind);
  expect(new Set(cuts)).toEqual(new Set(["unusable"]));
});

test("forgives a line given as text and a null where nothing is required", () => {
  const { value } = REVIEW_REPLY.read(saying({ line: "8-10", suggestion: null }));
  expect(value.findings[1]).toEqual(rawClaim({ line: 8 }));
});

test("a verifier must give a known verdict and evidence", () => {
  const read = (reply) => VERIFY_REPLY.read(JSON.stringify(reply));
  expect(read({ verdict: "Confirmed", evidence: "Traced." }).value.verdict).toBe("confirmed");
  expect(read({ verdict: "maybe", evidence: "Traced." }).kind).toBe("unusable");
  expect(read({ verdict: "dismissed", reason: "unreachable" }).kind).toBe("unusable");
});

test("a recheck must say yes or no, and why", () => {
  const read = (reply) => RECHECK_REPLY.read(JSON.stringify(reply));
  expect(read({ fixed: false, evidence: "Traced." }).value).toEqual({ fixed: false, evidence: "Traced." });
  expect(read({ fixed: "probably", evidence: "Traced." }).problem).toMatch(/fixed/);
  expect(read({ fixed: true, evidence: " " }).problem).toMatch(/evidence/);
});

test("an overseer's remark is kept however its tier is spelled", () => {
  const omissions = [" must address", "Note", "urgent"].map((tier) => ({ tier, issue: "No rollback." }));
  const { value } = OVERSEE_REPLY.read(JSON.stringify({ omissions, anchored: [] }));
  expect(value.omissions.map(({ tier }) => tier)).toEqual(["MUST-ADDRESS", "NOTE", "SHOULD-CONSIDER"]);
});

test.each([
  ["Looks fine.", /no JSON object with "omissions"/],
  ['{"omissions": [], "anchored": [{"tier": "NOTE", "file": "a", "issue": "b"}]}', /anchored\.0\.quote/],
])("the overseer's reply %s is unusable", (reply, problem) => {
  expect(OVERSEE_REPLY.read(reply)).toEqual({ kind: "unusable", problem: expect.stringMatching(problem) });
});

test.each([
  [REVIEW_REPLY, ["findings"]],
  [VERIFY_REPLY, ["evidence", "verdict"]],
  [RECHECK_REPLY, ["evidence", "fixed"]],
  [OVERSEE_REPLY, ["omissions", "anchored"]],
])("schema %# is a closed object, as providers' strict modes demand", ({ schema }, required) => {
  expect(schema).toMatchObject({ type: "object", required, additionalProperties: false });
});
