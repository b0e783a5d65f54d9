import { type Config, withSettings } from "../config/config.ts";
import { reviewerOf } from "../config/models.ts";
import type { Change } from "../core/change.ts";
import { UsageError } from "../core/errors.ts";
import { OVERSEEN_TAGS, tagNamed, tagsIn } from "../core/review/oversight.ts";
import type { JudgeOptions } from "./options.ts";

/** Applies `--oversee`, `--tag` and the trailers of the change's commits. */
export function withOversight(config: Config, options: JudgeOptions, messages: string): Config {
  const given = (options.tags ?? []).map((name) => {
    const tag = tagNamed(name);
    if (tag) return tag;
    throw new UsageError(`There is no tag named "${name}".`, `The tags are ${OVERSEEN_TAGS.join(", ")}.`);
  });
  const { oversee: requested = false, inFixLoop = false } = options;
  return withSettings(config, {
    review: { oversight: { requested, inFixLoop, tags: [...given, ...tagsIn(messages)] } },
  });
}

/** Whether an advisory lane has work. With no reviewer none has, or advice could turn a pass into an error. */
export async function wantsAdvice({ files }: Change, config: Config): Promise<boolean> {
  if (!reviewerOf(config)) return false;
  const { review } = config;
  if (review.oversight?.requested || review.oversight?.tags.length) return true;
  const { instructionFilesAmong } = await import("../languages/instruction-files.ts");
  return instructionFilesAmong(files, review.prose).length > 0;
}
