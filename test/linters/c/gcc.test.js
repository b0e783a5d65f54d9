import { expect } from "vitest";
import { gcc, gxx } from "../../../src/linters/c/gcc.ts";
import { linted, testLinter } from "../../support/linters.js";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

testLinter(gcc, {
  setup: { "compile_flags.txt": "-DLIMIT=3\n-I\nheaders\n", "headers/a.h": "int f(void);\n" },
  clean: { "a.c": '#include "a.h"\nint f(void) { return LIMIT; }\n' },
  faulty: { "a.c": '#include "a.h"\nint f(void) { return limit; }\nint g(void) { return 1 / 0; }\n' },
  finds: ["a.c:2 error error", "a.c:3 warning div-by-zero"],
});

testLinter(gxx, {
  setup: { "compile_flags.txt": "-std=c++20\n" },
  clean: { "a.cpp": "template <class T> concept Any = true;\n" },
  faulty: { "a.cpp": 'template <class T> concept Any = true;\nint a = "b";\n' },
  finds: ["a.cpp:2 error fpermissive"],
  onDemand: true,
});

const CMAKE = { "CMakeLists.txt": "project(a C)\n", ".gitignore": "build/\n" };

testWith("gcc")(
  "an ignored database supplies flags and generated headers, and a header is checked through its users",
  async () => {
    const repo = project({
      ...CMAKE,
      "include/inner.h": "int size(int a);\n",
      "include/outer.h": '#include "inner.h"\n',
      "src/a.c":
        '#include <outer.h>\n#include "config.h"\nconst char *name = NAME;\nint f(void) { return size(ONE); }\n',
    });
    const command = 'ccache /usr/bin/cc -DNAME="\\"a b\\"" -I../include -I. -MD -MF a.d -o a.o -c ../src/a.c';
    repo.write({
      "build/config.h": "#define ONE 1\n",
      "build/compile_commands.json": JSON.stringify([
        { directory: repo.path("build"), file: "../src/a.c", command },
      ]),
      "include/inner.h": "int size(int a, int b);\n",
    });
    expect((await linted(repo)).of("lint")).toMatchObject([{ file: "src/a.c", line: 4, blocking: true }]);
  },
);

testWith("gcc")(
  "a database from another machine applies, and a file that it lacks cannot block",
  async () => {
    const entry = {
      directory: "/ci/app",
      file: "a.c",
      arguments: ["gcc", "-I/ci/app/h", "-Wunused-variable", "-Werror", "a.c"],
    };
    const repo = project({ "compile_commands.json": JSON.stringify([entry]), "h/a.h": "\n" });
    const text = "#include <a.h>\nvoid f(void) { int idle; }\n";
    expect((await linted(repo.write({ "a.c": text, "b.c": text }))).of("lint")).toMatchObject([
      { file: "a.c", rule: "gcc/unused-variable", blocking: true },
      { file: "b.c", rule: "gcc/unused-variable", blocking: false },
    ]);
  },
);

testWith("gcc")("without flags, a missing header is no finding and an error does not block", async () => {
  const repo = project(CMAKE).write({ "a.c": '#include "config.h"\n', "b.c": "int version = VERSION;\n" });
  const verdict = await linted(repo);
  expect(verdict.of("lint")).toMatchObject([{ file: "b.c", blocking: false }]);
  expect(verdict.lint).toMatchObject({ result: "PARTIAL", reason: expect.stringContaining("config.h") });
});
