# Synthetic residuals that belong to no gap, added to a real panel for one to three years.
# Rscript reconcile-passing.R add SEED PANEL:      prints eight such panels, with the column `added`.
# Rscript reconcile-passing.R score PLAIN CHANGED: how often a gap takes them, from the two reconciled.
suppressMessages(library(data.table))
setDTthreads(1)
arguments <- commandArgs(TRUE)
residual <- 9999L

# A few years from a random cell of each host, as far as that pair is reported in them.
spells <- function(cells) {
    starts <- cells[year <= 2005, .SD[sample(.N, 1)], by = host]
    cells[starts[, .(origin, year = year + seq_len(sample(3, 1)) - 1L), by = host],
          on = .(host, origin, year), nomatch = NULL]
}

add_passing <- function(panel, strangers) {
    panel <- copy(panel)
    reported <- panel[status == "reported"]
    if (strangers) {
        passing <- spells(reported)[, .(year, people = 2000 * 25^runif(1) * rlnorm(.N, 0, 0.2)), by = host]
    } else {
        passing <- spells(reported[value > 3000])[, .(origin, year, people = value * runif(1, 0.5, 0.95)), by = host]
        panel[passing, on = .(host, origin, year), value := value - round(people)]
    }
    rows <- passing[, .(host, origin = residual, year, value = 0, status = "residual", added = round(people))]
    panel <- rbind(panel, rows[!panel, on = .(host, origin, year), -"added"], fill = TRUE)
    panel[rows, on = .(host, origin, year), c("value", "added") := .(value + i.added, i.added)]
    panel[order(host, origin, year)]
}

score_passing <- function(plain, changed) {
    changed <- fread(changed)
    before <- fread(plain)[, .(host, origin, year, value_before = value, upper_before = upper)]
    years <- changed[!is.na(added), .(replicate, host, year, people = added)]
    gaps <- before[changed[startsWith(status, "hier")][years, on = .(replicate, host, year), nomatch = NULL],
                   on = .(host, origin, year)]
    each <- gaps[, .(taken = any(value > value_before + people / 2), sure = any(lower > upper_before + people / 10)),
                 by = .(replicate, host, year)]
    cat(sprintf("%s\t%.3f\n", c("taken", "sure"), c(mean(each$taken), mean(each$sure))), sep = "")
}

if (arguments[1] == "add") {
    set.seed(as.integer(arguments[2]))
    panel <- fread(arguments[3], colClasses = list(numeric = c("value", "arrivals")))
    panels <- lapply(rep(c(TRUE, FALSE), 4), add_passing, panel = panel)
    fwrite(rbindlist(panels, idcol = "replicate"), sep = "\t", scipen = 20)
} else {
    score_passing(arguments[2], arguments[3])
}
