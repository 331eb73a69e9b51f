#include "io/stream/driver.h"

#include "io/stream/splitter.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    TEXT_IN_FLIGHT = 40 << 20, /* fewer threads take large parts, to bound memory */
    HELD_BYTES = 8 << 20,      /* a part with this much output waits for its turn */
    SLOTS_PER_THREAD = 4
};

/* A finished part that waits for earlier ones. */
typedef struct {
    Buffer out;
    uint64_t replicate;
    bool ready;
} Slot;

struct Queue {
    const Run *run;
    const TextFilter *filter;
    void *state;
    Writer *writer;

    pthread_mutex_t reading; /* guards the fields down to `started` */
    Splitter *splitter;      /* NULL when replicates are generated */
    size_t replicates;
    Shard shard;
    uint64_t last_replicate;
    TextPart first;
    size_t started;

    pthread_mutex_t writing; /* guards the rest */
    pthread_cond_t advanced;
    Slot *slots;
    size_t slot_count;
    size_t written;
    bool combines;
    Slot draws; /* of the replicate that is being combined */
    size_t draw_count;
    size_t failed; /* the earliest part that failed, so that the message is always the same */
    Error *error;
};

static uint64_t replicate_after(const Queue *queue, uint64_t replicate) {
    do {
        replicate++;
    } while (replicate <= queue->replicates && !shard_has(queue->shard, replicate));
    return replicate;
}

static bool exhausted(const Queue *queue) {
    return queue->splitter != NULL
               ? splitter_done(queue->splitter)
               : replicate_after(queue, queue->last_replicate) > queue->replicates;
}

static bool fetch(Queue *queue, TextPart *part, Error *error) {
    if (queue->splitter != NULL) {
        return splitter_next(queue->splitter, part, error);
    }
    part->replicate = queue->last_replicate = replicate_after(queue, queue->last_replicate);
    return true;
}

static bool emit(Queue *queue, Buffer *out, Error *error) {
    if (out->failed) {
        return error_memory(error);
    }
    return queue->filter->collect != NULL ? queue->filter->collect(queue->state, out, error)
                                          : writer_drain(queue->writer, out, error);
}

static bool end_replicate(Queue *queue, Error *error) {
    Buffer out = {0};
    const bool ok =
        queue->draw_count == 0 ||
        (queue->filter->combine(queue->state, &queue->draws.out, queue->draw_count, &out, error) &&
         emit(queue, &out, error));
    buffer_free(&out);
    buffer_free(&queue->draws.out);
    queue->draw_count = 0;
    return ok;
}

static bool add_draw(Queue *queue, const Slot *slot, Error *error) {
    if (slot->replicate != queue->draws.replicate && !end_replicate(queue, error)) {
        return false;
    }
    queue->draw_count++;
    queue->draws.replicate = slot->replicate;
    buffer_add(&queue->draws.out, buffer_text(&slot->out));
    return !(slot->out.failed || queue->draws.out.failed) || error_memory(error);
}

/* The next three are called with `writing` held. */
static void record_failure(Queue *queue, size_t index, const Error *error) {
    if (index < queue->failed) {
        queue->failed = index;
        *queue->error = *error;
    }
}

/* Waits until at most `lead` earlier parts are unwritten. False if one of them failed. */
static bool await(Queue *queue, size_t index, size_t lead) {
    while (queue->written + lead < index && queue->failed > index) {
        pthread_cond_wait(&queue->advanced, &queue->writing);
    }
    return queue->failed > index;
}

static void write_ready(Queue *queue, Error *error) {
    for (Slot *slot; queue->written < queue->failed &&
                     (slot = &queue->slots[queue->written % queue->slot_count])->ready;) {
        const bool ok =
            queue->combines ? add_draw(queue, slot, error) : emit(queue, &slot->out, error);
        buffer_free(&slot->out);
        slot->ready = false;
        if (ok) {
            queue->written++;
        } else {
            record_failure(queue, queue->written, error);
        }
    }
}

bool part_spill(TextPart *part, Error *error) {
    Queue *const queue = part->queue;
    if (part->out.length < WRITER_SPILL_BYTES || queue->filter->collect != NULL ||
        queue->combines) {
        return true;
    }
    pthread_mutex_lock(&queue->writing);
    const bool alive = await(queue, part->index, part->out.length < HELD_BYTES ? part->index : 0);
    const bool turn = queue->written == part->index;
    pthread_mutex_unlock(&queue->writing);
    /* Until this part is delivered, no other may use the writer. */
    return alive ? !turn || writer_drain(queue->writer, &part->out, error)
                 : error_set(error, "an earlier replicate failed");
}

static void deliver(Queue *queue, TextPart *part, bool ok, Error *error) {
    table_free(&part->table);
    pthread_mutex_lock(&queue->writing);
    if (ok) {
        queue->slots[part->index % queue->slot_count] = (Slot){part->out, part->replicate, true};
        write_ready(queue, error);
    } else {
        buffer_free(&part->out);
        record_failure(queue, part->index, error);
    }
    if (!part->alone) {
        const size_t shards = queue->shard.count > 0 ? queue->shard.count : 1;
        observer_progress(queue->run->observer, part->draw > 0 ? "draws" : "replicates",
                          queue->written, (queue->replicates + shards - 1) / shards);
    }
    pthread_cond_broadcast(&queue->advanced);
    pthread_mutex_unlock(&queue->writing);
}

static bool process(Queue *queue, TextPart *part, Error *error) {
    return (queue->splitter == NULL || table_index(&part->table, error)) &&
           queue->filter->work(queue->state, part, error);
}

static void work_until_done(Queue *queue) {
    Error error;
    for (;;) {
        pthread_mutex_lock(&queue->reading);
        TextPart part = {.index = queue->started, .queue = queue};
        pthread_mutex_lock(&queue->writing);
        const bool more = (part.index == 0 || !exhausted(queue)) &&
                          await(queue, part.index, queue->slot_count - 1);
        pthread_mutex_unlock(&queue->writing);
        bool ok = true;
        if (more && queue->started++ == 0) {
            part = queue->first;
        } else if (more && !fetch(queue, &part, &error)) {
            ok = false;
            deliver(queue, &part, false, &error); /* before anyone reads on */
        }
        pthread_mutex_unlock(&queue->reading);
        if (!more || !ok) {
            return;
        }
        deliver(queue, &part, process(queue, &part, &error), &error);
    }
}

static bool work_on_parts(Queue *queue, Error *error) {
    queue->first = (TextPart){.queue = queue};
    if (queue->splitter == NULL && exhausted(queue)) {
        return true;
    }
    if (!fetch(queue, &queue->first, error)) {
        table_free(&queue->first.table);
        return false;
    }
    queue->first.alone = exhausted(queue);
    const size_t affordable =
        TEXT_IN_FLIGHT / (queue->first.table.rows * queue->first.table.columns * 5 + 1);
    const size_t cores = (size_t)omp_get_max_threads();
    const size_t threads = queue->first.alone ? 1 : cores < affordable ? cores : affordable;
    queue->slot_count = SLOTS_PER_THREAD * (threads + 1);
    queue->slots = calloc(queue->slot_count, sizeof *queue->slots);
    if (queue->slots == NULL) {
        table_free(&queue->first.table);
        return error_memory(error);
    }
    if (threads > 1) {
#pragma omp parallel num_threads((int)threads)
        work_until_done(queue);
    } else {
        work_until_done(queue);
    }
    for (size_t i = 0; i < queue->slot_count; i++) {
        buffer_free(&queue->slots[i].out);
    }
    free(queue->slots);
    return queue->failed == SIZE_MAX && end_replicate(queue, error);
}

static bool run_queue(Queue *queue, const Header *header, Error *error) {
    const TextFilter *const filter = queue->filter;
    queue->failed = SIZE_MAX;
    queue->error = error;
    queue->combines =
        filter->combine != NULL && header != NULL && header_find(header, "draw") != NO_COLUMN;
    pthread_mutex_init(&queue->reading, NULL);
    pthread_mutex_init(&queue->writing, NULL);
    pthread_cond_init(&queue->advanced, NULL);
    Buffer out = {0};
    queue->writer = writer_open(queue->run->output, error);
    const bool ok = queue->writer != NULL && filter->begin(queue->state, header, &out, error) &&
                    writer_drain(queue->writer, &out, error) && work_on_parts(queue, error) &&
                    (filter->end == NULL || filter->end(queue->state, &out, error)) &&
                    writer_drain(queue->writer, &out, error);
    buffer_free(&out);
    buffer_free(&queue->draws.out);
    pthread_cond_destroy(&queue->advanced);
    pthread_mutex_destroy(&queue->writing);
    pthread_mutex_destroy(&queue->reading);
    return writer_close(queue->writer, ok, error);
}

bool stream_filter(const Run *run, const TextFilter *filter, void *state, Error *error) {
    Splitter splitter;
    Queue queue = {.run = run, .filter = filter, .state = state, .splitter = &splitter};
    const bool ok = splitter_open(run, &splitter, error) &&
                    run_queue(&queue, reader_header(splitter.reader), error);
    splitter_close(&splitter);
    return ok;
}

bool stream_generate(const Run *run, size_t count, Shard shard, const TextFilter *filter,
                     void *state, Error *error) {
    Queue queue = {
        .run = run, .filter = filter, .state = state, .replicates = count, .shard = shard};
    return run_queue(&queue, NULL, error);
}
