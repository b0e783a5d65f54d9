export { Driver } from "./vitest/driver.ts";
export { hostRunner } from "./vitest/host.ts";
