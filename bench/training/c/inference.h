/* Where the unseen tiles probably are. Mirrors bot/computer/odds.py. */
#pragma once

#include "table.h"

enum { BALANCING_ROUNDS = 8, LANES = 32 /* TILES, rounded up for vector instructions */ };

typedef struct { float rival[LANES], stock[LANES], rival_pips, stock_pips; } Odds;

static Tiles unseen_tiles(const Table *table) {
    return table->off_table & ~table->hands[table->turn];
}

static void add_up_pips(Odds *odds) {
    for (int tile = 0; tile < TILES; tile++) {
        odds->stock_pips += odds->stock[tile] * PIPS[tile];
        odds->rival_pips += odds->rival[tile] * PIPS[tile];
    }
}

static Odds guess_odds(const Table *table, bool greedy) {
    float doubt = greedy ? 0.01f : 0.25f;
    float weights[TILES + 1][LANES], unseen[LANES], by_row[TILES + 1], by_tile[LANES];
    const Clues *clues = &table->clues[!table->turn];
    int slots = clues->size;
    for (int slot = 0; slot < slots; slot++) {
        Tiles unlikely = clues->slots[slot].declined | (greedy ? clues->slots[slot].outweighed : 0);
        for (int tile = 0; tile < LANES; tile++)
            weights[slot][tile] = unlikely >> tile & 1 ? doubt : 1;
    }
    for (int tile = 0; tile < LANES; tile++) {
        weights[slots][tile] = 1;
        by_tile[tile] = unseen[tile] = unseen_tiles(table) >> tile & 1;
    }
    for (int round = 0; round < BALANCING_ROUNDS; round++) {
        float totals[LANES] = {0};
        for (int row = 0; row <= slots; row++) {
            float total = 0;
            for (int tile = 0; tile < LANES; tile++) total += weights[row][tile] * by_tile[tile];
            by_row[row] = (row < slots ? 1 : stock_size(table)) / total;
            for (int tile = 0; tile < LANES; tile++)
                totals[tile] += by_row[row] * weights[row][tile];
        }
        for (int tile = 0; tile < LANES; tile++) by_tile[tile] = unseen[tile] / totals[tile];
    }
    Odds odds = {0};
    for (int row = 0; row <= slots; row++) {
        float *place = row < slots ? odds.rival : odds.stock;
        for (int tile = 0; tile < LANES; tile++)
            place[tile] += by_row[row] * weights[row][tile] * by_tile[tile];
    }
    add_up_pips(&odds);
    return odds;
}

/* The truth in the form of a guess. Only the critic, which does not ship, is told it. */
static Odds true_odds(const Table *table) {
    Odds odds = {0};
    EACH_TILE(tile, table->hands[!table->turn]) odds.rival[tile] = 1;
    for (int place = table->dealt; place < TILES; place++) odds.stock[table->deal[place]] = 1;
    add_up_pips(&odds);
    return odds;
}
