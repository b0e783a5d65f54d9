// Gives one prompt to an OpenCode server, as its terminal UI does, and prints the first message shown to the person.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";

const SERVER = "http://127.0.0.1:4096";
const post = (route, body) =>
  fetch(SERVER + route, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });

const server = spawn("opencode", ["serve", "--port", "4096"], { stdio: ["ignore", "pipe", "ignore"] });
for await (const line of createInterface(server.stdout)) if (line.includes("listening")) break;

const events = await fetch(`${SERVER}/event`);
const { id } = await (await post("/session", { title: "Test" })).json();
await post(`/session/${id}/prompt_async`, { parts: [{ type: "text", text: process.argv[2] }] });
for await (const line of createInterface(Readable.fromWeb(events.body))) {
  if (!line.includes('"tui.toast.show"')) continue;
  console.log(line);
  process.exit(0);
}
