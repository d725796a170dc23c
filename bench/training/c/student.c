/* Duels of the student, with any worth for each idea. Mirrors bot/computer/student.py. */
#include "table.h"

/* The last is an idea that was dropped: keeping an end that only one's own tiles fit. */
typedef struct { int room, hold, block, shed, read, answer, guard, reserve; } Worth;

static bool is_lighter(Tiles hand, Tiles unseen, int dealt) {
    return count_pips(hand) * COUNT(unseen) < (COUNT(unseen) - 2 * dealt) * count_pips(unseen);
}

static int merit(const Table *table, const Lay *lay, Tiles unlikely, Worth worth) {
    Board board = table->board;
    Tiles hand = table->hands[table->turn], unseen = table->off_table ^ hand;
    int stock = stock_size(table), total = lay ? worth.shed * PIPS[lay->tile] : -worth.hold;
    if (lay) lay_on(&board, *lay), hand ^= BIT(lay->tile);
    if (!hand) return 1000;
    if (worth.block && !(board.playable & (hand | unseen)))
        return total + (is_lighter(hand, unseen, stock / 2) ? worth.block : -worth.block);

    Lay replies[MAX_MOVES];
    Tiles fitting = board.playable & unseen, unanswered = 0;
    bool is_trap = false, has_reserve = false;
    for (int each = list_lays(&board, unseen, replies); each--;) {
        Board next = board;
        Tiles reply = BIT(replies[each].tile), rest = unseen ^ reply;
        lay_on(&next, replies[each]);
        if (!(next.playable & hand)) unanswered |= reply;
        if (!(next.playable & (hand | rest)) && COUNT(table->hands[!table->turn]) > 1)
            is_trap |= !is_lighter(hand, rest, (stock + 1) / 2);
    }
    for (int side = 0; side < 2; side++) {
        Tiles fits = board.fits[side][LEFT] | board.fits[side][RIGHT];
        has_reserve |= fits & hand && !(fits & unseen);
    }
    total += worth.read * COUNT(stock ? fitting & unlikely : 0) - worth.room * COUNT(fitting);
    total += worth.reserve * has_reserve - worth.guard * is_trap;
    return total - worth.answer * COUNT(unanswered);
}

/* The student is in the first seat. `heaviest` breaks ties by the order of the tiles in `whims`. */
static void play_round(Table *table, const uint8_t *deal, const uint8_t *whims, Worth worth) {
    Tiles declined = 0;
    for (begin_round(table, deal); !table->round_over;) {
        Lay lays[MAX_MOVES];
        int count = legal_lays(table, lays), choice = 0, best = -1000000;
        int moves = count + (count && !table->turn && may_decline(table));
        for (int move = 0; move < moves; move++) {
            Lay *lay = move < count ? &lays[move] : NULL;
            int value = !table->turn ? merit(table, lay, declined, worth)
                : TILES * PIPS[lay->tile] + whims[(lay->tile + 7 * (2 * lay->side + lay->bend)) % TILES];
            if (value > best) best = value, choice = move;
        }
        if (table->turn && !count) declined |= table->board.playable;
        play(table, choice);
    }
}

/* Plays one round of each match, and adds its points to the scores. */
void play_rounds(int count, const uint8_t (*deals)[TILES], const uint8_t (*whims)[TILES],
                 const Worth *worth, int (*scores)[SEATS]) {
    for (int each = 0; each < count; each++) {
        Table table = {0};
        play_round(&table, deals[each], whims[each], *worth);
        for (int seat = 0; seat < SEATS; seat++) scores[each][seat] += table.scores[seat];
    }
}
