# shellcheck shell=bash

test_metrics_equal_those_of_r() {
    # Errors are 1, -2 and 6 in replicate 1, and 0 and 4 in replicate 2.
    rows 'replicate value truth' '1 2 1' '1 50 _' '1 1 3' '1 11 5' '2 7 7' '2 7 3' | score --label m -o out.tsv
    expect_equal "$(head -n 1 out.tsv)" "$(rows 'method metric mean sd replicates')"
    expect_near "$(field mean metric=rmse <out.tsv)" 3.262636314 1e-8
    expect_near "$(field sd metric=rmse <out.tsv)" 0.6140645 1e-6
    expect_equal "$(field mean metric=median_ae <out.tsv)" 2
    expect_equal "$(field mean metric=mean_ae <out.tsv)" 2.5
    expect_equal "$(field mean metric=bias <out.tsv)" 1.833333333
    expect_near "$(field mean metric=log_rmse <out.tsv)" 0.5512926619 1e-8
    expect_near "$(field mean metric=pearson <out.tsv)" 0.817057 1e-6
    expect_equal "$(field replicates metric=pearson <out.tsv)" 1
}

test_an_undefined_correlation_is_empty() {
    expect_equal "$(rows 'value truth' '0.1 1' '0.1 2' '0.1 4' | score | field mean metric=pearson)" ''
}

test_intervals() {
    # Widths are 2 and 1, and the miss of 3 costs 3 * 2 / 0.2.
    rows 'value truth lower upper' '2 1 1 3' '2 6 2 3' | score --level 0.8 -o out.tsv
    expect_equal "$(field mean metric=coverage <out.tsv)" 0.5
    expect_equal "$(field mean metric=interval_score <out.tsv)" 16.5
}

test_draws_are_scored_by_their_mean_in_any_order() {
    rows 'draw id value truth' '1 a 0 5' '1 b 20 5' '2 b 0 5' '2 a 10 5' >in.tsv
    expect_equal "$(score in.tsv | field mean metric=mean_ae)" 2.5
    rows 'draw noise value truth' '1 p 0 5' '1 q 20 7' '2 r 0 7' '2 s 10 5' >in.tsv
    expect_equal "$(score in.tsv | field mean metric=mean_ae)" 1.5
    sed -i '$d' in.tsv
    expect_error 1 'do not hold the same masked cells' score in.tsv
}

test_groups() {
    rows 'g value truth' 'b 1 2' 'a 1 4' 'c 1 _' 'b 1 3' | score --by g >out.gz
    expect_equal "$(field mean metric=bias <out.gz | paste -sd,)" -3,-1.5
}

test_an_unfilled_cell_is_an_error() {
    rows 'value truth' '1 1' '_ 2' >in.tsv
    expect_error 1 'line 3, column value: a masked cell is unfilled' score in.tsv
    rows 'value truth' '1 _' >in.tsv
    expect_error 1 'no cell .* is masked' score in.tsv
}

test_rows_sorted_by_key_are_named_as_the_cause() {
    rows 'replicate id value truth' '1 a 1 _' '2 a 1 2' '1 b 1 2' '2 b 1 _' >in.tsv
    expect_error 1 'line 4, column replicate: .*sort the rows' score in.tsv
    sed -i '4,$d' in.tsv
    expect_error 1 'line 2, column truth: no cell' score --per-replicate in.tsv
}

test_many_replicates_of_many_groups_equal_their_merge() {
    awk -v OFS='\t' 'BEGIN { print "replicate", "g", "value", "truth"
        for (r = 1; r <= 99; r++) for (g = r % 2; g <= 300; g++) print r, g, r + g, 0 }' >in.tsv
    score --by g in.tsv -o whole.tsv
    expect_equal "$(field mean g=7 metric=bias <whole.tsv) $(field replicates g=0 metric=bias <whole.tsv)" '57 49'
    score --by g --per-replicate in.tsv | score --merge --plain | cmp - whole.tsv
}

test_the_masked_column_is_the_one_scored() {
    mask --scheme mcar --unit id --value pop "$ROOT/fixtures/cases/two-columns.csv" | impute-interp --unit id --value pop -o in.tsv
    expect_equal "$(score in.tsv | field mean metric=bias)" $(($(field pop status=interp <in.tsv) - $(field truth status=interp <in.tsv)))
    expect_error 2 'its truth is that of pop' score --value value in.tsv
}

test_the_level_is_the_streams() {
    rows 'value truth lower upper interval_level' '2 1 1 3 0.8' '2 6 2 3 0.8' >in.tsv
    expect_equal "$(score in.tsv | field mean metric=interval_score)" 16.5
    expect_error 2 'have the level 0.8' score --level 0.9 in.tsv
}

test_several_columns_are_scored_apart() {
    rows 'a b a_truth b_truth b_lower b_upper' '1 10 3 _ _ _' '5 20 _ 21 19 22' '7 30 7 35 29 31' >in.tsv
    score in.tsv -o out.tsv
    expect_equal "$(field mean metric=bias <out.tsv | xargs)" '-1 -3'
    expect_equal "$(field variable metric=coverage <out.tsv) $(field mean metric=coverage <out.tsv)" 'b 0.5'
    expect_equal "$(score --value b in.tsv | field mean metric=bias)" -3
    score --per-replicate in.tsv | score --merge --plain | cmp - out.tsv
}

test_the_draws_own_coverage() {
    local draw
    for draw in {1..19}; do rows "$draw a $draw 19" "$draw b $draw 20"; done | cat <(rows 'draw id value truth') - >in.tsv
    expect_equal "$(score in.tsv | field mean metric=draw_coverage)" 0.5
}
