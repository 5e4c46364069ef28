// Ids are hashes of all that decides a row, so runs that need the same pool, user or trial share its rows.
export const duels: string = `
CREATE TABLE pools (
  id TEXT PRIMARY KEY,
  owner TEXT NOT NULL,
  keywords TEXT NOT NULL,
  -- Why it could not be built. It then has no personas, and every answer that needs it fails.
  cause TEXT
) STRICT;

CREATE TABLE personas (
  pool_id TEXT NOT NULL REFERENCES pools ON DELETE CASCADE,
  persona INTEGER NOT NULL,
  text TEXT NOT NULL,
  embedding BLOB NOT NULL,
  PRIMARY KEY (pool_id, persona)
) STRICT;

-- One user of a data set, with one pool and one generator.
CREATE TABLE subjects (
  id TEXT PRIMARY KEY,
  owner TEXT NOT NULL,
  name TEXT NOT NULL,
  pool_id TEXT NOT NULL REFERENCES pools,
  history TEXT NOT NULL
) STRICT;

CREATE TABLE queries (
  subject_id TEXT NOT NULL REFERENCES subjects ON DELETE CASCADE,
  query INTEGER NOT NULL,
  input TEXT NOT NULL,
  embedding BLOB NOT NULL,
  -- Null when the model that should have written it failed.
  reference TEXT,
  reference_source TEXT NOT NULL CHECK (reference_source IN ('data', 'model-written')),
  response_set TEXT NOT NULL,
  PRIMARY KEY (subject_id, query)
) STRICT;

-- Persona -1 is the naive response. Users of a bank who share a query share its responses.
CREATE TABLE responses (
  pool_id TEXT NOT NULL REFERENCES pools ON DELETE CASCADE,
  response_set TEXT NOT NULL,
  persona INTEGER NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (response_set, persona)
) STRICT;
CREATE INDEX responses_by_pool ON responses (pool_id);

-- One method with one seed and one judge, over all of a subject's queries.
CREATE TABLE trials (
  id TEXT PRIMARY KEY,
  subject_id TEXT NOT NULL REFERENCES subjects ON DELETE CASCADE,
  method TEXT NOT NULL,
  options TEXT NOT NULL,
  seed INTEGER NOT NULL,
  rounds INTEGER NOT NULL,
  -- Null for a method with no network.
  backend TEXT,
  device TEXT,
  finished INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX trials_by_subject ON trials (subject_id);

-- Personas are numbered as in the pool, not as in the method's shuffle of it.
CREATE TABLE duels (
  trial_id TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
  query INTEGER NOT NULL,
  round INTEGER NOT NULL,
  champion INTEGER NOT NULL,
  challenger INTEGER NOT NULL,
  champion_first INTEGER NOT NULL,
  verdict TEXT NOT NULL CHECK (verdict IN ('champion', 'challenger', 'tie', 'none')),
  cause TEXT,
  returned INTEGER NOT NULL,
  algorithm_ms REAL NOT NULL,
  judge_ms REAL NOT NULL DEFAULT 0,
  PRIMARY KEY (trial_id, query, round)
) STRICT, WITHOUT ROWID;

-- The one response that a trial returned for a query. A failed answer has a cause and no scores.
CREATE TABLE answers (
  trial_id TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
  query INTEGER NOT NULL,
  cause TEXT,
  -- Null where the method wrote its own response, which is then in "text".
  persona INTEGER,
  text TEXT,
  rouge_l REAL,
  rouge_1 REAL,
  rouge_l_unstemmed REAL,
  rouge_1_unstemmed REAL,
  -- The best stemmed ROUGE-L among the responses that were duelled or returned.
  best_seen REAL,
  -- The best stemmed ROUGE-L in the pool. Banks only.
  oracle REAL,
  -- Cosine between the response's and the reference's embeddings. Null with no embedder.
  similarity REAL,
  -- 1, 0.5 or 0 against the naive response. Null with no evaluator, or when it failed (see win_cause).
  win REAL,
  win_cause TEXT,
  -- JSON: stemmed ROUGE-L of the response that would be returned after each round; null where that one failed.
  by_round TEXT NOT NULL,
  generations INTEGER NOT NULL,
  duels INTEGER NOT NULL,
  undecided INTEGER NOT NULL,
  algorithm_ms REAL NOT NULL,
  -- The servers' time for the calls that this answer needed, whether live or stored. Null on a bank.
  model_ms REAL,
  -- 1 if the response ended at its token cap or in a loop. Null on a bank, which does not record that.
  cut_short INTEGER,
  PRIMARY KEY (trial_id, query)
) STRICT, WITHOUT ROWID;

-- A user's trials join a run together, once all have finished, so that part of a run is a fair comparison.
CREATE TABLE run_trials (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  -- One combination of a sweep's values, in words. Empty with no sweep.
  condition TEXT NOT NULL,
  dataset TEXT NOT NULL,
  user TEXT NOT NULL,
  label TEXT NOT NULL,
  seed INTEGER NOT NULL,
  trial_id TEXT NOT NULL REFERENCES trials,
  PRIMARY KEY (run_id, condition, dataset, user, label, seed)
) STRICT;
CREATE INDEX run_trials_by_trial ON run_trials (trial_id);
`
