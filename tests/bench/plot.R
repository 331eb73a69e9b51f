# Rscript plot.R FILLED prints the seconds taken to read the table and draw its twelve most imputed series.
suppressMessages({
    library(data.table)
    library(ggplot2)
})
setDTthreads(1)
seconds <- system.time({
    panel <- fread(commandArgs(TRUE)[1])
    top <- panel[startsWith(status, "hier"), .(added = sum(value)), by = .(host, origin)][order(-added)][1:12]
    figure <- ggplot(panel[top, on = .(host, origin)], aes(year, value)) +
        geom_linerange(aes(ymin = lower, ymax = upper), na.rm = TRUE) +
        geom_line() +
        geom_point(aes(shape = status == "reported")) +
        facet_wrap(~ paste(origin, host), scales = "free_y", ncol = 3)
    ggsave("theirs.pdf", figure, width = 6.5, height = 7)
})
cat(seconds[["elapsed"]], "\n")
