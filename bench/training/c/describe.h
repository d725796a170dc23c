/* Each legal move as a row of numbers. Mirrors bot/computer/features.py. */
#pragma once

#include <math.h>

#include "inference.h"
#include "tactics.h"

enum { FEATURES = 242, SECRETS = 64, HORIZON = 100 };

/* What is the same for every move of a decision. */
typedef struct {
    const Table *table;
    Tiles unseen;
    Odds wary, greedy, truth;
} Outlook;

/* Each writer below appends to `*row` and moves it on. */
#define PUT(...)                                  \
    do {                                          \
        float values_[] = {__VA_ARGS__};          \
        memcpy(*row, values_, sizeof values_);    \
        *row += sizeof values_ / sizeof *values_; \
    } while (0)

static void put_all(float **row, const float *values, int count) {
    memcpy(*row, values, count * sizeof *values);
    *row += count;
}

static void put_tiles(float **row, Tiles tiles) {
    for (int tile = 0; tile < TILES; tile++) (*row)[tile] = tiles >> tile & 1;
    *row += TILES;
}

static float squash(float value) { return value / (1 + fabsf(value)); }

static float expected(const float *odds, Tiles tiles) {
    float total = 0;
    EACH_TILE(tile, tiles) total += odds[tile];
    return total;
}

static float points_needed(const Table *table, int seat) {
    return fminf(HORIZON, table->target - table->scores[seat]);
}

static void put_room(float **row, const Board *board, int side, Pose pose, bool open, int depth) {
    for (int bend = 0; bend < 2; bend++) {
        Pose far = pose_after(pose, bend);
        bool is_free = open && !is_taken(board, far.joint);
        PUT(is_free - (open && far.joint == board->poses[!side].joint));
        if (depth > 1) put_room(row, board, side, far, is_free, depth - 1);
    }
}

static void put_ends(float **row, const Outlook *outlook, const Board *board, Tiles hand) {
    int rank[2];
    for (int side = 0; side < 2; side++) {
        Tiles fits = board->fits[side][LEFT] | board->fits[side][RIGHT];
        rank[side] = COUNT(fits & (hand | outlook->unseen)) * NUMBERS + board->numbers[side];
    }
    for (int each = 0, side = rank[1] > rank[0]; each < 2; each++, side = !side) {
        for (int number = 0; number < NUMBERS; number++) PUT(number == board->numbers[side]);
        for (int bend = 0; bend < 2; bend++) {
            Tiles fits = board->fits[side][bend];
            PUT(COUNT(fits & hand) / 2.f, COUNT(fits & outlook->unseen) / 3.f,
                expected(outlook->wary.rival, fits));
        }
        put_room(row, board, side, board->poses[side], true, 3);
    }
}

static void put_weighted(float **row, float traits[][TRAITS], Tiles replies, const float *weights,
                         float scale) {
    float sums[TRAITS] = {0};
    EACH_TILE(tile, replies)
        for (int trait = 0; trait < TRAITS; trait++)
            sums[trait] += scale * weights[tile] * traits[tile][trait];
    put_all(row, sums, TRAITS);
}

static void put_heaviest_reply(float **row, float traits[][TRAITS], Tiles replies,
                               const float *odds) {
    float chances[TILES], none_yet = 1;
    for (Tiles rest = replies; rest;) {
        int heaviest = __builtin_ctz(rest);
        EACH_TILE(tile, rest) if (PIPS[tile] > PIPS[heaviest]) heaviest = tile;
        chances[heaviest] = none_yet * odds[heaviest];
        none_yet -= chances[heaviest];
        rest ^= BIT(heaviest);
    }
    put_weighted(row, traits, replies, chances, 1);
}

static void put_block(float **row, const Table *table, const Odds *odds, int own_pips) {
    int stock = stock_size(table);
    float mean = odds->stock_pips / fmaxf(stock, 1), odd_tile = stock % 2 * mean;
    float own = own_pips + stock / 2 * mean, rival = odds->rival_pips + stock / 2 * mean;
    PUT(squash((rival + odd_tile - own) / 6), squash((rival - odd_tile - own) / 6),
        (rival - own) / 30, squash((rival - points_needed(table, table->turn)) / 10),
        squash((own - points_needed(table, !table->turn)) / 10), odds->rival_pips / 30);
}

static void put_rival(float **row, const Outlook *outlook, Tiles hand, Tiles replies) {
    const Table *table = outlook->table;
    const Clues *clues = &table->clues[!table->turn];
    float stuck = 1;
    EACH_TILE(tile, replies) stuck *= 1 - outlook->wary.rival[tile];
    PUT(clues->size / 5.f, clues->size == 1, clues->size == 2, clues->size == 3,
        squash(clues->size - COUNT(hand)), stuck, COUNT(replies) / 4.f,
        expected(outlook->wary.rival, DOUBLES) / 2, clues->draws_by_choice, clues->lays_light_tiles,
        points_needed(table, !table->turn) / 50);
}

static void put_secrets(float **row, const Outlook *outlook, float traits[][TRAITS], Tiles replies,
                        int own_pips) {
    const Table *table = outlook->table;
    put_all(row, outlook->truth.rival, TILES);
    put_heaviest_reply(row, traits, replies, outlook->truth.rival);
    put_block(row, table, &outlook->truth, own_pips);
    for (int place = table->dealt; place < table->dealt + 2 && place < TILES; place++) {
        PUT(PIPS[table->deal[place]] / 6.f - 1);
        put_weighted(row, traits, replies & BIT(table->deal[place]), outlook->truth.stock, 1);
    }
}

/* Fills FEATURES and SECRETS numbers, which must start as zeros. `lay` is NULL for draw or pass. */
static void describe(const Outlook *outlook, const Lay *lay, float *features, float *secrets) {
    const Table *table = outlook->table;
    Board board = table->board;
    Tiles hand = table->hands[table->turn], unseen = outlook->unseen;
    if (lay) lay_on(&board, *lay), hand ^= BIT(lay->tile);
    Tiles replies = board.playable & unseen;
    int size = COUNT(hand), pips = count_pips(hand), stock = stock_size(table);
    bool draws = !lay && can_draw(table), passes = !lay && !draws;
    float traits[TILES][TRAITS], **row = &features;
    EACH_TILE(tile, replies) reply_traits(&board, tile, hand, unseen, traits[tile]);
    Run run = best_run(&board, hand, unseen, RUN_DEPTH);

    PUT(always_lays(table), table->always_lay == SEATS);
    PUT(table->two_sided, points_needed(table, table->turn) / 50, stock / 7.f,
        stock == 0, stock == 1, stock == 2, stock % 2);
    PUT(draws, passes, table->drawn != NO_TILE, passes && table->idle_passes,
        lay ? PIPS[lay->tile] / 6.f : 0, !(board.playable & (hand | unseen)), !replies);
    PUT(size / 5.f, size == 0, size == 1, size == 2, size == 3, pips / 30.f,
        COUNT(hand & DOUBLES) / 2.f, COUNT(board.playable & hand & DOUBLES),
        COUNT(board.playable & hand) / 3.f, !(board.playable & hand), run.length / 2.f,
        run.ends_round, run.pips / 10.f);
    put_tiles(row, hand);
    put_tiles(row, unseen);
    put_all(row, outlook->wary.rival, TILES);
    put_all(row, outlook->greedy.rival, TILES);
    put_ends(row, outlook, &board, hand);
    put_heaviest_reply(row, traits, replies, outlook->greedy.rival);
    put_weighted(row, traits, replies, outlook->wary.rival, 0.5f);
    put_weighted(row, traits, replies, outlook->wary.stock, 2 / fmaxf(stock, 1));
    put_block(row, table, &outlook->wary, pips);
    put_block(row, table, &outlook->greedy, pips);
    put_rival(row, outlook, hand, replies);
    put_secrets(&secrets, outlook, traits, replies, pips);
}

static Outlook outlook_of(const Table *table) {
    Odds wary = guess_odds(table, false), greedy = guess_odds(table, true);
    return (Outlook){table, unseen_tiles(table), wary, greedy, true_odds(table)};
}
