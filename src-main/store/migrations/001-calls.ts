// A key is the hash of the owner, the model's digest and all that the reply depends on.
export const calls: string = `
CREATE TABLE calls (
  key TEXT PRIMARY KEY,
  owner TEXT NOT NULL,
  purpose TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('generate', 'embed')),
  model TEXT NOT NULL,
  digest TEXT NOT NULL,
  server TEXT NOT NULL,
  server_version TEXT NOT NULL,
  -- Null for embeddings.
  seed INTEGER,
  attempt INTEGER NOT NULL,
  -- The texts of an embedding batch; 1 for a generation.
  items INTEGER NOT NULL,
  -- Why the call failed. A failure is kept like a reply, so that a resumed run meets the same one.
  cause TEXT,
  detail TEXT,
  finish TEXT,
  prompt_tokens INTEGER NOT NULL,
  reply_tokens INTEGER NOT NULL,
  milliseconds REAL NOT NULL,
  prompt_milliseconds REAL NOT NULL,
  reply_milliseconds REAL NOT NULL,
  created_at TEXT NOT NULL,
  reply TEXT,
  -- JSON, as sent. Last, so that reading the other columns skips its pages.
  request TEXT NOT NULL
) STRICT;
CREATE INDEX calls_by_owner ON calls (owner);
CREATE INDEX calls_by_model ON calls (model, purpose);

CREATE TABLE embeddings (
  key TEXT PRIMARY KEY,
  owner TEXT NOT NULL,
  vector BLOB NOT NULL
) STRICT;
CREATE INDEX embeddings_by_owner ON embeddings (owner);
`
