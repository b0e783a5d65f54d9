// Which of the linters' rules are about how code reads. To switch one of those off hides no fault.
import { anyOf } from "../../core/patterns.ts";

/** The families of ruff, flake8 and pylint for layout, names, comments, imports, size and idiom. */
const CODES =
  /^(E[1-5]|E7[034]|W[1-35](?!\d{3})|(D|DOC|N|I|Q|COM|C|PLC|PLR|R|UP|SIM|RET|EM|FURB|PTH|ISC|TID)(?=\d|$))\d*$/;
const NAMES = anyOf(
  /\b(style|stylistic|pedantic|prettier|indent\w*|quotes?|semi|comma|curly|braces?|parens|spaces?|spacing|padd\w+|newline)\b/,
  /\b((js)?docs?|docstring|comments?|naming|names?|camelcase|filename|sort|order|ordering|complexity)\b/,
  /\b(prefer|max|too (many|few|long|large)|needless|redundant|manual|uninlined|collapsible|elidable|ternary)\b/,
  /^(lll|wsl|funlen|gocyclo|cyclop|gocognit|nestif|nlreturn|godot|gofumpt|gci|varnamelen|goconst|dupl|(go)?mnd|misspell|whitespace)$/,
);
/** These sound like style, and find code that cannot work. */
const FINDS_FAULTS = /undefined|no name in/;

/** A rule that is not known counts as one that finds faults. */
export function isStyleRule(rule: string): boolean {
  const words = rule
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .toLowerCase();
  return CODES.test(rule) || (NAMES.test(words) && !FINDS_FAULTS.test(words));
}
