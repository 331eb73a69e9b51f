#include "methods/spatial/field/places.h"

#include "stats/elementary.h"
#include "stats/random.h"

static const double EARTH_RADIUS = 6371;

static Place on_sphere(double longitude, double latitude) {
    const double east = longitude * MATH_PI / 180;
    const double north = latitude * MATH_PI / 180;
    const double ring = math_cos(north);
    return (Place){{ring * math_cos(east), ring * math_sin(east), math_sin(north)}};
}

static double inner(Place a, Place b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static Place centre_of(const Place *places, size_t count) {
    Place centre = {{0}};
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < AXES; axis++) {
            centre.at[axis] += places[i].at[axis] / (double)count;
        }
    }
    return centre;
}

void places_from_coordinates(const double *x, const double *y, size_t count, bool degrees,
                             Place *places) {
    for (size_t i = 0; i < count; i++) {
        places[i] = degrees ? on_sphere(x[i], y[i]) : (Place){{x[i] - x[0], y[i] - y[0], 0}};
    }
    if (!degrees) {
        return;
    }
    const Place centre = centre_of(places, count);
    const double ring = sqrt(centre.at[0] * centre.at[0] + centre.at[1] * centre.at[1]);
    const double longitude = math_atan2(centre.at[1], centre.at[0]) * 180 / MATH_PI;
    const double latitude = math_atan2(centre.at[2], ring) * 180 / MATH_PI;
    const Place axes[AXES] = {on_sphere(longitude + 90, 0), on_sphere(longitude, latitude + 90),
                              on_sphere(longitude, latitude)};
    for (size_t i = 0; i < count; i++) {
        const Place place = places[i];
        for (size_t axis = 0; axis < AXES; axis++) {
            places[i].at[axis] = EARTH_RADIUS * inner(place, axes[axis]);
        }
    }
}

double places_spread(const Place *places, size_t count) {
    const Place centre = centre_of(places, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < AXES; axis++) {
            const double distance = places[i].at[axis] - centre.at[axis];
            sum += distance * distance;
        }
    }
    return sum > 0 ? sqrt(sum / (double)count) : 1;
}

void units_scatter(uint32_t *units, size_t count) {
    Random random = random_start(0, "scatter", 0, 0, 0);
    random_shuffle(&random, units, count);
}
