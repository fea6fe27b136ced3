/* Prints as JSON all that the C interface says of one position, for conformance.py.
 *
 *     probe PATH GAME PLAY METRIC [PILE]...
 *
 * With an empty GAME, PATH is a table file. An empty PLAY or METRIC is the default. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <heapbase.h>

#define MOST_PILES 64

typedef heapbase_status lister(const heapbase_source *, const uint32_t *, size_t, heapbase_move_list *,
                               char *, size_t);

static const char *const PLAYS[] = {
    [HEAPBASE_PLAY_DEFAULT] = "",
    [HEAPBASE_PLAY_MISERE] = "misere",
    [HEAPBASE_PLAY_NORMAL] = "normal",
};
static const char *const METRICS[] = {
    [HEAPBASE_METRIC_ANY] = "",
    [HEAPBASE_METRIC_MARGIN] = "margin",
    [HEAPBASE_METRIC_OUTCOME] = "outcome",
    [HEAPBASE_METRIC_REMOTENESS] = "remoteness",
    [HEAPBASE_METRIC_GRUNDY] = "grundy",
};

static int32_t number_of(const char *name, const char *const *names, int32_t count) {
    while (count-- > 0 && strcmp(name, names[count]) != 0) continue;
    return count;
}

static void print_value(heapbase_value value) {
    printf("\"outcome\": \"%s\"", value.outcome == HEAPBASE_WIN ? "win" : "loss");
    if (value.metric != HEAPBASE_METRIC_OUTCOME) {
        printf(", \"%s\": %" PRIu64, METRICS[value.metric], value.amount);
    }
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
            print_value(move.value);
            printf("}");
        }
        printf("]");
    }
    free(list.moves);
    free(list.piles);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 5 || argc > 5 + MOST_PILES) return 2;
    uint32_t piles[MOST_PILES];
    size_t count = 0;
    for (int i = 5; i < argc; i++) piles[count++] = (uint32_t)strtoul(argv[i], NULL, 10);
    int32_t play = number_of(argv[3], PLAYS, sizeof PLAYS / sizeof *PLAYS);
    int32_t metric = number_of(argv[4], METRICS, sizeof METRICS / sizeof *METRICS);

    char message[4096];
    heapbase_source *source;
    heapbase_value value;
    heapbase_status status =
        *argv[2] ? heapbase_open_folder(argv[1], argv[2], play, metric, &source, message, sizeof message)
                 : heapbase_open_table(argv[1], &source, message, sizeof message);
    if (status == HEAPBASE_OK) status = heapbase_probe(source, piles, count, &value, message, sizeof message);
    if (status != HEAPBASE_OK) {
        printf("{\"error\": \"%s\"}\n", heapbase_status_name(status));
        fputs(message, stderr);
    } else {
        printf("{\"value\": {");
        print_value(value);
        printf("}");
        if (print_list("moves", heapbase_moves, source, piles, count) == HEAPBASE_OK) {
            print_list("best", heapbase_best_move, source, piles, count);
            print_list("line", heapbase_best_line, source, piles, count);
        }
        printf("}\n");
    }
    heapbase_close(source);
    return 0;
}
