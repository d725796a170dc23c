-- SQLite's migrations 001 to 003, in PostgreSQL's types.

CREATE TABLE matches (
    id BIGSERIAL PRIMARY KEY,
    scope_id BIGINT NOT NULL,
    in_dm BOOLEAN NOT NULL,
    channel_id BIGINT NOT NULL,
    status TEXT NOT NULL,
    rules TEXT NOT NULL,
    pace TEXT NOT NULL,
    turn_number BIGINT NOT NULL,
    since DOUBLE PRECISION NOT NULL,
    wait DOUBLE PRECISION,
    alerted BOOLEAN NOT NULL,
    revision BIGINT NOT NULL,
    shown_revision BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX one_open_match_per_channel ON matches (channel_id)
    WHERE status IN ('lobby', 'playing');
CREATE INDEX open_matches_by_scope ON matches (scope_id) WHERE status IN ('lobby', 'playing');
CREATE INDEX unshown_matches ON matches (since) WHERE shown_revision < revision;
CREATE INDEX matches_by_channel ON matches (channel_id, status);

CREATE TABLE seats (
    match_id BIGINT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
    seat BIGINT NOT NULL,
    user_id BIGINT,
    name TEXT NOT NULL,
    level TEXT,
    away BOOLEAN NOT NULL,
    missed_turns BIGINT NOT NULL,
    wants_stop BOOLEAN NOT NULL,
    PRIMARY KEY (match_id, seat)
);
CREATE INDEX seats_by_user ON seats (user_id);

CREATE TABLE log (
    match_id BIGINT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
    sequence BIGINT NOT NULL,
    text TEXT NOT NULL,
    cause TEXT NOT NULL,
    PRIMARY KEY (match_id, sequence)
);

CREATE TABLE posts (
    match_id BIGINT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    seat BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    message_id BIGINT NOT NULL,
    turn_number BIGINT NOT NULL,
    PRIMARY KEY (match_id, kind, seat)
);
CREATE INDEX posts_by_message ON posts (message_id);

CREATE TABLE heartbeat (id BIGINT PRIMARY KEY CHECK (id = 1), at DOUBLE PRECISION NOT NULL);
INSERT INTO heartbeat VALUES (1, 0);

CREATE TABLE results (
    id BIGSERIAL PRIMARY KEY,
    match_id BIGINT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
    seat BIGINT NOT NULL,
    scope_id BIGINT NOT NULL,
    user_id BIGINT,
    board TEXT NOT NULL,
    season BIGINT NOT NULL,
    finished_at DOUBLE PRECISION NOT NULL,
    rated BOOLEAN NOT NULL,
    place BIGINT NOT NULL,
    won BOOLEAN NOT NULL,
    points BIGINT NOT NULL,
    best_round BIGINT NOT NULL,
    rings BIGINT NOT NULL,
    UNIQUE (match_id, seat)
);
CREATE INDEX results_by_user ON results (user_id, scope_id);
CREATE INDEX results_by_scope ON results (scope_id) WHERE seat = 0;

CREATE TABLE standings (
    scope_id BIGINT NOT NULL,
    board TEXT NOT NULL,
    season BIGINT NOT NULL,
    month TEXT NOT NULL,
    user_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    matches BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    points BIGINT NOT NULL,
    PRIMARY KEY (scope_id, board, season, month, user_id)
);

CREATE TABLE ratings (
    scope_id BIGINT NOT NULL,
    season BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    mu DOUBLE PRECISION NOT NULL,
    sigma DOUBLE PRECISION NOT NULL,
    matches BIGINT NOT NULL,
    PRIMARY KEY (scope_id, season, user_id)
);

CREATE TABLE rating_changes (
    match_id BIGINT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
    seat BIGINT NOT NULL,
    season BIGINT NOT NULL,
    mu_before DOUBLE PRECISION NOT NULL,
    mu_after DOUBLE PRECISION NOT NULL,
    matches BIGINT NOT NULL,
    PRIMARY KEY (match_id, seat, season)
);

CREATE TABLE servers (
    guild_id BIGINT PRIMARY KEY,
    target BIGINT NOT NULL DEFAULT 100,
    pace TEXT NOT NULL DEFAULT 'live',
    own_thread BOOLEAN NOT NULL DEFAULT false,
    season BIGINT NOT NULL DEFAULT 1,
    channels TEXT NOT NULL DEFAULT '[]'
);

CREATE TABLE preferences (
    user_id BIGINT PRIMARY KEY,
    alerts BOOLEAN NOT NULL DEFAULT true,
    text_mode BOOLEAN NOT NULL DEFAULT false
);

CREATE TABLE puzzle_days (
    user_id BIGINT NOT NULL,
    day BIGINT NOT NULL,
    undos BIGINT NOT NULL DEFAULT 0,
    solved BOOLEAN NOT NULL DEFAULT false,
    PRIMARY KEY (user_id, day)
);

-- The process that last claimed each shard. SQLite has a lock file for this.
CREATE TABLE bendomino_holder (
    shard INTEGER PRIMARY KEY,
    total INTEGER NOT NULL,
    name TEXT NOT NULL,
    alive_at DOUBLE PRECISION NOT NULL
);

CREATE TABLE bendomino_logins (bucket INTEGER PRIMARY KEY, at DOUBLE PRECISION NOT NULL);
