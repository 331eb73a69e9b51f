#include "io/plot/filled.h"

#include <math.h>

enum { PIXELS_AN_INCH = 96 };

static bool check_options(const PlotOptions *options, Error *error) {
    if (options->map == NULL && (options->id != NULL || options->layer != NULL)) {
        return error_usage(error, "--id and --layer go with --map");
    }
    if (options->map != NULL &&
        (options->top > 0 || options->rank != NULL || options->compare != NULL)) {
        return error_usage(error, "--top, --rank and --compare are for series, not for --map");
    }
    const char *const texts[] = {options->title, options->note};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i] != NULL && text_valid_length(text_of(texts[i])) < strlen(texts[i])) {
            return error_usage(error, "--title and --note must be in UTF-8");
        }
    }
    return true;
}

bool plot_filled(const Run *run, const PlotOptions *options, Error *error) {
    Page page = {.width = round(PIXELS_AN_INCH * options->width), .height = PAGE_MARGIN};
    Filled filled = {0};
    Run keyed = *run;
    if (options->map != NULL && run->columns.unit == NULL) {
        const bool alike =
            options->id != NULL && header_find(run->in->header, options->id) != NO_COLUMN;
        keyed.columns.unit = alike ? options->id : "id";
    }
    bool ok = picture_format(options->output, &page.format, error) &&
              check_options(options, error) && filled_read(&keyed, options->where, &filled, error);
    if (ok) {
        page_paragraph(&page, options->title, COLOUR_INK);
        ok = (options->map != NULL ? draw_maps : draw_series)(&filled, options, run->observer,
                                                              &page, error);
        page_paragraph(&page, options->note, COLOUR_SOFT);
    }
    ok = ok && page_save(&page, options->output, error);
    filled_free(&filled);
    page_free(&page);
    return ok;
}
