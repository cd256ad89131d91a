CREATE TABLE spaces (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE packages (digest TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE extensions (name TEXT PRIMARY KEY, schema INTEGER NOT NULL) WITHOUT ROWID;

-- Each state of a Space's grants, packages and self, from its sequence number on.
CREATE TABLE controls (
  space INTEGER NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL,
  PRIMARY KEY (space, seq)
) WITHOUT ROWID;

CREATE TABLE commits (
  space INTEGER NOT NULL, seq INTEGER NOT NULL, at INTEGER NOT NULL, body TEXT NOT NULL,
  UNIQUE (space, seq)
);
CREATE INDEX commits_by_time ON commits (space, at, seq);

-- Outcomes kept for idempotency keys. Keys and requests are kept as digests.
CREATE TABLE outcomes (
  space INTEGER NOT NULL, key BLOB NOT NULL, request BLOB NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL,
  UNIQUE (space, key)
);

-- The newest version of each element. symbol, head and tail never change, so
-- their indexes serve the past as well:
--   Concept      type       -            -
--   Proposition  predicate  subject      object
--   Assertion    -          proposition  actor
--   Evidence     class      -            -      (and Activity)
-- Text is indexed by its hash, so no index holds a byte of it.
CREATE TABLE elements (
  id INTEGER PRIMARY KEY, space INTEGER NOT NULL, created INTEGER NOT NULL, seq INTEGER NOT NULL,
  symbol INTEGER, head INTEGER, tail INTEGER,
  labels TEXT, -- every classification that a reader needs, one a line
  body TEXT NOT NULL,
  payload TEXT -- shared by all versions; empty once purged
);
CREATE INDEX elements_by_symbol ON elements (symbol) WHERE symbol IS NOT NULL;
CREATE INDEX elements_by_head ON elements (head, symbol, tail) WHERE head IS NOT NULL;
CREATE INDEX elements_by_tail ON elements (tail) WHERE tail IS NOT NULL;
CREATE INDEX elements_labelled ON elements (space) WHERE labels IS NOT NULL;

CREATE TABLE history (id INTEGER NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL, UNIQUE (id, seq));

-- Every name, key and reference that any version of source has had. Readers
-- check what they find here against the version that they see. Target 0, with a
-- Space as its field, lists the merged Concepts of that Space.
CREATE TABLE mentions (
  target INTEGER NOT NULL, field INTEGER NOT NULL, source INTEGER NOT NULL,
  PRIMARY KEY (target, field, source)
) WITHOUT ROWID;

-- A row here means that purged bytes may still lie in the files.
CREATE TABLE unscrubbed (id INTEGER PRIMARY KEY AUTOINCREMENT);
