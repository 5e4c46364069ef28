export const judging: string = `
-- The chance that the champion is better, from a judge that gives one. The verdict names the likelier side.
ALTER TABLE duels ADD COLUMN chance REAL;

-- The stored calls and embeddings that a run has used, by their keys.
CREATE TABLE run_calls (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  key TEXT NOT NULL,
  PRIMARY KEY (run_id, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX run_calls_by_key ON run_calls (key);
CREATE INDEX failed_calls ON calls (cause) WHERE cause IS NOT NULL;

-- Format 5 kept no such list. A run gets the calls to its models that were made while it worked, or about its users.
INSERT INTO run_calls
SELECT DISTINCT runs.id, calls.key FROM runs, json_each(runs.manifest, '$.models') AS pin
JOIN calls ON calls.digest = pin.value ->> 'digest'
WHERE runs.origin = 'local' AND calls.owner <> 'pilot' AND (
  calls.created_at BETWEEN runs.created_at AND runs.updated_at
  OR calls.owner IN (SELECT 'likebench/' || id FROM likebench_profiles WHERE run_id = runs.id)
  OR calls.owner IN (
    SELECT owner FROM subjects JOIN trials ON subject_id = subjects.id JOIN run_trials ON trial_id = trials.id
    WHERE run_id = runs.id
  )
);
INSERT INTO run_calls
SELECT run_id, embeddings.key
FROM (SELECT DISTINCT run_id, owner FROM run_calls JOIN calls USING (key)) JOIN embeddings USING (owner);

-- Format 5 kept a model's reasoning as part of its answer. Runs that hold any keep their results and get a warning. Their
-- pools, and all that rests on those, get other ids, so that new runs do not reuse them.
CREATE TEMP TABLE reasoned AS SELECT id FROM pools WHERE owner NOT LIKE 'bank:%' AND id IN (
  SELECT pool_id FROM responses WHERE text LIKE '%think>%'
  UNION SELECT pool_id FROM personas WHERE text LIKE '%think>%'
);
CREATE TEMP TABLE reasoned_subjects AS SELECT id FROM subjects WHERE pool_id IN reasoned;
CREATE TEMP TABLE reasoned_trials AS SELECT id FROM trials WHERE subject_id IN reasoned_subjects;
UPDATE runs SET manifest = json_insert(manifest, '$.warnings[#]',
  'Some texts of this run hold a model''s reasoning, which was scored as part of the answer. Run its spec with --fresh.')
WHERE id IN (SELECT run_id FROM run_trials WHERE trial_id IN reasoned_trials)
  OR id IN (SELECT run_id FROM likebench_turns WHERE reply LIKE '%think>%');
PRAGMA defer_foreign_keys = ON;
UPDATE pools SET id = id || '~5' WHERE id IN reasoned;
UPDATE personas SET pool_id = pool_id || '~5' WHERE pool_id IN reasoned;
UPDATE responses SET pool_id = pool_id || '~5', response_set = response_set || '~5' WHERE pool_id IN reasoned;
UPDATE subjects SET id = id || '~5', pool_id = pool_id || '~5' WHERE id IN reasoned_subjects;
UPDATE queries SET subject_id = subject_id || '~5', response_set = response_set || '~5' WHERE subject_id IN reasoned_subjects;
UPDATE trials SET id = id || '~5', subject_id = subject_id || '~5' WHERE id IN reasoned_trials;
UPDATE duels SET trial_id = trial_id || '~5' WHERE trial_id IN reasoned_trials;
UPDATE answers SET trial_id = trial_id || '~5' WHERE trial_id IN reasoned_trials;
UPDATE run_trials SET trial_id = trial_id || '~5' WHERE trial_id IN reasoned_trials;
DROP TABLE reasoned;
DROP TABLE reasoned_subjects;
DROP TABLE reasoned_trials;

-- Ollama 0.40 repacks a model at its first load, which changes its digest and not its weights.
CREATE TABLE repacked_models (
  digest TEXT PRIMARY KEY,
  original TEXT NOT NULL
) STRICT;

-- One model's judgement of one labelled item, in a run of the "judges" kind.
CREATE TABLE judged_items (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  judge TEXT NOT NULL,
  -- The position of its file in the spec, and its own among the items taken from that file.
  file INTEGER NOT NULL,
  item INTEGER NOT NULL,
  -- JSON: the figures, and apart from them the texts, which only a reader needs.
  result TEXT NOT NULL,
  exhibit TEXT NOT NULL,
  PRIMARY KEY (run_id, judge, file, item)
) STRICT;
`
