# Rscript lint.R FILE... prints what lintr finds, by the settings in .lintr.
options(lintr.linter_file = normalizePath(".lintr"))
found <- lapply(commandArgs(trailingOnly = TRUE), lintr::lint)
for (lints in found) print(lints)
quit(status = any(lengths(found) > 0))
