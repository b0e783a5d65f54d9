import type { LanguageId } from "../../language.ts";
import type { Dialect } from "../model.ts";
import { bats } from "./bats.ts";
import { c } from "./c.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { javascript } from "./javascript/index.ts";
import { kotlin } from "./kotlin.ts";
import { php } from "./php.ts";
import { python } from "./python/index.ts";
import { ruby } from "./ruby.ts";
import { rust } from "./rust/index.ts";
import { swift } from "./swift.ts";

// biome-ignore format: one to a line, so that additions merge
export const DIALECTS: Partial<Record<LanguageId, Dialect>> = {
  javascript,
  typescript: javascript,
  python,
  go,
  rust,
  java,
  kotlin,
  c,
  cpp: c,
  "kernel-c": c,
  shell: bats,
  ruby,
  php,
  swift,
};
