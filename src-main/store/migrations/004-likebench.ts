export const likebench: string = `
-- A run's own copy of its profiles, so that it can be read and scored again without the cohort file.
CREATE TABLE likebench_profiles (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  id TEXT NOT NULL,
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  type TEXT NOT NULL,
  document TEXT NOT NULL,
  PRIMARY KEY (run_id, id)
) STRICT;

-- Sessions and turns count from 1. The message or reply is NULL where it failed.
CREATE TABLE likebench_turns (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  assistant TEXT NOT NULL,
  profile TEXT NOT NULL,
  session INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  -- Whether the reply stopped at its token cap.
  cut INTEGER NOT NULL,
  duels INTEGER NOT NULL,
  generations INTEGER NOT NULL,
  message TEXT,
  reply TEXT,
  -- JSON: the dynamic profile after this turn, or the persona and the duels that chose it.
  trace TEXT NOT NULL,
  PRIMARY KEY (run_id, assistant, profile, session, turn)
) STRICT;

-- Scores are JSON by metric, null for NA. The column itself is NULL where the scoring failed.
CREATE TABLE likebench_scorings (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  assistant TEXT NOT NULL,
  profile TEXT NOT NULL,
  session INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  scores TEXT,
  reasons TEXT NOT NULL,
  PRIMARY KEY (run_id, assistant, profile, session, turn)
) STRICT;

-- Facts are a JSON list, NULL where the assistant gave none that could be read. Checks are NULL until the judge is done.
CREATE TABLE likebench_memories (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  assistant TEXT NOT NULL,
  profile TEXT NOT NULL,
  facts TEXT,
  checks TEXT,
  PRIMARY KEY (run_id, assistant, profile)
) STRICT;

-- Each call that failed, left out earlier sessions or fell out of role. The memory test is session 0, turn 0.
CREATE TABLE likebench_incidents (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  assistant TEXT NOT NULL,
  profile TEXT NOT NULL,
  session INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  position INTEGER NOT NULL,
  step TEXT NOT NULL,
  kind TEXT NOT NULL,
  detail TEXT NOT NULL,
  PRIMARY KEY (run_id, assistant, profile, session, turn, step, position)
) STRICT;
`
