import { createRequire } from "node:module";
import type Libsql from "libsql";

/**
 * To learn which C library is in use, libsql has Node write a whole diagnostic report, which takes longer than all
 * else that a scan does with the ledger. It then asks detect-libc, which is quick and corrects an empty report.
 */
function loadLibsql(): typeof Libsql {
  const load = createRequire(import.meta.url);
  const { report } = process;
  const { getReport } = report;
  report.getReport = () => {
    // Should detect-libc need a report after all, it gets a real one.
    report.getReport = getReport;
    return {};
  };
  try {
    return load("libsql");
  } finally {
    report.getReport = getReport;
  }
}

export const Sqlite = loadLibsql();
