/** Entry N takes the schema from version N to N + 1. Once released, an entry never changes: add another. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE runs (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, branch TEXT NOT NULL, base TEXT NOT NULL, tree TEXT NOT NULL,
    profile TEXT NOT NULL, status TEXT NOT NULL, gates TEXT NOT NULL, ms INTEGER NOT NULL,
    calls INTEGER NOT NULL, input INTEGER NOT NULL, output INTEGER NOT NULL, cost REAL
  );
  CREATE TABLE passes (
    run INTEGER NOT NULL REFERENCES runs, pass TEXT NOT NULL, cycle INTEGER NOT NULL, model TEXT NOT NULL,
    lenses TEXT NOT NULL, claims INTEGER NOT NULL, input INTEGER NOT NULL, output INTEGER NOT NULL, cost REAL,
    tree TEXT NOT NULL, UNIQUE (tree, pass, cycle, model)
  );
  CREATE TABLE opinions (
    base TEXT NOT NULL, tree TEXT NOT NULL, model TEXT NOT NULL, verdict TEXT NOT NULL, real TEXT NOT NULL,
    PRIMARY KEY (base, tree, model)
  );
  CREATE TABLE findings (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, gate TEXT NOT NULL,
    rule TEXT NOT NULL, file TEXT NOT NULL, lens TEXT, model TEXT, dimension TEXT,
    outcome TEXT NOT NULL DEFAULT 'pending', fixed INTEGER NOT NULL DEFAULT 0, reason TEXT, why TEXT,
    disposition TEXT, until TEXT, run INTEGER REFERENCES runs, round INTEGER, branch TEXT, at TEXT NOT NULL,
    promoted INTEGER, cost REAL, report TEXT NOT NULL
  );
  CREATE INDEX findings_by_outcome ON findings (outcome, kind);
  CREATE INDEX findings_by_run ON findings (run);
  CREATE INDEX findings_by_rule ON findings (rule, kind, outcome, reason, cost);
  CREATE INDEX findings_by_lens ON findings (lens, kind, outcome, reason, cost);
  CREATE INDEX findings_by_model ON findings (model, kind, outcome, reason, cost);
  CREATE INDEX findings_by_dimension ON findings (dimension, kind, outcome, reason, cost);
  CREATE TABLE sightings (
    branch TEXT NOT NULL, finding INTEGER NOT NULL REFERENCES findings, file TEXT NOT NULL, view TEXT NOT NULL,
    profile TEXT NOT NULL, before TEXT NOT NULL, code TEXT NOT NULL,
    PRIMARY KEY (finding, branch)
  ) WITHOUT ROWID;
  CREATE INDEX sightings_by_file ON sightings (branch, file);
  CREATE INDEX sightings_by_view ON sightings (branch, view);
  CREATE TABLE imports (
    section TEXT NOT NULL, key TEXT NOT NULL, original TEXT NOT NULL, UNIQUE (section, key)
  );`,
];
