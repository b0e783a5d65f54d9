/** Whether a file is one that JavaScript's test runners load. */
export function isJavaScript(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)$/.test(path);
}
