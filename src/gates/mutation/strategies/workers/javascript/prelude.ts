import {
  MUTANT_VARIABLE,
  SWITCHBOARD,
  TEST_FILE_VARIABLE,
} from "../../../../../testing/harness/switches/switchboard.ts";

export const IS_ON = "__proofmarkIsOn";
export const TURN = "__proofmarkTurn";

/**
 * The functions that instrumented code calls. They are hoisted, so they can stand at the end of the file, where
 * they move no line, directive or `#!`, and still work in an import cycle. The file may shadow any global.
 */
export function prelude(trail: string | undefined): string {
  return `
;var __proofmarkLoaded = true, __proofmarkFound;
function ${IS_ON}(id) { return (__proofmarkFound || __proofmarkFind()).isOn(id, __proofmarkLoaded === true); }
function ${TURN}() { (__proofmarkFound || __proofmarkFind()).turn(); }
function __proofmarkFind() {
  var host = globalThis.process, seen = {}, trail = ${JSON.stringify(trail ?? "")};
  // A vm context has no process, but the object that it was made from leads to one.
  try { host = host || globalThis.constructor.constructor("return process")(); } catch (error) {}
  var selected = host && host.env && host.env.${MUTANT_VARIABLE};
  var test = host && host.env && host.env.${TEST_FILE_VARIABLE};
  return __proofmarkFound = globalThis.${SWITCHBOARD} || (host && host.${SWITCHBOARD}) || {
    turn: function () {},
    isOn: function (id) {
      if (trail && !seen[id]) {
        seen[id] = true;
        try {
          (host.getBuiltinModule ? host.getBuiltinModule("fs") : host.mainModule.require("fs")).appendFileSync(trail, id + (test ? " " + test : "") + "\\n");
        } catch (error) {}
      }
      return selected === "" + id;
    }
  };
}
`;
}
