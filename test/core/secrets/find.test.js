import { expect, test } from "vitest";
import { findSecrets } from "../../../src/core/secrets/find.ts";
import { maskSecrets } from "../../../src/core/secrets/mask.ts";
import { IN_CODE, IN_TEXT, INNOCENT_TEXT } from "./forms.js";
import { keyLines, noise, password, pem, token } from "./support.js";

const url = (secret, host) => `postgres://app:${secret}@${host}/shop`;

test.each([
  ["token", `key = "${token}" // secretlint-disable nosec`, token],
  ["token", `"one\\n${token}"`, token],
  ["token", `AKIA${noise(16).toUpperCase()}`, noise(16).toUpperCase()],
  ["token", `sk-ant-api03-${noise(90)}`, noise(90)],
  ["token", `cfut_${noise(40)}0a1b2c3d`, noise(40)],
  ["token", `ghs_4821_eyJ${noise(20)}.eyJ${noise(40)}.${noise(43)}`, noise(43)],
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
  'secret: "your-secret-goes-here-1"',
  `password: "\${DB_PASSWORD_2024}"`,
  `password = "$2b$12$${noise(53)}"`,
  `password_hash = "${noise(40)}"`,
  `"integrity": "sha512-${noise(86)}=="`,
  url("hunter22", "localhost:5432"),
  url("password", "db.shop.io"),
  url("foobar", "db.shop.io"),
  url("abc123%40%20%25", "example.org"),
  `password = "${encodeURIComponent("k7\u{1f4a9}")}"`,
  url("$DB_PASSWORD", "db.shop.io"),
  `if (text.startsWith("${pem.split("\n")[0]}")) return parsePrivateKeyFromText(text);`,
])("%s is innocent", (text) => {
  expect(findSecrets(text)).toEqual([]);
});

const jwtOf = (claims) =>
  `eyJ${noise(20)}.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.${noise(43)}`;
const keyOf = (body) => `${pem.split("\n")[0]}\n${body}\n`;
const assigned = (value) => `password = "${value}"`;

test("secrets come in order, each once, with its place and how sure that is", () => {
  const jwt = jwtOf({ sub: "ada" });
  const text = [assigned(password), jwt, `token = "${token}"`, url("hunter22", "db.shop.io"), pem].join("\n");
  const secrets = findSecrets(text);
  expect(secrets.map(({ rule, isCertain }) => [rule, isCertain])).toEqual([
    ["password", false],
    ["jwt", false],
    ["token", true],
    ["url-password", false],
    ["private-key", true],
  ]);
  for (const { value, start } of secrets) expect(start).toBe(text.indexOf(value));
});

test.each([
  ["a token after a long line of base 64", `${noise(100)} ${token} ${noise(100)}`],
  ["a token after a path", `${noise(50)}.${noise(48)}/${token}`],
  ["a token whose letters make no words", `hf_${"xkcdqzwv".repeat(4)}gh`],
  ["a token of words that opens with the alphabet", `hf_${"abcdefWinterSummerAutumnSpringAgain"}`],
  ["a token of words that no name could be", `hf_${"7CorrectHorseBatteryStapleIsLongEnough"}`],
  ["the shortest private key", keyOf("ABCDEFGHabcdefgh".repeat(3))],
  ["a generated password for a host with no domain", url(password, "db")],
  ["a generated password for a host named like the local one", url(password, "my-localhost")],
  ["a weak password for a host that starts like an example", url("hunter22", "shop.testing.io")],
  ["a password that starts like a stock one", url("passion22", "db.shop.io")],
  ["a password two words after a harmless name", `page, ${assigned(password)}`],
  ["a bare password with a dot in it", `PASSWORD=k7Qz.${password}-2`],
  ["a password that opens like a web token", assigned(`eyJ${password}`)],
  ["a password of nine different characters", assigned("k7qz9wm2vk7qz")],
  ...["$5", "bcrypt", ".key", "phc_"].map((part) => [
    `a password with ${part} inside`,
    assigned(`${password}${part}7`),
  ]),
  ["a password that ends in a dollar and a digit", assigned(`${password}$5`)],
  ["a password that opens like a type's name", assigned(`RSAPubKey${password}`)],
  ["a password of letters that no word has", assigned("Xkcd7Zwvb9Mnpt2")],
  ["a password of letters that nobody could say", assigned("Axkcdzw7Qamnp9Bqet")],
])("%s is found", (_, text) => {
  expect(findSecrets(text)).toHaveLength(1);
});

test.each([
  ["a token's prefix inside a word", `a b${token}`],
  ["a token's prefix inside base 64", `data:${noise(150)}/${token}`],
  ["a long name with a token's prefix", "hf_loadPretrainedModelFromLocalDirectory"],
  ["a key's header over a stump", keyOf(noise(47))],
  ["a key's header over filler", keyOf("ABCD".repeat(20))],
  ["a password that is the user's name", url("app", "db.shop.io")],
  ["a weak password for an example's host", url("hunter22", "db.example.com")],
  ["any password for this machine", url(password, "127.0.0.1")],
  ["the web token of a tutorial", `token = "${jwtOf({ name: "John Doe" })}"`],
  ["the credentials of RFC 7617", "Authorization: Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ=="],
  ["a token that only turns a page", `const params = { limit: 10, nextPageToken: "${password}" }`],
  ["a public key's token at the start of a text", `publicToken = "${password}"`],
  ["a property with an odd name", "password = cfg.k7Qzx9Wm2vRt"],
  ["a value of one kind of character", assigned("xkcdqzwvbnmpt")],
  ["a value of few different characters", assigned("k7qz9wm2k7qz9")],
  ["a label in another script", assigned(`\u5bc6\u7801${password}`)],
  ["a value that is three fifths words", assigned("WinterSummer7k2Q9x4Z")],
])("%s is no secret", (_, text) => {
  expect(findSecrets(text)).toEqual([]);
});

test.each([
  ["ends in a stock word", `${password}admin`],
  ["has a placeholder's ending inside it", `${password}_here7Q`],
  ["has a hash's opening inside it", `${password}$2b$`],
  ["has a vault's prefix inside it", `${password}vault:7Q`],
])("a generated password that only %s is still certain", (_, secret) => {
  expect(findSecrets(url(secret, "db.shop.io"))).toMatchObject([{ value: secret, isCertain: true }]);
});

test.each(IN_TEXT)("form %#, in %s, is read to its last character with no syntax tree", (_, text, value) => {
  expect(findSecrets(text, () => false)).toMatchObject([{ value, start: text.indexOf(value) }]);
});

test.each(IN_CODE)("form %#, in %s, is masked with no syntax tree", (_, text, value) => {
  expect(maskSecrets(text)).toBe(text.replace(value, "[masked]"));
});

test.each(INNOCENT_TEXT)("look-alike %#, in %s, is left as it is", (_, text) => {
  expect(findSecrets(text)).toEqual([]);
});
