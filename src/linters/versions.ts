/** Whether a program is known to be older than `release`. One that does not tell its version is taken to be new. */
export function isOlder(version: string | undefined, release: string): boolean {
  return version !== undefined && version.localeCompare(release, "en", { numeric: true }) < 0;
}
