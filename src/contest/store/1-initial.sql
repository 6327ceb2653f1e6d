-- Times are milliseconds since the Unix epoch. Columns marked JSON hold one document each.

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    username TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    admin INTEGER NOT NULL,
    disabled INTEGER NOT NULL,
    password TEXT, -- an argon2 hash
    listed_password TEXT -- the hash of what the accounts file last gave
) STRICT;

CREATE TABLE sessions (
    token TEXT PRIMARY KEY, -- a hash of the cookie
    account INTEGER NOT NULL REFERENCES accounts,
    expires INTEGER NOT NULL
) STRICT;

CREATE TABLE contests (
    id INTEGER PRIMARY KEY,
    slug TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    scoring TEXT NOT NULL, -- JSON
    schedule TEXT NOT NULL, -- JSON
    problems TEXT NOT NULL, -- JSON
    revealed TEXT NOT NULL, -- JSON
    origin TEXT NOT NULL -- JSON: what it was last served from
) STRICT;

CREATE TABLE entrants (
    contest INTEGER NOT NULL REFERENCES contests,
    account INTEGER NOT NULL REFERENCES accounts,
    PRIMARY KEY (contest, account)
) STRICT;

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    contest INTEGER NOT NULL REFERENCES contests,
    account INTEGER NOT NULL REFERENCES accounts,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    entry TEXT,
    time INTEGER NOT NULL
) STRICT;
CREATE INDEX submissions_by_contest ON submissions (contest);

CREATE TABLE files (
    submission INTEGER NOT NULL REFERENCES submissions,
    name TEXT NOT NULL,
    bytes BLOB NOT NULL
) STRICT;
CREATE INDEX files_by_submission ON files (submission);

CREATE TABLE rejudges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    contest INTEGER NOT NULL REFERENCES contests,
    time INTEGER NOT NULL,
    subject TEXT NOT NULL,
    applied INTEGER NOT NULL
) STRICT;

-- An id is never used again, so a result for a discarded attempt finds no row.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    submission INTEGER NOT NULL REFERENCES submissions,
    rejudge INTEGER REFERENCES rejudges ON DELETE CASCADE,
    outcome TEXT, -- JSON; null until judged
    judgement TEXT, -- JSON, as `minos judge --json` prints it
    counterexample TEXT -- JSON; null until searched for
) STRICT;
CREATE INDEX attempts_by_submission ON attempts (submission);

CREATE TABLE clarifications (
    id INTEGER PRIMARY KEY,
    contest INTEGER NOT NULL REFERENCES contests,
    time INTEGER NOT NULL,
    sender INTEGER REFERENCES accounts, -- null for the jury
    recipient INTEGER REFERENCES accounts, -- null for everyone, or for the jury
    reply_to INTEGER REFERENCES clarifications,
    problem TEXT,
    text TEXT NOT NULL
) STRICT;
