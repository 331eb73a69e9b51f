# shellcheck shell=bash

SUMS='value reported imputed missing residual benchmark'

write_panel() {
    rows 'host origin year value status' '20 1 2000 10 reported' '20 2 2000 2.5 interp' '20 9999 2000 7 residual' \
        '3 1 2000 5 reported' '3 2 2000 _ missing' '100 1 2000 1 mine+redacted' >in.tsv
}

test_sums_keep_kinds_apart_and_never_count_a_gap_as_zero() {
    write_panel
    aggregate --by host in.tsv | expect_rows "host $SUMS" '3 _ 5 0 1 0 5' '20 12.5 10 2.5 0 7 17' '100 1 0 1 0 0 0'
    aggregate --where 'host ~= 3' in.tsv | expect_rows "$SUMS" '13.5 10 3.5 0 7 17'
    expect_error 1 'keeps no row' aggregate --where 'host == 4' in.tsv
}

test_a_doubled_row_is_not_counted_twice() {
    write_panel
    rows '20 1 2000 10 reported' >>in.tsv
    expect_error 1 'duplicate key' aggregate --by year in.tsv
    expect_equal "$(rows 'a value' 'x 1' 'x 2' | aggregate --by a | field value)" 3
}

test_groups_replace_codes_or_are_looked_up() {
    write_panel
    rows 'code group' '20 north' '100 north' '3 south' >codes.tsv
    aggregate --by host --groups codes.tsv in.tsv | expect_rows "host $SUMS" 'north 13.5 10 3.5 0 7 17' 'south _ 5 0 1 0 5'
    expect_error 1 "'1' has no group" aggregate --by origin --groups codes.tsv in.tsv
    rows 'origin size bloc' '1 big east' '2 small east' >origins.tsv
    expect_equal "$(aggregate --by bloc --groups origins.tsv in.tsv | field bloc | paste -sd,)" 9999,east
    expect_equal "$(aggregate --by host --groups un-regions --where 'host > 3' in.tsv | field value host=Americas)" 13.5
    rows '20 south' >>codes.tsv
    expect_error 1 'listed twice' aggregate --by host --groups codes.tsv in.tsv
}

test_draws_stay_apart_or_are_pooled() {
    awk -v OFS='\t' 'BEGIN { print "replicate", "draw", "id", "value", "status"
        for (r = 1; r <= 2; r++) for (d = 1; d <= 19; d++) { print r, d, "a", 100 * r, "reported"; print r, d, "b", d, "hier" } }' >in.tsv
    expect_equal "$(aggregate in.tsv | field value replicate=2 draw=3)" 203
    # Of 19 draws, the 2nd and the 18th cut off a tenth each.
    aggregate --pool --level 0.8 in.tsv | expect_rows "replicate $SUMS lower upper" '1 110 100 10 0 0 100 102 118' '2 210 200 10 0 0 200 202 218'
    write_panel
    expect_error 2 'needs a stream with draws' aggregate --pool in.tsv
}

test_a_draw_that_where_empties_counts_as_zero() {
    rows 'draw id value status' '1 a 2 hier' '2 a 30 hier' '3 a 60 hier' >in.tsv
    aggregate --pool --where 'value > 10' in.tsv 2>note | expect_rows "$SUMS lower upper" '30 0 30 0 0 0 0 60'
    grep -q 'a 50% interval; one of 90% needs 19 draws, not 3' note
}

test_totals_are_not_summed_again_as_reported() {
    write_panel
    aggregate --by host,year in.tsv -o totals.tsv
    expect_error 1 'holds totals already' aggregate --by year totals.tsv
}

test_an_empty_group_is_no_group() {
    write_panel
    rows 'code group' '20 north' '100 _' '3 south' >codes.tsv
    expect_error 1 "'100' has no group" aggregate --by host --groups codes.tsv in.tsv
}

test_an_absent_row_counts_as_missing() {
    local file=$ROOT/fixtures/cases/absent-row.csv key
    for key in --quiet --unit=id; do
        expect_equal "$(aggregate "$key" --by year "$file" | field missing | xargs)" '0 1 0 1'
        expect_equal "$(aggregate "$key" --by year "$file" | field value | paste -sd,)" 101,,102,
    done
    expect_equal "$(impute-interp --unit id "$file" | aggregate --by year | field value | xargs)" '101 102 102 102'
    # Nor is a row absent because --where drops it, or because its unit has not entered yet.
    rows 'id year value' 'a 2000 5' 'a 2001 1' 'a 2002 5' 'b 2002 7' >in.tsv
    aggregate --where 'value > 2' in.tsv | expect_rows "$SUMS" '17 17 0 0 0 17'
    # A list of events has no series.
    rows 'id year value' 'a 2000 1' 'a 2000 1' 'a 2002 1' 'b 2001 1' | aggregate | expect_rows "$SUMS" '4 4 0 0 0 4'
}

test_where_may_be_what_makes_the_key_unique() {
    rows 'id kind year value' 'a x 2000 1' 'a y 2000 text' 'b x 2000 2' >in.tsv
    expect_equal "$(aggregate --unit id --where 'kind == "x"' in.tsv | field value)" 3
}

test_draws_with_other_rows_are_not_pooled() {
    expect_error 1 'draw 2 does not have the same rows as draw 1' aggregate --pool "$ROOT/fixtures/cases/unequal-draws.tsv"
    rows 'draw id year value status' '1 a 2000 1 hier' '1 b 2000 2 hier' '2 a 2000 3 hier' '2 c 2000 4 hier' >in.tsv
    expect_error 1 'not have the same rows' aggregate --pool --by year in.tsv
    rows 'draw id year value status' '1 a 2000 1 hier' '1 b 2000 2 hier' '2 b 2000 3 hier' '2 a 2000 4 hier' >in.tsv
    expect_equal "$(aggregate --pool in.tsv | field value)" 5
}

test_pooled_draws_pass_no_guess_off_as_known() {
    rows 'draw id value status' '1 a 2 interp' '1 b 1 hier' '2 a 2 interp' '2 b 3 hier' >in.tsv
    expect_error 1 "line 2, column status: 'interp' makes no draws" aggregate --pool in.tsv
    rows 'draw id value status' {1..20}' a 2 mine' >in.tsv
    expect_error 1 'all 20 draws are the same' aggregate --pool in.tsv
    head -n 2 in.tsv >one.tsv
    expect_error 1 'one draw gives no interval' aggregate --pool one.tsv
}

test_the_unplaced_keep_a_total_at_its_count() {
    rows 'host origin year value status unplaced' '1 2 2000 10 reported _' '1 3 2000 30 hier+reconciled _' \
        '1 9999 2000 100 residual 70' '9999 2 2000 5 residual 5' >in.tsv
    aggregate --by host in.tsv | expect_rows "host $SUMS unplaced" '1 110 10 30 0 100 110 70' '9999 5 0 0 0 5 5 5'
    expect_equal "$(aggregate --by origin in.tsv | field value | xargs)" '15 30 70'
}

test_pairs_are_summed_and_strangers_named() {
    rows 'host origin year value status' {'1 2','1 3','2 1','4 1','1 667'}' '{'2000 10','2001 200'}' reported' >in.tsv
    rows 'host origin' '1 2' '2 1' '1.0 2' '3 4' '4 3' >pairs.tsv
    aggregate --pairs pairs.tsv --by host in.tsv 2>notes | field value | xargs | grep -qx '210 210 0'
    grep -q 'left out 210 people whose origin is in no pair: 667 (210)' notes
    expect_equal "$(aggregate --pairs pairs.tsv --by host,origin in.tsv | field origin | xargs)" '2 1'
    rows 'ccode1 ccode2 year' '1 3 2001' >pairs.tsv
    aggregate --pairs pairs.tsv --by year in.tsv 2>notes | expect_rows "year $SUMS" '2001 200 200 0 0 0 200'
    grep -q 'year is in no pair: 2000 (50)' notes
    grep -q 'only people from its ccode2 in its ccode1' notes
    rows 'ccode1 ccode2 stdate enddate' '1 3 1990-01-01 2000-06-01' '1 2 2001-10-03 _' >pairs.tsv
    expect_equal "$(aggregate --pairs pairs.tsv --by host,origin in.tsv | field value | xargs)" '200 10'
    rows 'host origin' 'KEN SOM' >pairs.tsv
    expect_error 1 'one system of codes' aggregate --pairs pairs.tsv in.tsv
    rows 'a b' '1 2' >pairs.tsv
    expect_error 1 'needs the columns host and origin' aggregate --pairs pairs.tsv in.tsv
}

test_several_columns_are_summed_side_by_side() {
    rows 'draw id a b a_status b_status' '1 p 1 10 joint reported' '1 q 2 20 reported joint' \
        '2 p 3 10 joint reported' '2 q 2 40 reported joint' >in.tsv
    aggregate --value a,b --pool in.tsv -o out.tsv
    expect_equal "$(for name in {a,b}{,_imputed,_lower,_upper}; do field "$name" <out.tsv; done | xargs)" '4 2 3 5 40 30 30 50'
    expect_error 1 'holds totals already' aggregate --value b out.tsv
}

test_the_filled_column_is_the_one_summed() {
    rows 'id year value pop' 'a 1 1 10' 'a 2 1 _' 'a 3 1 30' | impute-interp --unit id --value pop -o in.tsv
    aggregate in.tsv | expect_rows "$SUMS" '60 40 20 0 0 40'
    aggregate --value value in.tsv | expect_rows "$SUMS" '3 3 0 0 0 3'
}

test_a_row_of_totals_is_not_added_to_its_parts() {
    rows 'country year value' 'a 2000 1' 'b 2000 2' 'TOTAL 2000 3' >panel.tsv
    expect_error 1 "'TOTAL' would be added to its own parts" aggregate --by year panel.tsv
    expect_equal "$(aggregate --where 'country != "TOTAL"' panel.tsv | field value)" 3
    expect_equal "$(aggregate --where 'country == "TOTAL"' panel.tsv | field value)" 3
    expect_equal "$(aggregate --by country panel.tsv | field value country=TOTAL)" 3
    rows 'district value note' 'a 1 total' 'b 2 partial' >map.tsv
    expect_equal "$(aggregate map.tsv | field value)" 3
    rows 'Insgesamt 3 _' >>map.tsv
    expect_error 1 "'Insgesamt' would be added" aggregate map.tsv
}
