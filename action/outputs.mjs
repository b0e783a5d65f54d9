// Prints the action's outputs for a verdict's file.
import fs from "node:fs";

const { status, findings } = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
console.log(`status=${status}`);
console.log(`findings=${findings.length}`);
console.log(`blocking=${findings.filter((finding) => finding.blocking).length}`);
