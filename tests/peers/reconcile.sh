# shellcheck shell=bash
# impute-hier | reconcile on the real data: under masks, and against an independent count of hosts.
# The default seed's masks were not used for tuning, nor were the years after 2015. REPLICATES and
# MASK_SEED choose other masks, and CONSTANT=NAME=VALUE changes the model.

REPLICATES=${REPLICATES:-24}
MASK_SEED=${MASK_SEED:-7}

reconcile_changed() {
    reconcile --plain ${CONSTANT:+--constant "$CONSTANT"}
}

masked_cells() {
    awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "truth") at = i } $at != ""'
}

# expect_figure NAME LOW HIGH, of the file `figures`.
expect_figure() {
    awk -v name="$1" -v low="$2" -v high="$3" '$1 == name && $2 >= low && $2 <= high { good = 1 } END { exit !good }' figures ||
        fail "$1 is not from $2 to $3"
}

# report TITLE ARGUMENT... prints the figures of reconcile.R, and keeps them in `figures`.
report() {
    Rscript "$ROOT/tests/peers/reconcile.R" "${@:2}" >figures
    echo "$1: $(tr '\t' ' ' <figures | paste -s -d ',' | sed 's/,/, /g')"
}

release_of_2025() {
    need_r data.table
    need_file "$MIRROR"/unhcr-2025-{population,unrwa,flows}.rda
    harmonize --quiet --unrwa "$MIRROR/unhcr-2025-unrwa.rda" --flows "$MIRROR/unhcr-2025-flows.rda" \
        "$MIRROR/unhcr-2025-population.rda" -o panel.tsv
}

# Fills masked.tsv, and draws for its first twelve replicates.
fill_masks() {
    impute-hier --plain masked.tsv | reconcile_changed | masked_cells >filled.tsv
    convert-table --where 'replicate <= 12' masked.tsv | impute-hier --draws 19 | reconcile_changed | masked_cells >draws.tsv
}

panel_of_the_paper() {
    need_r data.table
    need_file "$SHARED/reference/marbach/panel.tsv.gz"
    gzip -dc "$SHARED/reference/marbach/panel.tsv.gz" >panel.tsv
}

# under_patterns TITLE OPTION... scores the paper's scheme with those options.
under_patterns() {
    mask --quiet --seed "$MASK_SEED" --replicates "$REPLICATES" "${@:2}" panel.tsv -o masked.tsv
    impute-interp --quiet --plain masked.tsv | masked_cells >baseline.tsv
    fill_masks
    report "$1" masks panel.tsv baseline.tsv filled.tsv draws.tsv
}

under_origins() {
    release_of_2025
    mask --quiet --seed "$MASK_SEED" --replicates "$REPLICATES" --scheme origins --before "$1" panel.tsv -o masked.tsv
    Rscript "$ROOT/tests/peers/reconcile-rules.R" carry masked.tsv >baseline.tsv
    Rscript "$ROOT/tests/peers/reconcile-rules.R" arrivals masked.tsv >rule.tsv
    report "origins $1, the short rule" masks panel.tsv baseline.tsv rule.tsv
    fill_masks
    report "origins $1" masks panel.tsv baseline.tsv filled.tsv draws.tsv
}

expect_coverage() {
    local figure
    for figure in {coverage,draws}_{small,middle,large}; do
        expect_figure "$figure" 0.85 0.95
    done
}

test_hosts_that_name_no_origin() {
    under_origins 2005,2010,2015
    expect_figure mean_ae 0 0.75
    expect_figure rmse 0 0.8
    expect_coverage
}

test_hosts_that_name_no_origin_in_later_years() {
    under_origins 2024
    expect_figure rmse 0 0.8
    expect_figure coverage_all 0.85 0.97
}

test_people_who_all_reach_the_residual() {
    panel_of_the_paper
    under_patterns to-residual --to-residual
    expect_figure rmse 0 0.5
    expect_figure median_ae 0 0.4
    expect_coverage
}

test_people_who_all_reach_the_residual_in_later_years() {
    release_of_2025
    convert-table --where 'year >= 2016' panel.tsv -o panel.tsv
    under_patterns 'to-residual, 2016-2025' --to-residual
    expect_figure rmse 0 1
    expect_figure coverage_all 0.85 0.97
}

test_people_of_whom_some_are_uncounted() {
    panel_of_the_paper
    under_patterns 'uncounted 0.3' --uncounted 0.3
    expect_coverage
}

test_people_who_are_all_uncounted() {
    panel_of_the_paper
    under_patterns "the paper's masks" --to-residual=0
    expect_figure rmse 0 1.5
    expect_figure coverage_all 0.8 0.95
}

test_passing_residuals_that_belong_to_no_gap() {
    release_of_2025
    local script=$ROOT/tests/peers/reconcile-passing.R
    impute-hier --quiet panel.tsv | reconcile_changed >plain.tsv
    Rscript "$script" add "$MASK_SEED" panel.tsv | impute-hier --quiet | reconcile_changed >changed.tsv
    Rscript "$script" score plain.tsv changed.tsv >figures
    echo "synthetic passing residuals: $(xargs <figures)"
    expect_figure taken 0 0.1
    expect_figure sure 0 0.02
}

test_an_independent_count_of_hosts() {
    need_file "$SHARED/reference/uscri-hosts.tsv"
    release_of_2025
    impute-hier panel.tsv | reconcile_changed | aggregate --plain --by host,year | cut -f 1-3 >values.tsv
    impute-hier --draws 19 panel.tsv | reconcile_changed | tee >(awk -F '\t' 'NR == 1 || $5 ~ /^hier/ && $9 > 10000' >draws.tsv) |
        aggregate --plain --by host,year --pool | field upper | sed '1i upper' | paste values.tsv - >totals.tsv
    report USCRI uscri "$SHARED/reference/uscri-hosts.tsv" totals.tsv
    expect_figure error 0 0.7
    expect_figure reached 12 16
    report 'draws of cells over 10,000' draws draws.tsv
    expect_figure below 0.45 0.55
    expect_figure within 0.87 0.93
}
