import { all, byId } from "./dom.ts";

interface Filters {
  focusSearch(): void;
  toggleBlocking(): void;
  clear(): void;
}

/** The values that are ticked, by the name of their boxes. */
type Choices = Map<string, string[]>;

export function startFilters(): Filters {
  const form = byId("filters", HTMLFormElement);
  const search = byId("search", HTMLInputElement);
  const boxes = [...form.querySelectorAll<HTMLInputElement>("[type=checkbox]")];
  const cards = all(".finding");
  const holders = all(".file, .passage");
  let texts: string[] | undefined;

  function searched(words: readonly string[]): HTMLElement[] {
    if (words.length === 0) return cards;
    texts ??= cards.map((card) => card.textContent.toLowerCase());
    return cards.filter((_, index) => words.every((word) => texts?.[index]?.includes(word)));
  }

  function apply(): void {
    const words = search.value.toLowerCase().match(/\S+/g) ?? [];
    const choices = choicesOf(boxes);
    const found = searched(words);
    const shown = new Set(found.filter((card) => fits(card, choices)));
    const isFiltered = words.length > 0 || choices.size > 0;
    for (const card of cards) card.toggleAttribute("hidden", !shown.has(card));
    for (const holder of holders) holder.toggleAttribute("hidden", isFiltered && !isWanted(holder));
    for (const box of boxes) recount(box, found, choices);
    report(shown.size, cards.length, isFiltered);
  }

  function clear(): void {
    search.value = "";
    search.blur();
    for (const box of boxes) box.checked = false;
    apply();
  }

  form.addEventListener("input", () => {
    apply();
    rewind(form);
  });
  byId("clear", HTMLButtonElement).addEventListener("click", () => {
    clear();
    search.focus();
  });
  apply();
  return {
    focusSearch: () => {
      search.focus();
      search.select();
    },
    toggleBlocking: () => boxes.find(({ name }) => name === "blocking")?.click(),
    clear,
  };
}

/** The form sticks to the top of the screen. A reader who is far below its place is taken to the first match. */
function rewind(form: HTMLFormElement): void {
  const above = form.previousElementSibling?.getBoundingClientRect().bottom ?? 0;
  if (above < 0) scrollBy(0, above);
}

function choicesOf(boxes: readonly HTMLInputElement[]): Choices {
  const choices: Choices = new Map();
  for (const { name, value, checked } of boxes) {
    if (checked) choices.set(name, [...(choices.get(name) ?? []), value]);
  }
  return choices;
}

function fits(card: HTMLElement, choices: Choices): boolean {
  for (const [name, values] of choices) {
    if (!values.includes(card.getAttribute(`data-${name}`) ?? "")) return false;
  }
  return true;
}

function isWanted(holder: HTMLElement): boolean {
  return holder.querySelector(".finding:not([hidden])") !== null;
}

/** A box's count is of the findings that it stands for, among those that the other filters let through. */
function recount(box: HTMLInputElement, found: readonly HTMLElement[], choices: Choices): void {
  const supposed = new Map(choices).set(box.name, [box.value]);
  const total = found.filter((card) => fits(card, supposed)).length;
  box.nextElementSibling?.replaceChildren(figure(total));
}

function report(shown: number, total: number, isFiltered: boolean): void {
  byId("tally", HTMLOutputElement).value = `${figure(shown)} of ${figure(total)} shown`;
  byId("clear", HTMLButtonElement).disabled = !isFiltered;
  byId("no-match", HTMLElement).hidden = shown > 0;
}

function figure(amount: number): string {
  return amount.toLocaleString("en");
}
