// Preloaded into Node inside a sandbox that forbids asking what kind of socket a descriptor is. Node gives its children
// sockets for their output, and a child that cannot ask throws its output away. Plain writes still work.
import fs from "node:fs";
import net from "node:net";
import { isMainThread } from "node:worker_threads";

for (const [descriptor, name] of [
  [1, "stdout"],
  [2, "stderr"],
] as const) {
  if (
    !isMainThread ||
    !fs.fstatSync(descriptor).isSocket() ||
    (process[name] as unknown) instanceof net.Socket
  )
    continue;
  process[name]._write = (chunk: Buffer, _encoding, done): void => {
    try {
      fs.writeFileSync(descriptor, chunk);
    } catch {
      // The reader has gone, and Node would have dropped this anyway.
    }
    done();
  };
}
