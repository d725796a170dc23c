"""What a release promises to later ones. Lines may be added here, but none changed or removed."""

from bot import app, settings
from bot.chat.incoming.buttons import VERBS

COMMANDS = {
    "bendomino start": "target pace",
    "bendomino solo": "level target pace",
    "bendomino play": "move",
    "bendomino leaderboard": "by period board season",
    "bendomino stats": "player",
    "bendomino history": "player",
    "bendomino settings": "alerts text_mode language",
    "bendomino challenge": "opponent target pace",
    "bendomino find": "pace everywhere",
    "bendomino-admin ping": "role off",
    "bendomino home": "",
    "bendomino hand": "",
    "bendomino table": "",
    "bendomino leave": "",
    "bendomino resign": "",
    "bendomino stop": "",
    "bendomino rules": "",
    "bendomino learn": "",
    "bendomino puzzle": "",
    "bendomino daily": "",
    "bendomino export": "",
    "bendomino forget": "",
    "bendomino-admin show": "",
    "bendomino-admin defaults": "target pace",
    "bendomino-admin channels": "add remove everywhere",
    "bendomino-admin threads": "on",
    "bendomino-admin language": "language",
    "bendomino-admin season": "ends channel",
    "bendomino-admin void": "match",
    "bendomino-admin exclude": "player",
    "bendomino-admin daily": "channel hour off",
    "bendomino-admin timezone": "zone",
    "bendomino-admin tournaments": "anyone role no_role",
    "bendomino-tournament create": "name system start weekly target pace computers",
}

# A menu's chosen values follow its id's arguments.
BUTTONS = """
    join:1 leave:1 start:1 levels:1 add:1:easy:0 remove:1:easy:1 house:1:teams target:1:50
    rematch:1 move:1:7:draw hand:1 refresh:1 hint:1:7 last:1 back:1 stop:1:yes rules
    show-board:1
    board:people:all:wins:2 filter:people:all:wins:order:points history:0:1 replay:1
    prefer:alerts:0 forget:5 cancel season:2 puzzle:2027-01-04:3-6A undo:2027-01-04:
    share:2027-01-04 lesson:1 lesson:1:2-4B
    host:1:casual close:1 table:1 quit:1 resign:1 resigned:1 claim:1 halt:1 pick:1:7:A:3-6A
    quitted:1:loss halted:1:placed
    challenge:5 accept:1 decline:1 withdraw:1 wait:any wait:slow unwait meanwhile ping
    find tell-me:1 everywhere wait-everywhere:live ladder block:1:1 unblock-all strangers:1
    stranger:5 stranger-excluded:5:1
    rules:1 today puzzle-of:2027-01-04 open:0:1:1 watch:0:1:1:2
    t-join:1 t-leave:1 t-withdraw:1 t-match:1 t-start:1 t-early:1 t-organise:1 t-panel:1:2
    t-fill:1:8 t-remove:1:3 t-removed:1:3:5 t-cancel:1 t-cancelled:1:1 t-standings:1 t-page:1:2
    t-watch:1 t-tables:1:2 t-table:1:7 t-look:1:7 t-history:1 t-past:1:1
    t-create:swiss:30:live:1800000000:1:Cup unname:1800000000:1
    void:0:1:1 voided:0:1:1:1 exclude:5 excluded:5:1 share-board:people:all:wins:1 share-stats:5
    prefer:in_daily_post:0
    setup setting:daily set-target:50 set-pace:slow set-channel:1:5 set-anywhere set-threads:1
    set-zone:UTC ask-city set-language:auto set-daily:5 set-hour:9 no-daily set-ping:5 no-ping
    set-seasons:monthly set-podium:5 end-season set-anyone:1 set-champion:5 no-champion set-night:4
    club club-channel:UTC:-1:5 club-zone:5:-1:UTC club-city:5:4 club-day:5:UTC:4 club-open:5:UTC:4
    t-back:7 t-move:1 t-when:1:soon t-moved:1:1800000000:1 t-soon:1 t-ping:1 t-fills:1:0
    t-create:swiss:30:live:1800000000:1:Cup:0
    home leaders settings solo
    review:1 summary:1 choice:1:2 retry:1:2 tried:1:2:draw step:1:-1 steps:1:20 add:1:expert:0
    daily deal:2027-01-04 deal-move:2027-01-04:7:draw deal-pick:2027-01-04:7:A:3-6A
    deal-review:2027-01-04:1 deal-best:2027-01-04:1 deal-share:2027-01-04 deal-watch:2027-01-04:1
    deal-table:2027-01-04:week:all:2 deal-list:2027-01-04:day:1
    deal-retry:2027-01-04:1 deal-retry:2027-01-04:1:draw
    count:1:7 idea:room ideas:hold idea-at:hold:1 idea-tried:hold:1:draw progress practise
    practised:1:2:3:draw revealed:1:2:3
"""


def test_the_python_interface():
    assert app.__all__ == ["create_bot"]
    assert settings.__all__ == ["Settings", "SettingsError", "load_settings"]


def test_slash_commands_keep_their_options():
    tree = app.create_bot(settings.Settings("token")).tree
    commands = {c.qualified_name: c for c in tree.walk_commands() if c.parent}
    for name, options in COMMANDS.items():
        assert set(options.split()) <= {option.name for option in commands[name].parameters}


def test_posted_buttons_still_have_a_handler_that_takes_their_arguments():
    for button in BUTTONS.split():
        verb, *arguments = button.split(":")
        assert len(VERBS[verb].read(arguments)) == len(arguments)
