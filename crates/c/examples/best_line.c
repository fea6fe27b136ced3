#include <inttypes.h>
#include <stdio.h>

#include <heapbase.h>

int main(int argc, char **argv) {
    const uint32_t position[] = {3, 2, 1};
    heapbase_move moves[16];
    uint32_t piles[64];
    heapbase_move_list line = {moves, 16, piles, 64, 0, 0};
    heapbase_source *nim;
    heapbase_value value;
    char message[512];

    if (heapbase_open_folder(argc > 1 ? argv[1] : "tablebases", "nim", HEAPBASE_PLAY_DEFAULT,
                             HEAPBASE_METRIC_MARGIN, &nim, message, sizeof message) ||
        heapbase_probe(nim, position, 3, &value, message, sizeof message) ||
        heapbase_best_line(nim, position, 3, &line, message, sizeof message)) {
        fprintf(stderr, "%s\n", message);
        heapbase_close(nim);
        return 1;
    }
    printf("%s, margin %" PRIu64 "\n", value.outcome == HEAPBASE_WIN ? "win" : "loss", value.amount);
    for (size_t i = 0; i < line.move_count; i++) {
        printf("take %" PRIu64 ", leaving", moves[i].take);
        for (size_t j = 0; j < moves[i].to_count; j++) printf(" %" PRIu32, moves[i].to[j]);
        printf("\n");
    }
    heapbase_close(nim);
    return 0;
}
