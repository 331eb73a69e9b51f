#include "call/parts.h"

#include "base/threads.h"
#include "call/splitter.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    FIELDS_IN_FLIGHT = 12 << 20, /* fewer parts are held if they are large, to bound memory */
    SLOTS_PER_THREAD = 4
};

typedef struct {
    Part part;
    bool ready; /* it is finished, and waits for earlier ones */
} Slot;

struct PartQueue {
    const Run *run;
    const Steps *steps;
    void *state;

    pthread_mutex_t reading; /* guards the fields down to `started` */
    PartSplitter splitter;   /* its input is NULL when replicates are generated */
    size_t replicates;
    Shard shard;
    uint64_t last_replicate;
    Part first;
    size_t started;

    pthread_mutex_t writing; /* guards the rest */
    pthread_cond_t advanced;
    Slot *slots;
    size_t slot_count;
    size_t written;
    bool collecting;
    size_t failed; /* the earliest part that failed, so that the message is always the same */
    Error *error;
};

static uint64_t replicate_after(const PartQueue *queue, uint64_t replicate) {
    do {
        replicate++;
    } while (replicate <= queue->replicates && !shard_has(queue->shard, replicate));
    return replicate;
}

static bool exhausted(const PartQueue *queue) {
    const Input *const input = queue->splitter.input;
    return input != NULL ? input->done(input)
                         : replicate_after(queue, queue->last_replicate) > queue->replicates;
}

static bool fetch(PartQueue *queue, Part *part, Error *error) {
    if (queue->splitter.input != NULL) {
        return part_splitter_next(&queue->splitter, part, error);
    }
    part->replicate = queue->last_replicate = replicate_after(queue, queue->last_replicate);
    return true;
}

static void free_part(Part *part) {
    table_free(&part->result);
    table_free(&part->table);
}

static bool collect(const PartQueue *queue, Part *part, Error *error) {
    const size_t shards = queue->shard.count > 0 ? queue->shard.count : 1;
    const bool ok =
        queue->steps->collect != NULL
            ? queue->steps->collect(queue->state, part, error)
            : part->result.header == NULL || output_write(queue->run->out, &part->result, error);
    return ok && (part->alone ||
                  observer_progress(queue->run->observer, part->draw > 0 ? "draws" : "replicates",
                                    part->index + 1, (queue->replicates + shards - 1) / shards) ||
                  error_cancelled(error));
}

/* The next three are called with `writing` held. */
static void record_failure(PartQueue *queue, size_t index, const Error *error) {
    if (index < queue->failed) {
        queue->failed = index;
        *queue->error = *error;
    }
    pthread_cond_broadcast(&queue->advanced);
}

/* Waits until at most `lead` earlier parts are unwritten. False if one of them failed. */
static bool await(PartQueue *queue, size_t index, size_t lead) {
    while (queue->written + lead < index && queue->failed > index) {
        pthread_cond_wait(&queue->advanced, &queue->writing);
    }
    return queue->failed > index;
}

/* One thread at a time does this, and lets the others go on meanwhile. */
static void collect_ready(PartQueue *queue, Error *error) {
    for (Slot *slot; !queue->collecting && queue->written < queue->failed &&
                     (slot = &queue->slots[queue->written % queue->slot_count])->ready;) {
        queue->collecting = true;
        pthread_mutex_unlock(&queue->writing);
        const bool ok = collect(queue, &slot->part, error);
        free_part(&slot->part);
        pthread_mutex_lock(&queue->writing);
        queue->collecting = slot->ready = false;
        if (!ok) {
            record_failure(queue, queue->written, error);
            return;
        }
        queue->written++;
        pthread_cond_broadcast(&queue->advanced);
    }
}

bool part_write(Part *part, const Table *table, Error *error) {
    PartQueue *const queue = part->queue;
    pthread_mutex_lock(&queue->writing);
    const bool alive = await(queue, part->index, 0);
    pthread_mutex_unlock(&queue->writing);
    /* Until this part is delivered, no other may use the output. */
    return alive ? output_write(queue->run->out, table, error)
                 : error_set(error, "an earlier replicate failed");
}

static void deliver(PartQueue *queue, Slot *slot, bool ok, Error *error) {
    pthread_mutex_lock(&queue->writing);
    slot->ready = ok;
    if (ok) {
        collect_ready(queue, error);
    } else {
        record_failure(queue, slot->part.index, error);
    }
    pthread_mutex_unlock(&queue->writing);
}

/* NULL if there is no more to do. A part stays in its slot, so that its arrays may point to it. */
static Slot *take_part(PartQueue *queue, Error *error) {
    pthread_mutex_lock(&queue->reading);
    const size_t index = queue->started;
    pthread_mutex_lock(&queue->writing);
    const bool more =
        (index == 0 || !exhausted(queue)) && await(queue, index, queue->slot_count - 1);
    pthread_mutex_unlock(&queue->writing);
    Slot *slot = more ? &queue->slots[index % queue->slot_count] : NULL;
    queue->started += more;
    if (more && index > 0) {
        slot->part = (Part){.index = index, .queue = queue};
        if (!fetch(queue, &slot->part, error)) {
            deliver(queue, slot, false, error); /* before anyone reads on */
            slot = NULL;
        }
    }
    pthread_mutex_unlock(&queue->reading);
    return slot;
}

static void work_until_done(PartQueue *queue) {
    Error error;
    for (Slot *slot; (slot = take_part(queue, &error)) != NULL;) {
        deliver(queue, slot, queue->steps->work(queue->state, &slot->part, &error), &error);
    }
}

static bool work_on_parts(PartQueue *queue, Error *error) {
    const Table *const table = &queue->first.table;
    const size_t affordable = FIELDS_IN_FLIGHT / (table->rows * table->columns + 1) + 1;
    size_t threads = queue->first.alone || queue->steps->serial ? 1 : threads_available();
    threads = threads < affordable ? threads : affordable;
    queue->slot_count =
        SLOTS_PER_THREAD * threads < affordable ? SLOTS_PER_THREAD * threads : affordable;
    queue->slots = calloc(queue->slot_count, sizeof *queue->slots);
    if (queue->slots == NULL) {
        return error_memory(error);
    }
    queue->slots[0].part = queue->first;
    queue->first = (Part){0};
    pthread_mutex_init(&queue->reading, NULL);
    pthread_mutex_init(&queue->writing, NULL);
    pthread_cond_init(&queue->advanced, NULL);
    if (threads > 1) {
#pragma omp parallel num_threads((int)threads)
        work_until_done(queue);
    } else {
        work_until_done(queue); /* outside a team, so that the work may start one */
    }
    pthread_cond_destroy(&queue->advanced);
    pthread_mutex_destroy(&queue->writing);
    pthread_mutex_destroy(&queue->reading);
    for (size_t i = 0; i < queue->slot_count; i++) {
        free_part(&queue->slots[i].part);
    }
    free(queue->slots);
    return queue->failed == SIZE_MAX;
}

static bool run_queue(PartQueue *queue, Error *error) {
    const Steps *const steps = queue->steps;
    queue->failed = SIZE_MAX;
    queue->error = error;
    queue->first.queue = queue;
    const bool any = queue->splitter.input != NULL || !exhausted(queue);
    bool ok = !any || fetch(queue, &queue->first, error);
    queue->first.alone = ok && exhausted(queue);
    ok = ok &&
         (steps->begin == NULL || steps->begin(queue->state, queue->first.table.header, error)) &&
         (!any || work_on_parts(queue, error)) &&
         (steps->end == NULL || steps->end(queue->state, error));
    free_part(&queue->first);
    part_splitter_free(&queue->splitter);
    return ok;
}

bool parts_filter(const Run *run, const Steps *steps, void *state, Error *error) {
    PartQueue queue = {.run = run, .steps = steps, .state = state, .splitter.input = run->in};
    return run_queue(&queue, error);
}

bool parts_generate(const Run *run, size_t count, Shard shard, const Steps *steps, void *state,
                    Error *error) {
    PartQueue queue = {
        .run = run, .steps = steps, .state = state, .replicates = count, .shard = shard};
    return run_queue(&queue, error);
}
