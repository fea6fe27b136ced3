/* Prints as JSON all that the C interface says of one position, for conformance.py.
 *
 *     probe narrow|wide PATH GAME PLAY METRIC TURN [PILE | NAME=VALUE]...
 *
 * With an empty GAME, PATH is a table file. An empty PLAY, METRIC or TURN is the default. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <heapbase.h>

#define FIRST_NUMBER 7
#define MOST_NUMBERS 64
#define COUNT(array) (sizeof array / sizeof *array)

typedef heapbase_status lister(const heapbase_source *, const uint32_t *, size_t, heapbase_move_list *,
                               char *, size_t);
typedef heapbase_status wide_lister(const heapbase_source *, const heapbase_position *, heapbase_wide_list *,
                                    char *, size_t);

static const char *const PLAYS[] = {
    [HEAPBASE_PLAY_DEFAULT] = "",
    [HEAPBASE_PLAY_MISERE] = "misere",
    [HEAPBASE_PLAY_NORMAL] = "normal",
    [HEAPBASE_PLAY_SCORE] = "score",
};
static const char *const METRICS[] = {
    [HEAPBASE_METRIC_ANY] = "",
    [HEAPBASE_METRIC_MARGIN] = "margin",
    [HEAPBASE_METRIC_OUTCOME] = "outcome",
    [HEAPBASE_METRIC_REMOTENESS] = "remoteness",
    [HEAPBASE_METRIC_GRUNDY] = "grundy",
    [HEAPBASE_METRIC_LEAD] = "lead",
};
static const char *const TURNS[] = {
    [HEAPBASE_TURN_DEFAULT] = "",
    [HEAPBASE_TURN_LEFT] = "left",
    [HEAPBASE_TURN_RIGHT] = "right",
};
static const char *const OUTCOMES[] = {
    [HEAPBASE_LOSS] = "loss",
    [HEAPBASE_WIN] = "win",
    [HEAPBASE_DRAW] = "draw",
};

static char message[4096];

static int32_t number_of(const char *name, const char *const *names, int32_t count) {
    while (count-- > 0 && strcmp(name, names[count]) != 0) continue;
    return count;
}

static void print_value(int32_t outcome, int32_t metric, int64_t amount) {
    printf("\"outcome\": \"%s\"", OUTCOMES[outcome]);
    if (metric != HEAPBASE_METRIC_OUTCOME) printf(", \"%s\": %" PRId64, METRICS[metric], amount);
}

/* Asks once for the sizes, and again with buffers of exactly those. */
static heapbase_status print_list(const char *name, lister *ask, const heapbase_source *source,
                                  const uint32_t *piles, size_t count) {
    heapbase_move_list list = {0};
    heapbase_status status = ask(source, piles, count, &list, NULL, 0);
    if (status == HEAPBASE_BUFFER_TOO_SMALL) {
        list.moves = calloc(list.move_capacity = list.move_count, sizeof *list.moves);
        list.piles = calloc(list.pile_capacity = list.pile_count, sizeof *list.piles);
        status = ask(source, piles, count, &list, NULL, 0);
    }
    if (status != HEAPBASE_OK) {
        printf(", \"%s_error\": \"%s\"", name, heapbase_status_name(status));
    } else {
        printf(", \"%s\": [", name);
        for (size_t i = 0; i < list.move_count; i++) {
            heapbase_move move = list.moves[i];
            printf("%s{\"take\": %" PRIu64 ", \"to\": [", i ? ", " : "", move.take);
            for (size_t j = 0; j < move.to_count; j++) printf("%s%" PRIu32, j ? ", " : "", move.to[j]);
            printf("], ");
            print_value(move.value.outcome, move.value.metric, (int64_t)move.value.amount);
            printf("}");
        }
        printf("]");
    }
    free(list.moves);
    free(list.piles);
    return status;
}

static void print_wide_move(heapbase_wide_move move) {
    printf("{\"take\": %" PRIu64 ", \"add\": %" PRIu64 ", ", move.take, move.add);
    printf("\"score\": %" PRId64 ", \"turn\": \"%s\", \"to\": [", move.score, TURNS[move.to.turn]);
    for (size_t i = 0; i < move.to.pile_count; i++) printf("%s%" PRId64, i ? ", " : "", move.to.piles[i]);
    printf("], \"state\": {");
    for (size_t i = 0; i < move.to.state_count; i++) {
        printf("%s\"%s\": %" PRId64, i ? ", " : "", move.to.state[i].name, move.to.state[i].value);
    }
    printf("}, ");
    print_value(move.value.outcome, move.value.metric, move.value.amount);
    printf("}");
}

static heapbase_status print_wide_list(const char *name, wide_lister *ask, const heapbase_source *source,
                                       const heapbase_position *position) {
    heapbase_wide_list list = {0};
    heapbase_status status = ask(source, position, &list, NULL, 0);
    if (status == HEAPBASE_BUFFER_TOO_SMALL) {
        list.moves = calloc(list.move_capacity = list.move_count, sizeof *list.moves);
        list.piles = calloc(list.pile_capacity = list.pile_count, sizeof *list.piles);
        list.state = calloc(list.state_capacity = list.state_count, sizeof *list.state);
        status = ask(source, position, &list, NULL, 0);
    }
    if (status != HEAPBASE_OK) {
        printf(", \"%s_error\": \"%s\"", name, heapbase_status_name(status));
    } else {
        printf(", \"%s\": [", name);
        for (size_t i = 0; i < list.move_count; i++) {
            printf("%s", i ? ", " : "");
            print_wide_move(list.moves[i]);
        }
        printf("]");
    }
    free(list.moves);
    free(list.piles);
    free(list.state);
    return status;
}

static heapbase_status print_narrow(const heapbase_source *source, const heapbase_position *position) {
    uint32_t piles[MOST_NUMBERS];
    size_t count = position->pile_count;
    for (size_t i = 0; i < count; i++) piles[i] = (uint32_t)position->piles[i];
    heapbase_value value;
    heapbase_status status = heapbase_probe(source, piles, count, &value, message, sizeof message);
    if (status != HEAPBASE_OK) return status;
    printf("\"value\": {");
    print_value(value.outcome, value.metric, (int64_t)value.amount);
    printf("}");
    if (print_list("moves", heapbase_moves, source, piles, count) == HEAPBASE_OK) {
        print_list("best", heapbase_best_move, source, piles, count);
        print_list("line", heapbase_best_line, source, piles, count);
    }
    return HEAPBASE_OK;
}

static heapbase_status print_wide(const heapbase_source *source, const heapbase_position *position) {
    heapbase_wide_value value;
    heapbase_status status = heapbase_probe_at(source, position, &value, message, sizeof message);
    if (status != HEAPBASE_OK) return status;
    printf("\"value\": {");
    print_value(value.outcome, value.metric, value.amount);
    printf("}");
    print_wide_list("winning", heapbase_winning_at, source, position);
    if (print_wide_list("moves", heapbase_moves_at, source, position) == HEAPBASE_OK) {
        print_wide_list("best", heapbase_best_move_at, source, position);
        print_wide_list("line", heapbase_best_line_at, source, position);
    }
    return HEAPBASE_OK;
}

int main(int argc, char **argv) {
    if (argc < FIRST_NUMBER || argc > FIRST_NUMBER + MOST_NUMBERS) return 2;
    const char *path = argv[2], *game = argv[3];
    int32_t play = number_of(argv[4], PLAYS, COUNT(PLAYS)), metric = number_of(argv[5], METRICS, COUNT(METRICS));
    int64_t piles[MOST_NUMBERS];
    heapbase_state state[MOST_NUMBERS];
    heapbase_position position = {piles, 0, state, 0, number_of(argv[6], TURNS, COUNT(TURNS))};
    for (int i = FIRST_NUMBER; i < argc; i++) {
        char *equals = strchr(argv[i], '=');
        if (equals) {
            *equals = '\0';
            state[position.state_count++] = (heapbase_state){argv[i], strtoll(equals + 1, NULL, 10)};
        } else {
            piles[position.pile_count++] = strtoll(argv[i], NULL, 10);
        }
    }

    heapbase_source *source;
    heapbase_status status = *game ? heapbase_open_folder(path, game, play, metric, &source, message, sizeof message)
                                   : heapbase_open_table(path, &source, message, sizeof message);
    printf("{");
    if (status == HEAPBASE_OK) status = (strcmp(argv[1], "wide") == 0 ? print_wide : print_narrow)(source, &position);
    if (status != HEAPBASE_OK) {
        printf("\"error\": \"%s\"", heapbase_status_name(status));
        fputs(message, stderr);
    }
    printf("}\n");
    heapbase_close(source);
    return 0;
}
