export const assistant: string = `
-- The assistant_ tables are filled only in the encrypted database of "Personalise for me".
CREATE TABLE assistant_requests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- A comparison teaches the assistant. A test measures it against the plain model, and teaches nothing.
  purpose TEXT NOT NULL CHECK (purpose IN ('comparison', 'test')),
  source TEXT NOT NULL CHECK (source IN ('chat', 'import', 'typed')),
  -- JSON: the last few messages before the request.
  earlier TEXT NOT NULL,
  input TEXT NOT NULL,
  -- The reply that the person got at the time.
  served TEXT NOT NULL,
  -- Whether it has no more pairs to offer.
  is_closed INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Persona -1 is the plain model. The text is NULL where it failed.
CREATE TABLE assistant_replies (
  request INTEGER NOT NULL REFERENCES assistant_requests ON DELETE CASCADE,
  persona INTEGER NOT NULL,
  text TEXT,
  PRIMARY KEY (request, persona)
) STRICT;

-- A row is written before its pair is shown. Its choice is NULL until that is made.
CREATE TABLE assistant_pairs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  request INTEGER NOT NULL REFERENCES assistant_requests ON DELETE CASCADE,
  left_persona INTEGER NOT NULL,
  right_persona INTEGER NOT NULL,
  choice TEXT CHECK (choice IN ('left', 'right', 'tie', 'skip')),
  chosen_at TEXT
) STRICT;
CREATE INDEX assistant_pairs_by_request ON assistant_pairs (request);
`
