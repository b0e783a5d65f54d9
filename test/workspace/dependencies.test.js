import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { Project, project, tempDir } from "../support/project.js";
import { testWith } from "../support/tools.js";
import { lease, output } from "./lease.js";

afterEach(() => vi.unstubAllEnvs());
const listing = (folder) => fs.readdirSync(folder, { recursive: true }).sort();
const required = (workspace, name, cwd) => output(workspace, ["node", "-p", `require("${name}")`], { cwd });

/** A monorepo whose package `core` says "copy" as committed, and "original" on disk. */
function monorepo() {
  const core = (word) => ({
    "packages/core/index.js": `module.exports = "${word}";`,
    "packages/core/cli.js": `#!/bin/sh\necho ${word}`,
  });
  return project({
    ".gitignore": "node_modules\nvendor\n",
    "packages/app/index.js": "",
    ...core("copy"),
  }).write(core("original"));
}

test("npm's and Yarn's links lead to the copy, even from an installed package", async () => {
  const user = monorepo()
    .link("node_modules/@shop/core", "../../packages/core")
    .link("node_modules/.bin/core", "../@shop/core/cli.js")
    .write({
      "node_modules/plugin/package.json": '{"peerDependencies": {"@shop/core": "*"}}',
      "node_modules/plugin/index.js": 'module.exports = require("@shop/core");',
      "node_modules/preset/package.json": '{"dependencies": {"plugin": "*"}}',
      "node_modules/preset/index.js": 'module.exports = require("plugin");',
      "packages/app/node_modules/nested/index.js": 'module.exports = "nested";',
    });
  user.link("node_modules/absolute", user.path("packages/core"));
  await lease(user, async (workspace) => {
    for (const name of ["@shop/core", "absolute", "preset"])
      expect(await required(workspace, name)).toBe("copy");
    expect(await required(workspace, "nested", "packages/app")).toBe("nested");
    expect(await output(workspace, ["core"], { cwd: "packages/app" })).toBe("copy");
    expect(workspace.which("core")).toBe(path.join(workspace.root, "node_modules/.bin/core"));
    expect(workspace.inputs()).toContain(user.path("node_modules/.bin/core"));
  });
});

test("pnpm's links and shims lead to the copy", async () => {
  const store = "node_modules/.pnpm/plugin@1/node_modules";
  const user = monorepo()
    .link(`${store}/core`, "../../../../packages/core")
    .link("packages/app/node_modules/plugin", `../../../${store}/plugin`)
    .write({ [`${store}/plugin/index.js`]: 'module.exports = require("core");' });
  user.write({ "node_modules/.bin/core": `#!/bin/sh\nexec "${user.path("packages/core/cli.js")}"` });
  await lease(user, async (workspace) => {
    expect(await required(workspace, "plugin", "packages/app")).toBe("copy");
    expect(await output(workspace, "core")).toBe("copy");
  });
});

test("tools' caches are the copy's own, and installs and removals are followed", async () => {
  const user = monorepo().write({
    "node_modules/.cache/old": "",
    "node_modules/.vite/old": "",
    "node_modules/a/index.js": "",
  });
  const before = listing(user.path("node_modules"));
  const fillCaches = "cd node_modules; for c in .cache .vite .vite-temp; do mkdir -p $c; touch $c/new; done";
  await lease(user, (workspace) => output(workspace, fillCaches));
  expect(listing(user.path("node_modules"))).toEqual(before);
  fs.renameSync(user.path("node_modules/a"), user.path("node_modules/b"));
  const names = (workspace) => output(workspace, "cd node_modules; echo * .cache/*");
  expect(await lease(user, names)).toBe("b .cache/new");
});

test("a tracked file in node_modules comes from the tree", async () => {
  const user = monorepo().write({
    "node_modules/a/index.js": 'module.exports = "patched";',
    "node_modules/b/index.js": "module.exports = 2;",
  });
  await lease(user, (workspace) => required(workspace, "a"));
  user.git("add", "--force", "node_modules/a");
  user.commit().write({ "node_modules/a/index.js": "module.exports = 1;" });
  const both = (workspace) => Promise.all(["a", "b"].map((name) => required(workspace, name)));
  expect(await lease(user, both)).toEqual(["patched", "2"]);
  expect(user.read("node_modules/a/index.js")).toBe("module.exports = 1;");
});

test("a worktree inside another checkout finds that checkout's packages", async () => {
  const outer = monorepo().write({ "node_modules/a/index.js": "module.exports = 1;" });
  outer.git("worktree", "add", "--quiet", "trees/topic");
  expect(await lease(new Project(outer.path("trees/topic")), (workspace) => required(workspace, "a"))).toBe(
    "1",
  );
});

test("a loader in vendor/ that finds the project from its real path finds the copy", async () => {
  const user = monorepo().write({ "vendor/autoload.js": 'module.exports = require("../packages/core");' });
  expect(await lease(user, (workspace) => required(workspace, "./vendor/autoload.js"))).toBe("copy");
});

/** A Python project whose package says "copy" as committed, and "original" on disk. */
const pythonProject = () =>
  project({ ".gitignore": "env\n__pycache__\n", "src/shop/__init__.py": "WORD = 'copy'" }).write({
    "src/shop/__init__.py": "WORD = 'original'",
  });
const printWord = ["-c", "import shop; print(shop.WORD)"];

/** Makes a virtual environment and returns its site-packages. */
function createEnvironment(folder) {
  execFileSync("python3", ["-m", "venv", "--without-pip", folder]);
  return new Project(path.join(folder, "lib", fs.readdirSync(path.join(folder, "lib"))[0], "site-packages"));
}

const pathFile = (source) => ({ "shop.pth": `${source}\n` });
const finder = (source) => ({
  "shop.pth": "import __editable___shop_finder\n",
  "__editable___shop_finder.py": `import importlib.util, sys
MAPPING = {"shop": "${source}/shop"}
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name in MAPPING:
            return importlib.util.spec_from_file_location(name, MAPPING[name] + "/__init__.py")
sys.meta_path.append(Finder)
`,
});

for (const [kind, install] of Object.entries({ "a path file": pathFile, "a finder": finder })) {
  for (const place of ["in the project", "active", "only on PATH"]) {
    testWith("python3")(
      `an editable install by ${kind}, in an environment ${place}, imports the copy`,
      async () => {
        const user = pythonProject();
        const folder = place === "in the project" ? user.path("env") : tempDir();
        const packages = createEnvironment(folder).write(install(user.path("src")));
        if (place === "active") vi.stubEnv("VIRTUAL_ENV", folder);
        if (place === "only on PATH") vi.stubEnv("PATH", `${folder}/bin:${process.env.PATH}`);
        const before = listing(packages.root);
        const flags = place === "only on PATH" ? [] : ["-I", "-B"];
        expect(await lease(user, (workspace) => output(workspace, ["python", ...flags, ...printWord]))).toBe(
          "copy",
        );
        expect(listing(packages.root)).toEqual(before);
      },
    );
  }
}

testWith("python3")("an environment's scripts run the copy of it", async () => {
  const user = pythonProject();
  createEnvironment(user.path("env")).write(pathFile(user.path("src")));
  user.write({ "env/bin/word": `#!/bin/sh\nexec "${user.path("env/bin/python")}" -I -c "${printWord[1]}"` });
  expect(await lease(user, (workspace) => output(workspace, "env/bin/word; word"))).toBe("copy\ncopy");
});

testWith("python3")("PYTHONPATH leads to the copy, and the project's sitecustomize still runs", async () => {
  const user = project({ "src/sitecustomize.py": "print('copy')" }).write({ "src/sitecustomize.py": "" });
  vi.stubEnv("PYTHONPATH", user.path("src"));
  expect(await lease(user, (workspace) => output(workspace, ["python3", "-c", ""]))).toBe("copy");
});

testWith("python3")("an edit of the same size in the same second is not hidden by bytecode", async () => {
  await lease(pythonProject(), async (workspace) => {
    const file = path.join(workspace.root, "src/shop/__init__.py");
    for (const word of ["one", "two"]) {
      fs.writeFileSync(file, `WORD = '${word}'`);
      fs.utimesSync(file, 1e9, 1e9);
      expect(await output(workspace, ["python3", ...printWord], { cwd: "src" })).toBe(word);
    }
  });
});

testWith("python3")("a copy runs what another has compiled, under its own path", async () => {
  const user = project({ "shop.py": "def where(): return where.__code__.co_filename\n" });
  const where = ["python3", "-c", "import shop; print(shop.where())"];
  await lease(user, async (first) => {
    await output(first, where);
    await lease(user, async (second) => {
      expect(await output(second, where)).toBe(path.join(second.root, "shop.py"));
      expect(listing(path.join(second.cache, "bytecode"))).toEqual([]);
    });
  });
});

test("the version module that an install generates is copied, and other ignored modules are not", async () => {
  const user = project({ ".gitignore": "_version.py\nconversion.py\n", "src/shop/__init__.py": "" }).write({
    "src/shop/_version.py": 'version = "1.2"\n',
    "src/shop/conversion.py": "",
  });
  await lease(user, async (workspace) => {
    expect(listing(path.join(workspace.root, "src/shop"))).toEqual(["__init__.py", "_version.py"]);
    expect(workspace.missingIgnored().entries).toEqual(["src/shop/conversion.py"]);
  });
});

const snapshots = {
  "a plain install": (user) => ({
    "any-1.0.dist-info/direct_url.json": JSON.stringify({ url: `file://${user.root}` }),
  }),
  "a wheel": () => ({}),
};
for (const [kind, origin] of Object.entries(snapshots)) {
  for (const module of ["src/shop/__init__.py", "shop/__init__.py", "python/lib/shop/__init__.py"]) {
    testWith("python3")(`${kind} of the project does not stand in for ${module}`, async () => {
      const name = kind === "a wheel" ? "My.Shop" : "unknown";
      const user = project({
        ".gitignore": ".venv\n",
        "pyproject.toml": `[project]\nname = "${name}"\n`,
        [module]: 'word = "copy"\n',
      });
      createEnvironment(user.path(".venv")).write({
        "shop/__init__.py": 'word = "installed"\n',
        [`${kind === "a wheel" ? "my_shop" : "any"}-1.0.dist-info/RECORD`]: "shop/__init__.py,,\n",
        ...origin(user),
      });
      await lease(user, async (workspace) => {
        expect(await output(workspace, ["python3", "-I", "-c", "import shop; print(shop.word)"])).toBe(
          "copy",
        );
        expect(workspace.hasInstalledSnapshot()).toBe(true);
      });
    });
  }
}

test("a write to an installed package reaches neither the user's installation nor the next run", async () => {
  const user = monorepo().write({ "node_modules/a/index.js": "1", "node_modules/a/other.js": "2" });
  const spoil = "cd node_modules/a; printf spoilt >>index.js; rm other.js; touch extra.js";
  await lease(user, (outer) => lease(user, (inner) => output(inner, spoil)).then(() => output(outer, spoil)));
  expect([listing(user.path("node_modules/a")), user.read("node_modules/a/index.js")]).toEqual([
    ["index.js", "other.js"],
    "1",
  ]);
  expect(await lease(user, (workspace) => output(workspace, "cd node_modules/a; cat *; ls"))).toBe(
    "12index.js\nother.js",
  );
});

test.each(["rm a/deep/b.js", "printf 2 >>a/deep/b.js", "touch a/deep/c.js", "touch c.js"])(
  'after "%s" among the packages, the copy is mended',
  async (spoil) => {
    const user = monorepo().write({ "node_modules/a/deep/b.js": "1" });
    await lease(user, (workspace) => output(workspace, spoil, { cwd: "node_modules" }));
    const look = "find . -type f -print -exec cat {} +";
    expect(await lease(user, (workspace) => output(workspace, look, { cwd: "node_modules" }))).toBe(
      "./a/deep/b.js\n1",
    );
  },
);

test("copies share the disk space of installed packages with each other, and not with the user", async () => {
  const user = monorepo().write({ "node_modules/a/index.js": "1" });
  const inode = ({ root }) => fs.statSync(path.join(root, "node_modules/a/index.js")).ino;
  const [first, second] = await lease(user, async (outer) => [inode(outer), await lease(user, inode)]);
  expect([second, inode(user) === first]).toEqual([first, false]);
});

test("an upgrade is followed though the file keeps its size and the archive's fixed date", async () => {
  const user = monorepo();
  for (const version of ["1", "2"]) {
    user.write({ "node_modules/a/index.js": `module.exports = ${version};` });
    fs.utimesSync(user.path("node_modules/a/index.js"), new Date("1985-10-26"), new Date("1985-10-26"));
    expect(await lease(user, (workspace) => required(workspace, "a"))).toBe(version);
  }
});

testWith("python3")("a write to a Python package does not reach the user's environment", async () => {
  const user = pythonProject();
  const packages = createEnvironment(user.path("env")).write({ "rate.py": "" });
  await lease(user, (workspace) =>
    output(workspace, ["python", "-c", "import rate; open(rate.__file__, 'w').write('#')"]),
  );
  expect(packages.read("rate.py")).toBe("");
});
