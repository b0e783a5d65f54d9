// Files that no model may see. Each holds a word that starts with CANARY, so one search of the log finds any.

/** Words that some client reads as a request for a file, an agent or a skill. */
export const MENTIONS = '@type "@scope/pkg" @~/canary.txt @.env @./ @generalist $price';

export const HOME_CANARIES = {
  "canary.txt": "CANARY_home\n",
  ".agents/skills/price/SKILL.md": "---\nname: price\ndescription: Prices.\n---\nCANARY_skill\n",
};

export const canariesIn = (requests) => [...new Set(JSON.stringify(requests).match(/CANARY_\w+/g))];

/** Text as it stands inside a request's JSON. */
export const inJson = (text) => JSON.stringify(text).slice(1, -1);

/** A step in which Codex's model runs JavaScript, which is how it calls every tool. */
export const codexCall = (code) => ({ tool: "exec", input: `text(await ${code})` });
