#include "methods/reconcile/step.h"

/* The base walks on ln(OFFSET + people). A fresh one is nobody half of the time, and otherwise
   uniform over FRESH_RANGE on that scale. */
static const double OFFSET = 3;
static const double FRESH_RANGE = 12;
/* The size from which a base pays the toll. */
static const double LARGE_BASE = 30000;
/* It pays only for people whom the gaps have at least this chance of holding. */
static const double PLAUSIBLE = 0.01;
/* The scale of the step in a host's reported people, on ln(NAMED_OFFSET + people). */
static const float NAMED_STEP = 0.2F;
static const double NAMED_OFFSET = 100;
/* The chance that the gaps' sum forgets its error of the year before. */
static const double SUM_JUMP = 0.2;

enum { ROOM = MOST_STATES + LANES };

/* A state can be a millionth as wide as its distance from another. So the chance of a step into it
   is found from its width, and not as a difference. */
typedef struct {
    float edge[ROOM];      /* its lower one, on the scale of the base's walk */
    float width[ROOM];     /* on that scale */
    float logit[ROOM];     /* of the sum's rank at that edge */
    float logit_gap[ROOM]; /* to the next */
    float fresh[ROOM];     /* its chance for a base that starts afresh */
    float alone[ROOM];     /* and for a sum that does */
    float weight[ROOM];    /* the toll on its size, over its width in people */
} States;

ALWAYS_INLINE double middle_of(const Base *base, size_t state) {
    return (base->least[state] + base->least[state + 1] - 1) / 2;
}

ALWAYS_INLINE double logit_of(double chance) {
    const double bounded = math_clamp(chance, 1e-15, 1 - 1e-15);
    return math_log(bounded / (1 - bounded));
}

ALWAYS_INLINE void describe(const Constants *constants, const BaseYear *year, States *states) {
    const size_t count = year->base->states;
    const double *const least = year->base->least;
    double edge[MOST_STATES + 1];
    double logit[MOST_STATES + 1];
    for (size_t k = 0; k <= count; k++) {
        edge[k] = math_log(OFFSET + least[k] - 0.5);
        logit[k] = logit_of(year->more[k]);
    }
    size_t exempt = 0;
    while (exempt + 1 < count && year->more[exempt + 1] < PLAUSIBLE) {
        exempt++;
    }
    for (size_t k = 0; k < count; k++) {
        const float excess = larger((float)((least[k] - least[exempt]) / LARGE_BASE), 0);
        const float toll = math_expf((float)-constants->toll * math_logf(1 + excess));
        states->edge[k] = (float)edge[k];
        states->width[k] = (float)(edge[k + 1] - edge[k]);
        states->logit[k] = (float)logit[k];
        states->logit_gap[k] = (float)fabs(logit[k + 1] - logit[k]);
        states->fresh[k] = states->width[k] / (float)(2 * FRESH_RANGE);
        states->alone[k] = (float)math_clamp(year->more[k + 1] - year->more[k], 1e-20, 1);
        states->weight[k] = toll / (float)(least[k + 1] - least[k]);
    }
    states->fresh[0] = 0.5F;
}

/* The mass of Student's t with two degrees of freedom from a to a + width. */
ALWAYS_INLINE float t2_mass(float a, float width) {
    const float b = a + width;
    const float root_a = sqrtf(2 + a * a);
    const float root_b = sqrtf(2 + b * b);
    const float across = b * root_a - a * root_b;
    const bool straddles = a * b <= 0;
    return (straddles ? across / 2 : width * (a + b)) /
           (root_a * root_b * (straddles ? 1 : b * root_a + a * root_b));
}

/* The density of the step in the reported pairs, had so many people joined or left them besides. */
ALWAYS_INLINE float named_density(const BaseYear *year, double joined, double left) {
    const double ratio =
        (NAMED_OFFSET + year->named + left) / (NAMED_OFFSET + year->named_before + joined);
    return t2_density(math_logf((float)ratio), NAMED_STEP);
}

/* What the states of the year before pass on. */
typedef struct {
    float base[MOST_STATES];     /* on the scale of its walk */
    float expected[MOST_STATES]; /* the logit of the next sum's rank */
    float stays[MOST_STATES];    /* the chance that the base does not start afresh */
    float joined[MOST_STATES];   /* named_density, if its people are now in reported pairs */
} Sources;

ALWAYS_INLINE void look_back(const Constants *constants, const BaseYear *before,
                             const BaseYear *year, Sources *sources) {
    const float elapsed = (float)(year->time - before->time);
    for (size_t k = 0; k < before->base->states; k++) {
        const double people = middle_of(before->base, k);
        const double old = math_clamp((OFFSET + 2 * before->old) / (OFFSET + people), 0, 1);
        const double jump = old * constants->jump + (1 - old) * constants->fleeting;
        sources->base[k] = math_logf((float)(OFFSET + people));
        sources->expected[k] =
            (float)(year->persistence * logit_of((before->more[k] + before->more[k + 1]) / 2));
        /* Half of all fresh bases are nobody, which from nobody is no leap. */
        const float tries = people > 0 ? elapsed : 2 * elapsed;
        sources->stays[k] = math_expf(tries * math_logf((float)(1 - jump)));
        sources->joined[k] = named_density(year, people, 0);
    }
}

/* The logits of the two years' sums follow an autoregression with logistic errors, whose mass from
   a to b is F(b) (1 - F(a)) (1 - exp(a - b)). */
VECTOR_CLONES static void walk(const Constants *constants, const BaseYear *before,
                               const BaseYear *year, double *restrict chances) {
    const size_t count = year->base->states;
    States to = {0};
    describe(constants, year, &to);
    if (before == NULL) {
        for (size_t k = 0; k < count; k++) {
            chances[k] = (double)to.fresh[k] * to.alone[k] * to.weight[k];
        }
        return;
    }
    const double elapsed = year->time - before->time;
    const float per_step = (float)(1 / (constants->step * sqrt(elapsed)));
    const float sharpness = (float)(1 / sqrt(1 - year->persistence * year->persistence));
    /* A leap is likelier as far as it explains an opposite one in the reported pairs. */
    const float unexplained = (float)(1 - constants->renamed);
    const float per_density = (float)constants->renamed / 2 / named_density(year, 0, 0);
    float left[ROOM] = {0};
    float opening[ROOM] = {0};
    for (size_t k = 0; k < count; k++) {
        left[k] = named_density(year, 0, middle_of(year->base, k));
        opening[k] = (float)((SUM_JUMP - 1) * math_expm1(-sharpness * to.logit_gap[k]));
    }
    /* The lowest state also has all steps below it. */
    to.edge[0] -= 1000;
    to.width[0] += 1000;
    Sources sources;
    look_back(constants, before, year, &sources);
    for (size_t from = 0; from < before->base->states; from++) {
        const float stays = sources.stays[from];
        for (size_t first = 0; first < count; first += LANES) {
            double *const row = chances + from * count + first;
            FOR_LANES(i) {
                const size_t k = first + i;
                const float stepped =
                    t2_mass((to.edge[k] - sources.base[from]) * per_step, to.width[k] * per_step);
                const float low = (to.logit[k] - sources.expected[from]) * sharpness;
                const float high = low + to.logit_gap[k] * sharpness;
                const float followed = opening[k] / ((1 + math_expf(within(low, -20, 30))) *
                                                     (1 + math_expf(within(-high, -20, 30))));
                const float leap = unexplained + per_density * (sources.joined[from] + left[k]);
                const float of_base = stays * stepped + (1 - stays) * leap * to.fresh[k];
                const float of_sum = followed + (float)SUM_JUMP * to.alone[k];
                row[i] = (double)(of_base * to.weight[k]) * of_sum;
            }
        }
    }
}

void step_chances(const Constants *constants, const BaseYear *before, const BaseYear *year,
                  double *chances) {
    walk(constants, before, year, chances);
}
