/* A short look ahead. Mirrors bot/computer/tactics.py. */
#pragma once

#include "board.h"

enum { RUN_DEPTH = 3, TRAITS = 8 };

typedef struct { int length, ends_round, pips; } Run;

static Run best_run(const Board *board, Tiles hand, Tiles unseen, int depth) {
    Run best = {0};
    Lay lays[MAX_MOVES];
    for (int each = 0, count = list_lays(board, hand, lays); each < count; each++) {
        Board after = *board;
        lay_on(&after, lays[each]);
        Tiles rest = hand ^ BIT(lays[each].tile);
        Run run = {0};
        if (!rest || !(after.playable & (rest | unseen))) run.ends_round = 1;
        else if (after.playable & unseen) continue;
        else if (depth > 1) run = best_run(&after, rest, unseen, depth - 1);
        if (run.length + 1 > best.length) best.length = run.length + 1;
        if (run.ends_round) {
            int pips = run.pips + PIPS[lays[each].tile];
            best.ends_round = 1;
            if (pips > best.pips) best.pips = pips;
        }
    }
    return best;
}

/* What would follow if this unseen tile were laid, averaged over the ways to lay it. */
static void reply_traits(const Board *board, int tile, Tiles hand, Tiles unseen, float *traits) {
    Lay lays[MAX_MOVES];
    int count = list_lays(board, BIT(tile), lays);
    unseen ^= BIT(tile);
    for (int trait = 0; trait < TRAITS; trait++) traits[trait] = 0;
    for (int each = 0; each < count; each++) {
        Board after = *board;
        lay_on(&after, lays[each]);
        Run run = best_run(&after, hand, unseen, RUN_DEPTH);
        float found[TRAITS] = {
            1,
            PIPS[tile] / 8.f,
            !(after.playable & (hand | unseen)),
            !(after.playable & hand),
            COUNT(after.playable & hand) / 3.f,
            run.length / 2.f,
            run.ends_round,
            run.pips / 10.f,
        };
        for (int trait = 0; trait < TRAITS; trait++) traits[trait] += found[trait] / count;
    }
}
