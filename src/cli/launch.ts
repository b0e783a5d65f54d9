import { requireCompiled } from "../platform/compile-cache.ts";
import { shippedPath } from "../platform/package.ts";
import type * as Main from "./main.ts";

// Each command runs different code, so each has its own entry in the compile cache.
const command = /^[a-z-]+$/.exec(process.argv[2] ?? "")?.[0] ?? "";
void (requireCompiled(shippedPath("dist/cli/main.cjs"), command) as typeof Main).main();
