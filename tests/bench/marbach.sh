# shellcheck shell=bash
# `make marbach` with the paper's three methods runs whole, in a copy of the project: from the raw
# release to the tables and figures. R's time is for its cv.glmnet fits alone, scaled up from a sample.

[[ -e $MIRROR/unhcr-2017-08.json ]] || skip "no real input"
Rscript -e 'library(glmnet); library(data.table)' &>/dev/null || skip "no glmnet or data.table"

copy_project
study="make -s marbach OFFLINE=1 MIRROR=${MIRROR@Q} METHODS='zero interp lasso'"
bash -c "${study/ marbach/ results/marbach/panel.tsv.gz}" &>log || { cat log && exit 1; }
cp results/marbach/panel.tsv.gz .
mask --quiet panel.tsv.gz -o first.tsv
whole_panel=$(Rscript "$ROOT/tests/bench/lasso.R" 100 panel.tsv.gz)
one_replicate=$(Rscript "$ROOT/tests/bench/lasso.R" 100 first.tsv panel.tsv.gz)

bench_row 'make marbach' 'real release, 500 replicates' "rm -rf results build/{shards,marbach} && taskset -c 0 $study" \
    'cv.glmnet (from 200 fits)' \
    "$(awk -v whole="$whole_panel" -v one="$one_replicate" 'BEGIN { print whole + 500 * one }')" 100
