import { expect } from "vitest";
import { checkpatch, make } from "../../../src/linters/c/kernel.ts";
import { linted, testLinter } from "../../support/linters.js";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

/** As much of kbuild as the linter relies on. */
const KBUILD = {
  "scripts/Kbuild.include": "\n",
  Makefile:
    "olddefconfig:\n\ttest -f $(O)/.config\nlib/%.o: lib/%.c\n\tgcc $(KBUILD_CFLAGS) -c $< -o $(O)/a.o\n",
};

testLinter(make, {
  setup: { ...KBUILD, ".config": "CONFIG_64BIT=y\n" },
  clean: { "lib/a.c": "int f(void) { return 0; }\n" },
  faulty: { "lib/a.c": "int f(void) { return zero; }\n", "arch/arm/b.c": "int b;\n" },
  finds: ["lib/a.c:1 error error"],
  needs: ["make", "gcc"],
});

testWith("make")("a kernel with no configuration is a gap", async () => {
  const { lint } = await linted(project(KBUILD).write({ "lib/a.c": "int a;\n" }));
  expect(lint.result).toBe("PARTIAL");
  expect(JSON.stringify(lint)).toContain("make defconfig");
});

const LICENCE = "// SPDX-License-Identifier: GPL-2.0\n";

testLinter(checkpatch, {
  setup: { "scripts/checkpatch.pl": 'exec "checkpatch.pl", @ARGV;\n' },
  clean: { "a.c": `${LICENCE}static int *a;\n` },
  faulty: { "a.c": `${LICENCE}static int* a;\n` },
  finds: ["a.c:2 warning POINTER_LOCATION"],
  needs: ["perl", "checkpatch.pl"],
  onDemand: true,
});
