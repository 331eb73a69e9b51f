#include "io/text/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ANYONE_WRITES = 0666, PERMISSIONS = 0777, COPY_BYTES = 1 << 16 };

static bool cannot_write(const Outfile *file, Error *error) {
    return error_set(error, "%s: cannot write: %s", file->name, strerror(errno));
}

/* A name beside the target, which no other writer has. */
static void spare_name(const Outfile *file, char name[PATH_MAX]) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", file->target);
    snprintf(name, PATH_MAX, "%s/.lacuna-%ld-%llx", dirname(copy), (long)getpid(),
             (unsigned long long)text_hash(text_of(file->target), 0));
}

/* Linux's local file systems have nameless files, which are later given a name. Anywhere else the
   file is unlinked at once and later copied, which doubles the time spent writing. */
#ifdef O_TMPFILE
static int open_linkable(const char *folder) {
    return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, ANYONE_WRITES);
}

static bool link_to(int descriptor, const char *name) {
    char self[PATH_MAX];
    snprintf(self, sizeof self, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}
#else
#define open_linkable(folder) (-1)
#define link_to(descriptor, name) false
#endif

static int open_nameless(const Outfile *file) {
    char name[PATH_MAX];
    spare_name(file, name);
    int descriptor = open_linkable(dirname(name));
    if (descriptor < 0) {
        spare_name(file, name);
        descriptor = open(name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, ANYONE_WRITES);
        if (descriptor >= 0) {
            unlink(name);
        }
    }
    return descriptor;
}

bool outfile_open(const char *path, Outfile *file, Error *error) {
    *file = (Outfile){.name = path != NULL ? path : "standard output", .descriptor = -1};
    struct stat old;
    const bool exists = path != NULL && stat(path, &old) == 0;
    if (path == NULL || strcmp(path, "/dev/stdout") == 0) {
        file->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(old.st_mode)) {
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else if (!exists || access(path, W_OK) == 0) {
        file->target = exists ? realpath(path, NULL) : strdup(path);
        file->descriptor = file->target != NULL ? open_nameless(file) : -1;
        if (exists && file->descriptor >= 0) {
            fchmod(file->descriptor, old.st_mode & PERMISSIONS);
        }
    }
    return file->descriptor >= 0 || cannot_write(file, error);
}

static bool write_all(int descriptor, Text bytes) {
    while (bytes.length > 0) {
        const ssize_t written =
            write(descriptor, bytes.start, bytes.length < INT_MAX ? bytes.length : INT_MAX);
        if (written >= 0) {
            bytes = (Text){bytes.start + written, bytes.length - (size_t)written};
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool outfile_write(const Outfile *file, Text bytes, Error *error) {
    return write_all(file->descriptor, bytes) || cannot_write(file, error);
}

static bool copy_to(int descriptor, const char *name) {
    const int copy = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (copy < 0) {
        return false;
    }
    struct stat status = {0};
    bool ok = fstat(descriptor, &status) == 0;
    fchmod(copy, status.st_mode & PERMISSIONS);
    for (off_t offset = 0; ok && offset < status.st_size;) {
        char block[COPY_BYTES];
        const ssize_t count = pread(descriptor, block, sizeof block, offset);
        ok = count > 0 && write_all(copy, (Text){block, (size_t)count});
        offset += count;
    }
    return close(copy) == 0 && ok;
}

bool outfile_commit(const Outfile *file, Error *error) {
    if (file->target == NULL) {
        return true;
    }
    char name[PATH_MAX];
    spare_name(file, name);
    /* No signal may come between giving the spare name and taking it away. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const bool named = link_to(file->descriptor, name) || copy_to(file->descriptor, name);
    const bool ok = (named && rename(name, file->target) == 0) || cannot_write(file, error);
    unlink(name);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

void outfile_close(Outfile *file) {
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    free(file->target);
    *file = (Outfile){.descriptor = -1};
}
