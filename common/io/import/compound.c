#include "io/import/compound.h"

#include "io/import/bytes.h"

/* Offsets in the file's header, and in an entry of its directory. */
enum {
    HEADER_SECTOR_SHIFT = 30,
    HEADER_TABLE_SECTORS = 44,
    HEADER_DIRECTORY = 48,
    HEADER_SMALL_TABLE = 60,
    HEADER_MORE_LISTS = 68,
    HEADER_LIST = 76,
    HEADER_BYTES = 512
};
enum {
    ENTRY_NAME_BYTES = 64,
    ENTRY_LEFT = 68,
    ENTRY_RIGHT = 72,
    ENTRY_CHILD = 76,
    ENTRY_FIRST_SECTOR = 116,
    ENTRY_SIZE = 120,
    ENTRY_BYTES = 128
};
enum { LINK_BYTES = 4, SMALL_SECTOR = 64, SMALL_STREAM = 4096 };
#define END_OF_CHAIN UINT32_C(0xFFFFFFFE)

/* Sectors of one size, and the table that gives each one's successor. */
typedef struct {
    Text sectors;
    size_t size;
    Buffer table;
} Volume;

/* The last may be cut short. Empty if there is no such sector. */
static Text sector_at(const Volume *volume, size_t index) {
    if (index * volume->size >= volume->sectors.length) {
        return text_of("");
    }
    const Text rest = text_after(volume->sectors, index * volume->size);
    return (Text){rest.start, rest.length < volume->size ? rest.length : volume->size};
}

static bool add_chain(const Volume *volume, size_t sector, Buffer *out) {
    for (size_t steps = 0; sector != END_OF_CHAIN; steps++) {
        const Text bytes = sector_at(volume, sector);
        const bool loops = steps * volume->size > volume->sectors.length;
        if (bytes.length == 0 || loops || sector >= volume->table.length / LINK_BYTES) {
            return false;
        }
        buffer_add(out, bytes);
        sector = little_32(volume->table.bytes + sector * LINK_BYTES);
    }
    return !out->failed;
}

/* The header lists the table's first sectors. Each further list ends in a link to the next. */
static bool read_table(const char *header, Volume *volume) {
    const size_t count = little_32(header + HEADER_TABLE_SECTORS);
    Text list = {header + HEADER_LIST, HEADER_BYTES - HEADER_LIST};
    size_t next_list = little_32(header + HEADER_MORE_LISTS);
    if (count * volume->size > volume->sectors.length) {
        return false;
    }
    for (size_t i = 0; i < count; i++, list = text_after(list, LINK_BYTES)) {
        if (list.length == 0) {
            list = sector_at(volume, next_list);
            if (list.length < volume->size) {
                return false;
            }
            list.length -= LINK_BYTES;
            next_list = little_32(list.start + list.length);
        }
        const Text sector = sector_at(volume, little_32(list.start));
        if (sector.length == 0) {
            return false;
        }
        buffer_add(&volume->table, sector);
    }
    return true;
}

static bool is_named(const char *entry, const char *name) {
    const size_t length = strlen(name);
    bool same = little_16(entry + ENTRY_NAME_BYTES) == 2 * (length + 1);
    for (size_t i = 0; same && i < length; i++) {
        same = (little_16(entry + 2 * i) | 0x20U) == ((unsigned char)name[i] | 0x20U);
    }
    return same;
}

/* Looks only among the root's children, since an embedded chart has a "Workbook" too. They form a
   tree, which some writers do not sort. */
static const char *find_entry(Text directory, const char *name) {
    const size_t count = directory.length / ENTRY_BYTES;
    const char *found = NULL;
    Buffer queue = {0};
    buffer_add(&queue, (Text){directory.start + ENTRY_CHILD, LINK_BYTES});
    for (size_t i = 0; found == NULL && i < queue.length / LINK_BYTES && i <= 2 * count; i++) {
        const size_t index = little_32(queue.bytes + i * LINK_BYTES);
        if (index < count) {
            const char *const entry = directory.start + index * ENTRY_BYTES;
            buffer_add(&queue, (Text){entry + ENTRY_LEFT, LINK_BYTES});
            buffer_add(&queue, (Text){entry + ENTRY_RIGHT, LINK_BYTES});
            found = is_named(entry, name) ? entry : NULL;
        }
    }
    buffer_free(&queue);
    return found;
}

/* Small streams lie in small sectors, which together are the root's stream. */
static bool add_small_chain(const char *header, const Volume *large, const char *root, size_t first,
                            Buffer *out) {
    Buffer sectors = {0};
    Volume small = {.size = SMALL_SECTOR};
    bool ok = add_chain(large, little_32(root + ENTRY_FIRST_SECTOR), &sectors) &&
              add_chain(large, little_32(header + HEADER_SMALL_TABLE), &small.table);
    small.sectors = buffer_text(&sectors);
    ok = ok && add_chain(&small, first, out);
    buffer_free(&sectors);
    buffer_free(&small.table);
    return ok;
}

static StreamSearch add_stream(const char *header, const Volume *volume, Text directory,
                               const char *name, Buffer *out) {
    const char *const entry = find_entry(directory, name);
    if (entry == NULL) {
        return STREAM_ABSENT;
    }
    const size_t first = little_32(entry + ENTRY_FIRST_SECTOR);
    const size_t size = little_32(entry + ENTRY_SIZE);
    const size_t end = out->length + size;
    const bool read = size < SMALL_STREAM
                          ? add_small_chain(header, volume, directory.start, first, out)
                          : add_chain(volume, first, out);
    if (!read || out->length < end) {
        return STREAM_DAMAGED;
    }
    out->length = end;
    return STREAM_FOUND;
}

StreamSearch compound_extract(Text file, const char *name, Buffer *out) {
    const size_t shift =
        file.length > HEADER_BYTES ? little_16(file.start + HEADER_SECTOR_SHIFT) : 0;
    if ((shift != 9 && shift != 12) || file.length >> shift == 0) {
        return STREAM_DAMAGED;
    }
    Volume volume = {text_after(file, (size_t)1 << shift), (size_t)1 << shift};
    Buffer directory = {0};
    const bool listed = read_table(file.start, &volume) &&
                        add_chain(&volume, little_32(file.start + HEADER_DIRECTORY), &directory) &&
                        directory.length >= ENTRY_BYTES;
    const StreamSearch search =
        listed ? add_stream(file.start, &volume, buffer_text(&directory), name, out)
               : STREAM_DAMAGED;
    buffer_free(&directory);
    buffer_free(&volume.table);
    return search;
}
