/* Many matches at once, stopping wherever the network has a choice. Called by simulator.py. */
#include "describe.h"

/* Who sits in the second seat. The first is always the network's. */
enum { NETWORK, HEAVIEST, RANDOM };

typedef struct { int two_sided, target, rival, always_lay; } Setup;

typedef struct {
    Table table;
    int rival;
    uint64_t random;
} Game;

static uint32_t random_below(Game *game, uint32_t limit) {
    game->random = game->random * 6364136223846793005u + 1442695040888963407u;
    return (game->random >> 32) * limit >> 32;
}

static int scripted_move(Game *game, const Lay *lays, int count) {
    int choice = 0, best = -1, ties = 0;
    for (int move = 0; move < count; move++) {
        int merit = game->rival == HEAVIEST ? PIPS[lays[move].tile] : 0;
        if (merit > best) best = merit, ties = 0;
        if (merit == best && random_below(game, ++ties) == 0) choice = move;
    }
    return choice;
}

/* Plays forced and scripted moves. Returns the number of lays on offer, or 0 at the round's end. */
static int advance(Game *game, Lay *lays) {
    while (!game->table.round_over) {
        int count = legal_lays(&game->table, lays);
        bool has_choice = count + may_decline(&game->table) > 1;
        if (has_choice && (game->table.turn == 0 || game->rival == NETWORK)) return count;
        play(&game->table, scripted_move(game, lays, count));
    }
    return 0;
}

static void to_bfloat16(const float *values, int count, uint16_t *rounded) {
    for (int each = 0; each < count; each++) {
        uint32_t bits;
        memcpy(&bits, values + each, sizeof bits);
        rounded[each] = (bits + 0x8000) >> 16;
    }
}

size_t game_size(void) { return sizeof(Game); }

void set_up(Game *games, int count, const Setup *setups, const uint64_t *seeds) {
    for (int each = 0; each < count; each++) {
        Setup setup = setups[each];
        Table table = {setup.two_sided, setup.target, setup.always_lay};
        games[each] = (Game){table, setup.rival, seeds[each]};
    }
}

void deal(Game *games, int count, const uint8_t (*deals)[TILES], const int (*scores)[SEATS]) {
    for (int each = 0; each < count; each++) {
        memcpy(games[each].table.scores, scores[each], sizeof *scores);
        begin_round(&games[each].table, deals[each]);
    }
}

/* Lists each waiting decision as (game, seat, moves), with a row per move. Returns how many. */
int ask(Game *games, int count, int (*decisions)[3], uint16_t (*features)[FEATURES],
        uint16_t (*secrets)[SECRETS]) {
    int waiting = 0;
    for (int each = 0; each < count; each++) {
        Lay lays[MAX_MOVES];
        int lay_count = advance(&games[each], lays);
        if (!lay_count) continue;
        Outlook outlook = outlook_of(&games[each].table);
        int moves = lay_count + may_decline(&games[each].table);
        for (int move = 0; move < moves; move++) {
            float seen[FEATURES] = {0}, hidden[SECRETS] = {0};
            describe(&outlook, move < lay_count ? &lays[move] : NULL, seen, hidden);
            hidden[SECRETS - 2] = games[each].rival == NETWORK;
            hidden[SECRETS - 1] = games[each].rival == RANDOM;
            to_bfloat16(seen, FEATURES, *features++);
            to_bfloat16(hidden, SECRETS, *secrets++);
        }
        int *decision = decisions[waiting++];
        decision[0] = each, decision[1] = games[each].table.turn, decision[2] = moves;
    }
    return waiting;
}

void answer(Game *games, int count, const int (*decisions)[3], const int *moves) {
    for (int each = 0; each < count; each++) play(&games[decisions[each][0]].table, moves[each]);
}

void read_scores(const Game *games, int count, int (*scores)[SEATS]) {
    for (int each = 0; each < count; each++)
        memcpy(scores[each], games[each].table.scores, sizeof *scores);
}
