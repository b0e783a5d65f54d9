// Code that nobody would write a test for.
import type { SgNode } from "@ast-grep/napi";
import { anyOf, wordSet } from "../../core/patterns.ts";
import { isBlock } from "../blocks.ts";
import { endOf, isSameNode, kindOf, partsOf, startOf } from "../nodes.ts";
import { attributesOf } from "../rust/assertions.ts";
import { testsIn } from "../tests/index.ts";
import type { FileToMutate } from "./edit.ts";
import { assignmentOf, callOf, conditionOf, hasKind } from "./expressions.ts";

const NOT_LOGIC =
  wordSet(`ERROR type type_annotation type_alias_declaration type_alias_statement type_arguments
  type_parameters interface_declaration ambient_declaration enum_declaration enumerator_list enum_variant
  literal_type array_type array_declarator template_argument_list const_declaration decorator annotation
  attribute_item attribute_list assert_statement static_assert_declaration throw_statement throw_expression
  raise_statement preproc_def preproc_function_def case_pattern case_label switch_label`);

const LOGGER =
  /(^|[.>:$@_])(console|log|logger|logging|slog|klog|tracing|warnings)(\(\))?(\??\.|->|::)\w+!?$/i;
const LOG_CALL = anyOf(
  /^((this|self)\.)?(debug|log|trace|print|println|printk|NSLog|error_log|var_dump|puts|warn|perror)$/,
  /^((pr|dev)_(err|warn|info|debug|dbg)|(e?print(ln)?|dbg|trace|debug|info|warn|error)!)$/,
  /^(fmt\.Print\w*|System\.(out|err)\.print\w*)$/,
);
const ASSERTION = /^(console\.|std::)?(debug_|static_)?(assert|invariant|precondition|BUG_ON|WARN_ON)/;
const FAILURE = anyOf(
  /^(new [\w.\\]*(Error|Exception)|[A-Z]\w*(Error|Exception)|errors\.New|fmt\.Errorf)$/,
  /^(panic!?|unreachable!|todo!|unimplemented!|fatalError|raise|abort)$/,
);
const IMPORT = /^(require|require_relative|import|source)$/;
const SHELL_MESSAGE = /^(echo|printf|set)$/;
/** Conditions on how the file is loaded, which are the same in every test. */
const LOADING =
  /^(__name__ ==|(typing\.)?TYPE_CHECKING$|require\.main ===|import\.meta\.(main|vitest)$|__FILE__ ==)/;
const TEST_ATTRIBUTE = /^#\[(cfg\((all\()?test\b|bench\b)/;

/** Whether a node, and all within it, is left alone. */
export function isExempt(node: SgNode, source: FileToMutate): boolean {
  const { language } = source;
  const kind = kindOf(node);
  if (NOT_LOGIC.has(kind) || language.kinds.imports.includes(kind) || language.kinds.comments.includes(kind))
    return true;

  if (language.id === "rust" && isTestItem(node, source)) return true;
  if (node.parent()?.kind() === "preproc_if" && node.prev()?.text() === "#if") return true;
  return (
    isUntestedCall(node) || isUntestedBranch(node) || /^__\w+__$/.test(assignmentOf(node)?.left.text() ?? "")
  );
}

function isUntestedCall(node: SgNode): boolean {
  const callee = callOf(node)?.callee;
  if (callee === undefined) return false;
  if (node.kind() === "command" && SHELL_MESSAGE.test(callee)) return true;
  return isLogging(node) || [ASSERTION, FAILURE, IMPORT].some((pattern) => pattern.test(callee));
}

function isLogging(node: SgNode): boolean {
  const call = callOf(node);
  if (!call) return false;
  if (call.name === "fprintf") return call.args[0]?.text() === "stderr";
  // Alone on its line, `log(x)` is a message; within an expression it is a logarithm.
  if (call.callee === "log") return node.parent()?.kind() === "expression_statement";
  return LOGGER.test(call.callee) || LOG_CALL.test(call.callee);
}

/** A branch that only decides whether to log, or how the file was loaded. */
function isUntestedBranch(node: SgNode): boolean {
  const condition = conditionOf(node);
  if (!condition) return false;
  if (LOADING.test(condition.text())) return true;
  const { start, end } = condition.range();
  const arms = partsOf(node).filter((part) => endOf(part) <= start.index || startOf(part) >= end.index);
  return arms.length > 0 && arms.every(onlyLogs);
}

const WRAPPERS = wordSet("expression_statement else_clause else control_structure_body");

function onlyLogs(node: SgNode): boolean {
  if (!isBlock(node) && !hasKind(node, WRAPPERS)) return isLogging(node);
  const parts = partsOf(node);
  return parts.length > 0 && parts.every(onlyLogs);
}

/** A test in a Rust source file, or what is compiled only for the tests. */
function isTestItem(node: SgNode, source: FileToMutate): boolean {
  if (!kindOf(node).endsWith("_item")) return false;
  if (testsIn(source).some(({ body }) => body && isSameNode(node.field("body"), body))) return true;
  return attributesOf(node).some((attribute) => TEST_ATTRIBUTE.test(attribute.text()));
}
