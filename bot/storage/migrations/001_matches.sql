-- The log is the truth: a match's position is the replay of its deals and moves.

CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The server, or the person when the match is played in a DM.
    scope_id INTEGER NOT NULL,
    in_dm INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    status TEXT NOT NULL,
    rules TEXT NOT NULL,
    pace TEXT NOT NULL,
    turn_number INTEGER NOT NULL,
    -- The clock runs from `since`, and the match next needs attention `wait` seconds after it.
    since REAL NOT NULL,
    wait REAL,
    alerted INTEGER NOT NULL,
    -- A write must name the revision it read. Messages lag while shown_revision is lower.
    revision INTEGER NOT NULL,
    shown_revision INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX one_open_match_per_channel ON matches (channel_id)
    WHERE status IN ('lobby', 'playing');
CREATE INDEX open_matches_by_scope ON matches (scope_id) WHERE status IN ('lobby', 'playing');
CREATE INDEX unshown_matches ON matches (since) WHERE shown_revision < revision;
CREATE INDEX matches_by_channel ON matches (channel_id, status);

CREATE TABLE seats (
    match_id INTEGER NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    -- NULL for a computer, negative for someone who asked to be forgotten.
    user_id INTEGER,
    name TEXT NOT NULL,
    level TEXT,
    away INTEGER NOT NULL,
    missed_turns INTEGER NOT NULL,
    wants_stop INTEGER NOT NULL,
    PRIMARY KEY (match_id, seat)
) WITHOUT ROWID;
CREATE INDEX seats_by_user ON seats (user_id);

CREATE TABLE log (
    match_id INTEGER NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
    sequence INTEGER NOT NULL,
    -- A deal or a move in record notation, and what brought it about.
    text TEXT NOT NULL,
    cause TEXT NOT NULL,
    PRIMARY KEY (match_id, sequence)
) WITHOUT ROWID;

-- The messages that a match keeps up to date, so that a restart finds them again.
CREATE TABLE posts (
    match_id INTEGER NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    seat INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    turn_number INTEGER NOT NULL,
    PRIMARY KEY (match_id, kind, seat)
) WITHOUT ROWID;
CREATE INDEX posts_by_message ON posts (message_id);

-- When the bot was last known to be running, so that downtime is not charged to a clock.
CREATE TABLE heartbeat (id INTEGER PRIMARY KEY CHECK (id = 1), at REAL NOT NULL);
INSERT INTO heartbeat VALUES (1, 0);
