/* A match of two players under no_stalling. Mirrors bot/engine and bot/computer/clues.py. */
#pragma once

#include <string.h>

#include "board.h"

enum { SEATS = 2, HAND_SIZE = 7, NO_TILE = -1 };

typedef struct { Tiles declined, outweighed; } Slot;

typedef struct {
    Slot slots[TILES]; /* one per tile held, oldest first */
    int size;
    bool draws_by_choice, lays_light_tiles;
} Clues;

typedef struct {
    int two_sided, target;
    int always_lay; /* how many seats, from the first, lay whenever they can: both is must_lay */
    int scores[SEATS];
    Board board;
    Tiles hands[SEATS], off_table;
    Clues clues[SEATS];
    uint8_t deal[TILES];
    int dealt, turn, drawn, idle_passes;
    bool round_over;
} Table;

static int stock_size(const Table *table) { return TILES - table->dealt; }

static int opening_rank(int tile) {
    return (LOW[tile] == HIGH[tile]) * 1000 + PIPS[tile] * 10 + HIGH[tile];
}

static void begin_round(Table *table, const uint8_t *deal) {
    int first = 0;
    memcpy(table->deal, deal, TILES);
    memset(table->hands, 0, sizeof table->hands);
    table->dealt = HAND_SIZE * SEATS;
    for (int place = 0; place < table->dealt; place++) {
        table->hands[place / HAND_SIZE] |= BIT(deal[place]);
        if (opening_rank(deal[place]) > opening_rank(deal[first])) first = place;
    }
    int opening = deal[first], opener = first / HAND_SIZE;
    Tiles outranking = 0;
    for (int tile = 0; tile < TILES; tile++)
        if (opening_rank(tile) > opening_rank(opening)) outranking |= BIT(tile);
    for (int seat = 0; seat < SEATS; seat++) {
        table->clues[seat] = (Clues){.size = HAND_SIZE - (seat == opener)};
        for (int slot = 0; slot < HAND_SIZE; slot++)
            table->clues[seat].slots[slot].declined = outranking;
    }
    table->hands[opener] ^= BIT(opening);
    table->off_table = (BIT(TILES) - 1) ^ BIT(opening);
    table->board = board_opened_with(opening, table->two_sided);
    table->turn = !opener;
    table->drawn = NO_TILE, table->idle_passes = 0, table->round_over = false;
}

/* The moves are these lays and then, if may_decline, draw if that is allowed or else pass. */
static int legal_lays(const Table *table, Lay *lays) {
    Tiles tiles = table->drawn == NO_TILE ? table->hands[table->turn] : BIT(table->drawn);
    return list_lays(&table->board, tiles, lays);
}

static bool always_lays(const Table *table) { return table->turn < table->always_lay; }

static bool may_decline(const Table *table) {
    return !always_lays(table) && table->idle_passes < SEATS;
}

static bool can_draw(const Table *table) { return table->drawn == NO_TILE && stock_size(table); }

static void note_declined(Clues *clues, Tiles playable) {
    for (int slot = 0; slot < clues->size; slot++) clues->slots[slot].declined |= playable;
}

static void note_laid(Clues *clues, int tile, Tiles playable) {
    Slot *slots = clues->slots;
    int slot = 0;
    while (slot < clues->size && (slots[slot].declined | slots[slot].outweighed) & BIT(tile))
        slot++;
    if (slot == clues->size) {
        clues->lays_light_tiles = true;
        for (slot = 0; slot < clues->size && slots[slot].declined & BIT(tile);) slot++;
    }
    if (slot == clues->size) clues->draws_by_choice = true, slot--;
    memmove(slots + slot, slots + slot + 1, (--clues->size - slot) * sizeof *slots);
    for (slot = 0; slot < clues->size; slot++) slots[slot].outweighed |= playable & HEAVIER[tile];
}

static void win_round(Table *table, int winner) {
    table->scores[winner] += count_pips(table->hands[!winner]);
    table->round_over = true;
}

static void block_round(Table *table) {
    for (int seat = table->turn; stock_size(table); seat = !seat)
        table->hands[seat] |= BIT(table->deal[table->dealt++]);
    int lead = count_pips(table->hands[1]) - count_pips(table->hands[0]);
    if (lead) win_round(table, lead < 0);
    table->round_over = true;
}

static void end_turn(Table *table, int idle_passes) {
    table->turn = !table->turn;
    table->drawn = NO_TILE, table->idle_passes = idle_passes;
}

/* Makes the legal move with this index. */
static void play(Table *table, int move) {
    Lay lays[MAX_MOVES];
    int seat = table->turn;
    Clues *clues = &table->clues[seat];
    if (move < legal_lays(table, lays)) {
        int tile = lays[move].tile;
        if (table->drawn == NO_TILE) note_laid(clues, tile, table->board.playable);
        else clues->size--;
        table->hands[seat] ^= BIT(tile), table->off_table ^= BIT(tile);
        lay_on(&table->board, lays[move]);
        end_turn(table, 0);
        if (!table->hands[seat]) win_round(table, seat);
        else if (!(table->board.playable & table->off_table)) block_round(table);
        return;
    }
    note_declined(clues, table->board.playable);
    if (can_draw(table)) {
        table->drawn = table->deal[table->dealt++];
        table->hands[seat] |= BIT(table->drawn);
        clues->slots[clues->size++] = (Slot){0};
    } else {
        end_turn(table, table->drawn == NO_TILE ? table->idle_passes + 1 : 0);
    }
}
