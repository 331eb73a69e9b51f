#include "methods/joint/component.h"

#include "methods/joint/product.h"
#include "stats/dense.h"

#include <math.h>
#include <string.h>

enum { MATRICES = 6 };
static const double LEAST_VARIANCE = 1e-10;

size_t component_room(size_t variables) {
    return MATRICES * variables * variables + variables;
}

void component_add_correlations(Band component, double weight, Band sum) {
    for (size_t p = 0; p < component.size; p++) {
        for (size_t q = 0; q < component.size; q++) {
            const double scale = sqrt(band_row(component, p)[p] * band_row(component, q)[q]);
            band_row(sum, p)[q] += weight * band_row(component, p)[q] / scale;
        }
    }
}

/* Coordinates in which B is the identity and M diagonal: B = F'F and F M F' = diag(counts). */
typedef struct {
    size_t size;
    Band basis;     /* F */
    double *counts; /* how many observations inform each direction */
    Band spare[MATRICES - 1];
} Frame;

static void multiply(Band a, bool transposed, Band b, Band out) {
    const size_t n = a.size;
    band_clear(out);
    product_add(
        (Product){n, n, n, 1, a.at, transposed ? 1 : n, transposed ? n : 1, b.at, n, out.at, n});
}

/* out = A X A' for a symmetric X. */
static void congruence(Band a, Band x, Band out, Band work) {
    multiply(a, false, x, work);
    for (size_t i = 0; i < a.size; i++) {
        for (size_t j = 0; j <= i; j++) {
            band_row(out, i)[j] = dense_dot(band_row(work, i), band_row(a, j), a.size);
            band_row(out, j)[i] = band_row(out, i)[j];
        }
    }
}

static Frame frame_of(Band component, Band expected, double *work) {
    const size_t n = component.size;
    Frame frame = {n, band_over(work, n), work + MATRICES * n * n};
    for (size_t i = 0; i < MATRICES - 1; i++) {
        frame.spare[i] = band_over(work + (i + 1) * n * n, n);
    }
    const Band root = frame.spare[0];
    memcpy(root.at, component.at, n * n * sizeof(double));
    band_factor(root);
    congruence(root, expected, frame.spare[1], frame.spare[2]);
    dense_eigen(frame.spare[1].at, n, frame.counts, frame.spare[2].at);
    multiply(frame.spare[2], false, root, frame.basis);
    for (size_t i = 0; i < n; i++) {
        frame.counts[i] = fmax(frame.counts[i], 0);
    }
    return frame;
}

/* B = (T F)'(T F) */
static void leave_frame(const Frame *frame, Band change, Band work, Band component) {
    multiply(change, false, frame->basis, work);
    multiply(work, true, work, component);
    for (size_t p = 0; p < frame->size; p++) {
        band_row(component, p)[p] = band_row(component, p)[p] * (1 + 1e-9) + LEAST_VARIANCE;
    }
}

/* B^-1 C B^-1, where C is the prior's sum of squares: its part of `observed`. */
static void prior_scatter(Band component, ComponentPrior prior, const Frame *frame, Band out) {
    const size_t n = component.size;
    const Band squares = frame->spare[1];
    for (size_t p = 0; p < n; p++) {
        for (size_t q = 0; q < n; q++) {
            const double correlation = p == q ? 1 : band_row(prior.correlations, p)[q];
            band_row(squares, p)[q] = prior.count * correlation *
                                      sqrt(band_row(component, p)[p] * band_row(component, q)[q]);
        }
        band_row(squares, p)[p] += prior.anchor[p];
    }
    memcpy(frame->spare[2].at, component.at, n * n * sizeof(double));
    band_factor(frame->spare[2]);
    band_invert(frame->spare[2], frame->spare[3]);
    congruence(frame->spare[3], squares, out, frame->spare[2]);
}

/* In the frame, the minorise-maximise step solves T M T = N. We take T^2 for the new B, not T: two
   steps in one, as in MacKay's update of a variance. */
void component_update(Band component, Band expected, Band observed, ComponentPrior prior,
                      double *work) {
    const Frame frame = frame_of(component, expected, work);
    const size_t n = frame.size;
    const Band scatter = frame.spare[0];
    const Band inner = frame.spare[1];
    const Band vectors = frame.spare[2];
    prior_scatter(component, prior, &frame, scatter);
    band_add(scatter, 0, observed, 1);
    congruence(frame.basis, scatter, inner, vectors);
    double *const roots = frame.spare[4].at;
    for (size_t i = 0; i < n; i++) {
        roots[i] = sqrt(frame.counts[i] + prior.count);
    }
    for (size_t i = 0; i < n * n; i++) {
        inner.at[i] *= roots[i / n] * roots[i % n];
    }
    dense_eigen(inner.at, n, frame.counts, vectors.at);
    for (size_t i = 0; i < n * n; i++) {
        vectors.at[i] *= sqrt(sqrt(fmax(frame.counts[i / n], 0))) / roots[i % n];
    }
    multiply(vectors, true, vectors, inner);
    leave_frame(&frame, inner, scatter, component);
}

/* In the frame, the estimate of B has the errors of a Wishart matrix with those counts. */
void component_draw(Band component, Band expected, double prior_count, Random *random, Band drawn,
                    double *work) {
    const Frame frame = frame_of(component, expected, work);
    const Band change = frame.spare[0];
    band_clear(change);
    for (size_t i = 0; i < frame.size; i++) {
        const double count = frame.counts[i] + prior_count + 2;
        band_row(change, i)[i] = sqrt(random_gamma(random, count / 2) * 2 / count);
        for (size_t j = 0; j < i; j++) {
            const double pair = (count + frame.counts[j] + prior_count + 2) / 2;
            band_row(change, i)[j] = band_row(change, j)[i] =
                random_normal(random) / sqrt(4 * pair);
        }
    }
    leave_frame(&frame, change, frame.spare[1], drawn);
}
