// Moving from finding to finding.
import { all, byId } from "./dom.ts";

export function startSteps(clearFilters: () => void): Record<"next" | "previous", () => void> {
  let current: HTMLElement | undefined;

  function visit(card: HTMLElement | undefined): void {
    if (!card) return;
    card.closest("details")?.setAttribute("open", "");
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: card.offsetHeight > innerHeight / 2 ? "start" : "center" });
  }

  /** From the finding last visited, even if a filter has since hidden it. Either end leads round to the other. */
  function step(direction: 1 | -1): void {
    const cards = direction === 1 ? all(".finding") : all(".finding").reverse();
    const from = current ? cards.indexOf(current) + 1 : 0;
    visit([...cards.slice(from), ...cards].find((card) => !card.hidden));
  }

  const next = (): void => step(1);
  const previous = (): void => step(-1);
  byId("next", HTMLButtonElement).addEventListener("click", next);
  byId("previous", HTMLButtonElement).addEventListener("click", previous);
  byId("search", HTMLInputElement).addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    visit(all(".finding:not([hidden])")[0]);
  });
  document.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element) current = target.closest<HTMLElement>(".finding") ?? current;
  });
  // A link must lead somewhere, though a filter hides what it points at.
  for (const link of all(".leads a, .differences a")) link.addEventListener("click", clearFilters);
  return { next, previous };
}
