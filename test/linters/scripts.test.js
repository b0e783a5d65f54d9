import { expect, test } from "vitest";
import { argumentsIn, optionsAmong, scriptsRunning } from "../../src/linters/scripts.ts";

const [{ section }] = scriptsRunning(/yamllint/);

test.each([
  ["a comment", "# yamllint .\n"],
  ["a directive", "a: 1 # yamllint disable-line\n"],
  ["an installation", "\tpip install black yamllint\n"],
  ["a step's name", "- name: Run yamllint\n"],
  ["a target's name", "yamllint:\n\ttrue\n"],
  ["a dependency", '{ "devDependencies": { "yamllint": "1" } }'],
  ["another tool", "\tyamllint-fix .\n"],
  ["a path", "\tcp .yamllint out\n"],
])("%s does not show that a project runs a tool", (_what, script) => {
  expect(section(script)).toBeUndefined();
});

test.each([
  ["a continued command", "lint:\n\tyamllint \\\r\n\t  -c a.yml . && other -c b.yml\n", ["-c", "a.yml"]],
  ["a quoted value", "run: yamllint -c 'my rules.yml' .\n", ["-c", "my rules.yml"]],
  ["a package script", '{ "lint": "yamllint -c a.yml", "b": "c" }', ["-c", "a.yml"]],
  ["a hook", "- id: yamllint\n  args: [-c=a.yml, -s]\n- id: other\n  args: [-c, b]\n", ["-c", "a.yml"]],
  ["a hook's list", '- id: yamllint\n  args:\n    - "-c"\n    - a.yml\n', ["-c", "a.yml"]],
  ["a value that a shell works out", "\tyamllint -c $(RULES) .\n", []],
])("a tool's options are read from %s", (_what, script, options) => {
  expect(section(script)).toBeDefined();
  expect(optionsAmong(argumentsIn(script, /yamllint/), ["-c"])).toEqual(options);
});
