# shellcheck shell=bash
# The R package's functions on a data frame, against the tools from gzip to gzip, and against glmnet.
# A goal of 0.83 is "at most 1.2 times the tool's time".

panel=$SHARED/reference/marbach/panel.tsv.gz
[[ -e $panel ]] || skip "no reference panel"
Rscript -e 'library(glmnet); library(data.table)' &>/dev/null || skip "no glmnet or data.table"
make --silent -C "$ROOT" build/r/library/lacuna/DESCRIPTION
export R_LIBS=$ROOT/build/r/library

# in_r FILE CALL [THREADS] prints the least seconds of that call on `data`, and R's peak kB.
in_r() {
    command time -f %M -o .memory Rscript -e "library(lacuna); options(lacuna.threads = ${3:-1}); data <- read.delim('$1')
        cat(min(replicate(5, system.time(suppressMessages($2))[[3]])), '')"
    cat .memory
}

# against_tool TOOL FILE INPUT OPTIONS CALL
against_tool() {
    record_row "${5%%(*}() in R" "$3" "$(in_r "$2" "$5")" "the tool" \
        "$(best_seconds "$1 --quiet --threads 1 $4 $2 -o out.tsv.gz")" 0.83
}

cp "$panel" panel.tsv.gz
impute-hier --quiet panel.tsv.gz -o hier.tsv.gz
against_tool impute-interp panel.tsv.gz 'real panel' '' 'impute_interp(data)'
against_tool impute-lasso panel.tsv.gz 'real panel' '' 'impute_lasso(data)'
against_tool impute-hier panel.tsv.gz 'real panel' '' 'impute_hier(data)'
against_tool reconcile hier.tsv.gz 'real panel' '' 'reconcile(data)'
against_tool aggregate hier.tsv.gz 'real panel' '--by host,year' 'totals(data, by = c("host", "year"))'
glmnet=$(Rscript "$ROOT/tests/bench/lasso.R" 200 "$panel")
record_row 'impute_lasso() in R' 'real panel' "$(in_r panel.tsv.gz 'impute_lasso(data)')" cv.glmnet "$glmnet" 500
record_row 'impute_lasso() in R, its default 2 threads' 'real panel' \
    "$(OMP_NUM_THREADS=2 in_r panel.tsv.gz 'impute_lasso(data)' 2)" cv.glmnet "$glmnet" 500

awk 'BEGIN { print "id\tx\ty\tyear\ta\tb"; srand(1)
    for (i = 0; i < 900; i++) for (t = 1; t <= 20; t++) {
        a = sin(i % 30 / 5) + cos(i / 150) + sin(i + t / 4) + rand() / 3
        print i "\t" i % 30 "\t" int(i / 30) "\t" t "\t" (rand() < 0.1 ? "" : a) "\t" (rand() < 0.1 ? "" : a + rand())
    } }' | tee >(awk 'NR == 1 || $4 == 1' | gzip >map.tsv.gz) | gzip >table.tsv.gz
wait
against_tool impute-joint table.tsv.gz 'synthetic, 900 units by 20 years' '--unit id --value a,b' \
    'impute_joint(data, unit = "id", value = c("a", "b"))'
against_tool impute-spatial map.tsv.gz 'synthetic, 900 points' '--coords x,y --value a' \
    'impute_spatial(data, coords = c("x", "y"), value = "a")'
