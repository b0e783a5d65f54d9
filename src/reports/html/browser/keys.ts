export type Actions = Record<string, () => void>;

export function obeyKeys(actions: Actions): void {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isTheBrowsers(event)) return;
    event.preventDefault();
    action();
  });
}

/** Letters are for the search box while it has the focus, and Escape is for the list of shortcuts while it is open. */
function isTheBrowsers({ key, target }: KeyboardEvent): boolean {
  if (key === "Escape") return document.querySelector(":popover-open") !== null;
  return target instanceof HTMLInputElement && target.type === "search";
}
