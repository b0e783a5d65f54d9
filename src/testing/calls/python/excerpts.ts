// A test that converts a whole document says much about what is valid, but is slow to vary and no witness to read.
import { elementsIn, markupOf } from "../../../core/behaviour/markup-edits.ts";
import { partsOf } from "../../../core/behaviour/parts.ts";
import type { RecordedCall, Value } from "../../../core/behaviour/value.ts";
import { distinctBy } from "../../../core/lists.ts";

const LONGEST_EXCERPT = 300;
const MOST_EXCERPTS = 240;

/** The tests' calls, with a short part of each long text in its place. Every text gives one before any gives two. */
export function callsOnExcerpts(recorded: readonly RecordedCall[]): Value[] {
  const parts = recorded.flatMap(({ call, origin }) => (origin === "test" ? partsOf(call) : []));
  const all = parts.flatMap(({ value, replace }) =>
    value.kind === "string" && value.value.length > LONGEST_EXCERPT
      ? excerptsOf(value.value).map((text, turn) => ({
          text,
          turn,
          make: () => replace({ ...value, value: text }),
        }))
      : [],
  );
  return distinctBy(all, ({ text }) => text)
    .sort((a, b) => a.turn - b.turn)
    .slice(0, MOST_EXCERPTS)
    .map(({ make }) => make());
}

/** The largest elements that are short enough or, without any, paragraphs or lines. */
function excerptsOf(text: string): string[] {
  const fits = ({ length }: string): boolean => length <= LONGEST_EXCERPT;
  let end = 0;
  const elements = elementsIn(text).flatMap((element) => {
    const markup = markupOf(element);
    if (element.before.length < end || !element.isClosed || !fits(markup)) return [];
    end = element.before.length + markup.length;
    return markup;
  });
  if (elements.length > 0) return elements;
  return text
    .split(/\n{2,}/)
    .flatMap((paragraph) => (fits(paragraph) ? paragraph : paragraph.split("\n")))
    .filter((excerpt) => fits(excerpt) && excerpt.trim() !== "");
}
