-- Group scores are keyed by name, and an outcome names its snapshot. What was judged before has none.
UPDATE attempts SET outcome = json_remove(
    json_set(
        outcome,
        '$.snapshot', '',
        '$.group_scores', json((
            SELECT json_group_object(value ->> '$.name', json(value -> '$.score'))
            FROM json_each(judgement, '$.groups')
        ))
    ),
    '$.version'
) WHERE outcome IS NOT NULL;

-- Judging under ICPC rules stops at the first failure, so such a score may be too low.
UPDATE attempts SET outcome = json_set(outcome, '$.stopped_early', json('true'))
WHERE outcome ->> '$.verdict' NOT IN ('AC', 'CE', 'JE') AND submission IN (
    SELECT submissions.id FROM submissions JOIN contests ON contests.id = contest WHERE scoring = '"icpc"'
);
CREATE INDEX attempts_unjudged ON attempts (submission) WHERE outcome IS NULL;
CREATE INDEX attempts_failed ON attempts (submission) WHERE json_extract(outcome, '$.verdict') = 'JE';
CREATE INDEX attempts_by_rejudge ON attempts (rejudge) WHERE rejudge IS NOT NULL;
CREATE INDEX submissions_by_account ON submissions (account, contest);
CREATE INDEX clarifications_by_contest ON clarifications (contest);

CREATE TABLE site (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    settings TEXT NOT NULL -- JSON
) STRICT;
INSERT INTO site VALUES (1, '{}');

ALTER TABLE accounts ADD listed_name TEXT; -- what the accounts file last gave
ALTER TABLE accounts ADD secret TEXT NOT NULL DEFAULT ''; -- the keys of its drafts and browsers come from this
UPDATE accounts SET secret = lower(hex(randomblob(16)));

ALTER TABLE contests ADD rules TEXT NOT NULL DEFAULT '{}'; -- JSON
UPDATE contests SET rules = '{"feedback": "full"}' WHERE schedule ->> '$.end' IS NULL;

CREATE TABLE participations (
    contest INTEGER NOT NULL REFERENCES contests,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name TEXT NOT NULL, -- as on this contest's board
    hidden INTEGER NOT NULL,
    official INTEGER NOT NULL,
    extra INTEGER NOT NULL, -- extra time, or an extension
    virtual_start INTEGER,
    virtual_end INTEGER,
    PRIMARY KEY (contest, account)
) STRICT;
CREATE INDEX participations_by_account ON participations (account);
INSERT INTO participations
SELECT contest, account, name, disabled OR admin, TRUE, 0, NULL, NULL
FROM entrants JOIN accounts ON accounts.id = account;
DROP TABLE entrants;

-- The newest clarification that an account has seen, of the general ones and of those about a problem.
CREATE TABLE read_marks (
    contest INTEGER NOT NULL REFERENCES contests ON DELETE CASCADE,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    general INTEGER NOT NULL,
    problems INTEGER NOT NULL,
    PRIMARY KEY (contest, account)
) STRICT;

CREATE TABLE problems (
    version TEXT PRIMARY KEY, -- the hash of the manifest
    manifest TEXT NOT NULL -- JSON: its files and tests, as lists of chunks
) STRICT;

CREATE TABLE chunks (
    hash TEXT PRIMARY KEY,
    bytes BLOB NOT NULL
) STRICT;

CREATE INDEX sessions_by_account ON sessions (account);
