import { expect, test } from "vitest";
import { maskAll, maskChange, maskerFor, maskSecrets } from "../../../src/core/secrets/mask.ts";
import { changedFile } from "../review/support.js";
import { keyLines, noise, password, pem, token } from "./support.js";

test("a known secret is masked without its name, and when cut short", () => {
  const mask = maskerFor([`password = "${password}"`, token, pem]);
  expect(mask(`got ${password}, ${token.slice(0, 30)}... and ${keyLines[1]}`)).toBe(
    "got [masked], [masked]... and [masked]",
  );
});

test("masking leaves the text around each secret as it was", () => {
  expect(maskSecrets(`a ${token}, b ${token}.`)).toBe("a [masked], b [masked].");
});

test("every text of a result is masked, at any depth, but a path still leads to its file", () => {
  const data = { file: `keys/${token}`, line: 1, claims: [{ issue: `It leaks ${token}.` }] };
  expect(maskAll(data)).toEqual({ ...data, claims: [{ issue: "It leaks [masked]." }] });
});

test("a model sees neither version of a secret, in any file or in the intent", () => {
  const other = noise(24, "other");
  const changeWith = (old, fresh) => ({
    tree: "t",
    intent: `Replace ${old}`,
    files: [
      changedFile("gone.js", `password = "${old}"\n`, undefined),
      changedFile("new.js", undefined, `password = "${fresh}"\n`),
      changedFile("use.js", `use("${fresh}");\n`, `use("${old}", 1);\n`),
    ],
  });
  expect(maskChange(changeWith(password, other))).toEqual(changeWith("[masked]", "[masked]"));
});

const knowing = (...passwords) => maskerFor(passwords.map((value) => `postgres://app:${value}@db.shop.io`));

test("a known password is masked from eight characters, unless it is a plain word", () => {
  expect(knowing("hunter22", "hunter2", "sunshine")("hunter22 sunshine hunter2")).toBe(
    "[masked] sunshine hunter2",
  );
});

test("the opening of a known secret gives it away from twenty characters", () => {
  const mask = maskerFor([token]);
  expect([mask(token.slice(0, 19)), mask(token.slice(0, 20))]).toEqual([token.slice(0, 19), "[masked]"]);
});

test("known secrets that touch get a mask each, and those that overlap share one", () => {
  const mask = knowing("hunter22", "hunter22-and-more");
  expect([mask("hunter22hunter22."), mask("hunter22-and-more.")]).toEqual(["[masked][masked].", "[masked]."]);
});

test("the margin of a listing is not taken for part of a key", () => {
  expect(maskSecrets(pem.replace(/.+/g, "+ 12 | $&")).split("\n").slice(1, -2)).toEqual(
    keyLines.map(() => "+ 12 | [masked]"),
  );
});
