#include "stats/random.h"
#include "weights/contiguity.h"
#include "weights/nearest.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST_UNITS = 400, MOST_POINTS = 40000 };

typedef struct {
    Polygons polygons;
    Point points[MOST_POINTS];
    Ring rings[MOST_UNITS];
    uint32_t first_ring[MOST_UNITS + 1];
    uint32_t point_count;
} Sample;

static Sample sample;

static void start(Coordinates coordinates) {
    sample.polygons =
        (Polygons){0, NULL, sample.points, sample.rings, sample.first_ring, coordinates};
    sample.point_count = 0;
}

static void start_unit(void) {
    const uint32_t unit = (uint32_t)sample.polygons.units++;
    sample.rings[unit] = (Ring){sample.point_count, 0, unit, false};
    sample.first_ring[unit + 1] = unit + 1;
}

static void add_point(Point p) {
    sample.points[sample.point_count++] = p;
    sample.rings[sample.polygons.units - 1].count++;
}

static bool linked(const Weights *weights, size_t from, size_t to) {
    bool found = false;
    for (size_t p = weights->first[from]; p < weights->first[from + 1]; p++) {
        found |= weights->neighbor[p] == to;
    }
    return found;
}

typedef struct {
    int low[2];
    int high[2];
} Tile;

/* Cuts tiles in two at whole numbers, so that most corners lie in the middle of another's side. */
static void cut_tiles(Random *random, Tile *tiles, size_t count) {
    tiles[0] = (Tile){{0, 0}, {30, 30}};
    for (size_t made = 1; made < count;) {
        Tile *const tile = &tiles[random_below(random, made)];
        const size_t axis = random_below(random, 2);
        const int width = tile->high[axis] - tile->low[axis];
        if (width > 1) {
            tiles[made] = *tile;
            tile->high[axis] = tile->low[axis] + 1 + (int)random_below(random, (size_t)width - 1);
            tiles[made++].low[axis] = tile->high[axis];
        }
    }
}

/* Turned by an angle, moved far from the origin, and with each point off by up to `error`. */
static void add_tile(Random *random, Tile tile, double angle, double error) {
    const Point corners[] = {{tile.low[0], tile.low[1]},
                             {tile.high[0], tile.low[1]},
                             {tile.high[0], tile.high[1]},
                             {tile.low[0], tile.high[1]}};
    start_unit();
    for (size_t side = 0; side < 4; side++) {
        const Point from = corners[side];
        const Point to = corners[(side + 1) % 4];
        const size_t steps = 1 + random_below(random, 9);
        for (size_t step = 0; step < steps; step++) {
            const double share = (double)step / (double)steps;
            const double x = from.x + (to.x - from.x) * share + error * random_uniform(random);
            const double y = from.y + (to.y - from.y) * share + error * random_uniform(random);
            add_point((Point){5e5 + x * cos(angle) - y * sin(angle),
                              4e6 + x * sin(angle) + y * cos(angle)});
        }
    }
    add_point(sample.points[sample.rings[sample.polygons.units - 1].first]);
}

static bool tiles_touch(Tile a, Tile b, ContiguityRule rule) {
    double shared[2];
    for (size_t axis = 0; axis < 2; axis++) {
        shared[axis] = fmin(a.high[axis], b.high[axis]) - fmax(a.low[axis], b.low[axis]);
    }
    return shared[0] >= 0 && shared[1] >= 0 && (rule == RULE_QUEEN || shared[0] + shared[1] > 0);
}

static void check_tiles(uint64_t seed, ContiguityRule rule, double angle, double slip,
                        double snap) {
    Random random = random_start(seed, "tiles", 0, 0, 0);
    Tile tiles[MOST_UNITS];
    cut_tiles(&random, tiles, MOST_UNITS);
    start(COORDINATES_PLANAR);
    for (size_t i = 0; i < MOST_UNITS; i++) {
        add_tile(&random, tiles[i], angle, slip);
    }
    Arena arena = {0};
    Contiguity found;
    Error error;
    assert_true(contiguity_find(&sample.polygons, rule, snap, &arena, &found, &error));
    assert_int_equal(found.miss_count, 0);
    for (size_t i = 0; i < MOST_UNITS; i++) {
        for (size_t j = 0; j < MOST_UNITS; j++) {
            assert_int_equal(linked(&found.weights, i, j),
                             i != j && tiles_touch(tiles[i], tiles[j], rule));
        }
    }
    arena_free(&arena);
}

static void contiguity_equals_all_pairs(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        const ContiguityRule rule = seed % 2 == 0 ? RULE_QUEEN : RULE_ROOK;
        check_tiles(seed, rule, 0, 0, 0);
        check_tiles(seed, rule, 0.7, 0, DEFAULT_SNAP);
        check_tiles(seed, rule, 0.7, 0.001, 0.002);
    }
}

static double distance(Point a, Point b, Coordinates coordinates) {
    if (coordinates == COORDINATES_PLANAR) {
        return hypot(a.x - b.x, a.y - b.y);
    }
    const double radians = M_PI / 180;
    const double haversine =
        pow(sin((a.y - b.y) * radians / 2), 2) +
        cos(a.y * radians) * cos(b.y * radians) * pow(sin((a.x - b.x) * radians / 2), 2);
    return asin(sqrt(haversine));
}

static void check_nearest(size_t k) {
    Arena arena = {0};
    Weights weights;
    Error error;
    const Polygons *const polygons = &sample.polygons;
    assert_true(nearest_find(polygons, k, &arena, &weights, &error));
    for (size_t i = 0; i < polygons->units; i++) {
        assert_int_equal(weights.first[i + 1] - weights.first[i], k);
        for (size_t p = weights.first[i]; p < weights.first[i + 1]; p++) {
            const size_t chosen = weights.neighbor[p];
            const double reach =
                distance(sample.points[i], sample.points[chosen], polygons->coordinates);
            size_t before = 0;
            for (size_t j = 0; j < polygons->units; j++) {
                const double other =
                    distance(sample.points[i], sample.points[j], polygons->coordinates);
                before += j != i && (other < reach || (other == reach && j < chosen));
            }
            assert_true(chosen != i && before < k);
        }
    }
    arena_free(&arena);
}

static void nearest_equals_all_pairs_on_the_sphere(void **state) {
    (void)state;
    Random random = random_start(1, "sphere", 0, 0, 0);
    start(COORDINATES_LONLAT);
    for (size_t i = 0; i < MOST_UNITS; i++) {
        start_unit();
        add_point((Point){360 * random_uniform(&random) - 180, 180 * random_uniform(&random) - 90});
    }
    check_nearest(1);
    check_nearest(6);
}

static void nearest_breaks_ties_by_id(void **state) {
    (void)state;
    Random random = random_start(1, "plane", 0, 0, 0);
    start(COORDINATES_PLANAR);
    for (size_t i = 0; i < MOST_UNITS; i++) {
        start_unit();
        add_point((Point){(double)random_below(&random, 12), (double)random_below(&random, 12)});
    }
    check_nearest(2);
    check_nearest(11);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(contiguity_equals_all_pairs),
                                       cmocka_unit_test(nearest_equals_all_pairs_on_the_sphere),
                                       cmocka_unit_test(nearest_breaks_ties_by_id)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
