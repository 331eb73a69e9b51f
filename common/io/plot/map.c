#include "io/plot/filled.h"

bool draw_maps(Filled *filled, const PlotOptions *options, const Observer *observer, Page *page,
               Error *error) {
    (void)filled, (void)options, (void)observer, (void)page;
    return error_usage(error, "--map is not built yet");
}
