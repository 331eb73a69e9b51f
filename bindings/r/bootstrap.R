# Copies the core and its tables into the package, from the checkout around it.
root <- if (length(commandArgs(TRUE)) > 0) commandArgs(TRUE)[1] else file.path("..", "..")
unlink(file.path("src", "core"), recursive = TRUE)
dir.create(file.path("src", "core"))
folders <- setdiff(list.files(file.path(root, "common")), "io")
stopifnot(length(folders) > 0,
          file.copy(file.path(root, "common", folders), file.path("src", "core"), recursive = TRUE))

read_escaped <- function(name) {
    gsub("([\"\\\\])", "\\\\\\1", readLines(file.path(root, "pipeline", paste0(name, ".tsv")), encoding = "UTF-8"))
}
write_included <- function(lines, name) {
    writeLines(lines, file.path("src", "core", paste0(name, ".inc")), useBytes = TRUE)
}
for (name in c("territories", "holders")) {
    write_included(paste0("{\"", gsub("\t", "\", \"", read_escaped(name)[-1]), "\"},"), name)
}
write_included(paste0("\"", gsub("\t", "\\\\t", read_escaped("regions")), "\\n\""), "regions")

dir.create("inst", showWarnings = FALSE)
stopifnot(file.copy(file.path(root, "pipeline", "regions.tsv"), "inst", overwrite = TRUE))
