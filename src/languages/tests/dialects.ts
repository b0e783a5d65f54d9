import { cTests } from "../c/tests.ts";
import { goTests } from "../go/tests.ts";
import { javaTests } from "../java/tests.ts";
import { javascriptTests } from "../javascript/tests.ts";
import { kotlinTests } from "../kotlin/tests.ts";
import type { LanguageId } from "../language.ts";
import { phpTests } from "../php/tests.ts";
import { pythonTests } from "../python/tests.ts";
import { rubyTests } from "../ruby/tests.ts";
import { rustTests } from "../rust/tests.ts";
import { batsTests } from "../shell/tests.ts";
import { swiftTests } from "../swift/tests.ts";
import type { TestDialect } from "./dialect.ts";

// biome-ignore format: one to a line, so that additions merge
export const DIALECTS: Partial<Record<LanguageId, TestDialect>> = {
  javascript: javascriptTests,
  typescript: javascriptTests,
  python: pythonTests,
  go: goTests,
  rust: rustTests,
  java: javaTests,
  kotlin: kotlinTests,
  c: cTests,
  cpp: cTests,
  "kernel-c": cTests,
  shell: batsTests,
  ruby: rubyTests,
  php: phpTests,
  swift: swiftTests,
};
