-- `results` is the truth about finished matches. The other tables here are running totals of it,
-- kept so that a leaderboard does not read every match, and can be rebuilt from it.

CREATE TABLE results (
    -- Rises in the order in which matches finished, which ratings depend on.
    id INTEGER PRIMARY KEY,
    match_id INTEGER NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    scope_id INTEGER NOT NULL,
    user_id INTEGER,
    -- 'people', or the hardest computer's level when fewer than two people played.
    board TEXT NOT NULL,
    season INTEGER NOT NULL,
    finished_at REAL NOT NULL,
    rated INTEGER NOT NULL,
    place INTEGER NOT NULL,
    won INTEGER NOT NULL,
    points INTEGER NOT NULL,
    best_round INTEGER NOT NULL,
    rings INTEGER NOT NULL,
    UNIQUE (match_id, seat)
);
CREATE INDEX results_by_user ON results (user_id, scope_id);
CREATE INDEX results_by_scope ON results (scope_id) WHERE seat = 0;

-- Here and in the rating tables, season 0 stands for all seasons together.
CREATE TABLE standings (
    scope_id INTEGER NOT NULL,
    board TEXT NOT NULL,
    season INTEGER NOT NULL,
    -- Such as '2026-12' in UTC, or '' for the whole season.
    month TEXT NOT NULL,
    user_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    matches INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    points INTEGER NOT NULL,
    PRIMARY KEY (scope_id, board, season, month, user_id)
) WITHOUT ROWID;

CREATE TABLE ratings (
    scope_id INTEGER NOT NULL,
    season INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    matches INTEGER NOT NULL,
    PRIMARY KEY (scope_id, season, user_id)
) WITHOUT ROWID;

CREATE TABLE rating_changes (
    match_id INTEGER NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    season INTEGER NOT NULL,
    mu_before REAL NOT NULL,
    mu_after REAL NOT NULL,
    matches INTEGER NOT NULL,
    PRIMARY KEY (match_id, seat, season)
) WITHOUT ROWID;
