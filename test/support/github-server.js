// A loopback stand-in for the part of GitHub's API that reviews use. It follows the API's description.
import { once } from "node:events";
import http from "node:http";
import { onTestFinished } from "vitest";

export const TOKEN = "stand-in.t0ken";
export const BOT = "github-actions[bot]";
const PAGE_SIZE = 2;
const LONGEST_BODY = 65_536;

const refusal = (status, message, errors) => ({ status, body: { message, errors } });
const FORBIDDEN = refusal(403, "Resource not accessible by integration");
const invalid = (why) => refusal(422, "Unprocessable Entity", [why]);

/** Pull request 7 of shop/cart. Tests read and change its fields between runs. */
class GitHub {
  head = "a".repeat(40);
  tree = "b".repeat(40);
  branch = "visitor:coupons";
  /** By path. */
  patches = {};
  reviews = [];
  comments = [];
  requests = [];
  login = BOT;
  isReadOnly = false;
  mayResolve = true;
  /** Places, as "path:line", to reject although their patch shows them. */
  rejected = [];
  #faults = [];
  #lastId = 0;

  get writes() {
    return this.requests.filter((call) => !call.startsWith("GET"));
  }

  /** Reviews with a body. As on GitHub, a lone comment brings an empty one. */
  get summaries() {
    return this.reviews.filter(({ body }) => body);
  }

  /** Answers the next call that matches with `fault(serve)`, where undefined drops the connection. */
  once(pattern, fault) {
    this.#faults.push({ pattern, fault });
  }

  add(kind, fields, login = this.login) {
    const id = ++this.#lastId;
    const post = {
      id,
      node_id: `node-${id}`,
      user: login && { login },
      html_url: `${this.url}/posts/${id}`,
      ...fields,
    };
    this[kind].push(post);
    return post;
  }

  answer(method, url, headers, sent) {
    const call = `${method} ${url.pathname.replace(/^\/api\/v3(\/repos\/shop\/cart)?/, "")}`;
    this.requests.push(call);
    const serve = () =>
      headers.authorization === `Bearer ${TOKEN}`
        ? this.#serve(call, url, sent)
        : refusal(401, "Bad credentials");
    const at = this.#faults.findIndex(({ pattern }) => pattern.test(call));
    return at < 0 ? serve() : this.#faults.splice(at, 1)[0].fault(serve);
  }

  #serve(call, url, sent) {
    if (call === "POST /api/graphql") return { body: this.#graphql(sent) };
    if (sent && this.isReadOnly) return FORBIDDEN;
    const problem =
      sent && [sent, ...(sent.comments ?? [])].map((post) => this.#problemOf(post)).find(Boolean);
    if (problem) return invalid(problem);

    const pull = { number: 7, head: { sha: this.head } };
    const files = Object.entries(this.patches).map(([filename, patch]) => ({ filename, patch }));
    const edit = (posts, id) => {
      const post = posts.find((each) => each.id === Number(id) && each.user?.login === this.login);
      return post ? { body: Object.assign(post, sent) } : refusal(404, "Not Found");
    };
    const routes = {
      "GET /user": () => (this.login.endsWith("[bot]") ? FORBIDDEN : { body: { login: this.login } }),
      "GET /pulls": () => paged(url.searchParams.get("head") === this.branch ? [pull] : [], url),
      "GET /pulls/7": () => ({ body: pull }),
      "GET /git/commits/(\\w+)": (sha) => ({ body: { tree: { sha: sha === this.head ? this.tree : "0" } } }),
      "GET /pulls/7/files": () => paged(files, url),
      "GET /pulls/7/(reviews|comments)": (kind) => paged(this[kind], url),
      "POST /pulls/7/reviews": () => {
        const { comments = [], ...review } = sent;
        for (const comment of comments) this.add("comments", comment);
        return { body: this.add("reviews", review) };
      },
      "POST /pulls/7/comments": () => {
        this.add("reviews", { body: "" });
        return { status: 201, body: this.add("comments", sent) };
      },
      "PUT /pulls/7/reviews/(\\d+)": (id) => edit(this.reviews, id),
      "PATCH /pulls/comments/(\\d+)": (id) => edit(this.comments, id),
    };
    for (const [route, handle] of Object.entries(routes)) {
      const match = new RegExp(`^${route}$`).exec(call);
      if (match) return handle(match[1]);
    }
    return refusal(404, "Not Found");
  }

  /** Each comment is a thread of its own, and holds that thread's `isResolved`. */
  #graphql({ query, variables: { id, after } }) {
    const threadOf = ({ node_id }) => `thread-of-${node_id}`;
    if (query.startsWith("mutation")) {
      if (!this.mayResolve) return { data: null, errors: [{ type: "FORBIDDEN", ...FORBIDDEN.body }] };
      this.comments.find((comment) => threadOf(comment) === id).isResolved = !query.includes("unresolve");
      return { data: {} };
    }
    const end = Number(after) + PAGE_SIZE;
    const nodes = this.comments.slice(Number(after), end).map((comment) => ({
      id: threadOf(comment),
      isResolved: comment.isResolved ?? false,
      comments: { nodes: [{ id: comment.node_id }] },
    }));
    const pageInfo = { hasNextPage: end < this.comments.length, endCursor: String(end) };
    return { data: { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } } };
  }

  #problemOf({ body, path, line, side, start_line: first, start_side }) {
    if (!body) return "Body is required";
    if (body.length > LONGEST_BODY) return "Body is too long (maximum is 65536 characters)";
    if (path === undefined) return undefined;
    if (first !== undefined && !(first < line && start_side === side)) return "start_line must precede line";
    const hunks = [...(this.patches[path] ?? "").matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm)];
    const isShown = hunks.some(
      ([, start, count = 1]) => (first ?? line) >= start && line < Number(start) + Number(count),
    );
    const isTaken = isShown && side === "RIGHT" && !this.rejected.includes(`${path}:${line}`);
    return isTaken ? undefined : "Line could not be resolved";
  }
}

function paged(items, url) {
  const page = Number(url.searchParams.get("page") ?? 1);
  const linkTo = (number, relation) => {
    url.searchParams.set("page", number);
    return `<${url}>; rel="${relation}"`;
  };
  const links = [
    page > 1 && linkTo(page - 1, "prev"),
    page * PAGE_SIZE < items.length && linkTo(page + 1, "next"),
  ];
  const body = items.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  return { body, headers: { link: links.filter(Boolean).join(", ") } };
}

/** Closes when the test ends. */
export async function githubServer(fields = {}) {
  const github = Object.assign(new GitHub(), fields);
  const server = http.createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    const url = new URL(request.url, github.url);
    const answer = github.answer(request.method, url, request.headers, text ? JSON.parse(text) : undefined);
    if (!answer) return response.destroy();
    response.writeHead(answer.status ?? 200, { "content-type": "application/json", ...answer.headers });
    response.end(JSON.stringify(answer.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  github.url = `http://127.0.0.1:${server.address().port}/api/v3`;
  return github;
}
