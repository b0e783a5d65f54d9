import { bats } from "./bats.ts";
import { cargoTest } from "./cargo.ts";
import { ctest } from "./ctest.ts";
import { goTest } from "./go.ts";
import { gradle } from "./gradle.ts";
import { jest } from "./jest.ts";
import { maven } from "./maven.ts";
import { minitest } from "./minitest.ts";
import { mocha } from "./mocha.ts";
import { borp, nodeTest } from "./node-test.ts";
import { phpunit } from "./phpunit.ts";
import { pytest } from "./pytest.ts";
import { rspec } from "./rspec.ts";
import type { Runner } from "./runner.ts";
import { swiftTest } from "./swift.ts";
import { ava, tape } from "./tap.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";

export const RUNNERS: readonly Runner[] = [
  vitest,
  jest,
  mocha,
  nodeTest,
  borp,
  tape,
  ava,
  pytest,
  unittest,
  goTest,
  cargoTest,
  maven,
  gradle,
  ctest,
  bats,
  rspec,
  minitest,
  phpunit,
  swiftTest,
];
