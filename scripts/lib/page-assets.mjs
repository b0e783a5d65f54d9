import { build } from "esbuild";

/** The HTML report's script and styles, as the constants that src/reports/html.ts declares. */
export const PAGE_ASSETS = {
  PAGE_SCRIPT: await literalOf("src/reports/html/browser/main.ts"),
  PAGE_STYLES: await literalOf("src/reports/html/styles/page.css"),
};

async function literalOf(entry) {
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, minify: true, write: false });
  return JSON.stringify(outputFiles[0].text.trim());
}
