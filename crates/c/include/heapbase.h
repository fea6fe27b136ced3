/* heapbase: exact values and best moves of heap games, from tables made by `heapbase generate`,
 * `heapbase prove` and `heapbase quotient`.
 *
 * Two sets of calls. The narrow calls take piles below 2^32, and tell a win from a loss. The wide
 * calls, whose names end in _at, also have piles up to 2^63 - 1, state, a side to move, draws and
 * scores. Both sets work on every kind of table. Where an answer does not fit a narrow call's
 * structures, that call gives HEAPBASE_NEEDS_WIDE.
 *
 * Positions. A position is `count` pile sizes; `piles` may be NULL if `count` is 0. Heaps come in
 * any order, with or without zeros. A row of Waldo Nim or Chomp must not rise, and may end in zeros.
 * A line, a ring or a fixed number of heaps has all its places, the empty ones too.
 *
 * Errors. A call that can fail returns a status, and ends with `message` and `message_size`: your
 * buffer for a description in UTF-8, or NULL and 0. It names the file and, where generating a table
 * helps, the command. It always ends in a NUL, is empty on success, and ends in "..." if it was cut
 * to fit. A failed call writes nothing else, except where stated. A NULL that is not allowed here
 * gives HEAPBASE_NULL_POINTER. The library never prints or exits on bad input.
 *
 * Threads. There is no global state. Any number of threads may use one source at once, each with
 * its own outputs. Only heapbase_close must not overlap another call on the same source.
 *
 * Memory. All buffers are yours, and none is remembered after a call. Text that a call points to
 * belongs to the source, and lasts until heapbase_close.
 *
 * Files. An open table's file may be deleted or generated again, and the source keeps answering. If
 * another program writes over the file, calls give HEAPBASE_CHANGED: a probe and its moves notice another
 * header, and heapbase_best_line and heapbase_changed notice any write. A cut that none of them has
 * seen, such as one in the middle of a read, ends the process with a bus error.
 *
 * Later versions keep these functions, numbers and structures as they are. They may add functions,
 * statuses and metrics.
 */
#ifndef HEAPBASE_H
#define HEAPBASE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One of the numbers below. Take any that you do not know as a failure. */
typedef int32_t heapbase_status;

enum {
    HEAPBASE_OK = 0,
    HEAPBASE_NULL_POINTER = 1,     /* A pointer that is needed is NULL. */
    HEAPBASE_INVALID_REQUEST = 2,  /* A play, metric, count or text makes no sense. */
    HEAPBASE_BUFFER_TOO_SMALL = 3, /* The answer does not fit, and says what it needs. */
    HEAPBASE_INTERNAL = 4,         /* A bug in heapbase. */
    HEAPBASE_IO = 5,               /* A file or folder could not be read. */
    HEAPBASE_NOT_A_TABLE = 6,      /* The file is something other than a table. */
    HEAPBASE_DAMAGED = 7,          /* The table is cut short, or fails a checksum. */
    HEAPBASE_UNSUPPORTED = 8,      /* The table needs a later version of heapbase. */
    HEAPBASE_OUTSIDE_TABLE = 9,    /* The position lies outside the table, or all in the folder. */
    HEAPBASE_NO_TABLE = 10,        /* The folder has no table of that game, play and metric. */
    HEAPBASE_UNKNOWN_GAME = 11,    /* No built-in game, and no table in the folder, has that name. */
    HEAPBASE_RISING_ROW = 12,      /* The game is played on a row, and this one rises. */
    HEAPBASE_BAD_POSITION = 13,    /* The game's rules allow no such position. */
    HEAPBASE_RULES_UNKNOWN = 14,   /* A table of a user's program has values but no moves. */
    HEAPBASE_WRONG_GAME = 15,      /* The rule file has been edited since the table was made. */
    HEAPBASE_TOO_MANY_MOVES = 16,  /* Over 2,000,000 moves, or 32,000,000 piles in them. */
    HEAPBASE_CHANGED = 17,         /* The open file has been cut or written over. Open it again. */
    HEAPBASE_AMBIGUOUS_GAME = 18,  /* More than one game in the folder has that name. */
    HEAPBASE_NEEDS_WIDE = 19,      /* The answer has a draw, a lead, state, sides or a huge pile. */
    HEAPBASE_UNBOUNDED = 20,       /* The table is a theorem, whose positions have no end. */
    HEAPBASE_TOO_LARGE = 21        /* The answer needs more memory than there is. */
};

enum {
    HEAPBASE_LOSS = 0,
    HEAPBASE_WIN = 1,
    HEAPBASE_DRAW = 2 /* Play never ends, or the scores are level. Only the wide calls give it. */
};

enum {
    HEAPBASE_PLAY_DEFAULT = 0, /* The game's own. */
    HEAPBASE_PLAY_MISERE = 1,  /* Whoever moves last loses. */
    HEAPBASE_PLAY_NORMAL = 2,  /* Whoever moves last wins. */
    HEAPBASE_PLAY_SCORE = 3    /* Whoever scores more points wins. */
};

enum {
    HEAPBASE_METRIC_ANY = 0,        /* Margin is preferred, then remoteness, then Grundy values. */
    HEAPBASE_METRIC_MARGIN = 1,     /* The counters that the winner picks up from here on. */
    HEAPBASE_METRIC_OUTCOME = 2,    /* The outcome alone. */
    HEAPBASE_METRIC_REMOTENESS = 3, /* Moves to the end, the winner hurrying, the loser delaying. */
    HEAPBASE_METRIC_GRUNDY = 4,     /* The Grundy value. Misere Grundy values do not add by xor. */
    HEAPBASE_METRIC_LEAD = 5        /* The player's points from here on, less the opponent's. */
};

enum {
    HEAPBASE_TURN_DEFAULT = 0, /* Left, if the game has sides. */
    HEAPBASE_TURN_LEFT = 1,
    HEAPBASE_TURN_RIGHT = 2
};

/* One table, or the tables of one game in a folder. */
typedef struct heapbase_source heapbase_source;

typedef struct heapbase_value {
    int32_t outcome; /* HEAPBASE_WIN or HEAPBASE_LOSS, for the player to move. */
    int32_t metric;  /* What `amount` is. */
    uint64_t amount; /* The margin, remoteness or Grundy value; 0 in an outcome table. */
} heapbase_value;

typedef struct heapbase_move {
    /* The counters taken, from all piles together. */
    uint64_t take;
    /* For the player who makes the move. A margin counts this move's take if that player wins, a
     * remoteness counts this move, and a Grundy value is that of the position left. */
    heapbase_value value;
    /* The position left, in the order given; it points into the list's `piles`. An emptied heap
     * stays as 0, and an emptied pile leaves a row. The further parts of a split heap follow the
     * heaps given, so `to_count` can exceed `count`. */
    const uint32_t *to;
    size_t to_count;
} heapbase_move;

/* Your buffers for some moves. You set the first four fields; a buffer of capacity 0 may be NULL.
 * A call sets the last two to what the answer takes, both on HEAPBASE_OK and on
 * HEAPBASE_BUFFER_TOO_SMALL. The position asked about may lie in `piles`. */
typedef struct heapbase_move_list {
    heapbase_move *moves;
    size_t move_capacity;
    uint32_t *piles;
    size_t pile_capacity;
    size_t move_count;
    size_t pile_count;
} heapbase_move_list;

/* One number of a game's state, with the name that it has in the rule file. */
typedef struct heapbase_state {
    const char *name;
    int64_t value;
} heapbase_state;

/* A position for the wide calls. An array of count 0 may be NULL. State that you leave out has its
 * value at the opening. */
typedef struct heapbase_position {
    const int64_t *piles;
    size_t pile_count;
    const heapbase_state *state;
    size_t state_count;
    int32_t turn; /* HEAPBASE_TURN_DEFAULT in a game without sides. */
} heapbase_position;

typedef struct heapbase_wide_value {
    int32_t outcome; /* HEAPBASE_WIN, HEAPBASE_LOSS or HEAPBASE_DRAW, for the player to move. */
    int32_t metric;  /* What `amount` is. A draw has no remoteness, and says HEAPBASE_METRIC_OUTCOME. */
    int64_t amount;  /* The margin, remoteness, Grundy value or lead; 0 with the outcome alone. */
} heapbase_wide_value;

typedef struct heapbase_wide_move {
    /* By how much the move lowers the total, or raises it; UINT64_MAX for that much or more. At least
     * one of the two is 0. */
    uint64_t take;
    uint64_t add;
    /* The points that the move scores; 0 unless play is for a score. */
    int64_t score;
    /* As in heapbase_move. A lead counts this move's points. */
    heapbase_wide_value value;
    /* The position left, with all its state, ready for the next call. The piles stand as in
     * heapbase_move. The arrays lie in the list's buffers. */
    heapbase_position to;
} heapbase_wide_move;

/* Your buffers for some wide moves. You set the first six fields; a buffer of capacity 0 may be NULL.
 * A call sets the last four, both on HEAPBASE_OK and on HEAPBASE_BUFFER_TOO_SMALL. The position asked
 * about may lie in these buffers. */
typedef struct heapbase_wide_list {
    heapbase_wide_move *moves;
    size_t move_capacity;
    int64_t *piles;
    size_t pile_capacity;
    heapbase_state *state;
    size_t state_capacity;
    size_t move_count;
    size_t pile_count;
    size_t state_count;
    int32_t incomplete; /* 1 if heapbase_winning_at may have left winning moves out, and else 0. */
} heapbase_wide_list;

/* What a table is of. */
typedef struct heapbase_info {
    const char *game;   /* Such as "subtract:1,3,4". */
    const char *extent; /* Which positions the table has, in words, such as "3x30" for that box. */
    int32_t play;
    int32_t metric;
    int32_t has_sides;  /* 1 if the two players have different moves, and else 0. */
    int32_t unbounded;  /* 1 if the table is a theorem, whose positions have no end, and else 0. */
    size_t state_count; /* How many numbers a position's state has. */
    int64_t piles;      /* The most piles in a stored position; -1 if the table states no bound. */
    int64_t height;     /* The largest pile in a stored position; -1 if the table states no bound. */
    uint64_t positions; /* As from heapbase_positions. */
} heapbase_info;

/* The library's version, such as "0.1.0". The text is static. */
const char *heapbase_version(void);

/* A status's stable name, such as "outside_table", or "unknown". The text is static. */
const char *heapbase_status_name(heapbase_status status);

/* Opens a table file, reading its header alone. On failure `*source` is set to NULL.
 * A path is any bytes on Unix, and UTF-8 elsewhere. */
heapbase_status heapbase_open_table(const char *path, heapbase_source **source, char *message,
                                    size_t message_size);

/* Opens the tables of `game`, such as "nim" or "subtract:1,3,4", that the folder has now. Each
 * position is answered by the smallest that holds it, so a missing table is reported by the probe.
 * Files that cannot be opened are passed over. The name of a user's game is refused if it means two
 * games, or if its rule file has been edited. On failure `*source` is set to NULL. */
heapbase_status heapbase_open_folder(const char *path, const char *game, int32_t play, int32_t metric,
                                     heapbase_source **source, char *message, size_t message_size);

/* Frees a source. As with free(), NULL is allowed. */
void heapbase_close(heapbase_source *source);

/* Sets `*changed` to 1 if opening the source again would find something new, such as a table that
 * has been generated again, and else to 0. Gives HEAPBASE_CHANGED if an open file has been cut or
 * written over. It is safe after a cut, so call it before each batch of probes. */
heapbase_status heapbase_changed(const heapbase_source *source, int32_t *changed, char *message,
                                 size_t message_size);

/* The value of a position. On success it takes no lock and makes no system call, and in a table of a
 * whole domain it allocates nothing. */
heapbase_status heapbase_probe(const heapbase_source *source, const uint32_t *piles, size_t count,
                               heapbase_value *value, char *message, size_t message_size);

/* Every move, best first. Ties go to the smaller take, then to the lesser `to`. */
heapbase_status heapbase_moves(const heapbase_source *source, const uint32_t *piles, size_t count,
                               heapbase_move_list *list, char *message, size_t message_size);

/* The first of those moves alone, however many there are; none if the game is over. */
heapbase_status heapbase_best_move(const heapbase_source *source, const uint32_t *piles, size_t count,
                                   heapbase_move_list *list, char *message, size_t message_size);

/* The game to its end, each player in turn making the best move. */
heapbase_status heapbase_best_line(const heapbase_source *source, const uint32_t *piles, size_t count,
                                   heapbase_move_list *list, char *message, size_t message_size);

/* How many positions a table holds; UINT64_MAX for that many or more. In a folder, it is the table
 * that answers for the position. A source that is one table ignores the position: pass NULL and 0. */
heapbase_status heapbase_positions(const heapbase_source *source, const uint32_t *piles, size_t count,
                                   uint64_t *positions, char *message, size_t message_size);

/* The same count, however large, as decimal digits and a NUL. `*size` is the size of `digits`, which
 * may be NULL if that is 0. Both on HEAPBASE_OK and on HEAPBASE_BUFFER_TOO_SMALL, `*size` is set to
 * the bytes that the count takes. A theorem has no count, and gives HEAPBASE_UNBOUNDED. */
heapbase_status heapbase_exact_positions(const heapbase_source *source, const uint32_t *piles, size_t count,
                                         char *digits, size_t *size, char *message, size_t message_size);

/* Describes a table. In a folder, it is the table that answers for the position. A source that is one
 * table ignores the position, which may then be NULL. */
heapbase_status heapbase_info_at(const heapbase_source *source, const heapbase_position *position,
                                 heapbase_info *info, char *message, size_t message_size);

/* The value of a position. */
heapbase_status heapbase_probe_at(const heapbase_source *source, const heapbase_position *position,
                                  heapbase_wide_value *value, char *message, size_t message_size);

/* Every move, best first: wins, then draws, then losses. Gives HEAPBASE_OUTSIDE_TABLE if a search found
 * the position's value without the value of every move. */
heapbase_status heapbase_moves_at(const heapbase_source *source, const heapbase_position *position,
                                  heapbase_wide_list *list, char *message, size_t message_size);

/* The winning moves, best first. Where the position has too many moves to list, they are at most 1,000,
 * and a theorem finds them without trying each move. */
heapbase_status heapbase_winning_at(const heapbase_source *source, const heapbase_position *position,
                                    heapbase_wide_list *list, char *message, size_t message_size);

/* A best move; none if the game is over. Where the moves are too many to try and all of them lose, it
 * is any move. */
heapbase_status heapbase_best_move_at(const heapbase_source *source, const heapbase_position *position,
                                      heapbase_wide_list *list, char *message, size_t message_size);

/* The game to its end, each player in turn making the best move. The line of a game that never ends
 * stops at the first position that comes twice. */
heapbase_status heapbase_best_line_at(const heapbase_source *source, const heapbase_position *position,
                                      heapbase_wide_list *list, char *message, size_t message_size);

#ifdef __cplusplus
}
#endif

#endif
