/* The chain as bit sets. Mirrors bot/computer/board.py. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TILES = 28, NUMBERS = 7, JOINTS = 1024, MAX_MOVES = 32 };
enum { LEFT, RIGHT };

typedef uint32_t Tiles;

#define BIT(tile) ((Tiles)1 << (tile))
#define COUNT(tiles) __builtin_popcount(tiles)
#define EACH_TILE(tile, tiles) \
    for (Tiles left_ = (tiles), tile; left_ && (tile = __builtin_ctz(left_), 1); left_ &= left_ - 1)

typedef struct { int joint, heading; } Pose;
typedef struct { int tile, side, bend; } Lay;

typedef struct {
    uint64_t joints[JOINTS / 64];
    Pose poses[2];
    int numbers[2];
    Tiles fits[2][2]; /* by side and bend */
    Tiles playable;
    bool two_sided;
} Board;

static int LOW[TILES], HIGH[TILES], PIPS[TILES];
static Tiles SHOWING[NUMBERS], BENDING[NUMBERS][2], JOINING[NUMBERS][NUMBERS];
static Tiles DOUBLES, HEAVIER[TILES];

__attribute__((constructor)) static void list_tiles(void) {
    for (int low = 0, tile = 0; low < NUMBERS; low++)
        for (int high = low; high < NUMBERS; high++, tile++) {
            LOW[tile] = low, HIGH[tile] = high, PIPS[tile] = low + high;
            SHOWING[low] |= BIT(tile), SHOWING[high] |= BIT(tile);
            BENDING[low][RIGHT] |= BIT(tile), BENDING[high][LEFT] |= BIT(tile);
            JOINING[low][high] = JOINING[high][low] = BIT(tile);
            if (low == high) DOUBLES |= BIT(tile);
        }
    for (int tile = 0; tile < TILES; tile++)
        for (int other = 0; other < TILES; other++)
            if (PIPS[other] > PIPS[tile]) HEAVIER[tile] |= BIT(other);
}

static int count_pips(Tiles tiles) {
    int pips = 0;
    EACH_TILE(tile, tiles) pips += PIPS[tile];
    return pips;
}

static inline Pose pose_after(Pose pose, int bend) {
    static const int STEPS[6] = {1, 32, 31, -1, -32, -31};
    static const int TURNED[2][6] = {{1, 2, 3, 4, 5, 0}, {5, 0, 1, 2, 3, 4}};
    int chord = TURNED[bend][pose.heading];
    return (Pose){(pose.joint + STEPS[chord]) & (JOINTS - 1), TURNED[bend][chord]};
}

static inline bool is_taken(const Board *board, int joint) {
    return board->joints[joint / 64] >> joint % 64 & 1;
}

static inline void take(Board *board, int joint) {
    board->joints[joint / 64] |= 1ull << joint % 64;
}

static inline void find_fits(Board *board) {
    bool is_ring = board->poses[0].joint == board->poses[1].joint;
    board->playable = 0;
    for (int side = 0; side < 2; side++)
        for (int bend = 0; bend < 2; bend++) {
            int number = board->numbers[side], far = pose_after(board->poses[side], bend).joint;
            Tiles fits = board->two_sided ? SHOWING[number] : BENDING[number][bend];
            if (far == board->poses[!side].joint) fits &= JOINING[number][board->numbers[!side]];
            else if (is_ring || is_taken(board, far)) fits = 0;
            board->playable |= board->fits[side][bend] = fits;
        }
}

static Board board_opened_with(int tile, bool two_sided) {
    Board board = {
        .poses = {{0, 3}, pose_after((Pose){0, 0}, RIGHT)},
        .numbers = {LOW[tile], HIGH[tile]},
        .two_sided = two_sided,
    };
    take(&board, board.poses[0].joint), take(&board, board.poses[1].joint);
    find_fits(&board);
    return board;
}

static inline void lay_on(Board *board, Lay lay) {
    board->poses[lay.side] = pose_after(board->poses[lay.side], lay.bend);
    board->numbers[lay.side] = PIPS[lay.tile] - board->numbers[lay.side];
    take(board, board->poses[lay.side].joint);
    find_fits(board);
}

/* Lists the lays in the engine's order, and returns how many there are. */
static inline int list_lays(const Board *board, Tiles tiles, Lay *lays) {
    int count = 0;
    EACH_TILE(tile, tiles & board->playable)
        for (int way = 0; way < 4; way++) {
            lays[count] = (Lay){tile, way / 2, way % 2};
            count += board->fits[way / 2][way % 2] >> tile & 1;
        }
    return count;
}
