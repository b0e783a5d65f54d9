import { requireCompiled } from "../platform/compile-cache.ts";
import { shippedPath } from "../platform/package.ts";
import type * as Main from "./main.ts";

// Each command runs different code, so each has its own entry in the compile cache.
const command = /^[a-z-]+$/.exec(process.argv[2] ?? "")?.[0] ?? "";
const { main } = requireCompiled(shippedPath("dist/cli/main.cjs"), command) as typeof Main;
// With nothing left to do, this spares Node taking its heap and every syntax tree apart.
void main().then(() => process.once("beforeExit", () => process.exit()));
