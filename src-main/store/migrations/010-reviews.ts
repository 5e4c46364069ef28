export const reviews: string = `
-- One person's blind review of a run: turns of LikeBench, or pairs of a run of duels.
CREATE TABLE review_items (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  reviewer TEXT NOT NULL,
  position INTEGER NOT NULL,
  -- How many items of the run's random order come before this review's.
  draw_offset INTEGER NOT NULL,
  -- JSON: which turn or pair it is.
  item TEXT NOT NULL,
  -- JSON: a turn's scores by metric, or a pair's "win". NULL until it is rated.
  scores TEXT,
  PRIMARY KEY (run_id, reviewer, position)
) STRICT;

INSERT INTO review_items
SELECT run_id, reviewer, position, 0,
  json_object('assistant', assistant, 'profile', profile, 'seed', seed, 'session', session, 'turn', turn), scores
FROM likebench_reviews;
DROP TABLE likebench_reviews;
`
