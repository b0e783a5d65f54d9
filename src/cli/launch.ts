import { requireCompiled } from "../platform/compile-cache.ts";
import { shippedPath } from "../platform/package.ts";
import type * as Main from "./main.ts";

// Each command runs other code, so each keeps its own.
const command = /^[a-z-]+$/.exec(process.argv[2] ?? "")?.[0] ?? "";
void (requireCompiled(shippedPath("dist/main.cjs"), command) as typeof Main).main();
