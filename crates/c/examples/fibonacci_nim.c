#include <inttypes.h>
#include <stdio.h>

#include <heapbase.h>

int main(int argc, char **argv) {
    int64_t piles[] = {12};
    heapbase_state state[] = {{"limit", 4}};
    heapbase_position position = {piles, 1, state, 1, HEAPBASE_TURN_DEFAULT};
    heapbase_wide_move move;
    heapbase_wide_list best = {&move, 1, piles, 1, state, 1, 0, 0, 0, 0};
    heapbase_source *game;
    char message[512];

    heapbase_status status = heapbase_open_folder(argc > 1 ? argv[1] : "tablebases", "fibonacci-nim",
                                                  HEAPBASE_PLAY_DEFAULT, HEAPBASE_METRIC_ANY, &game, message,
                                                  sizeof message);
    while (status == HEAPBASE_OK) {
        status = heapbase_best_move_at(game, &position, &best, message, sizeof message);
        if (status != HEAPBASE_OK || best.move_count == 0) break;
        position = move.to;
        printf("take %" PRIu64 ", leaving %" PRId64 " with %s = %" PRId64 "\n", move.take, position.piles[0],
               position.state[0].name, position.state[0].value);
    }
    if (status != HEAPBASE_OK) fprintf(stderr, "%s\n", message);
    heapbase_close(game);
    return status != HEAPBASE_OK;
}
