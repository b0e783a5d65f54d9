import { clangTidy } from "./c/clang-tidy.ts";
import { cppcheck } from "./c/cppcheck.ts";
import { gcc, gxx } from "./c/gcc.ts";
import { checkpatch, make } from "./c/kernel.ts";
import { graphqlSchemaLinter } from "./documents/graphql-schema-linter.ts";
import { htmlhint } from "./documents/htmlhint.ts";
import { markdownlint } from "./documents/markdownlint.ts";
import { sqlfluff } from "./documents/sqlfluff.ts";
import { stylelint } from "./documents/stylelint.ts";
import { taplo } from "./documents/taplo.ts";
import { tidy } from "./documents/tidy.ts";
import { xmllint } from "./documents/xmllint.ts";
import { yamllint } from "./documents/yamllint.ts";
import { golangciLint } from "./go/golangci-lint.ts";
import { goVet } from "./go/vet.ts";
import { ansibleLint } from "./infrastructure/ansible-lint.ts";
import { buf } from "./infrastructure/buf.ts";
import { hadolint } from "./infrastructure/hadolint.ts";
import { kubeLinter } from "./infrastructure/kube-linter.ts";
import { kubeconform } from "./infrastructure/kubeconform.ts";
import { protoc } from "./infrastructure/protoc.ts";
import { terraform } from "./infrastructure/terraform.ts";
import { tflint } from "./infrastructure/tflint.ts";
import { biome } from "./javascript/biome.ts";
import { eslint, semistandard, standard, xo } from "./javascript/eslint.ts";
import { oxlint } from "./javascript/oxlint.ts";
import { prettier } from "./javascript/prettier.ts";
import { tsc } from "./javascript/tsc.ts";
import { checkstyle } from "./jvm/checkstyle.ts";
import { gradle, javac, kotlinc, maven } from "./jvm/compilers.ts";
import { detekt } from "./jvm/detekt.ts";
import { ktlint } from "./jvm/ktlint.ts";
import { spotbugs } from "./jvm/spotbugs.ts";
import type { Linter } from "./linter.ts";
import { rubocop } from "./other/rubocop.ts";
import { semgrep } from "./other/semgrep.ts";
import { shellcheck } from "./other/shellcheck.ts";
import { swiftlint } from "./other/swiftlint.ts";
import { phpcs } from "./php/phpcs.ts";
import { phpstan } from "./php/phpstan.ts";
import { flake8 } from "./python/flake8.ts";
import { mypy } from "./python/mypy.ts";
import { pylint } from "./python/pylint.ts";
import { pyright } from "./python/pyright.ts";
import { ruff } from "./python/ruff.ts";
import { cargoCheck, clippy } from "./rust/cargo.ts";

// biome-ignore format: one to a line, so that additions merge
export const LINTERS: readonly Linter[] = [
  tsc,
  eslint,
  xo,
  standard,
  semistandard,
  biome,
  oxlint,
  prettier,
  ruff,
  gcc,
  gxx,
  cppcheck,
  clangTidy,
  make,
  checkpatch,
  shellcheck,
  rubocop,
  phpstan,
  phpcs,
  swiftlint,
  semgrep,
  pylint,
  flake8,
  mypy,
  pyright,
  goVet,
  golangciLint,
  cargoCheck,
  clippy,
  maven,
  gradle,
  javac,
  kotlinc,
  checkstyle,
  spotbugs,
  ktlint,
  detekt,
  yamllint,
  taplo,
  xmllint,
  markdownlint,
  tidy,
  htmlhint,
  stylelint,
  sqlfluff,
  graphqlSchemaLinter,
  hadolint,
  terraform,
  tflint,
  kubeconform,
  kubeLinter,
  ansibleLint,
  buf,
  protoc,
];
