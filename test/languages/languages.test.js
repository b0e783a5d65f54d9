import { expect, test } from "vitest";
import { enclosingFunction, functionsOf } from "../../src/languages/functions.ts";
import { parseWith } from "../../src/languages/grammars.ts";
import { LANGUAGES, languageOf } from "../../src/languages/index.ts";
import { findKinds } from "../../src/languages/nodes.ts";
import { MAX_PARSED_LENGTH, parse } from "../../src/languages/parse.ts";

const version = (path, text) => ({ path, blob: "same", kind: "text", text });

test.each([
  ["a.d.mts", "", "typescript"],
  ["de.ts", '<?xml version="1.0"?>', undefined],
  ["bin/run", "#!/usr/bin/env -S python3.12 -u\n", "python"],
  ["bin/run", "#!/bin/sh -e\n", "shell"],
  ["bin/run", "#!/usr/bin/perl\n", undefined],
  ["Rakefile", "", "ruby"],
  ["a.h", "#include <stdio.h>\n", "c"],
  ["a.h", "namespace a {}\n", "cpp"],
  ["a.c", "#include <linux/module.h>\n", "kernel-c"],
  ["a.c", "#include <linux/input.h>\n", "c"],
])("%s holding %j is %s", (path, text, id) => {
  expect(languageOf(path, text)?.id).toBe(id);
});

test.each(LANGUAGES)("the $grammar grammar knows every node kind listed for $name", (language) => {
  const { handler, raises, discards = [] } = language.errorHandling ?? {};
  const search = (kinds) => () => findKinds(parseWith(language.grammar, ""), kinds.filter(Boolean));
  const others = [
    handler,
    raises?.kind,
    ...discards.map(({ kind }) => kind),
    ...(language.testRunChecks?.kinds ?? []),
  ];
  expect(search([...Object.values(language.kinds).flat(), ...others])).not.toThrow();
  expect(search(["no_such_kind"])).toThrow();
});

test("a version is parsed once, and only if it is code of a fair size", () => {
  expect(parse(version("a.js", "a;"))).toBe(parse(version("b.js", "a;")));
  expect(parse(version("a.py", "a;")).language.id).toBe("python");
  expect(parse(version("a.md", "a;"))).toBeUndefined();
  expect(parse(version("a.js", " ".repeat(MAX_PARSED_LENGTH + 1)))).toBeUndefined();
});

test.each([
  ["a.js", "export const open = () => { [].map(() => 1); };\nfunction shut() {}"],
  ["a.js", "function open() {}\nfunction shut() {}\nmodule.exports = { open };"],
  ["a.js", "exports.open = function () {};\nconst shut = () => 1;"],
  ["a.ts", "class A { open() {} private shut() {} }\nexport { A as B };"],
  ["a.tsx", "function open() { function shut() {} return <a />; }\nexport default open;"],
  ["a.py", "def open():\n    def shut():\n        pass\n"],
  ["a.go", "package a\nfunc (a A) Open() {}\nfunc shut() {}\n"],
  ["a.rs", "pub fn open() {}\npub(crate) fn shut() {}"],
  ["A.java", "class A { @B public void open() {} void shut() {} }"],
  ["a.kt", "fun open() { a() }\nprivate fun shut() { a() }\n"],
  ["a.c", "char **open(void) {}\nstatic int shut(void) {}"],
  ["a.cpp", "int &A::open() {}\nclass B { int shut() {} };"],
  ["a.sh", "open() { a; }\n_shut() { a; }\n"],
  ["a.rb", "class A\n  def open; a; end\n  private\n  def shut; a; end\nend\n"],
  ["a.php", "<?php class A { function open() {} private function shut() {} }"],
  ["a.swift", "public func open() { a() }\nfunc shut() { a() }\n"],
])("the functions of %s have names, bodies and a visibility: %j", (path, text) => {
  const functions = functionsOf(parse(version(path, text)));
  expect(functions.map(({ name, body, isPublic }) => [name, Boolean(body), isPublic])).toEqual([
    [expect.stringMatching(/^open$/i), true, true],
    [expect.stringMatching(/^_?shut$/), true, false],
  ]);
});

test("a line belongs to the innermost named function", () => {
  const parsed = parse(version("a.js", "function a() {\n  function b() {\n  }\n  c(() => 1);\n}\nd();\n"));
  expect([3, 4, 6].map((line) => enclosingFunction(parsed, line)?.name)).toEqual(["b", "a", undefined]);
});
