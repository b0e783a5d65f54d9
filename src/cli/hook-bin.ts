// Answers "proofmark hook HOST". The agents' launcher starts this script directly, which spares Node's module loader.
import { createRequire } from "node:module";
import { serveIfHost } from "./hook-call.ts";

// If no host has that name, the command line says which do.
void serveIfHost(process.argv[3]).then(() => createRequire(__filename)("./launch.cjs"));
