import { golangciLint } from "../../../src/linters/go/golangci-lint.ts";
import { testLinter } from "../../support/linters.js";

const saver = (body) => `package cart\n\nfunc save() error { return nil }\n\n${body}\n`;

testLinter(golangciLint, {
  onDemand: true,
  setup: {
    "go.mod": "module shop\n\ngo 1.21\n",
    ".golangci.yml": 'version: "2"\nlinters:\n  enable: [misspell]\n',
  },
  clean: { "cart/cart.go": saver("func Close() error { return save() }") },
  faulty: { "cart/cart.go": saver("// Close will recieve nothing.\nfunc Close() { save() }") },
  finds: ["cart/cart.go:5 warning misspell", "cart/cart.go:6 error errcheck"],
});
