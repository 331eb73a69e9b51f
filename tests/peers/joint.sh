# shellcheck shell=bash
# impute-joint on four real panels, under Rubin's rules in simulations, and in mice.

PANELS=$SHARED/reference/panels

on_panels() {
    Rscript "$ROOT/tests/peers/joint.R" "$1" "$PANELS"
}

test_accuracy_and_coverage_on_the_saved_masks() {
    need_r stats
    need_file "$PANELS/scores.tsv"
    on_panels saved | awk 'BEGIN { goal["mcar"] = 0.52; goal["block"] = 0.47; goal["whole"] = 0.32 }
        { print; good += $2 <= goal[$1] && $3 >= 0.87 && $3 <= 0.93 } END { exit good != 3 }'
}

test_coverage_when_whole_periods_are_missing() {
    need_r stats
    need_file "$PANELS/scores.tsv"
    on_panels periods | awk '{ print; good += $2 >= 0.85 } END { exit good != 2 }'
}

test_draws_open_in_mice() {
    need_r mice
    need_file "$PANELS/scores.tsv"
    local pooled by_hand between
    read -r pooled by_hand between < <(on_panels mids)
    expect_near "$pooled" "$by_hand" 1e-6
    awk -v between="$between" 'BEGIN { exit !(between > 0) }'
}

rubin() {
    need_r data.table
    Rscript "$ROOT/tests/peers/joint-rubin.R" "$1" 400 11 | awk -v design="$1" '
        { printf "%s: bias %s%%, coverage %s%%; with nothing hidden %s%% and %s%%\n", design, $1, $2, $3, $4 }
        END { exit !(NR == 1 && $1 >= -3 && $1 <= 3 && $2 >= 93) }'
}

test_rubins_rules_with_a_continuous_regressor() {
    rubin continuous
}

test_rubins_rules_with_a_regressor_of_0_and_1() {
    rubin binary
}

test_rubins_rules_when_gaps_depend_on_another_column() {
    rubin selective
}

test_coverage_under_marbachs_masks() {
    need_file "$SHARED/reference/marbach/panel.tsv.gz"
    mask --quiet --replicates 20 "$SHARED/reference/marbach/panel.tsv.gz" | impute-joint --quiet --draws 39 | score --plain |
        awk '$1 ~ /coverage$/ { print $1, $2; good += $2 >= 0.85 && $2 <= 0.95 } END { exit good != 2 }'
}
