import { shellcheck } from "../../../src/linters/other/shellcheck.ts";
import { testLinter } from "../../support/linters.js";

testLinter(shellcheck, {
  setup: { ".github/workflows/ci.yml": "jobs:\n  lint:\n    steps:\n      - run: shellcheck bin/*\n" },
  clean: {
    "bin/run": '#!/bin/sh\n. ./absent.sh\necho "$1"\n',
    "other.sh": "#!/bin/zsh\necho\n",
    LICENSE: "It's free (\n",
  },
  faulty: { "bin/run": "#!/bin/sh\necho $1\nls $@\n" },
  finds: ["bin/run:2 warning SC2086", "bin/run:3 error SC2068"],
  onDemand: true,
});
