# shellcheck shell=bash
# impute-zero and impute-interp, and through them what all imputers share.

pairs() {
    rows 'host origin year value status' "$@"
}

test_interp_draws_lines_in_time_and_keeps_the_order_of_rows() {
    rows 'id year value note' 'a 2002 _ x' 'a 2000 -2.50 y' 'a 2003 5 z' 'a 2001 _ _' 'a 1999 _ w' 'a 2004 _ v' |
        impute-interp --unit id | expect_rows 'id year value note status' 'a 2002 2.5 x interp' \
        'a 2000 -2.50 y reported' 'a 2003 5 z reported' 'a 2001 0 _ interp' 'a 1999 -2.5 w interp' 'a 2004 5 v interp'
}

test_interp_options() {
    pairs '1 2 1 _ missing' '1 2 2 0 reported' '1 2 3 _ missing' '1 2 4 99 reported' '1 2 5 _ missing' \
        '1 2 6 _ missing' '1 2 7 0 reported' >in.tsv
    values() { impute-interp "$@" in.tsv | field value | paste -sd,; }
    expect_equal "$(values)" 0,0,49.5,99,66,33,0
    expect_equal "$(values --ends leave)" ,0,49.5,99,66,33,0
    expect_equal "$(values --max-gap 1)" 0,0,49.5,99,,,0
    expect_equal "$(values --log)" 0,0,9,99,20.5443469,3.641588834,0
    sed -i 's/^1\t2\t2\t0/1\t2\t2\t1/' in.tsv
    expect_equal "$(values --ends zero)" 0,1,50,99,66,33,0
}

test_a_series_never_observed_is_zero_only_for_counts() {
    pairs '1 2 2000 _ missing' '1 3 2000 5 reported' '1 3 2001 _ missing' >in.tsv
    for tool in zero interp; do
        expect_equal "$(impute-$tool in.tsv | field value origin=2)" 0
        expect_equal "$(impute-$tool --counts no in.tsv 2>note | field status origin=2)" missing
        grep -q '1 series with no observed value stays missing' note
    done
}

test_redacted_cells_stay_in_their_range_and_residuals_pass() {
    pairs '1 2 2000 900 reported' '1 2 2001 _ redacted' '1 9999 2000 7 residual' '1 9999 2001 _ residual' '1 3 2000 _ redacted' >in.tsv
    impute-interp in.tsv | expect_rows 'host origin year value status' '1 2 2000 900 reported' \
        '1 2 2001 4 interp+redacted' '1 9999 2000 7 residual' '1 9999 2001 _ residual' '1 3 2000 1 interp+redacted'
    expect_equal "$(impute-zero in.tsv | field value origin=2 year=2001)" 1
}

test_a_second_imputer_keeps_what_the_first_filled() {
    pairs '1 2 1 _ missing' '1 2 2 2 reported' '1 2 3 _ missing' '1 2 4 4 reported' |
        impute-interp --ends leave | impute-zero >out.gz
    expect_equal "$(field status <out.gz | paste -sd,)" zero,reported,interp,reported
}

test_replicates_and_draws_are_tables_of_their_own() {
    rows 'replicate id year value' '1 a 1 1' '1 a 2 _' '3 a 1 2' '3 a 2 _' '2 a 1 3' '2 a 2 _' >in.tsv
    expect_equal "$(impute-interp --unit id in.tsv | field value | paste -sd,)" 1,1,2,2,3,3
    rows '1 a 3 9' >>in.tsv
    expect_error 1 'line 8, column replicate.*sort the rows' impute-interp --unit id in.tsv
    rows 'replicate draw year value' '1 1 1 1' '1 2 1 2' '2 1 1 3' '1 3 1 4' >draws.tsv
    expect_error 1 'line 5, column replicate.*sort the rows' impute-interp draws.tsv
}

test_excess_over_host_totals_is_said() {
    pairs '1 2 2000 100 reported' '1 2 2001 _ missing' '1 9999 2001 30 residual' | impute-interp 2>note >/dev/null
    grep -q 'added 100 person-years, 70 of them beyond' note
}

test_bad_data_gives_one_message_and_no_file() {
    refused() {
        expect_error 1 "^impute-interp: in.tsv.*$1" impute-interp in.tsv -o out.tsv
        expect_equal "$(ls -A)" in.tsv
    }
    pairs '1 2 2000 1 reported' '1 3 2000 1 reported' '1 2 2000.0 2 reported' >in.tsv
    refused 'line 4: duplicate key host 1, origin 2, year 2000.0, also in line 2'
    pairs '1 2 2000 many reported' >in.tsv
    refused "line 2, column value: 'many' is not a number"
    pairs '1 2 soon 1 reported' >in.tsv
    refused "line 2, column year: 'soon' is not a time"
    pairs '1 _ 2000 1 reported' >in.tsv
    refused 'column origin: is empty'
    pairs '1 2 2000 -1 reported' >in.tsv
    refused 'cannot be negative'
    pairs '1 2 2000 1 final' '1 2 2001 _ final' >in.tsv
    refused "no row is 'reported'"
    rows 'host origin year' '1 2 2000' >in.tsv
    refused "no column 'value'"
    pairs >in.tsv
    refused 'empty'
    : >in.tsv
    refused 'empty'
    pairs '1 2 2000 1 reported' | gzip | head -c -4 >in.tsv
    refused 'truncated'
}

test_a_failure_in_a_late_replicate_fails_the_end_of_the_pipe() {
    awk 'BEGIN { print "replicate\tid\tyear\tvalue"
        for (r = 1; r <= 300; r++) for (y = 1; y <= 100; y++) print r "\ta\t" y "\t" (r == 299 ? "x" : y) }' >in.tsv
    expect_error 1 'line 29802' impute-zero --unit id --threads 2 in.tsv
    expect_error 1 'impute-interp: .*truncated' bash -c 'impute-zero --unit id in.tsv | impute-interp --unit id -o out.tsv'
    [[ ! -e out.tsv ]]
}

test_real_totals_equal_the_reference() {
    local reference=$SHARED/reference/marbach
    need_file "$reference/panel.tsv.gz"
    for tool in zero interp; do
        impute-$tool "$reference/panel.tsv.gz" 2>"$tool.note" | aggregate --by year -o totals.tsv
        paste <(field value <totals.tsv) <(field $tool <"$reference/global-totals.tsv") \
            <(field benchmark <totals.tsv) <(field benchmark <"$reference/global-totals.tsv") |
            awk '($1 - $2) ^ 2 > 0.26 || $3 != $4 { exit 1 } END { if (NR != 27) exit 1 }'
    done
    grep -qE 'added 204[0-9]{5} person-years, 118[0-9]{5} of them' interp.note
}

test_the_status_of_one_column_is_not_read_for_another() {
    rows 'id year gdp pop' 'a 2000 1 _' 'a 2001 _ 5' 'a 2002 3 _' 'a 2003 4 7' | impute-interp --unit id --value gdp -o gdp.tsv
    expect_error 1 'line 2, column status: .*--after' impute-interp --unit id --value pop gdp.tsv
    impute-interp --unit id --value pop --after gdp gdp.tsv | expect_rows 'id year gdp pop gdp_status status' \
        'a 2000 1 5 reported interp' 'a 2001 2 5 interp reported' 'a 2002 3 6 reported interp' 'a 2003 4 7 reported reported'
    rows 'id year value status' 'a 1 1 _' 'a 2 50 provisional' 'a 3 _ _' >flags.tsv
    expect_error 1 "'provisional' marks an imputed value" impute-interp --unit id flags.tsv
}

test_the_unit_may_name_the_time_too() {
    rows 'host origin year value' '1 2 2000 4' '1 2 2001 _' '1 3 2000 _' >in.tsv
    expect_equal "$(impute-interp --unit host,origin,year in.tsv | field value | paste -sd,)" 4,4,0
}

test_code_9999_is_a_residual_without_a_status_too() {
    rows 'host origin year value' '1 2 2000 4' '1 9999 2000 7' '1 9999 2001 _' >in.tsv
    impute-interp in.tsv | expect_rows 'host origin year value status' '1 2 2000 4 reported' '1 9999 2000 7 residual' '1 9999 2001 _ residual'
    expect_equal "$(aggregate in.tsv | field reported)" 4
}

test_a_respelled_key_cannot_leak_from_the_context() {
    rows 'id year value' '007 1 1' '007 2 5' '007 3 2' '007 4 9' '008 1 1' '008 2 3' >context.tsv
    for key in 7 7.0; do
        rows 'id year value' "$key 1 1" "$key 2 5" "$key 3 2" "$key 4 _" >in.tsv
        expect_error 1 'context.tsv, line 2: .*written differently' impute-lasso --unit id --context context.tsv in.tsv
    done
}

test_a_key_in_two_spellings_is_refused() {
    rows 'host origin year value' '2 20 2001 4' '2 20.0 2002 _' >joined.tsv
    expect_error 1 "line 3, column origin: '20.0' is written without its .0 in line 2" impute-interp joined.tsv
    rows 'host origin year value' '2.0 20.0 2001 4' '2.0 20.0 2002 _' '2.0 9999.0 2002 7' | impute-interp |
        expect_rows 'host origin year value status' '2.0 20.0 2001 4 reported' '2.0 20.0 2002 4 interp' '2.0 9999.0 2002 7 residual'
}

test_a_series_is_not_split_by_case_or_accents() {
    local other
    for other in TÜRKIYE Turkiye Türkiye. $'Tu\xcc\x88rkiye'; do
        rows 'id year value' 'Chad 1 2' 'Türkiye 1 4' "$other 2 _" 'Türkiye 3 8' >in.tsv
        expect_error 1 "line 4, column id: .* differs from 'Türkiye' in line 3" impute-interp --unit id in.tsv
    done
    # Keys that share a year, or differ in a sign or a number's point, are different series.
    rows 'id year value' 'aB 1 1' 'aB 2 _' 'Ab 2 2' 'A+ 1 3' 'A- 2 4' '1.1 1 5' '11 2 6' '中 1 7' '伭 2 8' >in.tsv
    expect_equal "$(impute-interp --unit id in.tsv | field value | xargs)" '1 1 2 3 4 5 6 7 8'
}

test_times_may_have_a_decimal_comma() {
    printf '%s\n' 'id;year;value' 'a;2000;0' 'a;2000,25;' 'a;2001;8' | impute-interp --unit id -o out.tsv
    expect_equal "$(field value <out.tsv | paste -sd,)" 0,2,4,6,8
}
