import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/**
 * A folder for one run of a client, which only this user can read. Settings with keys go here, not in
 * arguments.
 */
export class Scratch implements Disposable {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "proofmark-client-")));
  /** A folder with nothing in it. */
  readonly empty = path.join(this.root, "empty");

  constructor() {
    fs.mkdirSync(this.empty);
  }

  /** Returns the file's full path. */
  write(name: string, text: string, mode = 0o600): string {
    const file = this.#place(name);
    fs.writeFileSync(file, text, { mode });
    return file;
  }

  /**
   * A login is linked and never copied, so that a token which the client renews reaches the user's own
   * file.
   */
  link(name: string, target: string): void {
    if (fs.existsSync(target)) fs.symlinkSync(target, this.#place(name));
  }

  [Symbol.dispose](): void {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  #place(name: string): string {
    const file = path.join(this.root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    return file;
  }
}
