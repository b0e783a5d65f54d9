/** A fault in the call, the configuration or the repository. The CLI prints it plainly and exits 2. */
export class UsageError extends Error {
  override readonly name = "UsageError";
  /** What the user can do about it, as a sentence. */
  readonly remedy: string;

  constructor(cause: string, remedy: string) {
    super(cause);
    this.remedy = remedy;
  }
}

/** An error for a place that has one text for it: the cause, then the remedy if there is one. */
export function explanationOf(error: unknown): string {
  return error instanceof UsageError ? `${error.message} ${error.remedy}` : messageOf(error);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `catch`, where bad input only means "there is none". Any other error is thrown on. */
export function unlessUsageError(error: unknown): undefined {
  if (error instanceof UsageError) return undefined;
  throw error;
}
