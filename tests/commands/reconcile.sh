# shellcheck shell=bash

# pair HOST ORIGIN VALUE...: a row for each year from 2000. _ is a gap, * is redacted, and - no row.
pair() {
    local host=$1 origin=$2 year=2000 value
    shift 2
    for value; do
        case $origin,$value in
        *,-) ;;
        9999,*) rows "$host $origin $year $value residual" ;;
        *,_) rows "$host $origin $year _ missing" ;;
        *,\*) rows "$host $origin $year _ redacted" ;;
        *) rows "$host $origin $year $value reported" ;;
        esac
        ((year++))
    done
}

# Standard input's pairs, and another host's residual so that the stream is not refused.
as_panel() {
    rows 'host origin year value status'
    cat
    pair 900 1 5
    pair 900 9999 7
}

reconciled() {
    as_panel | impute-interp --quiet | reconcile --quiet --plain "$@"
}

series() {
    field "$1" host=1 "origin=$2" | paste -s -d ' '
}

expect_between() {
    awk -v x="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(x != "" && x >= low && x <= high) }' ||
        fail "expected $2 to $3, got '$1'"
}

# cell COLUMN ORIGIN YEAR, of host 1 in the file out.
cell() {
    field "$1" host=1 "origin=$2" "year=$3" <out
}

test_strict_gives_a_reporting_host_without_a_residual_nobody_more() {
    { pair 1 2 900 800 _ _ && pair 1 3 1 1 1 0; } | reconciled --strict >out
    expect_equal "$(series value 2 <out)" '900 800 0 0'
    expect_equal "$(series upper 2 <out)" '  0 0'
    expect_equal "$(series status 2 <out)" 'reported reported interp+reconciled interp+reconciled'
}

test_a_stock_that_stops_being_listed_may_still_be_there() {
    { pair 1 2 90000 90000 90000 _ && pair 1 3 1 1 1 0; } | reconciled >out
    expect_between "$(cell lower 2 2003)" 0 4
    expect_between "$(cell upper 2 2003)" 60000 200000
}

test_a_small_pair_does_not_take_a_passing_residual() {
    { pair 1 2 1500 1600 _ _ 40 60 && pair 1 3 9 9 9 9 9 9 && pair 1 9999 0 0 90000 90000 0 0 &&
        pair 4 2 2000000 2000000 2000000 2000000 2000000 2000000; } | reconciled >out
    expect_between "$(cell upper 2 2002)" 1600 30000
}

test_a_residual_that_mirrors_a_reported_pair_is_not_a_gaps() {
    { pair 1 2 1500 1500 _ _ 1500 1500 && pair 1 3 10400 10400 1400 1400 10400 10400 &&
        pair 1 9999 0 0 9000 9000 0 0; } | reconciled >out
    expect_between "$(cell upper 2 2002)" 1500 4000
    { pair 1 2 1500 _ _ _ _ _ 1500 && pair 1 3 1400 1400 1400 1400 1400 10400 10400 &&
        pair 1 9999 0 0 0 9000 9000 0 0; } | reconciled >out
    expect_between "$(cell value 2 2003)" 1000 2000
}

test_a_large_report_long_ago_does_not_claim_a_new_residual() {
    local empty
    read -ra empty <<<"$(printf '0 %.0s' {1..18})"
    { pair 1 2 1000000 "${empty[@]/0/_}" _ 12 && pair 1 3 "${empty[@]/0/9}" 9 9 9 &&
        pair 1 9999 "${empty[@]}" 90000 90000 0; } | reconciled >out
    expect_between "$(cell value 2 2018)" 0 1000
}

test_a_pair_never_reported_is_not_known_to_be_empty() {
    { pair 1 2 _ _ _ && pair 1 3 9 9 _ && pair 1 9999 0 50000 -; } | as_panel | impute-zero --quiet >in
    reconcile --quiet --plain in >out
    expect_equal "$(series value 2 <out)" '0 0 0'
    expect_equal "$(series upper 2 <out)" '1 1 1'
    reconcile --quiet --plain --strict in >out
    expect_equal "$(series upper 2 <out)" '0 1 1'
}

test_gaps_share_a_residual() {
    { pair 1 2 900 900 _ && pair 1 3 300 300 _ && pair 1 9999 0 0 1000; } | reconciled >out
    expect_between "$(cell value 2 2002)" 650 850
    expect_between "$(cell value 3 2002)" 150 350
    expect_equal "$(cell unplaced 9999 2002)" $((1000 - $(cell value 2 2002) - $(cell value 3 2002)))
}

test_a_gap_between_like_counts_is_uncounted_and_has_no_cliff() {
    local last previous=
    for last in 29000 30000 30100 31000; do
        { pair 1 2 10000 10000 _ $last $last && pair 1 3 1 1 1 1 1; } | reconciled >out
        expect_equal "$(cell status 2 2002)" interp+unbounded
        expect_between "$(cell value 2 2002)" 10000 30000
        expect_near "$(cell value 2 2002)" "${previous:=$(cell value 2 2002)}" 1500
    done
}

test_strict_bounds_a_silent_year_only_before_the_first_report() {
    { pair 1 2 _ _ 5000 _ 5000 && pair 1 9999 - - 30 - -; } | reconciled --strict >out
    expect_equal "$(cell value 2 2001)" 30
    expect_near "$(cell value 2 2003)" 5000 300
    expect_equal "$(cell status 2 2003)" interp+unbounded
}

test_a_steady_residual_is_no_evidence() {
    local residual
    for residual in 20000 80000 900000; do
        { pair 1 2 1200 1200 _ 1200 1200 && pair 1 9999 $residual{,,,,}; } | reconciled >out
        expect_near "$(cell value 2 2002)" 1200 150
    done
}

test_a_rise_as_a_pair_goes_missing_moves_it_either_way() {
    local base rise
    for base in 0 300; do
        for rise in 2000 5000; do
            { pair 1 2 3000 3000 _ 3000 3000 && pair 1 9999 "$base" "$base" $((base + rise)) "$base" "$base"; } |
                reconciled >out
            expect_near "$(cell value 2 2002)" "$rise" 200
        done
    done
}

test_a_fall_as_a_pair_appears_is_evidence() {
    { pair 1 2 _ _ 4000 4000 && pair 1 9999 9100 7100 100 100; } | reconciled >out
    expect_near "$(cell value 2 2001)" 7000 300
    expect_near "$(cell value 2 2000)" 9000 400
}

test_a_residual_that_came_and_went_is_not_given_to_a_small_pair() {
    { pair 1 2 _ _ _ _ 20 25 && pair 1 3 1 1 1 1 1 1 && pair 1 9999 300000 300000 - - - -; } | reconciled >out
    expect_between "$(cell value 2 2001)" 0 100
    expect_between "$(cell unplaced 9999 2001)" 299900 300000
}

test_the_origins_other_hosts_tell_an_old_stock_from_a_new_one() {
    { pair 1 2 _ 200000 200000 && pair 1 3 1 1 1 && pair 4 2 900000 900000 900000; } | reconciled >out
    expect_between "$(cell value 2 2000)" 100000 300000
    { pair 1 2 _ 200000 200000 && pair 1 3 1 1 1 && pair 4 2 50 900000 900000; } | reconciled >out
    expect_between "$(cell value 2 2000)" 0 4
}

test_people_who_came_later_were_not_there_before() {
    { pair 1 2 _ _ 5000 && pair 1 3 _ _ 5000 && pair 1 9999 5000 5000 0; } | as_panel |
        awk -v OFS='\t' '{ print $0, NR == 1 ? "arrivals" : $1 $2 $3 == "122002" ? 5000 : $1 $2 $3 == "132000" ? 5000 : "" }' |
        impute-interp --quiet | reconcile --plain >out
    expect_between "$(cell value 2 2001)" 0 1000
    expect_between "$(cell value 3 2001)" 4000 5000
}

test_a_stock_that_arrivals_explain_hardly_exceeds_all_who_came() {
    awk -v OFS='\t' 'BEGIN {
        print "host", "origin", "year", "value", "status", "arrivals"
        for (year = 1970; year <= 2002; year++) {
            for (origin = 2; origin <= 5; origin++) {
                print 1, origin, year, year < 2002 ? "" : 90000, year < 2002 ? "missing" : "reported", (origin == 2 && year <= 1990) ? 250 : 9000
                print 900, origin, year, 500000, "reported", ""
            }
            print 1, 9999, year, year < 2002 ? 25000 * (year - 1969) : 0, "residual", ""
        }
    }' | impute-hier --quiet | reconcile --plain >out
    expect_between "$(cell value 2 1990)" 500 8000
    expect_between "$(cell upper 2 1990)" 3000 16000
}

test_arrivals_that_fall_short_of_the_total_set_no_ceiling() {
    awk -v OFS='\t' 'BEGIN {
        print "host", "origin", "year", "value", "status", "arrivals"
        for (year = 1980; year <= 2010; year++) {
            print 1, 2, year, year < 2010 ? "" : 30000, year < 2010 ? "missing" : "reported", 1200
            print 1, 9999, year, year == 2010 ? 0 : (year > 1995 && year < 2008) ? 100000 : 900 * (year - 1979), "residual", ""
        }
    }' | impute-interp --quiet | reconcile --plain >out
    expect_between "$(cell upper 2 2003)" 90000 100000
}

test_a_state_goes_on_under_its_successors_code() {
    { pair 260 2 7000 7000 _ - && pair 255 2 - - _ _ && pair 255 9999 - - 7000 7000; } | reconciled >out
    expect_near "$(field value host=255 origin=2 year=2003 <out)" 7000 100
    expect_equal "$(field value host=260 origin=2 year=2002 <out)" 0
}

test_reported_and_residual_values_do_not_change_and_a_gap_stays_unfilled() {
    { pair 1 2 3 '*' _ && pair 1 3 007 1e1 5 && pair 1 9999 2.0 - -; } | as_panel >in
    reconcile --plain in | cut -f 1-5 | cmp - in
}

test_a_guess_is_never_passed_off_as_known() {
    random_panel | impute-interp --quiet | reconcile --plain |
        awk -F '\t' '$5 ~ /^interp/ { cells++; exact += $6 == $7 } END { print cells, exact }' >out
    local cells exact
    read -r cells exact <out
    ((cells > 400 && exact == 0)) || fail "$exact of $cells intervals have no width"
}

test_a_stream_without_residuals_is_refused() {
    { rows 'host origin year value status' && pair 1 2 5 _ && rows '9999 2 2000 8 residual'; } | impute-interp --quiet >in
    expect_error 1 'no host has a residual row.*every origin' reconcile in
}

test_other_column_names() {
    rows 'asylum from t n status' 'A B 1 50 reported' 'A B 2 50 mine' 'A X 1 0 residual' 'A X 2 9 residual' >in
    expect_equal "$(reconcile --quiet --unit asylum,from --time t --strict --value n in | field upper from=B t=2)" 9
    expect_error 2 'two columns' reconcile --unit asylum --time t --value n in
}

# Random hosts with gaps, redacted cells, silent years and residuals of all sizes.
random_panel() {
    awk 'BEGIN {
        srand(4); OFS = "\t"; print "host", "origin", "year", "value", "status"
        for (host = 1; host <= 12; host++) {
            for (origin = 1; origin <= 8; origin++) {
                level = rand() * 10
                for (year = 2000; year < 2014; year++) {
                    level += rand() - 0.5
                    gap = rand() < 0.4 || (host + year) % 7 == 0
                    print host, origin, year, gap ? "" : int(exp(level)), !gap ? "reported" : rand() < 0.03 ? "redacted" : "missing"
                }
            }
            for (year = 2000; year < 2014; year++) if (rand() < 0.6 && (host + year) % 7) print host, 9999, year, int(exp(rand() * 11)), "residual"
        }
    }'
}

# Prints each host-year, in each draw, whose bounded cells exceed its residual.
excesses() {
    gzip -dcf | awk -F '\t' '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { key = $1 " " $3 " " ("draw" in at ? $at["draw"] : "") }
        $5 ~ /^reported|residual|redacted/ { reported[key] }
        $5 == "residual" { residual[key] += $4 }
        $5 !~ /^reported|residual|redacted|unbounded/ { filled[key] += $4; if ($4 == "" || $4 < 0) print key, "bad value" }
        END { for (key in reported) if (filled[key] > residual[key]) print key, filled[key], residual[key] }'
}

test_no_host_exceeds_its_total_after_any_imputer() {
    random_panel >in
    local method
    for method in impute-interp impute-lasso impute-hier 'impute-hier --draws 6'; do
        $method --quiet in >filled
        [[ -n $(excesses <filled) ]] || fail "$method gives nothing to cut"
        expect_equal "$(reconcile --strict --plain filled | sed 's/+unbounded//' | excesses)" ''
        expect_equal "$(reconcile --quiet filled | excesses)" ''
    done
}

test_values_stay_within_their_intervals() {
    random_panel | impute-hier | reconcile --quiet --plain |
        awk -F '\t' '$5 ~ /^hier/ && !(0 <= $6 && $6 <= $4 && $4 <= $7)' >out
    expect_equal "$(<out)" ''
}

test_each_draw_by_itself_whatever_the_threads_and_the_order_of_rows() {
    random_panel | impute-hier --draws 3 --plain >draws
    reconcile --plain --threads 2 draws | awk -F '\t' '$9 == 2' | sort >all
    { head -n 1 draws && awk -F '\t' '$9 == 2' draws | tac; } | reconcile --quiet --plain --threads 1 | sed 1d | sort | cmp - all
    [[ -s all ]] || fail 'no rows were compared'
}

test_values_intervals_and_draws_are_of_one_distribution() {
    random_panel >in
    impute-hier in | reconcile --plain | cut -f 1-4,6,7 >point
    impute-hier --draws 40 in | reconcile --plain >draws
    awk -F '\t' -v OFS='\t' 'NR == 1 || $9 == 1 { print $1, $2, $3, NR == 1 || $8 == "" ? $4 : $8, $6, $7 }' draws | cmp - point
    awk -F '\t' '$5 ~ /^hier/ && $8 > 100 { n++; below += ($4 < $8) + ($4 == $8) / 2; within += $6 <= $4 && $4 <= $7 }
        END { print below / n, within / n }' draws >out
    local below within
    read -r below within <out
    expect_between "$below" 0.46 0.54
    expect_between "$within" 0.87 0.95
}

test_a_high_level_has_its_own_limits_and_the_same_values() {
    random_panel >in
    impute-hier --level 0.99 --draws 100 in | reconcile --plain >draws
    expect_between "$(awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } $5 ~ /^hier/ && $at["median"] > 100 { n++; within += $6 <= $4 && $4 <= $7 }
        END { print within / n }' draws)" 0.98 0.999
    cmp <(impute-hier --level 0.99 in | reconcile --plain | cut -f 1-5) <(impute-hier in | reconcile --plain | cut -f 1-5)
}

test_counts_of_any_size_give_ordered_numbers_within_the_totals() {
    local power
    for power in 0.1 1 2.4; do
        random_panel | awk -F '\t' -v OFS='\t' -v power=$power 'NR > 1 && $4 != "" { $4 = sprintf("%.0f", ($4 > 60000 ? 60000 : $4) ^ power) } 1' >in
        impute-interp --quiet in | reconcile --plain >out
        expect_equal "$(awk -F '\t' '$5 ~ /^interp/ && !($4 ~ /^[0-9]/ && 0 <= $6 && $6 <= $4 && $4 <= $7)' out)" ''
        expect_equal "$(excesses <out)" ''
        expect_equal "$(impute-hier --quiet --draws 3 in | reconcile | excesses)" ''
    done
}

test_the_level_changes_the_intervals_alone() {
    random_panel >in
    impute-hier in | reconcile --plain >wide
    impute-hier --level 0.5 in | reconcile --plain >narrow
    cmp <(cut -f 1-5 wide) <(cut -f 1-5 narrow)
    paste <(cut -f 6,7 wide) <(cut -f 6,7 narrow) |
        awk -F '\t' 'NR > 1 { wrong += $3 < $1 || $4 > 1.01 * $2 + 1; narrower += $4 < $2 } END { exit wrong || narrower < 100 }' ||
        fail 'the 50% intervals do not lie within the 90% ones'
    impute-hier --level 0.5 in >filled
    expect_error 2 'level' reconcile --level 0.9 filled
}

# Twelve states, each of them a host and an origin of all the others.
square_panel() {
    awk 'BEGIN {
        OFS = "\t"; print "host", "origin", "year", "value", "status"
        split("2 20 70 140 200 220 365 475 630 700 710 900", code, " ")
        for (host = 1; host <= 12; host++) for (year = 2000; year < 2005; year++) {
            for (origin = 1; origin <= 12; origin++) {
                gap = (host + origin + year) % 4 == 0
                if (origin != host) print code[host], code[origin], year, gap ? "" : 100 * origin + year % 7, gap ? "missing" : "reported"
            }
            print code[host], 9999, year, 2000, "residual"
        }
    }'
}

test_a_stream_that_has_lost_origins_or_reports_is_refused() {
    square_panel | impute-interp --quiet -o filled.tsv
    local where
    for where in 'origin >= 600' 'origin ~= 70' 'origin == 700 or origin == 9999' 'status ~= "reported"' 'value ~= 306'; do
        convert-table --where "$where" filled.tsv -o part.tsv
        expect_error 1 'filter last' reconcile part.tsv
    done
}

test_whole_hosts_and_years_may_be_kept() {
    square_panel | impute-interp --quiet -o filled.tsv
    local where
    for where in 'host == 140' 'host < 720' 'year >= 2002' 'year ~= 2002'; do
        convert-table --where "$where" filled.tsv | reconcile --plain >out
        expect_between "$(field value host=140 origin=200 year=2003 <out)" 400 800
        expect_equal "$(excesses <out)" ''
    done
}

test_constants_are_checked() {
    random_panel | impute-interp --quiet >in
    expect_error 2 "no constant 'speed'" reconcile --constant speed=1 in
    expect_error 2 'from 0 to 1' reconcile --constant imputer=2 in
    expect_error 2 'imputer=VALUE' reconcile --constant imputer in
    ! cmp -s <(reconcile --plain in) <(reconcile --plain --constant imputer=1 in) || fail 'the constant changed nothing'
}

test_a_second_pass_changes_nothing() {
    { pair 1 2 50 _ 50 && pair 1 3 40 _ 40 && pair 1 9999 0 900 0; } | reconciled >once
    reconcile --plain once | cmp - once
    random_panel | impute-hier | reconcile --quiet --plain >once
    reconcile --plain once | cmp - once
    expect_error 1 'reconciled already' reconcile --strict <(sed '0,/hier+reconciled/s/[0-9]*\thier+reconciled/999999\thier+unbounded/' once)
}

test_a_redacted_cell_that_was_filled_carelessly_is_brought_into_1_to_4() {
    rows 'host origin year value status lower upper' '1 2 2000 900 reported _ _' '1 2 2001 800 redacted 700 900' \
        '1 2 2002 0 mine+redacted _ _' '1 2 2003 2.5 mine+redacted _ _' '1 9999 2000 0 residual _ _' | reconcile --plain >out
    expect_equal "$(series value 2 <out)" '900 4 1 2.5'
    expect_equal "$(field upper year=2001 <out)" 4
    expect_equal "$(series status 2 <out)" 'reported redacted+reconciled mine+redacted+reconciled mine+redacted'
}

test_a_long_silence_before_a_first_report_means_nobody() {
    # shellcheck disable=SC2046
    pair 1 2 $(printf '_ %.0s' {1..40}) 400000 400000 400000 | reconciled >out
    expect_between "$(cell value 2 2000)" 0 4
    expect_between "$(cell value 2 2039)" 200000 800000
}

test_people_who_had_not_come_yet_were_not_there_in_an_earlier_silent_year() {
    { pair 1 2 _ _ _ _ _ _ 3000 3000 && pair 1 3 _ _ 50 50 50 50 50 50; } | reconciled >out
    expect_between "$(cell value 2 2002)" 0 4
    expect_between "$(cell value 2 2001)" 0 4
}

test_an_imputers_zero_before_a_first_report_is_a_vote_and_no_size() {
    pair 1 2 _ _ 400000 400000 | as_panel | impute-zero --quiet | reconcile --quiet --plain >out
    expect_between "$(cell value 2 2001)" 0 4
    expect_between "$(cell upper 2 2001)" 200000 2000000
}
