/* Any bytes are either refused with a message, or give a well-formed matrix that can be solved. */
#include "check.h"
#include "io/geometry/geometry.h"
#include "methods/spatial/lag/autoregression.h"

#include <math.h>
#include <stdlib.h>

static void check_row(const Map *map, size_t unit) {
    const Weights *const weights = &map->weights;
    double sum = 0;
    for (size_t p = weights->first[unit]; p < weights->first[unit + 1]; p++) {
        CHECK(weights->neighbor[p] < weights->units && weights->neighbor[p] != unit);
        CHECK(p == weights->first[unit] || weights->neighbor[p] > weights->neighbor[p - 1]);
        CHECK(weights->weight[p] > 0);
        sum += weights->weight[p];
    }
    CHECK(sum == 0 || fabs(sum - 1) < 1e-9);
    CHECK(map_find(map, map_id(map, unit)) == unit);
}

/* With b = (I - W / 2) 1, solving must give the ones back. */
static void check_solving(const Weights *weights) {
    static Error error;
    double *const x = calloc(weights->units + 1, sizeof *x);
    Autoregression *const matrix = autoregression_create(weights, &error);
    CHECK(x != NULL && matrix != NULL && autoregression_set(matrix, 0.5, &error));
    for (size_t i = 0; i < weights->units; i++) {
        x[i] = weights->first[i] < weights->first[i + 1] ? 0.5 : 1;
    }
    CHECK(autoregression_solve(matrix, x, 1, &error));
    for (size_t i = 0; i < weights->units; i++) {
        CHECK(fabs(x[i] - 1) < 1e-8);
    }
    autoregression_free(matrix);
    free(x);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Error error;
    const Text text = {(const char *)data, size};
    for (LinkValues values = LINKS_UNSTATED; values <= LINKS_INVERSE; values++) {
        Table links;
        Map map = {0};
        error.message[0] = '\0';
        const bool parsed = links_parse(text, "fuzz", values, &links, &error);
        /* A few bytes of GWT can declare millions of islands, which the sanitizers take long over.
         */
        if (parsed && links.rows > 100000) {
            table_free(&links);
            return 0;
        }
        if (parsed && map_from_links(&links, &map, &error)) {
            for (size_t unit = 0; unit < map.weights.units; unit++) {
                check_row(&map, unit);
            }
            check_solving(&map.weights);
            const uint32_t found = map_find(&map, (Text){text.start, size % 9});
            CHECK(found == NO_UNIT || found < map.weights.units);
        } else {
            CHECK(error.message[0] != '\0');
        }
        map_free(&map);
        table_free(&links);
    }
    return 0;
}
