/* Holds the wide calls to the header's promises on pointers, buffers and tables without a bound.
 * Run it in the folder `wide` of the conformance cases. */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <heapbase.h>

#define MESSAGE message, sizeof message

typedef heapbase_status lister(const heapbase_source *, const heapbase_position *, heapbase_wide_list *, char *,
                               size_t);

static const int64_t THREE[] = {3};
static const heapbase_state LIMIT[] = {{"Limit", 2}};
/* In Fibonacci Nim this has two moves. */
static const heapbase_position POSITION = {THREE, 1, LIMIT, 1, HEAPBASE_TURN_DEFAULT};

static heapbase_source *opened(const char *game, int32_t play) {
    heapbase_source *source;
    assert(heapbase_open_folder(".", game, play, HEAPBASE_METRIC_ANY, &source, NULL, 0) == HEAPBASE_OK);
    return source;
}

static void null_pointers_are_errors(const heapbase_source *game) {
    const heapbase_state nameless[] = {{NULL, 1}};
    const heapbase_position broken[] = {{NULL, 1, NULL, 0, 0}, {THREE, 1, NULL, 1, 0}, {THREE, 1, nameless, 1, 0}};
    heapbase_wide_value value;
    heapbase_info info;
    for (size_t i = 0; i < 3; i++) assert(heapbase_probe_at(game, &broken[i], &value, NULL, 0) == HEAPBASE_NULL_POINTER);
    assert(heapbase_probe_at(NULL, &POSITION, &value, NULL, 0) == HEAPBASE_NULL_POINTER);
    assert(heapbase_probe_at(game, NULL, &value, NULL, 0) == HEAPBASE_NULL_POINTER);
    assert(heapbase_probe_at(game, &POSITION, NULL, NULL, 0) == HEAPBASE_NULL_POINTER);
    assert(heapbase_info_at(NULL, &POSITION, &info, NULL, 0) == HEAPBASE_NULL_POINTER);
    assert(heapbase_info_at(game, NULL, &info, NULL, 0) == HEAPBASE_NULL_POINTER);
    assert(heapbase_info_at(game, &POSITION, NULL, NULL, 0) == HEAPBASE_NULL_POINTER);

    lister *const listers[] = {heapbase_moves_at, heapbase_winning_at, heapbase_best_move_at, heapbase_best_line_at};
    for (size_t i = 0; i < 4; i++) {
        heapbase_wide_list list = {0}, no_buffers[] = {{.move_capacity = 1}, {.pile_capacity = 1}, {.state_capacity = 1}};
        assert(listers[i](NULL, &POSITION, &list, NULL, 0) == HEAPBASE_NULL_POINTER);
        assert(listers[i](game, NULL, &list, NULL, 0) == HEAPBASE_NULL_POINTER);
        assert(listers[i](game, &POSITION, NULL, NULL, 0) == HEAPBASE_NULL_POINTER);
        for (size_t j = 0; j < 3; j++) assert(listers[i](game, &POSITION, &no_buffers[j], NULL, 0) == HEAPBASE_NULL_POINTER);
    }
}

static void refused(const heapbase_source *game, heapbase_position position, heapbase_status status, const char *words) {
    char message[512];
    heapbase_wide_value value;
    assert(heapbase_probe_at(game, &position, &value, MESSAGE) == status && strstr(message, words));
}

static void nonsense_is_refused(const heapbase_source *game) {
    const int64_t negative[] = {-1};
    const heapbase_state twice[] = {{"limit", 1}, {"LIMIT", 2}}, not_text[] = {{"\xff", 1}};
    refused(game, (heapbase_position){negative, 1, NULL, 0, 0}, HEAPBASE_BAD_POSITION, "negative");
    refused(game, (heapbase_position){THREE, 1, twice, 2, 0}, HEAPBASE_BAD_POSITION, "twice");
    refused(game, (heapbase_position){THREE, 1, not_text, 1, 0}, HEAPBASE_INVALID_REQUEST, "UTF-8");
    refused(game, (heapbase_position){THREE, SIZE_MAX, NULL, 0, 0}, HEAPBASE_INVALID_REQUEST, "piles");
    refused(game, (heapbase_position){THREE, 1, NULL, 0, 3}, HEAPBASE_INVALID_REQUEST, "turn");
}

/* The buffers are allocated at their exact sizes, so that valgrind sees any overrun. */
static void a_list_says_what_it_needs(const heapbase_source *game) {
    for (size_t short_one = 0; short_one <= 3; short_one++) {
        heapbase_wide_list list;
        list.moves = calloc(list.move_capacity = short_one == 0 ? 1 : 2, sizeof *list.moves);
        list.piles = calloc(list.pile_capacity = short_one == 1 ? 1 : 2, sizeof *list.piles);
        list.state = calloc(list.state_capacity = short_one == 2 ? 1 : 2, sizeof *list.state);
        int fits = short_one == 3;
        assert(heapbase_moves_at(game, &POSITION, &list, NULL, 0) == (fits ? HEAPBASE_OK : HEAPBASE_BUFFER_TOO_SMALL));
        assert(list.move_count == 2 && list.pile_count == 2 && list.state_count == 2 && list.incomplete == 0);
        assert(list.moves[0].take == (fits ? 1 : 0));
        free(list.moves);
        free(list.piles);
        free(list.state);
    }
}

static void a_search_describes_itself(const heapbase_source *game) {
    heapbase_info info;
    assert(heapbase_info_at(game, &POSITION, &info, NULL, 0) == HEAPBASE_OK);
    assert(strcmp(info.game, "fibonacci-nim") == 0 && strstr(info.extent, "reachable from 20"));
    assert(info.play == HEAPBASE_PLAY_NORMAL && info.metric == HEAPBASE_METRIC_GRUNDY);
    assert(!info.has_sides && !info.unbounded && info.state_count == 1 && info.piles == 1 && info.height == 20);
}

static void a_theorem_has_no_count(const char *name, int32_t play, int64_t most_piles) {
    heapbase_source *game = opened(name, play);
    const heapbase_position position = {THREE, 1, NULL, 0, 0};
    const uint32_t piles[] = {3};
    heapbase_info info;
    uint64_t positions;
    size_t size = 0;
    assert(heapbase_info_at(game, &position, &info, NULL, 0) == HEAPBASE_OK && info.unbounded);
    assert(info.piles == most_piles && info.height == -1 && info.positions == UINT64_MAX);
    assert(heapbase_positions(game, piles, 1, &positions, NULL, 0) == HEAPBASE_OK && positions == UINT64_MAX);
    assert(heapbase_exact_positions(game, piles, 1, NULL, &size, NULL, 0) == HEAPBASE_UNBOUNDED);
    heapbase_close(game);
}

/* A row of 10^18 pins has far more than 1,000 winning moves. */
static void a_cut_list_of_winning_moves_says_so(void) {
    heapbase_source *kayles = opened("kayles", HEAPBASE_PLAY_MISERE);
    const int64_t row[] = {1000000000000000000};
    const heapbase_position position = {row, 1, NULL, 0, 0};
    heapbase_wide_list list = {0};
    assert(heapbase_winning_at(kayles, &position, &list, NULL, 0) == HEAPBASE_BUFFER_TOO_SMALL);
    assert(list.incomplete == 1 && list.move_count > 0 && list.move_count <= 1000);
    heapbase_close(kayles);
}

int main(void) {
    heapbase_source *game = opened("fibonacci-nim", HEAPBASE_PLAY_DEFAULT);
    null_pointers_are_errors(game);
    nonsense_is_refused(game);
    a_list_says_what_it_needs(game);
    a_search_describes_itself(game);
    heapbase_close(game);
    a_theorem_has_no_count("wythoff", HEAPBASE_PLAY_DEFAULT, 2);
    a_theorem_has_no_count("kayles", HEAPBASE_PLAY_MISERE, -1);
    a_cut_list_of_winning_moves_says_so();
    return 0;
}
