import { expect, test } from "vitest";
import { Chance } from "../../../src/core/behaviour/chance.ts";
import { editMarkup, elementsIn, markupOf } from "../../../src/core/behaviour/markup-edits.ts";

const none = { numbers: [], strings: [] };
const contextFor = (strings) => ({
  touched: { numbers: [], strings },
  nearby: none,
  own: none,
  peers: { texts: ['<a href="x">y</a>'] },
  chance: new Chance(),
});

test("each element is found with the text around it, closed or not", () => {
  const text = 'a < b<p id="1"><p>c<br></p><hr/></p></i>';
  const elements = elementsIn(text);
  expect(elements.map(markupOf)).toEqual([
    '<p id="1"><p>c<br></p><hr/></p>',
    "<p>c<br></p>",
    "<br>",
    "<hr/>",
  ]);
  for (const element of elements) expect(element.before + markupOf(element) + element.after).toBe(text);
});

test("elements are renamed, nested, emptied, padded and given attributes", () => {
  const context = contextFor(["pre"]);
  expect(Array.from({ length: 5000 }, () => editMarkup("<b>c</b>!", context))).toEqual(
    expect.arrayContaining([
      "<pre>c</pre>!",
      "<pre><b>c</b></pre>!",
      '<b><a href="x">c</a></b>!',
      "<b></b>!",
      "<b> c </b>!",
      '<b pre="">c</b>!',
      '<b href="x">c</b>!',
      "<b>c</b>",
    ]),
  );
});

test("a text without a tag is left to other edits", () => {
  const context = contextFor([]);
  expect(new Set(Array.from({ length: 20 }, () => editMarkup("1 < 2 > 0", context)))).toEqual(
    new Set([undefined]),
  );
});
