import { saysBuildFailed } from "../suites/build-failure.ts";

const FAILED_TO_LOAD = [
  /\b(ERR_(MODULE_NOT_FOUND|UNKNOWN_FILE_EXTENSION|REQUIRE_ESM)|Cannot find (module|package))\b/,
  /\b(ModuleNotFoundError|ImportError|IndentationError|LoadError|ClassNotFoundException)\b/,
  // JSON.parse throws a SyntaxError too, in code that has loaded.
  /\bSyntaxError\b(?!.*JSON)/,
  /\b(require|module|exports|describe|it|test|expect|assert) is not defined\b/,
  /\bERROR collecting\b|\bTest suite failed to run\b|\bFailed Suites \d|\[setup failed\]|\bPHP Parse error\b/,
];

const ASSERTIONS = [
  /\bAssertion(Failed)?Error\b|\bERR_ASSERTION\b/,
  /^E\s+(assert |Failed: DID NOT RAISE)|^FAILED .* - assert /m,
  /^\s*(Error: )?expect\(.*\)\.\w+/m,
  /^\s+\S+_test\.go:\d+: /m,
  /\bassertion (`.*` )?failed\b|\bAssertion .* failed\b/,
  /\bFailed asserting that\b|\bExpectationNotMetError\b|^\s+expected:? .*\n\s+got:|^\s*(\d+\) )?Failure:$/m,
];

/** Words that any failure prints name none. */
const VAGUE = /^\W*(error|exception|fail(ed|ure)?|traceback|.{0,4})\W*$/i;

/** Whether a failed run's output shows a failed assertion or the `named` failure, in code that loaded. */
export function failedAsMeant(output: string, named?: string | null): boolean {
  if (saysBuildFailed(output) || FAILED_TO_LOAD.some((sign) => sign.test(output))) return false;
  if (ASSERTIONS.some((sign) => sign.test(output))) return true;
  return typeof named === "string" && !VAGUE.test(named) && output.includes(named.trim());
}
