import { beforeAll, expect, test } from "vitest";
import { loadImportGraph } from "../../../src/languages/imports/index.ts";
import { Repository } from "../../../src/platform/git/repository.ts";
import { Tree } from "../../../src/platform/git/tree.ts";
import { openStore } from "../../../src/platform/store.ts";
import { project } from "../../support/project.js";

const FILES = {
  "package.json": '{ "imports": { "#db": { "node": "./web/db.js" } }, "dependencies": { "react": "*" } }',
  "tsconfig.base.json":
    '{ /* shared */ "compilerOptions": { "baseUrl": "web", "paths": { "@/*": ["ui/*"] } } }',
  "web/tsconfig.json": '{ "extends": "../tsconfig.base" }',
  "web/app.ts":
    'import "react";\nimport { a } from "./cart.js";\nimport b from "@/button";\nexport * from "#db";',
  "web/cart.ts": 'const money = require("@shop/money/round");\nimport("./app");',
  "web/db.js": 'import fs from "node:fs";',
  "web/ui/button/index.tsx": "",
  "web/plugins.js": "export const load = (name) => import(name);",
  "web/aliased.js": 'import "~/somewhere";',
  "web/cli.test.js": 'import "node:child_process";',
  "money/package.json": '{ "name": "@shop/money", "main": "dist/index.js" }',
  "money/src/round.ts": "",
  "money/src/round.test.ts": "",
  "py/src/shop/__init__.py": "",
  "py/src/shop/cart.py": "import os, shop.db as db\nfrom . import (\n  tax,  # (VAT\n)\n",
  "py/src/shop/tax.py": "",
  "py/src/shop/db.py": "",
  "py/tests/conftest.py": "",
  "py/tests/test_cart.py": "from shop.cart import total\n",
  "py/tests/test_cli.py": "import subprocess\n",
  "go/go.mod": "module example.com/shop\n",
  "go/cart/cart.go": 'package cart\nimport (\n\t"fmt" // (print)\n\tt "example.com/shop/tax"\n)\n',
  "go/cart/cart_test.go": "package cart\n",
  "go/tax/tax.go": "package tax\n",
  "go/tax/tax_test.go": "package tax\n",
  "rs/app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nshop-tax = { path = "../tax" }\n',
  "rs/app/src/lib.rs": "",
  "rs/app/tests/it.rs": "",
  "rs/tax/Cargo.toml": '[package]\nname = "shop-tax"\n',
  "rs/tax/src/lib.rs": "",
  "jvm/Cart.java": "class Cart { TaxRate rate; }",
  "jvm/TaxRate.kt": "",
};

let open;
let graph;
beforeAll(async () => {
  const repo = project(FILES);
  const repository = await Repository.open(repo.root);
  const cache = openStore(repo.path(".git/store"), "");
  open = () =>
    loadImportGraph(new Tree(repository, repo.git("rev-parse", "HEAD^{tree}")), { repository, cache });
  graph = await open();
});

test.each([
  ["web/app.ts", "web/cart.ts web/db.js web/ui/button/index.tsx"],
  ["web/cart.ts", "money/src/round.ts web/app.ts"],
  ["py/src/shop/cart.py", "py/src/shop/__init__.py py/src/shop/db.py py/src/shop/tax.py"],
  ["py/tests/test_cart.py", "py/src/shop/cart.py py/tests/conftest.py"],
  ["go/cart/cart.go", "go/tax/tax.go"],
  ["go/cart/cart_test.go", "go/cart/cart.go"],
  ["rs/app/tests/it.rs", "rs/app/src/lib.rs rs/tax/src/lib.rs"],
  ["jvm/Cart.java", "jvm/TaxRate.kt"],
])("%s imports %s", (file, expected) => {
  expect(graph.importsOf(file).sort().join(" ")).toBe(expected);
});

test("dependents come nearest first, through packages and cycles", () => {
  expect([...graph.dependentsOf(["money/src/round.ts"])]).toEqual([
    "money/src/round.ts",
    "web/cart.ts",
    "web/app.ts",
  ]);
});

test.each([
  ["web/app.ts", undefined],
  ["py/tests/test_cart.py", undefined],
  ["web/plugins.js", "loads code by a computed name"],
  ["web/aliased.js", 'imports "~/somewhere", which is not in the repository'],
  ["web/cli.test.js", "starts other programs"],
  ["py/tests/test_cli.py", "starts other programs"],
])("the doubt about %s is: %s", (file, doubt) => {
  expect(graph.whyIncomplete(file)).toBe(doubt);
  expect(graph.possibleDependentsOf([]).has(file)).toBe(doubt !== undefined);
});

test("a graph from remembered scans is the same", async () => {
  const again = await open();
  for (const file of Object.keys(FILES)) expect(again.importsOf(file)).toEqual(graph.importsOf(file));
});
