import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";

const { setTimeout } = globalThis;

type Connection = Socket & { _handle?: { hasRef?(): boolean } };

/**
 * `fetch` keeps a connection open for seconds after its last request, and a test's server waits for it. This gives
 * a function that closes the idle ones, as their timeout would. Those are the ones that `fetch` has unref'd.
 */
export function watchConnections(): () => void {
  const open = new Set<Connection>();
  subscribe("undici:client:connected", (message) => {
    const { socket } = message as { socket: Connection };
    open.add(socket.once("close", () => open.delete(socket)));
  });
  const close = (): void => {
    for (const socket of open) if (socket._handle?.hasRef?.() === false) socket.destroy();
  };
  // The last one is let go only a turn or two of the event loop after its response.
  return () => void (open.size > 0 && setTimeout(close, 5));
}
