import { rubocop } from "../../../src/linters/other/rubocop.ts";
import { testLinter } from "../../support/linters.js";

testLinter(rubocop, {
  setup: {
    ".rubocop.yml": "AllCops:\n  Exclude: [db/*]\nStyle/FrozenStringLiteralComment:\n  Enabled: false\n",
  },
  clean: { "a.rb": "puts 'a'\n", "db/schema.rb": "idle = 1\n" },
  faulty: { "a.rb": 'puts "a"\nidle = 1\n' },
  finds: ["a.rb:1 warning Style/StringLiterals", "a.rb:2 error Lint/UselessAssignment"],
  onDemand: true,
});
