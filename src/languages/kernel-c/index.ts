import { C_MUTATIONS, c } from "../c/index.ts";
import type { Language } from "../language.ts";
import { pairs } from "../mutants/syntax.ts";

/** Programs include `<linux/...>` headers too, but not these, which exist only inside the kernel. */
const KERNEL_HEADER = /^#include <linux\/(module|init|slab|export|device|spinlock|mutex|printk)\.h>/m;
const KERNEL_MACRO = /^(MODULE_LICENSE|EXPORT_SYMBOL(_GPL)?)\(/m;

export const kernelC: Language = {
  ...c,
  id: "kernel-c",
  name: "kernel C",
  claims: (_path, text) => KERNEL_HEADER.test(text) || KERNEL_MACRO.test(text),
  testFile: /[_-](test|kunit)\.c$/,
  mutationSyntax: { ...C_MUTATIONS, opposites: pairs("min:max min_t:max_t round_up:round_down") },
};
