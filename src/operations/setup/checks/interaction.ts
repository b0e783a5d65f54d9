import { whyUnattended } from "../../../platform/environment.ts";
import { type DoctorCheck, passed } from "../check.ts";

const DEFAULTS =
  "A feature starts on a branch of its own, its loop needs --yes, and a criterion that needs a person waits for one.";

export const interaction: DoctorCheck = async () => {
  const cause = whyUnattended();
  return passed(
    cause ? `Unattended, since ${cause}. ${DEFAULTS}` : "Interactive: questions are asked at this terminal.",
  );
};
