// What JUnit, TestNG and kotlin.test write alike in Java and in Kotlin.
import type { SgNode } from "@ast-grep/napi";
import { squeeze } from "../../core/text.ts";
import { SKIPPED_ON_LINUX } from "../tests/build-conditions.ts";
import type { TestMarker } from "../tests/dialect.ts";

export interface JvmAnnotation {
  node: SgNode;
  /** Without its package. */
  name: string;
  /** The text between its parentheses. */
  settings: string;
}

const TEST = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)$/;

export function annotationsOf(declaration: SgNode): JvmAnnotation[] {
  const modifiers = declaration.child(0);
  if (modifiers?.kind() !== "modifiers") return [];
  return modifiers.children().flatMap((node) => {
    const [, name, settings = ""] = /^@(?:\w+\.)*(\w+) ?(?:\((.*)\))?/.exec(squeeze(node.text())) ?? [];
    return name ? [{ node, name, settings }] : [];
  });
}

export function declaresTest({ name }: JvmAnnotation): boolean {
  return TEST.test(name);
}

export function markersOfAnnotation({ node, name, settings }: JvmAnnotation): TestMarker[] {
  const isSwitchedOff = name === "Test" && /\b(enabled ?= ?false|invocationCount ?= ?0)\b/.test(settings);
  if (name === "Ignore" || name === "Disabled" || isSwitchedOff) return [{ kind: "skip", node }];
  const awaitsFailure =
    name === "Test" &&
    /\bexpected\w* ?=.*\b(Assertion\w*Error|Throwable|Error|ComparisonFailure)\b/.test(settings);
  if (awaitsFailure || name === "ExpectedToFail") return [{ kind: "expected-failure", node }];

  const [, polarity, subject = ""] = /^(Enabled|Disabled)((?:On|For|If|In)\w*)$/.exec(name) ?? [];
  if (!polarity) return [];
  const isEverywhere =
    polarity === "Disabled" && ["LINUX", "MAC", "WINDOWS"].every((os) => settings.includes(os));
  if (isEverywhere || (name === "EnabledOnOs" && /^(OS\.)?OTHER$/.test(settings)))
    return [{ kind: "skip", node }];
  if (
    subject === "OnOs" &&
    !settings.includes("architectures") &&
    settings.includes("LINUX") === (polarity === "Disabled")
  )
    return [{ kind: "skip", node, condition: SKIPPED_ON_LINUX }];
  const question = `${subject.startsWith("If") ? subject : "platform"}(${settings})`;
  return [{ kind: "skip", node, condition: polarity === "Enabled" ? `!${question}` : question }];
}

export const ASSUMPTION = /^(\w+\.)*(assume(True|False|That|NotNull)?|abort)\s*\(/;

/** An assumption that does not hold skips the test. JUnit 4 puts the message first, and JUnit 5 last. */
export function markersOfAssumption(node: SgNode, operands: readonly string[]): TestMarker[] {
  const name = /(\w+)\s*\(/.exec(node.text())?.[1];
  if (name === "abort")
    return /^(\S*Assumptions\.)?abort\b/.test(node.text()) ? [{ kind: "skip", node }] : [];
  const assumed = operands.find((operand) => !/^"[^"]*"$/.test(operand)) ?? node.text();
  if (assumed === String(name === "assumeFalse")) return [{ kind: "skip", node }];
  if (assumed === String(name === "assumeTrue")) return [];
  return [{ kind: "skip", node, condition: name === "assumeFalse" ? assumed : `!(${assumed})` }];
}
