# shellcheck shell=bash
# impute-hier | reconcile on the real data: under masks, and against an independent count of hosts.
# The default masks are those that were set aside while the model was tuned. REPLICATES, MASK_SEED
# and BEFORE choose others, and CONSTANT=NAME=VALUE changes the model. The limits guard against
# getting worse, and leave room for the noise of so few masks.

REPLICATES=${REPLICATES:-4}
MASK_SEED=${MASK_SEED:-2}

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

# Fills masked.tsv, and draws for its first replicate.
fill_masks() {
    impute-hier --plain masked.tsv | reconcile_changed | masked_cells >filled.tsv
    convert-table --where 'replicate == 1' masked.tsv | impute-hier --draws 19 | reconcile_changed | masked_cells >draws.tsv
}

# under_patterns TITLE OPTION... scores the paper's masks with those options.
under_patterns() {
    need_r data.table
    need_file "$SHARED/reference/marbach/panel.tsv.gz"
    gzip -dc "$SHARED/reference/marbach/panel.tsv.gz" >panel.tsv
    mask --quiet --seed "$MASK_SEED" --replicates "$REPLICATES" "${@:2}" panel.tsv -o masked.tsv
    impute-interp --quiet --plain masked.tsv | masked_cells >baseline.tsv
    fill_masks
    report "$1" masks panel.tsv baseline.tsv filled.tsv draws.tsv
}

test_hosts_that_name_no_origin() {
    release_of_2025
    mask --quiet --seed "$MASK_SEED" --replicates "$REPLICATES" --scheme origins --before "${BEFORE:-2015}" panel.tsv -o masked.tsv
    Rscript "$ROOT/tests/peers/reconcile-rules.R" carry masked.tsv >baseline.tsv
    Rscript "$ROOT/tests/peers/reconcile-rules.R" arrivals masked.tsv >rule.tsv
    report 'origins, the short rule' masks panel.tsv baseline.tsv rule.tsv
    fill_masks
    report origins masks panel.tsv baseline.tsv filled.tsv draws.tsv
    expect_figure mean_ae 0 0.9
    expect_figure coverage_all 0.85 0.97
}

test_people_who_all_reach_the_residual() {
    under_patterns to-residual --to-residual
    expect_figure median_ae 0 0.5
    expect_figure draws_large 0.8 0.95
    expect_figure coverage_all 0.83 0.95
}

test_people_of_whom_some_are_uncounted() {
    under_patterns 'uncounted 0.3' --uncounted 0.3
    expect_figure coverage_all 0.83 0.95
}

test_people_who_are_all_uncounted() {
    under_patterns "the paper's masks" --to-residual=0
    expect_figure rmse 0 1.5
    expect_figure coverage_all 0.78 0.95
}

test_an_independent_count_of_hosts() {
    need_file "$SHARED/reference/uscri-hosts.tsv"
    release_of_2025
    impute-hier panel.tsv | reconcile_changed | aggregate --plain --by host,year | cut -f 1-3 >values.tsv
    impute-hier --draws 19 panel.tsv | reconcile_changed | tee >(awk -F '\t' 'NR == 1 || $5 ~ /^hier/ && $9 > 10000' >draws.tsv) |
        aggregate --plain --by host,year --pool | field upper | sed '1i upper' | paste values.tsv - >totals.tsv
    report USCRI uscri "$SHARED/reference/uscri-hosts.tsv" totals.tsv
    expect_figure error 0 0.73
    expect_figure reached 12 16
    report 'draws of cells over 10,000' draws draws.tsv
    expect_figure below 0.45 0.55
    expect_figure within 0.87 0.93
}
