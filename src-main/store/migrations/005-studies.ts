export const studies: string = `
-- The study_ tables are filled in the lab's own database, and so hold nothing that a participant wrote or chose.
CREATE TABLE studies (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  created_at TEXT NOT NULL
) STRICT;

CREATE TABLE study_versions (
  study TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
  version INTEGER NOT NULL,
  design TEXT NOT NULL,
  -- JSON: the models' digests when the first person consented. A version that has them is frozen.
  models TEXT,
  PRIMARY KEY (study, version)
) STRICT;

CREATE TABLE study_participants (
  code TEXT PRIMARY KEY,
  study TEXT NOT NULL,
  version INTEGER NOT NULL,
  role TEXT NOT NULL CHECK (role IN ('participant', 'pilot', 'rehearsal')),
  -- The place in the counterbalanced schedule. Withdrawing or abandoning frees it for the next person.
  slot INTEGER NOT NULL,
  finished INTEGER NOT NULL DEFAULT 0,
  abandoned INTEGER NOT NULL DEFAULT 0,
  FOREIGN KEY (study, version) REFERENCES study_versions ON DELETE CASCADE
) STRICT;

CREATE UNIQUE INDEX study_slots ON study_participants (study, version, role, slot) WHERE abandoned = 0;

CREATE TABLE study_receipts (
  code TEXT PRIMARY KEY,
  study TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
  version INTEGER NOT NULL,
  role TEXT NOT NULL,
  erased_on TEXT NOT NULL
) STRICT;

-- Whose passphrase ends participant mode, also after a crash. The code is NULL until the person consents.
CREATE TABLE study_seat (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  study TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
  role TEXT NOT NULL,
  code TEXT
) STRICT;

-- The person_ tables are filled only in one person's encrypted database.
CREATE TABLE person_documents (
  name TEXT PRIMARY KEY,
  document TEXT NOT NULL
) STRICT;

CREATE TABLE person_queries (
  position INTEGER PRIMARY KEY,
  -- Which of the person's methods plays it.
  block INTEGER NOT NULL,
  phase TEXT NOT NULL CHECK (phase IN ('adapt', 'test')),
  input TEXT NOT NULL,
  rounds INTEGER NOT NULL,
  -- The persona that the method returned, NULL until the query is over.
  returned INTEGER,
  generations INTEGER
) STRICT;

-- Persona -1 is the naive reply. The text is NULL where it failed.
CREATE TABLE person_replies (
  query INTEGER NOT NULL REFERENCES person_queries,
  persona INTEGER NOT NULL,
  text TEXT,
  PRIMARY KEY (query, persona)
) STRICT;

-- A row is written before its pair is shown, gets its choice when that is made, and its verdict when that is learned.
CREATE TABLE person_duels (
  query INTEGER NOT NULL REFERENCES person_queries,
  round INTEGER NOT NULL,
  champion INTEGER NOT NULL,
  challenger INTEGER NOT NULL,
  wait_ms REAL,
  showings INTEGER NOT NULL DEFAULT 0,
  choice TEXT CHECK (choice IN ('left', 'right', 'tie', 'skip')),
  choice_ms REAL,
  chosen_at TEXT,
  champion_left INTEGER,
  verdict TEXT,
  judged TEXT CHECK (judged IN ('left', 'right', 'tie', 'failed')),
  PRIMARY KEY (query, round)
) STRICT;

-- One person's blind ratings of a LikeBench run. Scores are JSON by metric, and NULL until the turn is rated.
CREATE TABLE likebench_reviews (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  reviewer TEXT NOT NULL,
  position INTEGER NOT NULL,
  assistant TEXT NOT NULL,
  profile TEXT NOT NULL,
  session INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  scores TEXT,
  PRIMARY KEY (run_id, reviewer, position)
) STRICT;
`
