/* Holds the library to the header's promises on pointers, buffers and threads.
 * Run it in the folder of the conformance cases. */
#define _POSIX_C_SOURCE 200809L
#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <heapbase.h>

#define TABLE "nim-3x15-misere-margin.hbt"
#define MESSAGE message, sizeof message
#define THREADS 4

typedef heapbase_status lister(const heapbase_source *, const uint32_t *, size_t, heapbase_move_list *,
                               char *, size_t);

static const uint32_t POSITION[] = {2, 1, 1};

static void null_pointers_are_errors(heapbase_source *nim) {
    char message[256];
    heapbase_source *source = nim;
    heapbase_value value;
    assert(heapbase_open_table(NULL, &source, MESSAGE) == HEAPBASE_NULL_POINTER);
    assert(source == NULL && strstr(message, "`path`"));
    assert(heapbase_open_table(TABLE, NULL, MESSAGE) == HEAPBASE_NULL_POINTER);
    assert(heapbase_open_folder(NULL, "nim", 0, 0, &source, MESSAGE) == HEAPBASE_NULL_POINTER);
    assert(heapbase_open_folder(".", NULL, 0, 0, &source, MESSAGE) == HEAPBASE_NULL_POINTER);
    assert(heapbase_open_folder(".", "nim", 0, 0, NULL, MESSAGE) == HEAPBASE_NULL_POINTER);
    assert(heapbase_probe(NULL, POSITION, 3, &value, MESSAGE) == HEAPBASE_NULL_POINTER);
    assert(heapbase_probe(nim, NULL, 3, &value, MESSAGE) == HEAPBASE_NULL_POINTER);
    assert(heapbase_probe(nim, POSITION, 3, NULL, NULL, 256) == HEAPBASE_NULL_POINTER);

    lister *const listers[] = {heapbase_moves, heapbase_best_move, heapbase_best_line};
    for (size_t i = 0; i < 3; i++) {
        heapbase_move moves[8];
        uint32_t piles[32];
        heapbase_move_list list = {moves, 8, piles, 32, 0, 0};
        heapbase_move_list no_moves = {NULL, 8, piles, 32, 0, 0}, no_piles = {moves, 8, NULL, 32, 0, 0};
        assert(listers[i](NULL, POSITION, 3, &list, MESSAGE) == HEAPBASE_NULL_POINTER);
        assert(listers[i](nim, NULL, 3, &list, MESSAGE) == HEAPBASE_NULL_POINTER);
        assert(listers[i](nim, POSITION, 3, NULL, MESSAGE) == HEAPBASE_NULL_POINTER);
        assert(listers[i](nim, POSITION, 3, &no_moves, MESSAGE) == HEAPBASE_NULL_POINTER);
        assert(listers[i](nim, POSITION, 3, &no_piles, MESSAGE) == HEAPBASE_NULL_POINTER);
    }
}

static void null_stands_for_nothing(void) {
    heapbase_source *waldo;
    heapbase_value value;
    heapbase_move move;
    heapbase_move_list list = {&move, 1, NULL, 0, 0, 0};
    const uint32_t last[] = {1};
    assert(heapbase_open_folder(".", "waldo", HEAPBASE_PLAY_MISERE, 0, &waldo, NULL, 0) == HEAPBASE_OK);
    assert(heapbase_probe(waldo, NULL, 0, &value, NULL, 0) == HEAPBASE_OK && value.outcome == HEAPBASE_WIN);
    assert(heapbase_moves(waldo, last, 1, &list, NULL, 0) == HEAPBASE_OK);
    assert(list.move_count == 1 && move.to_count == 0 && move.value.outcome == HEAPBASE_LOSS);
    heapbase_close(waldo);
    heapbase_close(NULL);
}

static void nonsense_is_refused(const heapbase_source *nim) {
    char message[256];
    heapbase_source *source;
    heapbase_value value;
    const uint32_t huge[] = {UINT32_MAX, UINT32_MAX};
    assert(heapbase_open_folder(".", "nim", 9, 0, &source, MESSAGE) == HEAPBASE_INVALID_REQUEST);
    assert(heapbase_open_folder(".", "nim", 0, -1, &source, MESSAGE) == HEAPBASE_INVALID_REQUEST);
    assert(heapbase_open_folder(".", "\xff", 0, 0, &source, MESSAGE) == HEAPBASE_INVALID_REQUEST);
    assert(heapbase_open_folder(".", "hopscotch", 0, 0, &source, MESSAGE) == HEAPBASE_UNKNOWN_GAME);
    assert(heapbase_open_folder("missing", "nim", 0, 0, &source, MESSAGE) == HEAPBASE_IO);
    assert(heapbase_open_table("\xff.hbt", &source, MESSAGE) == HEAPBASE_IO && source == NULL);
    assert(heapbase_probe(nim, POSITION, SIZE_MAX, &value, MESSAGE) == HEAPBASE_INVALID_REQUEST);
    assert(heapbase_probe(nim, huge, 2, &value, MESSAGE) == HEAPBASE_OUTSIDE_TABLE);
    assert(heapbase_probe(nim, POSITION, 3, &value, MESSAGE) == HEAPBASE_OK && message[0] == '\0');
    assert(strcmp(heapbase_status_name(-1), "unknown") == 0);
    assert(strcmp(heapbase_status_name(INT32_MAX), "unknown") == 0);
}

/* The buffers here are allocated at their exact sizes, so that valgrind sees any overrun. */
static void a_message_fits_its_buffer(void) {
    char whole[256];
    heapbase_source *source;
    assert(heapbase_open_table("notes.hbt", &source, whole, sizeof whole) == HEAPBASE_NOT_A_TABLE);
    for (size_t size = 1; size <= strlen(whole) + 1; size++) {
        char *message = malloc(size);
        assert(heapbase_open_table("notes.hbt", &source, message, size) == HEAPBASE_NOT_A_TABLE);
        assert(strlen(message) == size - 1);
        assert(size < 4 || strcmp(message, whole) == 0 || strcmp(message + size - 4, "...") == 0);
        free(message);
    }
    assert(heapbase_open_table(NULL, &source, whole, 0) == HEAPBASE_NULL_POINTER && whole[0] == 'n');
}

static void a_list_says_what_it_needs(const heapbase_source *nim) {
    for (size_t moves = 3; moves <= 4; moves++) {
        for (size_t piles = 11; piles <= 12; piles++) {
            heapbase_move_list list;
            list.moves = calloc(list.move_capacity = moves, sizeof *list.moves);
            list.piles = calloc(list.pile_capacity = piles, sizeof *list.piles);
            int fits = moves == 4 && piles == 12;
            heapbase_status status = heapbase_moves(nim, POSITION, 3, &list, NULL, 0);
            assert(status == (fits ? HEAPBASE_OK : HEAPBASE_BUFFER_TOO_SMALL));
            assert(list.move_count == 4 && list.pile_count == 12);
            assert(list.moves[0].take == (fits ? 1 : 0));
            free(list.moves);
            free(list.piles);
        }
    }
}

static void a_game_can_be_played_in_one_list(const heapbase_source *nim) {
    uint32_t piles[] = {14, 11, 5};
    heapbase_move move;
    heapbase_move_list list = {&move, 1, piles, 3, 0, 0};
    uint64_t purses[] = {0, 0};
    for (size_t turn = 0;; turn++) {
        assert(heapbase_best_move(nim, piles, 3, &list, NULL, 0) == HEAPBASE_OK);
        if (list.move_count == 0) break;
        purses[turn % 2] += move.take;
    }
    assert(purses[0] == 24 && purses[1] == 6);
}

/* A row of 3 pins leaves 2, 1, or 1 and 1. */
static void a_split_leaves_more_piles_than_it_found(void) {
    heapbase_source *kayles;
    const uint32_t row[] = {3};
    heapbase_move moves[3];
    uint32_t piles[4];
    heapbase_move_list list = {moves, 3, piles, 3, 0, 0};
    assert(heapbase_open_folder(".", "kayles", 0, 0, &kayles, NULL, 0) == HEAPBASE_OK);
    assert(heapbase_moves(kayles, row, 1, &list, NULL, 0) == HEAPBASE_BUFFER_TOO_SMALL);
    assert(list.move_count == 3 && list.pile_count == 4);
    list.pile_capacity = 4;
    assert(heapbase_moves(kayles, row, 1, &list, NULL, 0) == HEAPBASE_OK);
    assert(moves[0].to_count == 2 && moves[0].to[0] == 1 && moves[0].to[1] == 1);
    heapbase_close(kayles);
}

static void positions_are_counted(const heapbase_source *source, uint64_t saturated, const char *exact) {
    uint64_t positions;
    size_t size = 0;
    assert(heapbase_positions(source, NULL, 0, &positions, NULL, 0) == HEAPBASE_OK && positions == saturated);
    assert(heapbase_positions(source, NULL, 0, NULL, NULL, 0) == HEAPBASE_NULL_POINTER);
    assert(heapbase_exact_positions(source, NULL, 0, NULL, NULL, NULL, 0) == HEAPBASE_NULL_POINTER);
    assert(heapbase_exact_positions(source, NULL, 0, NULL, &size, NULL, 0) == HEAPBASE_BUFFER_TOO_SMALL);
    assert(size == strlen(exact) + 1);
    assert(heapbase_exact_positions(source, NULL, 0, NULL, &size, NULL, 0) == HEAPBASE_NULL_POINTER);
    char *digits = malloc(size--);
    assert(heapbase_exact_positions(source, NULL, 0, digits, &size, NULL, 0) == HEAPBASE_BUFFER_TOO_SMALL);
    assert(heapbase_exact_positions(source, NULL, 0, digits, &size, NULL, 0) == HEAPBASE_OK);
    assert(strcmp(digits, exact) == 0);
    free(digits);
}

/* Two heaps above 1 are a loss exactly when they are equal. */
static void *probe_pairs(void *nim) {
    for (uint32_t a = 2; a <= 15; a++) {
        for (uint32_t b = 2; b <= 15; b++) {
            const uint32_t pair[] = {a, b};
            heapbase_value value;
            assert(heapbase_probe(nim, pair, 2, &value, NULL, 0) == HEAPBASE_OK);
            assert(value.outcome == (a == b ? HEAPBASE_LOSS : HEAPBASE_WIN));
        }
    }
    return NULL;
}

static void threads_share_a_source(heapbase_source *nim) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) assert(pthread_create(&threads[i], NULL, probe_pairs, nim) == 0);
    for (size_t i = 0; i < THREADS; i++) assert(pthread_join(threads[i], NULL) == 0);
}

/* Writes into the file, as cp does. */
static void copy_over(const char *from, const char *to) {
    FILE *in = fopen(from, "rb"), *out = fopen(to, "wb");
    assert(in && out);
    for (int byte; (byte = getc(in)) != EOF;) putc(byte, out);
    assert(fclose(in) == 0 && fclose(out) == 0);
}

static void a_changed_file_is_noticed(void) {
    char path[] = "/tmp/heapbase-XXXXXX";
    heapbase_source *overwritten, *cut, *removed;
    heapbase_value value;
    int32_t changed = -1;
    assert(close(mkstemp(path)) == 0);
    copy_over(TABLE, path);
    assert(heapbase_open_table(path, &overwritten, NULL, 0) == HEAPBASE_OK);
    assert(heapbase_changed(overwritten, &changed, NULL, 0) == HEAPBASE_OK && changed == 0);
    assert(heapbase_changed(overwritten, NULL, NULL, 0) == HEAPBASE_NULL_POINTER);
    assert(heapbase_changed(NULL, &changed, NULL, 0) == HEAPBASE_NULL_POINTER);
    copy_over("nim-3x7-normal-grundy.hbt", path);
    assert(heapbase_probe(overwritten, POSITION, 3, &value, NULL, 0) == HEAPBASE_CHANGED);

    assert(heapbase_open_table(path, &cut, NULL, 0) == HEAPBASE_OK && truncate(path, 0) == 0);
    assert(heapbase_changed(cut, &changed, NULL, 0) == HEAPBASE_CHANGED);
    assert(heapbase_probe(cut, POSITION, 3, &value, NULL, 0) == HEAPBASE_CHANGED);

    copy_over(TABLE, path);
    assert(heapbase_open_table(path, &removed, NULL, 0) == HEAPBASE_OK && remove(path) == 0);
    assert(heapbase_changed(removed, &changed, NULL, 0) == HEAPBASE_OK && changed == 1);
    assert(heapbase_probe(removed, POSITION, 3, &value, NULL, 0) == HEAPBASE_OK);
    heapbase_close(overwritten);
    heapbase_close(cut);
    heapbase_close(removed);
}

int main(void) {
    heapbase_source *nim;
    assert(strspn(heapbase_version(), "0123456789.") >= strlen("0.1.0"));
    assert(heapbase_open_table(TABLE, &nim, NULL, 0) == HEAPBASE_OK);
    threads_share_a_source(nim);
    null_pointers_are_errors(nim);
    null_stands_for_nothing();
    nonsense_is_refused(nim);
    a_message_fits_its_buffer();
    a_list_says_what_it_needs(nim);
    a_game_can_be_played_in_one_list(nim);
    positions_are_counted(nim, 816, "816");
    heapbase_close(nim);

    heapbase_source *waldo;
    assert(heapbase_open_table("packed/waldo-8x1000-misere-outcome.hbt", &waldo, NULL, 0) == HEAPBASE_OK);
    positions_are_counted(waldo, UINT64_MAX, "25708099169553626826");
    heapbase_close(waldo);
    a_split_leaves_more_piles_than_it_found();
    a_changed_file_is_noticed();
    return 0;
}
