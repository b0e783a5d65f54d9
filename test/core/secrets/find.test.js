import { expect, test } from "vitest";
import { findSecrets } from "../../../src/core/secrets/find.ts";
import { maskSecrets } from "../../../src/core/secrets/mask.ts";
import { keyLines, noise, password, pem, token } from "./support.js";

const url = (secret, host) => `postgres://app:${secret}@${host}/shop`;

test.each([
  ["token", `key = "${token}" // secretlint-disable nosec`, token],
  ["token", `"one\\n${token}"`, token],
  ["token", `AKIA${noise(16).toUpperCase()}`, noise(16).toUpperCase()],
  ["token", `sk-ant-api03-${noise(90)}`, noise(90)],
  ["token", `url?key=AIza${noise(35)}&x=1`, noise(35)],
  ["url-password", url(password, "db.shop.io"), password],
  ["url-password", url("hunter22", "db.shop.io"), "hunter22"],
  ["jwt", `eyJ${noise(20)}.eyJ${noise(40)}.${noise(43)}`, noise(43)],
  ["password", `getenv("API_KEY", "${password}")`, password],
  ["password", `DB_PASSWORD=${password}`, password],
  ["password", `const apiKey: string = '${password}';`, password],
  ["password", `{"client_secret": "${password}"}`, password],
  ["password", `<password>${password}</password>`, password],
  ["password", `Authorization: Bearer ${password}`, password],
])("case %#: a %s is found and masked", (rule, text, value) => {
  expect(findSecrets(text).map((secret) => secret.rule)).toEqual([rule]);
  expect(maskSecrets(text)).not.toContain(value);
  expect(findSecrets(maskSecrets(text))).toEqual([]);
});

test.each([
  ["a file", pem],
  ["JSON", JSON.stringify({ key: pem })],
  ["joined strings", pem.replace(/.+/g, '  "$&\\n" +')],
  ["a listing", pem.replace(/.+/g, "+ 12 | $&")],
])("a private key in %s is masked, and no line moves", (_, text) => {
  const masked = maskSecrets(text);
  expect(findSecrets(text).map((secret) => secret.rule)).toEqual(["private-key"]);
  expect(keyLines.filter((line) => masked.includes(line))).toEqual([]);
  expect(masked.split(/\n|\\n/).length).toBe(text.split(/\n|\\n/).length);
});

test.each([
  `ghp_${"x".repeat(36)}`,
  "AKIAIOSFODNN7EXAMPLE",
  "password = process.env.DB_PASSWORD_V2",
  "token = base64UrlEncodedToken2",
  'def sign(private_key: "_RSAPrivateKey"):',
  `["TriggerToken", "${password}"]`,
  'secret: "your-secret-goes-here-1"',
  `password: "\${DB_PASSWORD_2024}"`,
  `password = "$2b$12$${noise(53)}"`,
  `password_hash = "${noise(40)}"`,
  `"integrity": "sha512-${noise(86)}=="`,
  url("hunter22", "localhost:5432"),
  url("password", "db.shop.io"),
  url("$DB_PASSWORD", "db.shop.io"),
  `if (text.startsWith("${pem.split("\n")[0]}")) return parsePrivateKeyFromText(text);`,
])("%s is innocent", (text) => {
  expect(findSecrets(text)).toEqual([]);
});
