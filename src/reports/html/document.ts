import { createHash } from "node:crypto";
import { html, type Markup } from "./markup.ts";

/** The build fills these in from browser/main.ts and styles/page.css. */
declare const PAGE_SCRIPT: string;
declare const PAGE_STYLES: string;

/** Its policy lets the page run its own script and styles, known by their hashes, and load nothing. */
export function documentOf(title: string, body: Markup): string {
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(PAGE_SCRIPT)}`,
    `style-src ${hashOf(PAGE_STYLES)}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${html`<title>${title}</title>`}
<style>${PAGE_STYLES}</style>
<script>${PAGE_SCRIPT}</script>
</head>
<body>
${body}
</body>
</html>
`;
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
