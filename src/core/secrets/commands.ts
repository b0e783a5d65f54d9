// Reads a credential that has no name, and is known by its place in a command, a header or a line of settings.
import { readValue } from "./assignments.ts";
import { type Pair, placeOf } from "./secret.ts";

/** A keyword, and what stands before the password. The pattern is compiled only if the keyword appears. */
const BEFORE_PASSWORD: [keyword: string, lead: RegExp][] = [
  ["curl", /\s(?:-[a-zA-Z]{0,4}u|--(?:proxy-)?user)[ =]?["']?[^\s:"']{0,100}:/g],
  ["mysql", /\bmysql\w{0,10} [^\n|;&]{0,200}?(?<= )-p/g],
  ["mariadb", /\bmariadb[\w-]{0,10} [^\n|;&]{0,200}?(?<= )-p/g],
  ["mongo", /\bmongo\w{0,10} [^\n|;&]{0,200}?(?<= )-p /g],
  ["login ", /\blogin [^\n|;&]{0,200}?(?<= )-p /g],
  ["sshpass", /\bsshpass -p ?/g],
  ["redis-cli", /\bredis-cli [^\n|;&]{0,200}?(?<= )-a /g],
  ["sqlcmd", /\bsqlcmd [^\n|;&]{0,200}?(?<= )-P ?/g],
  ["ldap", /\bldap\w{3,6} [^\n|;&]{0,200}?(?<= )-w /g],
  ["--password-stdin", /\becho (?:-n )?(?=\S{8,200} ?\|[^\n]{0,200}--password-stdin)/g],
  ["chpasswd", /\becho ["']?\w{1,32}:(?=\S{8,200} ?\| ?(?:sudo )?chpasswd)/g],
  ["SecureString", /ConvertTo-SecureString (?:-String )?/g],
  ["IDENTIFIED", /IDENTIFIED (?:WITH \w{1,40} )?BY /g],
  // A line of .pgpass.
  [":5432:", /^[\w.*-]{1,255}:5432:[\w*-]{1,64}:[\w.@-]{1,64}:/gm],
];

/** A keyword, a pattern whose group is the credential, and the name to judge it by. */
const ENCLOSED: [keyword: string, form: RegExp, name: string][] = [
  ["Bearer ", /Bearer ([\w+/=.~|-]{20,512})/g, "token"],
  ["Basic ", /Basic ([\w+/=.~-]{20,512})/g, "token"],
  ["uthorization", /uthorization\W{1,8}[A-Za-z-]{3,12} ([\w+/=.~-]{20,512})/g, "token"],
  ["curl", /\s(?:-u|--user) ["']?([\w-]{20,512}):["']?\s/g, "token"],
  ["key=", /[?&]key=([\w-]{30,512})/g, "token"],
  // The address of a database for Go's MySQL driver.
  ["@tcp(", /\w:([^\s:"'`]{8,256})@tcp\((?!localhost|127\.)/g, "password"],
];

export function findInCommands(text: string): Pair[] {
  const matchesOf = (keyword: string, form: RegExp): RegExpExecArray[] =>
    text.includes(keyword) ? [...text.matchAll(form)] : [];
  const passwords = BEFORE_PASSWORD.flatMap(([keyword, lead]) => matchesOf(keyword, lead)).flatMap(
    (lead) => readValue(text, lead.index + lead[0].length) ?? [],
  );
  return [
    ...passwords.map((place) => ({ name: "password", ...place })),
    ...ENCLOSED.flatMap(([keyword, form, name]) =>
      matchesOf(keyword, form).map((match) => ({ name, ...placeOf(match) })),
    ),
  ];
}
