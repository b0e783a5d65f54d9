import type { SyntaxParser } from "../parser.ts";

export const toml: SyntaxParser = {
  name: "the TOML parser",
  async errorsIn({ text }) {
    const { parse, TomlError } = await import("smol-toml");
    try {
      parse(text, { integersAsBigInt: true });
      return [];
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const [message = ""] = error.message.replace("Invalid TOML document: ", "").split("\n");
      return [{ line: error.line, message }];
    }
  },
};

export const xml: SyntaxParser = {
  name: "the XML parser",
  async errorsIn({ text }) {
    if (text.trim() === "") return [];
    const { XMLValidator } = await import("fast-xml-parser");
    // The validator knows nothing of entities that a document declares for itself.
    const result = XMLValidator.validate(text.replace(/&[\w.:-]+;/g, "&amp;"));
    if (result === true || result.err.msg.startsWith("Multiple possible root")) return [];
    return [{ line: result.err.line, message: result.err.msg.replace(/\s+/g, " ") }];
  },
};
