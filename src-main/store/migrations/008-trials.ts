export const trials: string = `
-- Why a text metric has no score for an answer that did not fail. Without a row here or in "scores", it has yet to be asked.
CREATE TABLE missing_scores (
  trial_id TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
  query INTEGER NOT NULL,
  metric TEXT NOT NULL,
  -- Null where the metric does not apply.
  cause TEXT,
  PRIMARY KEY (trial_id, metric, query)
) STRICT, WITHOUT ROWID;
`
