import type { SgNode } from "@ast-grep/napi";
import type { Language } from "../language.ts";

const VISIBILITIES = new Set(["public", "protected", "private"]);

function isPublic(definition: SgNode): boolean {
  // `private def name` passes the definition to a call.
  const prefix = definition.parent()?.parent()?.field("method")?.text() ?? "";
  if (VISIBILITIES.has(prefix)) return prefix === "public";
  if (definition.kind() === "singleton_method") return true;
  const section = definition.prevAll().find((node) => node.isLeaf() && VISIBILITIES.has(node.text()));
  return !section || section.text() === "public";
}

export const ruby: Language = {
  id: "ruby",
  name: "Ruby",
  extensions: [".rb", ".rake", ".gemspec", ".ru"],
  fileNames: ["Rakefile", "Gemfile", "Guardfile", "Vagrantfile", "Podfile", "Fastfile"],
  interpreters: ["ruby", "jruby"],
  grammar: "ruby",
  kinds: {
    comments: ["comment"],
    strings: ["string", "heredoc_body", "regex", "string_array"],
    identifiers: ["identifier", "constant", "instance_variable"],
    imports: [],
    functions: ["method", "singleton_method"],
  },
  testFile: /_(spec|test)\.rb$|^test_.*\.rb$/,
  isPublic,
};
