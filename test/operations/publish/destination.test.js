import { expect, test } from "vitest";
import { readDestination } from "../../../src/operations/publish/destination.ts";
import { Project, tempDir } from "../../support/project.js";

// Nothing here sends a request.
const ENV = {
  GITHUB_API_URL: "http://127.0.0.1:1/api/v3/",
  GITHUB_REPOSITORY: "shop/cart",
  GH_TOKEN: "t0ken\n",
};
const sha = "a".repeat(40);
const eventFile = (text) => new Project(tempDir()).write({ "event.json": text }).path("event.json");

test("the event names the pull request and its head, unless a flag names another", () => {
  const env = {
    ...ENV,
    GITHUB_EVENT_PATH: eventFile(JSON.stringify({ pull_request: { number: 7, head: { sha } } })),
  };
  expect(readDestination({}, env)).toMatchObject({
    apiUrl: "http://127.0.0.1:1/api/v3",
    token: "t0ken",
    pull: 7,
    commit: sha,
  });
  expect(readDestination({ pull: "8" }, env)).toMatchObject({ pull: 8, commit: undefined });
});

test.each([
  [{}, { GITHUB_API_URL: undefined }, "none is assumed"],
  [{ apiUrl: "http://example.invalid" }, {}, "not an https URL"],
  [{ apiUrl: "nonsense" }, {}, "not an https URL"],
  [{ repository: "shop/.." }, {}, "repository is not in the right form"],
  [{}, { GH_TOKEN: "" }, "No token"],
  [{}, { GH_TOKEN: "two\nlines" }, /^The token is not in the right form.$/],
  [{}, {}, "No pull request"],
  [{ pull: "#7" }, {}, "pull request is not in the right form"],
  [{ pull: "7", commit: "HEAD" }, {}, "commit is not in the right form"],
  [{}, { GITHUB_EVENT_PATH: "missing.json" }, "Cannot read missing.json"],
])("refuses %j with %j", (flags, env, message) => {
  expect(() => readDestination(flags, { ...ENV, ...env })).toThrow(message);
});
