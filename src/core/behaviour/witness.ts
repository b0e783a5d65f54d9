/** A call that tells two versions of the code apart. For a mutant, `before` is the real code's result. */
export interface Witness {
  /** As a person would type it or, for an old test, the test's name. */
  call: string;
  before: string;
  after: string;
  /** An old test, a call that the tests made, or a neighbour of one. */
  source: "test" | "recorded" | "invented";
}

/** A changed function, or an old test, whose two versions could not be set side by side. */
export interface NotCompared {
  file: string;
  name: string;
  /** Completes "It was not compared, because ...". */
  reason: string;
}
