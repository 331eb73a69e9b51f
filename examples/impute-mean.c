/* A stage in C, and a whole tool: each gap takes the mean of its series' reported values.
     cc examples/impute-mean.c $(pkg-config --cflags --libs lacuna) -o impute-mean
     make all METHOD_mean=./impute-mean */
#include <lacuna.h>
#include <math.h>

static void fill_with_mean(void *context, const double *times, double *values, size_t count) {
    (void)context;
    (void)times;
    double sum = 0;
    double known = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            sum += values[i];
            known++;
        }
    }
    for (size_t i = 0; known > 0 && i < count; i++) {
        values[i] = isnan(values[i]) ? sum / known : values[i];
    }
}

int main(int argc, char **argv) {
    return lacuna_imputer_main("mean", "Fill each gap with the mean of its series.", fill_with_mean,
                               NULL, argc, argv);
}
