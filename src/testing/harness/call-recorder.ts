// Loaded by instrumented JavaScript, outside any test runner's sandbox, to write down the calls that the
// tests make.
import fs from "node:fs";
import { Recorder } from "./calls/recorder.ts";

let recorder: Recorder | undefined;

/** `settings` is a file of `RecorderSettings`. */
export function open(settings: string): Recorder {
  recorder ??= new Recorder(JSON.parse(fs.readFileSync(settings, "utf8")));
  return recorder;
}
