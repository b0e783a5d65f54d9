// A package registry on loopback that speaks enough of npm's and PyPI's protocols for real package managers.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { Project, tempDir } from "./project.js";

/** Version 2 of `rate` breaks code that was written for version 1. */
const PERCENT = { "1.0.0": 20, "2.0.0": 0.2 };
const hashOf = (algorithm, bytes, encoding) => createHash(algorithm).update(bytes).digest(encoding);

function tarball(version) {
  const folder = new Project(tempDir()).write({
    "package/package.json": JSON.stringify({ name: "rate", version }),
    "package/index.js": `exports.percent = ${PERCENT[version]};\n`,
  });
  return execFileSync("tar", ["-cz", "package/package.json", "package/index.js"], { cwd: folder.root });
}

function wheel(version) {
  const info = `rate-${version}.dist-info`;
  const folder = new Project(tempDir()).write({
    "rate.py": `percent = ${PERCENT[version]}\n`,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: rate\nVersion: ${version}\n`,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/RECORD`]: `rate.py,,\n${info}/METADATA,,\n${info}/WHEEL,,\n${info}/RECORD,,\n`,
  });
  execFileSync("python3", ["-m", "zipfile", "-c", "rate.whl", "rate.py", info], { cwd: folder.root });
  return fs.readFileSync(folder.path("rate.whl"));
}

function npmPages(url) {
  const archives = Object.keys(PERCENT).map((version) => [
    version,
    `/rate/-/rate-${version}.tgz`,
    tarball(version),
  ]);
  const versions = archives.map(([version, file, bytes]) => {
    const dist = {
      tarball: url + file,
      shasum: hashOf("sha1", bytes, "hex"),
      integrity: `sha512-${hashOf("sha512", bytes, "base64")}`,
    };
    return [version, { name: "rate", version, dist }];
  });
  const time = Object.fromEntries(Object.keys(PERCENT).map((version) => [version, "2020-01-01T00:00:00Z"]));
  const index = {
    name: "rate",
    "dist-tags": { latest: "2.0.0" },
    versions: Object.fromEntries(versions),
    time,
  };
  return new Map([["/rate", JSON.stringify(index)], ...archives.map(([, file, bytes]) => [file, bytes])]);
}

function pypiPages() {
  const wheels = Object.keys(PERCENT).map((version) => [`/rate-${version}-py3-none-any.whl`, wheel(version)]);
  const links = wheels.map(
    ([file, bytes]) => `<a href="${file}#sha256=${hashOf("sha256", bytes, "hex")}">${file.slice(1)}</a>`,
  );
  return new Map([["/rate/", `<!DOCTYPE html>${links.join("")}`], ...wheels]);
}

/** `kind` is "npm" or "pypi". */
export async function startRegistry(kind) {
  const server = http.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const pages = kind === "npm" ? npmPages(url) : pypiPages();
  server.on("request", (request, response) => {
    const page = pages.get(request.url);
    const type = request.url.endsWith("/")
      ? "text/html"
      : request.url.includes(".")
        ? "application/octet-stream"
        : "application/json";
    response.writeHead(page ? 200 : 404, { "content-type": type, connection: "close" }).end(page ?? "{}");
  });
  return { url, [Symbol.asyncDispose]: async () => void server.close() };
}
