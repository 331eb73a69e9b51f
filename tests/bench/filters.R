# The panel filters in data.table, vectorised over all series, from file to file.
# Rscript filters.R WORK INPUT OUTPUT prints the least seconds of a few runs, start-up left out.
suppressMessages(library(data.table))
invisible(suppressMessages(loadNamespace("R.utils")))
setDTthreads(1)

zero <- function(d) d[is.na(value), `:=`(value = 0L, status = "zero")]

interp <- function(d) {
  setorderv(d, intersect(c("replicate", "host", "origin", "year"), names(d)))
  series <- rleidv(d, intersect(c("replicate", "host", "origin"), names(d)))
  y <- as.numeric(d$value)
  seen <- fifelse(is.na(y), NA_integer_, seq_along(y))
  gap <- which(is.na(y))
  before <- nafill(seen, "locf")[gap]
  after <- nafill(seen, "nocb")[gap]
  before[series[before] != series[gap]] <- NA
  after[series[after] != series[gap]] <- NA
  line <- y[before] + (y[after] - y[before]) * (d$year[gap] - d$year[before]) / (d$year[after] - d$year[before])
  y[gap] <- fcoalesce(line, y[before], y[after], 0)
  d[, value := y][gap, status := "interp"]
}

aggregate <- function(d) {
  d[, `:=`(reported = value * (status == "reported"), residual = value * (status == "residual"),
           missing = is.na(value))]
  sums <- d[, lapply(.SD, sum, na.rm = TRUE), keyby = .(host, year),
            .SDcols = c("value", "reported", "missing", "residual")]
  sums[, `:=`(imputed = value - reported - residual, value = value - residual, benchmark = reported + residual)]
}

score <- function(d) {
  each <- d[!is.na(truth), {
    error <- value - truth
    .(rmse = sqrt(mean(error^2)), median_ae = median(abs(error)), mean_ae = mean(abs(error)),
      pearson = cor(value, truth), log_rmse = sqrt(mean((log1p(value) - log1p(truth))^2)), bias = mean(error))
  }, by = replicate]
  melt(each, "replicate")[, .(mean = mean(value), sd = sd(value), replicates = .N), by = variable]
}

mask <- function(d, replicates = as.integer(Sys.getenv("REPLICATES"))) {
  d <- d[status != "residual"][, `:=`(series = rleid(host, origin), gap = is.na(value))]
  shape <- d[, .(length = .N, gaps = sum(gap)), by = series]
  distinct <- unique(d[gap == FALSE, .(series, value)])[, .N, by = series][N >= 3, series]
  donors <- shape[length == max(length) & gaps > 0 & series %in% distinct, series]
  gaps <- matrix(d[series %in% donors, gap], nrow = max(shape$length))
  whole <- d[series %in% shape[gaps == 0, series]]
  index <- rleid(whole$series)
  out <- whole[rep(seq_len(.N), replicates),
               .(replicate = rep(seq_len(replicates), each = nrow(whole)), host, origin, year, value, status)]
  donor <- sample.int(ncol(gaps), max(index) * replicates, replace = TRUE)[(out$replicate - 1L) * max(index) + index]
  out[gaps[(donor - 1L) * nrow(gaps) + year - min(d$year) + 1L],
      `:=`(truth = value, value = NA, status = "missing")]
}

arguments <- commandArgs(trailingOnly = TRUE)
work <- get(arguments[1])
once <- function() {
  invisible(gc())
  started <- Sys.time()
  fwrite(work(fread(arguments[2], showProgress = FALSE)), arguments[3], sep = "\t", showProgress = FALSE)
  as.numeric(Sys.time() - started, units = "secs")
}
seconds <- once()
if (seconds < 1) seconds <- min(seconds, replicate(if (seconds < 0.3) 3 else 1, once()))
cat(seconds)
