import { expect, test } from "vitest";
import { maskAll, maskChange, maskKnowing, maskSecrets } from "../../../src/core/secrets/mask.ts";
import { changedFile } from "../review/support.js";
import { keyLines, noise, password, pem, token } from "./support.js";

test("a known secret is masked without its name, and when cut short", () => {
  const mask = maskKnowing([`password = "${password}"`, token, pem]);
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
