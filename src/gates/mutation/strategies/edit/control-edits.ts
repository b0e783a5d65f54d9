// Edits that test the tests: one that none should notice, and one that any which loads the file must.
import { languageOf } from "../../../../languages/index.ts";
import type { LanguageId } from "../../../../languages/language.ts";
import type { FileEdits } from "./index.ts";

const REMARK = "Proofmark was here.";
const HASH_COMMENTS: readonly (LanguageId | undefined)[] = ["python", "ruby", "shell"];

const THROW = 'if (Date.now()) throw new Error("canary");';

/** A script fails as it loads, so that a type check cannot pass for the tests. Anything else fails to compile. */
const CANARIES: Partial<Record<LanguageId, string>> = {
  javascript: THROW,
  typescript: THROW,
  python: 'raise RuntimeError("canary")',
  ruby: 'raise "canary"',
  shell: "exit 97",
  php: '<?php throw new Error("canary"); ?>',
};

/** Adds a comment to each file. */
export function harmlessEdits(texts: FileEdits): FileEdits {
  return new Map([...texts].map(([file, text]) => [file, withComment(file, text)]));
}

function withComment(file: string, text: string): string {
  const language = languageOf(file, text)?.id;
  if (language === "php") return text.replace(/<\?php\b/, `$& /* ${REMARK} */`);
  const comment = HASH_COMMENTS.includes(language) ? `# ${REMARK}` : `/* ${REMARK} */`;
  const data = language === "ruby" ? text.search(/^__END__$/m) : -1;
  return data === -1 ? `${text}\n${comment}\n` : `${text.slice(0, data)}${comment}\n${text.slice(data)}`;
}

/** Makes each file impossible to load. */
export function canaryEdits(texts: FileEdits): FileEdits {
  return new Map([...texts].map(([file, text]) => [file, withCanary(file, text)]));
}

function withCanary(file: string, text: string): string {
  const language = languageOf(file, text)?.id;
  const canary = language && CANARIES[language];
  return canary ? text.replace(/^(#!.*\n)?/, `$&${canary}\n`) : `${text}\n) canary (\n`;
}
