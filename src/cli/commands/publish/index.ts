import { type Command, InvalidArgumentError } from "commander";
import { addCommand } from "../../command.ts";
import type { PublishFlags } from "./action.ts";

const HELP = `
The token comes from GITHUB_TOKEN or GH_TOKEN. The exit code is 0 whatever the verdict, and also
when the token is read-only or the pull request has moved on.`;

export function addPublishCommand(program: Command): void {
  addCommand(
    program,
    "publish",
    "post a verdict to a GitHub pull request, as one review that later runs update",
    [
      "publish verdict.json      in a workflow, on a pull_request event",
      "publish --api-url https://api.github.com --repository OWNER/NAME --pull 12",
    ],
  )
    .argument("[verdict]", "a verdict's JSON file; otherwise the last run")
    .option("--api-url <url>", "the root of the REST API; otherwise GITHUB_API_URL")
    .option("--repository <owner/name>", "otherwise GITHUB_REPOSITORY")
    .option("--pull <number>", "otherwise that of the event in GITHUB_EVENT_PATH")
    .option("--commit <id>", "the head that was judged, if the verdict is on its merge with the base")
    .option("--name <name>", "tells this review from those of other jobs", "proofmark")
    .option("--author <login>", 'for an app\'s token, whom it posts as: "NAME[bot]"')
    .option("--max-wait <seconds>", "the most to wait for rate limits and failures, in all", seconds, 180)
    .addHelpText("after", HELP)
    .action(async (file: string | undefined, flags: PublishFlags) => {
      await (await import("./action.ts")).publishReview(file, flags);
    });
}

function seconds(given: string): number {
  if (!/^\d{1,5}$/.test(given)) throw new InvalidArgumentError("Give a whole number of seconds.");
  return Number(given);
}
