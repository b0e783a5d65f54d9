import { z } from "zod";
import { quote } from "../../core/shell.ts";

const file = z.object({ path: z.string(), text: z.string() });
const { $schema: _dialect, ...fileList } = z.toJSONSchema(z.array(file));

/** Models are asked for a list, since native structured output takes no map. Either is read, as a map. */
const files = z
  .preprocess(
    (given) => {
      const listed = z.array(file).safeParse(given).data;
      return listed ? Object.fromEntries(listed.map(({ path, text }) => [path, text])) : given;
    },
    z.record(z.string(), z.string()),
  )
  .meta({ ...fileList, propertyNames: undefined, additionalProperties: undefined });

/** A test that a model wrote: new files, and the command that runs them from the repository's root. */
export const probeSchema = z.object({
  files: files.describe("New files, each with its path from the repository's root."),
  command: z.array(z.string()).min(1).describe("The program that runs them, and its arguments."),
  failure: z.string().nullish().describe("If it fails by an error and not an assertion: the error's words."),
});

export type Probe = z.infer<typeof probeSchema>;

/** What a prompt must say for a model to write a probe that can run. */
export const PROBE_RULES = [
  "Give new files only: a path that exists, or that leaves the repository, is refused.",
  "The command is a program and its arguments, run from the repository's root without a shell.",
  "There is no network, nothing can be installed, and no secret or ignored file is present.",
  "Import the real code, and check it with assertions. A test that fails to load shows nothing.",
].join(" ");

/** A probe as a person would copy it: its files, then its command. */
export function showProbe({ files, command }: Probe): string {
  const listings = Object.entries(files).map(([path, text]) => `--- ${path}\n${text.trimEnd()}`);
  return [...listings, `$ ${command.map(quote).join(" ")}`].join("\n");
}
