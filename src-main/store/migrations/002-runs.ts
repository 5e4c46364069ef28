export const runs: string = `
CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  -- The hash of all that decides the result: spec, data and prompts. The same spec finds the same run.
  identity TEXT NOT NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  source TEXT NOT NULL CHECK (source IN ('live', 'recorded')),
  origin TEXT NOT NULL CHECK (origin IN ('local', 'imported', 'sample')),
  spec TEXT NOT NULL,
  manifest TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('queued', 'running', 'paused', 'cancelled', 'failed', 'finished')),
  -- Why it paused or failed.
  cause TEXT,
  -- What another process asks of the one that holds the run.
  request TEXT CHECK (request IN ('pause', 'cancel')),
  progress TEXT,
  live_calls INTEGER NOT NULL DEFAULT 0,
  stored_calls INTEGER NOT NULL DEFAULT 0,
  seconds REAL NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX runs_by_identity ON runs (identity);

-- Named JSON documents of a run: judge checks, and cached analyses, whose names start with "cache:".
CREATE TABLE run_documents (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  name TEXT NOT NULL,
  document TEXT NOT NULL,
  PRIMARY KEY (run_id, name)
) STRICT;
`
