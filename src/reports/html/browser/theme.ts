import { byId } from "./dom.ts";

const KEY = "proofmark-theme";
const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function restoreTheme(): void {
  withStorage((storage) => {
    const theme = storage.getItem(KEY);
    if (theme) root.dataset.theme = theme;
  });
}

/** Returns the action that switches. Switching back to the system's theme follows the system again. */
export function startThemeSwitch(): () => void {
  const button = byId("theme", HTMLButtonElement);
  const isDark = (): boolean => (root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches);
  const show = (): void => button.setAttribute("aria-pressed", String(isDark()));
  const toggle = (): void => {
    const other = isDark() ? "light" : "dark";
    const theme = isDark() === systemIsDark.matches ? other : "";
    root.dataset.theme = theme;
    withStorage((storage) => storage.setItem(KEY, theme));
    show();
  };
  button.addEventListener("click", toggle);
  systemIsDark.addEventListener("change", show);
  show();
  return toggle;
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // A sandboxed frame, such as a CI server's viewer, has no storage. The choice then lasts for this page.
  }
}
