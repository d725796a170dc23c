"""Every table as it is today. A change here needs a revision in migrations/versions."""

import sqlalchemy as sa

from bot.storage.columns import (
    Forget,
    blob,
    flag,
    number,
    part_of,
    person,
    real,
    scope,
    serial,
    server,
    text,
    thing,
)

metadata = sa.MetaData()

# A query uses a partial index only if it spells the condition out, with no parameters.
IS_OPEN = sa.text("status IN ('lobby', 'playing')")
HOLDS_CHANNEL = sa.text("status IN ('lobby', 'playing') AND has_table")
IS_FIRST_SEAT = sa.text("seat = 0")


def _partial_index(name: str, column: str, where: sa.TextClause, unique: bool = False) -> sa.Index:
    return sa.Index(name, column, unique=unique, sqlite_where=where, postgresql_where=where)


matches = sa.Table(
    "matches",
    metadata,
    serial("id"),
    scope("scope_id"),
    # Alone with the bot.
    flag("in_dm"),
    thing("channel_id"),
    text("status"),
    text("rules"),
    text("pace"),
    number("turn_number"),
    # The clock runs from `since`, and the match next needs attention `wait` seconds after it.
    real("since"),
    real("wait", nullable=True),
    flag("alerted"),
    # A write must name the revision it read. Messages lag while shown_revision is lower.
    number("revision"),
    number("shown_revision", server_default=sa.text("0")),
    flag("has_table", server_default=sa.true()),
    text("source", nullable=True),
    text("stakes", server_default="rated"),
    text("finish", server_default="played-out"),
    # When the lobby opened, and then when play began.
    real("opened_at", server_default=sa.text("0")),
    flag("reminded", server_default=sa.false()),
    flag("by_token", server_default=sa.false()),
    flag("told", server_default=sa.false()),
    flag("host_is_quiet", server_default=sa.false()),
    number("joins", server_default=sa.text("0")),
    real("host_idle", server_default=sa.text("0")),
    flag("in_contest", server_default=sa.false()),
    flag("is_last_deal", server_default=sa.false()),
    flag("is_rated_unplayed", server_default=sa.false()),
    _partial_index("one_open_match_per_channel", "channel_id", HOLDS_CHANNEL, unique=True),
    sa.Index("one_match_per_source", "source", unique=True),
    _partial_index("open_matches_by_scope", "scope_id", IS_OPEN),
    _partial_index("unshown_matches", "since", sa.text("shown_revision < revision")),
    sa.Index("matches_by_channel", "channel_id", "status"),
    # Buttons name their match, so a deleted match's id is never given out again.
    sqlite_autoincrement=True,
)

seats = sa.Table(
    "seats",
    metadata,
    part_of("match_id", "matches.id", primary_key=True),
    number("seat", primary_key=True),
    # NULL for a computer. Others' ratings were earned against the seat, so it is never deleted.
    person("user_id", Forget.ID, blank=("name",), nullable=True),
    text("name"),
    text("level", nullable=True),
    flag("away"),
    number("missed_turns"),
    flag("wants_stop"),
    number("left_as", server_default=sa.text("0")),
    flag("resigned", server_default=sa.false()),
    flag("auto_draw", server_default=sa.true()),
    sa.Index("seats_by_user", "user_id"),
)

# Whom a host has removed from a lobby, until it starts or closes.
removed_players = sa.Table(
    "removed_players",
    metadata,
    part_of("match_id", "matches.id", primary_key=True),
    person(
        "user_id",
        Forget.ROW,
        unless="(SELECT status FROM matches WHERE matches.id = match_id) = 'lobby'",
        primary_key=True,
    ),
)

# The log is the truth: a match's position is the replay of its deals and moves.
log = sa.Table(
    "log",
    metadata,
    part_of("match_id", "matches.id", primary_key=True),
    number("sequence", primary_key=True),
    text("text"),
    text("cause"),
)

# When a match closes, its rows of `log` give way to one here: see packed_log.py.
packed_logs = sa.Table(
    "packed_logs",
    metadata,
    part_of("match_id", "matches.id", primary_key=True),
    blob("entries"),
)

# The messages that a match keeps up to date, so that a restart finds them again.
posts = sa.Table(
    "posts",
    metadata,
    part_of("match_id", "matches.id", primary_key=True),
    text("kind", primary_key=True),
    number("seat", primary_key=True),
    thing("channel_id"),
    thing("message_id"),
    # Of a notification: one with another number is sent anew.
    number("number"),
    # It was about to be sent, in place of any message named here, and may or may not have been.
    flag("is_owed", server_default=sa.false()),
    sa.Index("posts_by_message", "message_id"),
)

# What `notify_once` has sent lately, by its nonce. The message is 0 while that is in doubt.
notifications = sa.Table(
    "notifications",
    metadata,
    text("nonce", primary_key=True),
    thing("message_id"),
    real("tried_at"),
    sa.Index("notifications_by_age", "tried_at"),
    info={"in_no_server": True},
)

# Discord limits how fast DMs are opened, so each is opened once.
dm_channels = sa.Table(
    "dm_channels",
    metadata,
    person("user_id", Forget.ROW, primary_key=True),
    thing("channel_id"),
    info={"in_no_server": True},
)

# Has rows only while the bot is crowded, and between a stop and the next start.
kept_tokens = sa.Table(
    "kept_tokens",
    metadata,
    part_of("match_id", "matches.id", primary_key=True),
    thing("message_id", primary_key=True),
    text("secret"),
    real("issued_at"),
)

# Where a thread stands, which the gateway no longer tells once it has gone to sleep.
threads = sa.Table(
    "threads",
    metadata,
    thing("thread_id", primary_key=True),
    server("guild_id"),
    # 0 if Discord would not say: it is deleted, or closed to the bot.
    thing("parent_id"),
    flag("is_private"),
    # NULL if the answer is final.
    real("ask_again_at", nullable=True),
)

# When the bot was last known to be running, so that downtime is not charged to a clock.
heartbeat = sa.Table(
    "heartbeat",
    metadata,
    number("id", primary_key=True),
    real("at"),
    # The application that last ran on this database, or 0. Only it knows which servers are gone.
    thing("bot_id", server_default=sa.text("0")),
    # A migration puts a row here, so even a database that counts as empty has one.
    info={"seeded": True, "in_no_server": True},
)

# These two and bendomino_wire are PostgreSQL's alone. They concern running processes, so no copy
# includes them.
# With several processes, `alive_at` is each shard's heartbeat.
holder = sa.table("bendomino_holder", *map(sa.column, ("shard", "total", "name", "alive_at")))
logins = sa.table("bendomino_logins", sa.column("bucket"), sa.column("at", sa.Double))

# The truth about finished matches. Standings and ratings are running totals of it.
results = sa.Table(
    "results",
    metadata,
    # Rises in the order in which matches finished, which ratings depend on.
    serial("id"),
    part_of("match_id", "matches.id"),
    number("seat"),
    scope("scope_id"),
    person("user_id", Forget.ID, nullable=True),
    # 'people', or the hardest computer's level when fewer than two people played.
    text("board"),
    number("season"),
    real("finished_at"),
    flag("rated"),
    number("place"),
    flag("won"),
    number("points"),
    number("best_round"),
    number("rings"),
    # By a manager, and the same for all seats of a match. It then counts in no total.
    flag("voided", server_default=sa.false()),
    # The server's when the match ended, which fixes its month for good.
    text("time_zone", server_default="UTC"),
    # Of a full match's, 0 to 1. NULL in those from before `leads`, which count in full.
    real("length", nullable=True),
    # The person's lead, when the match ended, over people who had lately been forgotten.
    real("former_lead", server_default=sa.text("0")),
    sa.UniqueConstraint("match_id", "seat"),
    sa.Index("results_by_user", "user_id", "scope_id"),
    _partial_index("results_by_scope", "scope_id", IS_FIRST_SEAT),
)

# Here and in the rating tables, season 0 stands for all seasons together.
standings = sa.Table(
    "standings",
    metadata,
    scope("scope_id", primary_key=True),
    text("board", primary_key=True),
    number("season", primary_key=True),
    # '' for the whole season, or under season 0 a month, such as '2026-12'.
    text("month", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    text("name"),
    number("matches"),
    number("wins"),
    number("points"),
)

ratings = sa.Table(
    "ratings",
    metadata,
    scope("scope_id", primary_key=True),
    number("season", primary_key=True),
    person("user_id", Forget.ID, primary_key=True),
    real("mu"),
    real("sigma"),
    number("matches"),
)

rating_changes = sa.Table(
    "rating_changes",
    metadata,
    part_of("match_id", "matches.id", primary_key=True),
    number("seat", primary_key=True),
    number("season", primary_key=True),
    real("mu_before"),
    real("mu_after"),
    number("matches"),
    # How much of the model's change was applied.
    real("weight", server_default=sa.text("1")),
)

# The rating points that a person has gained against a rival, less those lost to them.
leads = sa.Table(
    "leads",
    metadata,
    scope("scope_id", primary_key=True),
    number("season", primary_key=True),
    person("user_id", Forget.ID, primary_key=True),
    person("rival_id", Forget.ID, primary_key=True),
    real("points"),
    # Kept only for season 0.
    real("met_at"),
    sqlite_with_rowid=False,
)

# In this table and the next, an absent row means the defaults.
servers = sa.Table(
    "servers",
    metadata,
    server("guild_id", primary_key=True),
    number("target", server_default=sa.text("100")),
    text("pace", server_default="live"),
    flag("own_thread", server_default=sa.false()),
    number("season", server_default=sa.text("1")),
    # A JSON list of the channels where matches may start. Empty allows them all.
    text("channels", server_default="[]"),
    # A manager's choice, and the language that Discord last gave for the server. Either may be ''.
    text("language", server_default=sa.text("''")),
    text("locale", server_default=sa.text("''")),
    text("time_zone", server_default="UTC"),
    # The role that people who wait for an opponent may ping.
    thing("ping_role_id", nullable=True),
    real("pinged_at", server_default=sa.text("0")),
    # When the bot had joined, the last time that it posted its welcome.
    real("welcomed_for", server_default=sa.text("0")),
)

# With no row, a server's seasons end by hand.
season_plans = sa.Table(
    "season_plans",
    metadata,
    server("guild_id", primary_key=True),
    text("rhythm"),
    # The next season's first day, as its ordinal. A date, so that no change of zone ends two.
    number("next_day"),
    # Where podiums are posted.
    thing("channel_id"),
)

ended_seasons = sa.Table(
    "ended_seasons",
    metadata,
    server("guild_id", primary_key=True),
    number("season", primary_key=True),
    real("ended_at"),
    # The next season's first day, as its ordinal.
    number("next_day"),
    # Where its podium is yet to be posted, or 0.
    thing("owed_channel_id"),
)

# Each ended season's podiums. The first place on one is a title.
season_places = sa.Table(
    "season_places",
    metadata,
    server("guild_id", primary_key=True),
    number("season", primary_key=True),
    text("contest", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    text("name"),
    number("place"),
    number("score"),
)

preferences = sa.Table(
    "preferences",
    metadata,
    person("user_id", Forget.ROW, primary_key=True),
    flag("alerts", server_default=sa.true()),
    flag("text_mode", server_default=sa.false()),
    text("language", server_default=sa.text("''")),
    text("locale", server_default=sa.text("''")),
    flag("in_daily_post", server_default=sa.true()),
    flag("challenges", server_default=sa.true()),
    flag("auto_draw", server_default=sa.true()),
    info={"in_no_server": True},
)

puzzle_days = sa.Table(
    "puzzle_days",
    metadata,
    person("user_id", Forget.ROW, primary_key=True),
    # The date's ordinal: 1 is the first of January in year 1.
    number("day", primary_key=True),
    number("undos", server_default=sa.text("0")),
    flag("solved", server_default=sa.false()),
    # The moves that lie on the board, so that starting again cannot hide an undo.
    text("line", server_default=sa.text("''")),
    # Of the last move, so that a change of zone cannot break a streak. 0 if it is not known.
    text("time_zone", server_default="UTC"),
    real("played_at", server_default=sa.text("0")),
    info={"in_no_server": True},
)

# Where a puzzle was solved, for the next daily post there. Older days are deleted.
puzzle_solvers = sa.Table(
    "puzzle_solvers",
    metadata,
    server("guild_id", primary_key=True),
    number("day", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    text("name"),
)

# What each person has lately posted with a Share button. Older days are deleted.
shares = sa.Table(
    "shares",
    metadata,
    scope("scope_id", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    number("day", primary_key=True),
    text("digest", primary_key=True),
)

# People whom a manager keeps from play and boards.
exclusions = sa.Table(
    "exclusions",
    metadata,
    server("guild_id", primary_key=True),
    # A forgotten person's results get a row of their own, to stay out of others' ratings.
    person("user_id", Forget.ID, unless="true", primary_key=True),
)

daily_posts = sa.Table(
    "daily_posts",
    metadata,
    server("guild_id", primary_key=True),
    # NULL when it is off. The row stays, so that off and on again does not post twice.
    thing("channel_id", nullable=True),
    # In the server's time zone.
    number("hour"),
    real("chosen_at"),
    real("posted_at", server_default=sa.text("0")),
)

tournaments = sa.Table(
    "tournaments",
    metadata,
    serial("id"),
    server("guild_id"),
    thing("channel_id"),
    # 0 until it has been posted.
    thing("message_id", server_default=sa.text("0")),
    person("organiser_id", Forget.ID),
    text("title"),
    text("system"),
    number("target"),
    text("pace"),
    # NULL if it starts on the organiser's tap.
    real("starts_at", nullable=True),
    flag("weekly"),
    # How many of a weekly series in a row before this one did not take place.
    number("empty_weeks"),
    text("stage"),
    # When sign-up, the current round or the end began.
    real("since"),
    # It is over, and nothing is left to show, send or hand over.
    flag("settled", server_default=sa.false()),
    # As in `posts`.
    flag("message_is_owed", server_default=sa.false()),
    # Computers make up a field of too few people.
    flag("fills", server_default=sa.true()),
    # What next week's start is counted from, if only this week's was moved.
    real("usual_start", nullable=True),
    # How often the start has been moved, and of how many moves the entrants have heard.
    number("moves", server_default=sa.text("0")),
    number("moves_told", server_default=sa.text("0")),
    flag("reminded", server_default=sa.false()),
    flag("pinged", server_default=sa.false()),
    # Its Discord event, or 0, and a digest of what that was last told.
    thing("event_id", server_default=sa.text("0")),
    text("event_digest", server_default=sa.text("''")),
    sa.Index("tournaments_by_server", "guild_id"),
    sqlite_autoincrement=True,
)

# Besides matches, whose `since` is given downtime back: the table, its server, and which rows.
OTHER_CLOCKS = [(tournaments, tournaments.c.guild_id, tournaments.c.stage == "running")]

tournament_entries = sa.Table(
    "tournament_entries",
    metadata,
    part_of("tournament_id", "tournaments.id", primary_key=True),
    # In the order of signing up. Below 0, the row only keeps a forgotten person from entering
    # again, and goes when the tournament closes.
    number("number", primary_key=True),
    # NULL for a computer.
    person("user_id", Forget.ID, blank=("name",), unless="number < 0", nullable=True),
    text("name"),
    # 0 until the start, and for whoever was removed before it.
    number("seed"),
    text("attendance"),
    # 0 until the end.
    number("place"),
    flag("has_title"),
    sa.Index("entries_by_user", "user_id"),
)

# Players are given by their seeds, and 0 is nobody. A pairing's match is found by its source.
tournament_pairings = sa.Table(
    "tournament_pairings",
    metadata,
    part_of("tournament_id", "tournaments.id", primary_key=True),
    number("round", primary_key=True),
    number("board", primary_key=True),
    number("first"),
    number("second"),
    # NULL until it is decided.
    number("won_seed", nullable=True),
    number("first_points"),
    number("second_points"),
    # Each player has had a hand by DM, or a mention.
    flag("called"),
    # Why the loser lost, unless it was on points.
    text("ending", server_default=sa.text("''")),
)

# The messages that mention players, to be deleted when their round is over. During sign-up the
# round is 0, less one for each move of the start.
tournament_calls = sa.Table(
    "tournament_calls",
    metadata,
    part_of("tournament_id", "tournaments.id", primary_key=True),
    thing("message_id", primary_key=True),
    number("round"),
)

# An absent row means the defaults.
tournament_settings = sa.Table(
    "tournament_settings",
    metadata,
    server("guild_id", primary_key=True),
    flag("open_to_all", server_default=sa.false()),
    thing("role_id", nullable=True),
)

# Whom the bot has given the champion's role, so that it can take it back.
role_holders = sa.Table(
    "role_holders",
    metadata,
    server("guild_id", primary_key=True),
    # `forget` takes the role back first, so it meets a row only if Discord failed.
    person("user_id", Forget.ROW, unless="true", primary_key=True),
    thing("role_id", primary_key=True),
)

# Challenges, rematches, and waits, which have one seat.
# One that is closed stays while it holds back the next.
offers = sa.Table(
    "offers",
    metadata,
    serial("id"),
    scope("scope_id"),
    thing("channel_id"),
    flag("by_token"),
    text("rules"),
    text("pace"),
    text("stakes"),
    part_of("rematch_of", "matches.id", nullable=True),
    text("state"),
    real("until"),
    # 0 until it is known to have been posted.
    thing("message_id"),
    flag("is_shown"),
    sa.Index("offers_by_scope", "scope_id"),
    # A match's source names the id, so none is given out again.
    sqlite_autoincrement=True,
)

offer_seats = sa.Table(
    "offer_seats",
    metadata,
    part_of("offer_id", "offers.id", primary_key=True),
    number("seat", primary_key=True),
    # NULL for a computer. A forgotten person's seat stays, and makes the offer lapse.
    person(
        "user_id",
        Forget.ID,
        blank=("name",),
        unless="answer = 'offered' AND (SELECT state FROM offers WHERE id = offer_id) = 'declined'",
        nullable=True,
    ),
    text("name"),
    text("level", nullable=True),
    text("answer"),
    sa.Index("offer_seats_by_user", "user_id"),
)

# Who wants to be told when someone in the server looks for a game.
watchers = sa.Table(
    "watchers",
    metadata,
    server("guild_id", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    real("told_at", server_default=sa.text("0")),
)

# Whom a person never wants to meet again when playing everywhere.
blocks = sa.Table(
    "blocks",
    metadata,
    person("user_id", Forget.ROW, primary_key=True),
    person("blocked_id", Forget.ROW, unless="true", primary_key=True),
    sa.Index("blocks_by_blocked", "blocked_id"),
    info={"in_no_server": True},
)

# What the analysis found of one person's play in a match. It never changes with a later network.
reviews = sa.Table(
    "reviews",
    metadata,
    part_of("match_id", "matches.id", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    real("finished_at"),
    # NULL if they made no choice.
    real("accuracy", nullable=True),
    # JSON: by idea, the chance of winning that their mistakes lost.
    text("costs"),
    sa.Index("reviews_by_user", "user_id", "finished_at"),
)

# The choices of a person's reviews that they have yet to get right.
mistakes = sa.Table(
    "mistakes",
    metadata,
    part_of("match_id", "matches.id", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    number("round", primary_key=True),
    number("move", primary_key=True),
    real("due_at"),
    sa.Index("mistakes_by_user", "user_id", "due_at"),
)

# A day of the daily deal, by its ordinal. After a few days it goes, and the next three with it.
deal_days = sa.Table(
    "deal_days",
    metadata,
    number("day", primary_key=True),
    # The deals and the computers' whims follow from it.
    text("secret"),
    info={"in_no_server": True},
)

# Not matches, so that nothing which shows a match can show these deals.
deal_attempts = sa.Table(
    "deal_attempts",
    metadata,
    part_of("day", "deal_days.day", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    # Of both seats, with commas between them.
    text("moves"),
    # JSON: what each choice lost, and could have lost.
    text("choices"),
    flag("is_ranked"),
    # Where and when it began.
    text("time_zone"),
    real("played_at"),
    info={"in_no_server": True},
)

# A keyed hash of each person who has seen a day's deals. It outlasts `forget`, or that would
# buy a second ranked attempt.
deal_marks = sa.Table(
    "deal_marks",
    metadata,
    part_of("day", "deal_days.day", primary_key=True),
    text("mark", primary_key=True),
    info={"in_no_server": True},
)

deal_computers = sa.Table(
    "deal_computers",
    metadata,
    part_of("day", "deal_days.day", primary_key=True),
    text("level", primary_key=True),
    text("moves"),
    number("score"),
    number("points"),
    number("conceded"),
    info={"in_no_server": True},
)

# The days' tables. A person's own scope has all their ranked scores, and EVERYWHERE's the listed.
deal_scores = sa.Table(
    "deal_scores",
    metadata,
    scope("scope_id", primary_key=True),
    number("day", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    text("name"),
    number("score"),
    number("points"),
    number("conceded"),
    # One number that sorts by score, then by points less those conceded.
    number("merit"),
    text("time_zone"),
    real("played_at"),
    real("entered_at"),
    sa.Index("deal_scores_by_merit", "scope_id", "day", "merit", "user_id"),
    sa.Index("deal_scores_by_user", "user_id", "scope_id", "day"),
)

# Running totals of the above. A week is named by its Monday.
deal_weeks = sa.Table(
    "deal_weeks",
    metadata,
    scope("scope_id", primary_key=True),
    number("day", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    text("name"),
    number("score"),
    number("points"),
    number("conceded"),
    number("merit"),
    number("days"),
    sa.Index("deal_weeks_by_merit", "scope_id", "day", "merit", "user_id"),
    sa.Index("deal_weeks_by_user", "user_id"),
)

# Who has chosen to stand on everyone's tables, and under which name.
deal_listings = sa.Table(
    "deal_listings",
    metadata,
    person("user_id", Forget.ROW, primary_key=True),
    text("name"),
    info={"in_no_server": True},
)

# Who has asked to be told if they are passed, until they have been or the day ends.
deal_watches = sa.Table(
    "deal_watches",
    metadata,
    server("guild_id", primary_key=True),
    person("user_id", Forget.ROW, primary_key=True),
    number("day"),
    thing("channel_id"),
    real("since"),
    real("until"),
)
