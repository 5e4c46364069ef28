export const scores: string = `
ALTER TABLE answers RENAME TO wide_answers;

-- The one response that a trial returned for a query. Migration 3 describes the columns.
CREATE TABLE answers (
  trial_id TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
  query INTEGER NOT NULL,
  cause TEXT,
  persona INTEGER,
  text TEXT,
  win_cause TEXT,
  by_round TEXT NOT NULL,
  generations INTEGER NOT NULL,
  duels INTEGER NOT NULL,
  undecided INTEGER NOT NULL,
  algorithm_ms REAL NOT NULL,
  model_ms REAL,
  PRIMARY KEY (trial_id, query)
) STRICT, WITHOUT ROWID;
CREATE INDEX failed_answers ON answers (trial_id) WHERE cause IS NOT NULL;

-- One metric's score of one answer. A failed answer has none, nor has a metric that does not apply.
CREATE TABLE scores (
  trial_id TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
  query INTEGER NOT NULL,
  metric TEXT NOT NULL,
  value REAL NOT NULL,
  PRIMARY KEY (trial_id, metric, query)
) STRICT, WITHOUT ROWID;

INSERT INTO answers
SELECT trial_id, query, cause, persona, text, win_cause, by_round, generations, duels, undecided, algorithm_ms, model_ms
FROM wide_answers;
INSERT INTO scores SELECT * FROM (
  SELECT trial_id, query, 'rougeL' AS metric, rouge_l AS value FROM wide_answers
  UNION ALL SELECT trial_id, query, 'rouge1', rouge_1 FROM wide_answers
  UNION ALL SELECT trial_id, query, 'rougeLUnstemmed', rouge_l_unstemmed FROM wide_answers
  UNION ALL SELECT trial_id, query, 'rouge1Unstemmed', rouge_1_unstemmed FROM wide_answers
  UNION ALL SELECT trial_id, query, 'bestSeen', best_seen FROM wide_answers
  UNION ALL SELECT trial_id, query, 'oracle', oracle FROM wide_answers
  UNION ALL SELECT trial_id, query, 'similarity', similarity FROM wide_answers
  UNION ALL SELECT trial_id, query, 'winRate', win FROM wide_answers
  UNION ALL SELECT trial_id, query, 'cutShort', cut_short FROM wide_answers
) WHERE value IS NOT NULL;
DROP TABLE wide_answers;
`
