import fs from "node:fs";
import { quote } from "../../../core/shell.ts";
import { haltFile } from "../../../state/halt.ts";
import { type DoctorCheck, passed } from "../check.ts";

export const repository: DoctorCheck = async (context) => passed((await context.repository()).root);

export const configuration: DoctorCheck = async (context) => {
  const { file, config, notes } = await context.settings();
  const summary = file
    ? `${file} is valid; the profile is ${config.profile}.`
    : "There is no file, so the defaults apply.";
  return passed([summary, ...notes].join(" "));
};

export const ledger: DoctorCheck = async (context) => {
  const place = await context.repository();
  // Loaded here, so that a native module that fails to load is one failed check.
  const { checkLedgerHealth, setAside } = await import("../../../state/ledger/database.ts");
  const { file, state } = checkLedgerHealth(place);
  if (state === "absent") return passed("There is none yet; the first run starts it.");
  if (state === "sound") return passed(`${file} is sound.`);
  if (state === "newer") {
    return {
      status: "fail",
      evidence: `${file} is from a newer Proofmark.`,
      remedy: {
        description: "Upgrade Proofmark.",
        command: "npm update --global proofmark",
        safety: "global-install",
      },
    };
  }
  const { ino } = fs.statSync(file);
  return {
    status: "fail",
    evidence: `${file} is damaged.`,
    remedy: {
      description: "Set it aside, and a new one takes its place. Waivers are not affected.",
      command: `mv ${quote(file)} ${quote(`${file}.damaged-${ino}`)}`,
      safety: "local-write",
    },
    repair: () => setAside(file, ino),
  };
};

export const halt: DoctorCheck = async (context) => {
  const { halted } = haltFile(await context.repository()).read();
  if (!halted) return passed("This branch is not halted.");
  return {
    status: "fail",
    evidence: `This branch is halted: ${halted}.`,
    remedy: {
      description: "A person must look at the open findings, and say what was decided.",
      command: "proofmark unblock --why TEXT",
      safety: "local-write",
    },
  };
};
