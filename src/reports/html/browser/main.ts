// What runs in the reader's browser. The page is complete without it.
import { byId } from "./dom.ts";
import { startFilters } from "./filters.ts";
import { type Actions, obeyKeys } from "./keys.ts";
import { startSteps } from "./steps.ts";
import { restoreTheme, startThemeSwitch } from "./theme.ts";

// This much is done before the first paint, so that nothing flashes or moves.
document.documentElement.classList.add("has-script");
restoreTheme();

document.addEventListener("DOMContentLoaded", () => {
  obeyKeys({
    t: startThemeSwitch(),
    "?": () => byId("shortcuts", HTMLElement).togglePopover(),
    ...(document.getElementById("filters") && findingActions()),
  });
});

function findingActions(): Actions {
  const { focusSearch, toggleBlocking, clear } = startFilters();
  const { next, previous } = startSteps(clear);
  return { j: next, k: previous, "/": focusSearch, b: toggleBlocking, Escape: clear };
}
