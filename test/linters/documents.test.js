import { graphqlSchemaLinter } from "../../src/linters/documents/graphql-schema-linter.ts";
import { htmlhint } from "../../src/linters/documents/htmlhint.ts";
import { markdownlint } from "../../src/linters/documents/markdownlint.ts";
import { sqlfluff } from "../../src/linters/documents/sqlfluff.ts";
import { stylelint } from "../../src/linters/documents/stylelint.ts";
import { taplo } from "../../src/linters/documents/taplo.ts";
import { tidy } from "../../src/linters/documents/tidy.ts";
import { xmllint } from "../../src/linters/documents/xmllint.ts";
import { yamllint } from "../../src/linters/documents/yamllint.ts";
import { testLinter } from "../support/linters.js";

const page = (body) =>
  `<!DOCTYPE html>\n<html lang="en">\n<head><title>Shop</title></head>\n<body>\n${body}\n</body>\n</html>\n`;

testLinter(yamllint, {
  onDemand: true,
  setup: {
    Makefile: "lint:\n\tyamllint -c ci/rules.yaml .\n",
    "ci/rules.yaml": "ignore: [old.yaml]\nrules:\n  key-duplicates: enable\n  colons: enable\n",
  },
  clean: {
    "app.yaml": "port: 80\n",
    "old.yaml": "a: 1\na: 2\n",
    "chart.yaml": "{{- if .on }}\na: 1\n{{- end }}\n",
  },
  faulty: { "app.yaml": "port: 80\nport:   81\n" },
  finds: ["app.yaml:2 error key-duplicates", "app.yaml:2 warning colons"],
});

testLinter(taplo, {
  onDemand: true,
  setup: {
    "taplo.toml": 'exclude = ["old.toml"]\n',
    "schema.json": '{ "properties": { "port": { "type": "integer" } } }\n',
  },
  clean: { "app.toml": "#:schema ./schema.json\n\nport = 80\n", "[db].toml": "a = 1\n" },
  faulty: {
    "app.toml": '#:schema ./schema.json\n\nport = "80"\n',
    "[db].toml": "a = 1\na = 2\n",
    "old.toml": "a = 1\na = 2\n",
  },
  finds: ["app.toml:3 error schema", "[db].toml:2 error duplicate-key"],
});

testLinter(xmllint, {
  onDemand: true,
  setup: { Makefile: "lint:\n\txmllint --noout *.xml\n" },
  clean: { "feed.xml": "<feed>\n<entry/>\n</feed>\n" },
  faulty: { "feed.xml": "<feed>\n<media:entry/>\n</fed>\n" },
  finds: ["feed.xml:2 error namespace", "feed.xml:3 error parser"],
});

testLinter(markdownlint, {
  onDemand: true,
  setup: { ".markdownlint.json": '{ "MD041": false }\n', ".markdownlintignore": "old.md\n" },
  clean: { "guide.md": "## Guide\n\nSee [above](#guide).\n" },
  faulty: { "guide.md": "## Guide\n\nSee [above](#guid).\n\n#### Deep\n", "old.md": "[x]()\n" },
  finds: ["guide.md:3 error MD051", "guide.md:5 warning MD001"],
});

testLinter(tidy, {
  onDemand: true,
  setup: { ".tidyrc": "drop-empty-elements: no\n" },
  clean: { "index.html": page("<p></p>") },
  faulty: { "index.html": page('<p></p>\n<img src="a.png">\n<basket>') },
  finds: [
    "index.html:6 warning MISSING_ATTRIBUTE",
    "index.html:7 error UNKNOWN_ELEMENT",
    "index.html:7 warning DISCARDING_UNEXPECTED",
  ],
});

testLinter(htmlhint, {
  onDemand: true,
  setup: { ".htmlhintrc": '{ "id-unique": true, "attr-value-double-quotes": true }\n' },
  clean: { "(shop)/[id].html": page('<p id="a">A</p>') },
  faulty: { "(shop)/[id].html": page("<p id=\"a\">A</p>\n<p id='a'>B</p>") },
  finds: ["(shop)/[id].html:6 error id-unique", "(shop)/[id].html:6 warning attr-value-double-quotes"],
});

testLinter(stylelint, {
  onDemand: true,
  setup: {
    ".stylelintrc.json": '{ "rules": { "property-no-unknown": true, "length-zero-no-unit": true } }\n',
    ".stylelintignore": "old.css\n",
  },
  clean: { "[id].css": "a {\n  color: red;\n}\n" },
  faulty: { "[id].css": "a {\n  colr: red;\n  top: 0px;\n}\n", "old.css": "a { colr: red }\n" },
  finds: ["[id].css:2 error property-no-unknown", "[id].css:3 warning length-zero-no-unit"],
});

testLinter(sqlfluff, {
  onDemand: true,
  setup: { ".sqlfluff": "[sqlfluff]\ndialect = postgres\n" },
  clean: { "unpaid.sql": "SELECT id FROM orders\nWHERE paid IS NULL;\n" },
  faulty: { "unpaid.sql": "SELECT id  FROM orders\nWHERE paid = NULL;\n" },
  finds: ["unpaid.sql:1 warning LT01", "unpaid.sql:2 error CV05"],
});

testLinter(graphqlSchemaLinter, {
  onDemand: true,
  setup: {
    "package.json":
      '{ "scripts": { "lint": "graphql-schema-linter --rules types-are-capitalized schema/*.graphql" } }\n',
    "schema/user.graphql": "type User {\n  name: String\n}\n",
  },
  clean: { "schema/query.graphql": "type Query {\n  me: User\n}\n" },
  faulty: { "schema/query.graphql": "type Query {\n  me: Person\n}\n" },
  finds: ["schema/query.graphql:2 error invalid-graphql-schema"],
});
