export const conversations: string = `
-- A LikeBench conversation is one assistant's sessions with one profile under one seed. Until now a run had one seed,
-- which a run that scores again keeps with the settings that it inherited.
CREATE TEMP TABLE run_seeds AS
SELECT runs.id AS run_id, coalesce(inherited.document ->> 'seed', runs.spec ->> 'seed', 1) AS seed
FROM runs LEFT JOIN run_documents inherited ON inherited.run_id = runs.id AND inherited.name = 'likebench-inherited-spec'
WHERE runs.kind = 'likebench';

UPDATE run_documents SET document = json_set(document, '$.seeds', json_array(seed)) FROM run_seeds
WHERE run_seeds.run_id = run_documents.run_id AND name = 'likebench-design';

ALTER TABLE likebench_turns RENAME TO unseeded;
CREATE TABLE likebench_turns (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  assistant TEXT NOT NULL,
  profile TEXT NOT NULL,
  seed INTEGER NOT NULL,
  session INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  cut INTEGER NOT NULL,
  duels INTEGER NOT NULL,
  generations INTEGER NOT NULL,
  message TEXT,
  reply TEXT,
  trace TEXT NOT NULL,
  PRIMARY KEY (run_id, assistant, profile, seed, session, turn)
) STRICT;
INSERT INTO likebench_turns
SELECT run_id, assistant, profile, seed, session, turn, cut, duels, generations, message, reply, trace
FROM unseeded JOIN run_seeds USING (run_id);
DROP TABLE unseeded;

ALTER TABLE likebench_scorings RENAME TO unseeded;
CREATE TABLE likebench_scorings (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  assistant TEXT NOT NULL,
  profile TEXT NOT NULL,
  seed INTEGER NOT NULL,
  session INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  scores TEXT,
  reasons TEXT NOT NULL,
  PRIMARY KEY (run_id, assistant, profile, seed, session, turn)
) STRICT;
INSERT INTO likebench_scorings
SELECT run_id, assistant, profile, seed, session, turn, scores, reasons
FROM unseeded JOIN run_seeds USING (run_id);
DROP TABLE unseeded;

ALTER TABLE likebench_memories RENAME TO unseeded;
CREATE TABLE likebench_memories (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  assistant TEXT NOT NULL,
  profile TEXT NOT NULL,
  seed INTEGER NOT NULL,
  facts TEXT,
  checks TEXT,
  PRIMARY KEY (run_id, assistant, profile, seed)
) STRICT;
INSERT INTO likebench_memories
SELECT run_id, assistant, profile, seed, facts, checks
FROM unseeded JOIN run_seeds USING (run_id);
DROP TABLE unseeded;

ALTER TABLE likebench_incidents RENAME TO unseeded;
CREATE TABLE likebench_incidents (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  assistant TEXT NOT NULL,
  profile TEXT NOT NULL,
  seed INTEGER NOT NULL,
  session INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  position INTEGER NOT NULL,
  step TEXT NOT NULL,
  kind TEXT NOT NULL,
  detail TEXT NOT NULL,
  PRIMARY KEY (run_id, assistant, profile, seed, session, turn, step, position)
) STRICT;
INSERT INTO likebench_incidents
SELECT run_id, assistant, profile, seed, session, turn, position, step, kind, detail
FROM unseeded JOIN run_seeds USING (run_id);
DROP TABLE unseeded;

ALTER TABLE likebench_reviews ADD COLUMN seed INTEGER NOT NULL DEFAULT 1;
UPDATE likebench_reviews SET seed = run_seeds.seed FROM run_seeds WHERE run_seeds.run_id = likebench_reviews.run_id;
DROP TABLE run_seeds;
`
