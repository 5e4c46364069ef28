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
CREATE INDEX refused_calls ON calls (model, purpose) WHERE cause = 'refused';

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
