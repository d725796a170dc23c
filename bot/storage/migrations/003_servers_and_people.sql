-- Choices that outlive a match. An absent row means the defaults.

CREATE TABLE servers (
    guild_id INTEGER PRIMARY KEY,
    target INTEGER NOT NULL DEFAULT 100,
    pace TEXT NOT NULL DEFAULT 'live',
    own_thread INTEGER NOT NULL DEFAULT 0,
    season INTEGER NOT NULL DEFAULT 1,
    -- A JSON list of the channels where matches may start. Empty allows them all.
    channels TEXT NOT NULL DEFAULT '[]'
);

CREATE TABLE preferences (
    user_id INTEGER PRIMARY KEY,
    alerts INTEGER NOT NULL DEFAULT 1,
    text_mode INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE puzzle_days (
    user_id INTEGER NOT NULL,
    -- The date's ordinal: 1 is the first of January in year 1.
    day INTEGER NOT NULL,
    undos INTEGER NOT NULL DEFAULT 0,
    solved INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (user_id, day)
) WITHOUT ROWID;
