/* A page becomes a script, and gnuplot's answer the file. No shell is involved. */
#include "io/plot/page.h"
#include "io/text/writer.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only some systems declare it

/* The size of a page is in `width` and `height`. Each format has its own unit for marks. */
static const struct {
    const char *extension;
    const char *terminal;
} FORMATS[] = {
    [PICTURE_SVG] = {"svg", "svg size width, height dynamic font 'Arial,12'"},
    [PICTURE_PDF] = {"pdf", "pdfcairo size width / 96., height / 96. font 'Arial,9' fontscale 0.75 "
                            "linewidth 0.75 pointscale 1"},
    [PICTURE_PNG] = {"png", "pngcairo size 2 * width, 2 * height font 'Arial,9' fontscale 2 "
                            "linewidth 2 pointscale 2"},
};

static const char *const STYLES[PEN_COUNT] = {
    [PEN_GRID] = "lines linewidth 0.8",
    [PEN_AREA] = "filledcurves closed fillstyle solid 1 noborder",
    [PEN_THIN] = "lines linewidth 0.6",
    [PEN_LINE] = "lines linewidth 1.3",
    [PEN_DASHES] = "lines linewidth 1.5 dashtype (6, 4)",
    [PEN_CROSS] = "points pointtype 2 pointsize 0.7 linewidth 1.2",
    [PEN_DIAMOND] = "points pointtype 13 pointsize 0.65",
    [PEN_DOT] = "points pointtype 7 pointsize 0.42",
};

bool picture_format(const char *path, PictureFormat *format, Error *error) {
    for (size_t i = 0; path != NULL && i < COUNT_OF(FORMATS); i++) {
        if (destination_ends_in((Destination){path}, FORMATS[i].extension)) {
            *format = (PictureFormat)i;
            return true;
        }
    }
    return error_usage(error, "name the picture with -o, and end it in .svg, .pdf or .png");
}

static bool write_script(const Page *page, FILE *script) {
    fprintf(script,
            "width = %.0f; height = %.0f\n"
            "set terminal %s noenhanced background 'white'\n"
            "set encoding utf8; unset key; unset border; unset tics; set margins 0, 0, 0, 0\n"
            "set xrange [0:width]; set yrange [height:0]\n",
            page->width, page->height, FORMATS[page->format].terminal);
    fwrite(buffer_text(&page->labels).start, 1, page->labels.length, script);
    const char *separator = "plot";
    for (size_t pen = 0; pen < PEN_COUNT; pen++) {
        if (page->strokes[pen].length > 0) {
            fprintf(script, "%s '-' using 1:2:3 with %s linecolor rgb variable", separator,
                    STYLES[pen]);
            separator = ",";
        }
    }
    fputc('\n', script);
    for (size_t pen = 0; pen < PEN_COUNT; pen++) {
        if (page->strokes[pen].length > 0) {
            fwrite(page->strokes[pen].bytes, 1, page->strokes[pen].length, script);
            fputs("e\n", script);
        }
    }
    return fseek(script, 0, SEEK_SET) == 0 && !ferror(script);
}

static bool run_gnuplot(FILE *script, FILE *picture, Error *error) {
    /* Without the user's start-up file, which could change the terminal. A named script is read in
     * blocks, and plain standard input byte by byte. */
    char *const arguments[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(picture), STDOUT_FILENO);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
        return error_set(error, "cannot start gnuplot: %s; install it, as `make setup` does",
                         strerror(failure));
    }
    int status = 0;
    return (waitpid(child, &status, 0) == child && status == 0) ||
           error_set(error, "gnuplot failed: see its message, and check that it is 5.4 or later");
}

static bool save_picture(FILE *picture, const char *path, Error *error) {
    Buffer bytes = {0};
    char block[BUFSIZ];
    bool ok = fseek(picture, 0, SEEK_SET) == 0;
    while (ok && !feof(picture)) {
        buffer_add(&bytes, (Text){block, fread(block, 1, sizeof block, picture)});
        ok = !ferror(picture);
    }
    ok = (ok && bytes.length > 0) || error_set(error, "gnuplot gave no picture");
    ok = ok && writer_save((Destination){path, .form = FORM_AS_GIVEN}, &bytes, error);
    buffer_free(&bytes);
    return ok;
}

bool page_save(const Page *page, const char *path, Error *error) {
    bool failed = page->labels.failed;
    for (size_t pen = 0; pen < PEN_COUNT; pen++) {
        failed |= page->strokes[pen].failed;
    }
    if (failed) {
        return error_memory(error);
    }
    if (page->format == PICTURE_PNG && 2 * page->height > INT16_MAX) {
        return error_usage(error, "this is too tall for a PNG; write a PDF, or lower --top");
    }
    FILE *const files[] = {tmpfile(), tmpfile()};
    bool ok = (files[0] != NULL && files[1] != NULL && write_script(page, files[0])) ||
              error_set(error, "cannot write a temporary file: %s", strerror(errno));
    ok = ok && run_gnuplot(files[0], files[1], error) && save_picture(files[1], path, error);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i] != NULL) {
            fclose(files[i]);
        }
    }
    return ok;
}
