import { expect, test } from "vitest";
import { githubServer, TOKEN } from "../../support/github-server.js";
import { finding, pullRequest, verdictOf } from "./support.js";

const [one, two] = [finding("one", 1), finding("two", 2)];
const limited =
  (status, headers, message = "API rate limit exceeded") =>
  () => ({ status, headers, body: { message } });
const lost = (serve) => void serve();
const NEWER = "d".repeat(40);

test.each([
  ["retry-after", limited(403, { "retry-after": "7" }), 7],
  ["429", limited(429, { "retry-after": "9" }), 9],
  ["no header", limited(403, {}, "You have exceeded a secondary rate limit"), 60],
  [
    "a reset, by the server's clock",
    limited(403, {
      "x-ratelimit-remaining": "0",
      "x-ratelimit-reset": "1030",
      date: new Date(1_000_000).toUTCString(),
    }),
    31,
  ],
])("waits out a rate limit with %s, on a read and on a write", async (_, fault, seconds) => {
  const { github, post, waits } = await pullRequest();
  github.once(/GET .*files/, fault);
  github.once(/POST/, fault);
  expect((await post(verdictOf([one]))).result).toBe("created");
  expect(waits).toEqual([seconds, seconds, 1]);
  expect(github.reviews).toHaveLength(1);
});

test("gives up at once on a wait past the bound, with every finding already in the body", async () => {
  const { github, post, waits } = await pullRequest();
  await post(verdictOf([]));
  github.once(/POST/, limited(403, { "retry-after": "3600" }));
  await expect(post(verdictOf([one, two]))).rejects.toThrow("waiting 3600 s would pass --max-wait");
  expect(waits).toEqual([1]);
  expect(github.reviews[0].body).toMatch(/Blocked.*Issue one.*Issue two/s);
});

test("gives up on a server that always says to try again now", async () => {
  const { github, post } = await pullRequest();
  for (let n = 0; n < 20; n++) github.once(/GET/, limited(429, { "retry-after": "0" }));
  await expect(post(verdictOf([]))).rejects.toThrow("tried 9 times");
});

test.each([
  ["is lost", lost],
  ["is a gateway's error", (serve) => lost(serve) ?? { status: 502, body: "" }],
  ["never comes, as the request never arrived", () => undefined],
])("nothing is posted twice when the response %s", async (_, fault) => {
  const { github, post } = await pullRequest();
  github.once(/POST .*reviews/, fault);
  await post(verdictOf([one]));
  github.once(/POST .*comments/, fault);
  await post(verdictOf([one, two]));
  expect(github.summaries).toHaveLength(1);
  expect(github.comments.map(({ line }) => line)).toEqual([1, 2]);
});

test("a verdict on an older head is not posted, even if the push comes during a wait", async () => {
  const { github, post } = await pullRequest();
  github.once(/POST/, () => {
    github.head = NEWER;
    return limited(429, { "retry-after": "5" })();
  });
  expect(await post(verdictOf([one]))).toEqual({ result: "stale", head: NEWER });
  expect(github.reviews).toEqual([]);
});

test("with no commit named, the verdict must be on the head's own tree", async () => {
  const { github, post } = await pullRequest();
  const to = { commit: undefined };
  expect((await post(verdictOf([]), { to })).result).toBe("created");
  github.tree = NEWER;
  expect((await post(verdictOf([one]), { to })).result).toBe("stale");
});

test("a secondary limit that lasts is waited out for twice as long each time", async () => {
  const { github, post, waits } = await pullRequest();
  for (const _ of [1, 2, 3])
    github.once(/POST/, limited(403, {}, "You have exceeded a secondary rate limit"));
  expect((await post(verdictOf([one]), { maxWait: 420 })).result).toBe("created");
  expect(waits.filter((seconds) => seconds > 1)).toEqual([60, 120, 240]);
  expect(github.reviews).toHaveLength(1);
});

test("a repository that has moved is followed, on reads and on writes", async () => {
  const { github, post } = await pullRequest();
  const movedTo = (status, path) => () => ({
    status,
    headers: { location: `${github.url}/repos/shop/cart${path}` },
  });
  github.once(/GET .*old.*files/, movedTo(301, "/pulls/7/files"));
  github.once(/POST/, movedTo(307, "/pulls/7/reviews"));
  for (const path of [`/git/commits/${github.head}`, "/pulls/7/comments", "/pulls/7/reviews", "/pulls/7"])
    github.once(new RegExp(`GET /repos/shop/old${path}$`), movedTo(301, path));
  expect((await post(verdictOf([one]), { to: { repository: "shop/old" } })).result).toBe("created");
  expect(github.comments.map(({ line }) => line)).toEqual([1]);
});

test("neither a next page nor a redirect takes the token to another origin", async () => {
  const { github, post } = await pullRequest();
  const other = await githubServer();
  github.once(/GET .*reviews/, () => ({ body: [], headers: { link: `<${other.url}/more>; rel="next"` } }));
  await expect(post(verdictOf([]))).rejects.toThrow("on another host");
  expect(other.requests).toEqual([]);
  github.once(/GET/, () => ({ status: 307, headers: { location: `${other.url}/user` } }));
  await expect(post(verdictOf([]))).rejects.toThrow("Bad credentials");
  expect([other.requests, github.writes]).toEqual([["GET /user"], []]);
});

test.each([
  [{ token: "expired" }, "a token that is valid"],
  [{ pull: 8 }, "the pull request's number"],
])("%j is a wrong call, with a remedy", async (to, remedy) => {
  const { post } = await pullRequest();
  await expect(post(verdictOf([]), { to })).rejects.toMatchObject({
    remedy: expect.stringContaining(remedy),
  });
});

test("a server that echoes the token does not get it into a message", async () => {
  const { github, post } = await pullRequest();
  github.once(/GET/, () => ({ status: 400, body: { message: `Bad header: Bearer ${TOKEN}` } }));
  await expect(post(verdictOf([]))).rejects.toThrow("Bad header: Bearer ***");
});
