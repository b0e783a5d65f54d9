import { expect } from "vitest";
import { goVet } from "../../../src/linters/go/vet.ts";
import { linted, testLinter } from "../../support/linters.js";
import { project } from "../../support/project.js";
import { liveWith } from "../../support/runners.js";

const greeter = (verb) => `package shop\n\nimport "fmt"\n\nfunc Greet() { fmt.Printf("${verb}", "you") }\n`;

testLinter(goVet, {
  onDemand: true,
  setup: { "go.mod": "module shop\n\ngo 1.21\n" },
  clean: { "shop.go": greeter("%s") },
  faulty: { "shop.go": greeter("%d"), "cart/cart.go": "package cart\n\nvar Total = missing\n" },
  finds: ["shop.go:5 error printf", "cart/cart.go:3 error compile"],
});

liveWith("go")(
  "files that the go command passes over are named as left out",
  async () => {
    const repo = project({ "go.mod": "module shop\n\ngo 1.21\n", "old.go": "package shop\n" }).write({
      "old.go": null,
      "shop.go": "package shop\n\nvar Open = true\n",
      "shop_test.go": "package shop_test\n",
      "tagged.go": "//go:build ignore\n\npackage shop\n",
      "_examples/main.go": "package main\n",
    });
    const { lint } = await linted(repo);
    expect(lint.leftOut.map(({ file }) => file)).toEqual(["_examples/main.go", "tagged.go"]);
    expect(lint.leftOut[0].reason).toContain("a build constraint or its path");
  },
  120_000,
);
