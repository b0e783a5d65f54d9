import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { checkoutRoot } from "../support/project.js";

const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...fs.readdirSync(path.join(checkoutRoot, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));

const proseOf = (file) =>
  fs.readFileSync(path.join(checkoutRoot, file), "utf8").replace(/^```.*?^```/gms, "");

function anchorsOf(file) {
  const headings = [...proseOf(file).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

function linksOf(page) {
  const targets = [
    ...proseOf(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)\s]+)\)/g),
  ];
  return targets.map(([, target]) => {
    const [file, anchor] = target.split("#");
    return { target, file: file ? path.join(path.dirname(page), file) : page, anchor };
  });
}

test("every link in the manual leads to a file, and to a heading in it", () => {
  const broken = pages.flatMap((page) =>
    linksOf(page)
      .filter(
        ({ file, anchor }) =>
          !fs.existsSync(path.join(checkoutRoot, file)) || (anchor && !anchorsOf(file).includes(anchor)),
      )
      .map(({ target }) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
});

test("every page can be reached from the README", () => {
  const reached = new Set(["README.md"]);
  for (const page of reached) {
    for (const { file } of linksOf(page)) if (pages.includes(file)) reached.add(file);
  }
  expect([...reached].sort()).toEqual(pages.toSorted());
});
