/** The terminal's codes that the text report uses to start a tone. Any other code ends one. */
const TONES = {
  1: "font-weight: bold",
  2: "opacity: 0.62",
  31: "color: #ff7b72",
  32: "color: #56d364",
  33: "color: #e3b341",
  36: "color: #76d5e6",
};

const SCREEN = [
  "display: inline-block",
  "margin: 0",
  "padding: 20px 24px",
  "border-radius: 10px",
  "background: #14181f",
  "color: #e6edf3",
  "font: 14px/1.4 'JetBrains Mono', 'DejaVu Sans Mono', monospace",
  "font-variant-ligatures: none",
].join("; ");

/** A page that shows `output` as a terminal would. */
export function terminalPage(output) {
  const [plain, ...toned] = output.replaceAll("&", "&amp;").replaceAll("<", "&lt;").split("\x1b[");
  const spans = toned.map((piece) =>
    piece.replace(/^(\d+)m/, (_, code) => (TONES[code] ? `<span style="${TONES[code]}">` : "</span>")),
  );
  return `<meta charset="utf-8"><pre style="${SCREEN}">${plain}${spans.join("")}</pre>`;
}
