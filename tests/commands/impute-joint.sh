# shellcheck shell=bash

CASES=$ROOT/fixtures/cases
NORMAL='function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185307 * rand()) }'

# Random walks x and y of 30 units that move together, a dummy that lifts y, and a region that sets
# their levels. `every` N leaves a gap in y in each Nth row, and keeps its truth.
walks() {
    awk -v every="${1:-4}" -v years="${2:-15}" '
    function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185307 * rand()) }
    BEGIN {
        srand(1); OFS = "\t"; print "id", "year", "region", "regime", "dummy", "x", "y", "truth"
        for (id = 1; id <= 30; id++) {
            x = normal()
            for (year = 1; year <= years; year++) {
                x += normal()
                dummy = rand() < 0.2 ? 1 - dummy : dummy + 0
                y = x + 3 * dummy + 20 * (id % 3) + 0.1 * normal()
                gap = ++row % every == 0
                print id, 2000 + year, "r" id % 3, dummy ? "open" : "closed", dummy, x, gap ? "" : y, gap ? y : ""
            }
        }
    }'
}

fill() {
    impute-joint --quiet --plain "$@"
}

# expect_metric NAME LEAST MOST scores standard input.
expect_metric() {
    score --value y | field mean "metric=$1" |
        awk -v least="$2" -v most="$3" '{ print; good = $1 >= least && $1 <= most } END { exit !good }'
}

# expect_filled CONDITION wants some filled row, and that awk condition of each: on value, lower, upper, year.
expect_filled() {
    awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        $at["status"] ~ /^joint/ {
            value = $at["value"]; lower = $at["lower"]; upper = $at["upper"]; year = $at["year"]; filled++
            if (!('"$1"')) { print; wrong++ }
        }
        END { exit wrong || !filled }'
}

test_given_columns_of_numbers_or_text_inform_the_gaps() {
    walks >in
    fill --unit id --value y in | expect_metric rmse 1 3
    fill --unit id --value y --given x,dummy in | expect_metric rmse 0.08 0.16
    fill --unit id --value y --given x,regime in | tee out | expect_metric rmse 0.08 0.16
    expect_metric coverage 0.84 0.97 <out
}

test_an_empty_series_takes_its_level_from_other_columns() {
    walks 1000 | awk -F '\t' -v OFS='\t' 'NR > 1 && $1 <= 3 { $8 = $7; $7 = "" } 1' >in
    fill --unit id --value y --given x,dummy,region in | expect_metric rmse 0 0.5
    fill --unit region,id --value y --given x,dummy in | expect_metric rmse 0 0.5
}

# curved YEARS FORMULA has y = that function of x and z, plus noise of 0.4. Gaps are likelier at high x.
curved() {
    awk -v years="$1" "$NORMAL"' BEGIN { srand(1); print "id,year,x,z,y,truth"
        for (cell = 0; cell < 2000; cell++) {
            x = 0.8 * x + 0.6 * normal(); z = 0.8 * z + 0.6 * normal(); y = ('"$2"') + 0.4 * normal()
            print int(cell / years) "," cell % years "," x "," z "," (rand() < 1 / (1 + exp(2 - 1.5 * x)) ? "," y : y ",")
        } }'
}

test_curves_and_interactions_are_followed() {
    local years formula
    for years in 1 20; do
        for formula in 'x * x' 'x * z' '2 * (x > 0.7)'; do
            curved "$years" "$formula" | fill --unit id --value y --given x,z >out
            expect_metric rmse 0.35 0.55 <out
            expect_metric coverage 0.85 0.95 <out
        done
    done
}

test_codes_are_filled_with_codes() {
    local codes method
    for codes in '1 2 5 9' '0 0.5 1' '-88 1 2 3'; do
        awk -v list="$codes" 'BEGIN { srand(1); count = split(list, code, " "); print "id,year,value"
            for (cell = 0; cell < 600; cell++) {
                state = cell % 15 && rand() < 0.8 ? state : 1 + int(count * rand())
                print int(cell / 15) "," cell % 15 "," (cell % 11 < 3 ? "" : code[state])
            } }' >in
        for method in joint hier; do
            "impute-$method" --quiet --plain --unit id --draws 5 in >out
            expect_equal "$(for column in value lower upper; do field "$column" "status=$method" <out; done | sort -gu | xargs)" "$codes"
        done
    done
}

test_a_price_that_all_units_share_is_no_code() {
    awk 'BEGIN { print "id,year,value"
        for (cell = 0; cell < 400; cell++) print int(cell / 10) "," cell % 10 "," (cell % 10 < 9 ? 200 + 10 * (cell % 10) : "") }' |
        fill --unit id | expect_filled 'value > 285 && value < 295'
}

test_a_cross_section_needs_no_key() {
    walks 5 | cut -f 3- >in
    fill --value y --given x,dummy,region in | expect_metric rmse 0.08 0.16
}

test_long_and_unbalanced_series() {
    walks 4 200 | awk -F '\t' 'NR == 1 || ($2 > 2000 + 5 * $1 && $2 != 2170)' >in
    fill --unit id --value y --given x,dummy in | tee out | expect_metric rmse 0.08 0.16
    expect_equal "$(field status year=2170 <out | sort | uniq -c | xargs)" "30 joint"
}

test_seasons_follow_from_the_times() {
    awk 'BEGIN { OFS = "\t"; print "month", "step", "y", "truth"
        for (t = 0; t < 72; t++) {
            y = 100 + t / 4 + 10 * sin(t % 12 * t % 12) + rand(); gap = t >= 50 && t < 58
            print sprintf("%d-%02d", 2010 + t / 12, t % 12 + 1), t, gap ? "" : y, gap ? y : ""
        } }' >in
    fill --time month --value y in | expect_metric rmse 0 1
    fill --time step --value y --season 12 in | expect_metric rmse 0 1
    fill --time month --value y --season 1 in | expect_metric rmse 2 20
}

test_several_columns_have_their_own_status_and_limits() {
    rows 'id year a b' 'p 1 1.5 _' 'p 2 _ 2.5' 'p 3 2.5 3.5' | fill --unit id --value a,b >out
    head -n 1 out | expect_rows 'id year a b a_status a_lower a_upper b_status b_lower b_upper'
    cut -f 5,8 out | expect_rows 'a_status b_status' 'reported joint' 'joint reported' 'reported reported'
}

test_results_depend_on_neither_threads_nor_the_order_of_rows() {
    walks 4 60 >in
    local options=(--unit 'region,id' --value 'x,y,dummy' --draws 2)
    fill "${options[@]}" --threads 1 in | sort >one
    { head -n 1 in && tail -n +2 in | tac; } | fill "${options[@]}" --threads 3 | sort | cmp - one
    ! fill "${options[@]}" --seed 2 in | sort | cmp -s - one || fail "the seed does nothing"
}

test_draws_keep_to_the_kind_and_one_line_says_so() {
    walks | awk -F '\t' -v OFS='\t' 'NR > 1 { $6 = $6 > 3 ? 10 : $6 < -3 ? -10 : int(3 * $6); if (NR % 3 == 0) $5 = $6 = "" } 1' >in
    impute-joint --plain --unit id --value dummy,x,y --draws 10 in >out 2>notes
    expect_equal "$(field dummy <out | sort -u | xargs)" "0 1"
    expect_equal "$(field x <out | sort -nu | xargs)" "$(seq -10 10 | xargs)"
    expect_equal "$(grep -c "'dummy' has only 0 and 1\|'x' looks like a scale .* -10 to 10" notes)" 2
    fill --unit id --value dummy,x --bounds x=none --draws 10 in | field x | awk '$1 > 10 { n++ } END { exit !n }'
}

test_censored_cells_stay_within_what_they_say() {
    walks 1000 | awk -F '\t' -v OFS='\t' 'NR > 1 && $7 < 0.5 { $8 = $7; $7 = "<0.5" } 1' >in
    fill --unit id --value y --given x,dummy,region --bounds none in | expect_metric rmse 0 1
    fill --unit id --value y --draws 10 in | field y status=joint+censored | awk '$1 >= 0.5 { n++ } END { exit n || !NR }'
}

test_cases_that_were_wrong_by_default() {
    fill --unit id "$CASES/percent.csv" | expect_filled 'lower >= 0 && value > 95 && upper <= 100'
    fill --unit id "$CASES/trend.csv" | expect_filled 'value > 106 && upper > 100 + 2 * (year - 2000)'
    fill --unit id "$CASES/equal-values.csv" | expect_filled 'lower < 5 && value == 5 && upper > 5'
    fill --unit id "$CASES/falling-rate.csv" | expect_filled 'lower >= 0 && lower < 0.1'
    fill "$CASES/pair-shares.csv" | expect_filled 'value > 0.2 && value < 0.4 && lower < value && value < upper'
    fill --unit country,indicator "$CASES/mixed-indicators.csv" | grep 'indicator\|^c0.urban.2005' |
        expect_filled 'lower > 66.5 && value > 66.85 && value < 67.39 && upper < 67.8'
    fill --unit id "$CASES/last-years.tsv" | score | field mean metric=coverage | awk '{ exit $1 < 0.85 }'
}

test_a_pair_that_was_never_reported_is_likeliest_zero() {
    rows 'host origin year value' '1 2 2000 50' '1 2 2001 _' '1 2 2002 70' '1 3 2000 _' '1 9999 2000 _' | fill >out
    expect_equal "$(field value origin=3 <out) $(field status origin=9999 <out)" "0 residual"
    expect_near "$(field value year=2001 <out)" 60 5
    expect_equal "$(field upper origin=3 <out)" 50
}

# constant VALUE is a panel of 20 units whose first has no value after its fifth year.
constant() {
    awk -v value="$1" 'BEGIN { print "id,year,value"
        for (cell = 0; cell < 200; cell++) print int(cell / 10) "," cell % 10 "," (cell >= 5 && cell < 10 ? "" : value) }'
}

# drawn IMPUTER [OPTION]... lists the different values among 1,000 draws of the gaps.
drawn() {
    "impute-$1" --quiet --plain --draws 1000 "${@:2}" | field value "status=$1" | sort -nu | xargs
}

test_what_has_never_changed_is_not_certain() {
    local method
    for method in joint hier; do
        expect_equal "$(constant 0 | drawn "$method" --unit id)" "0 1"
        expect_equal "$(constant 1 | drawn "$method" --unit id)" "0 1"
        expect_equal "$(constant 7 | drawn "$method" --unit id)" "6 7 8"
        constant 7 | "impute-$method" --quiet --unit id >out
        expect_equal "$(field lower id=0 year=9 <out) $(field upper id=0 year=9 <out)" "6 8"
        expect_equal "$(constant 0 | "impute-$method" --quiet --unit id --counts yes | field upper id=0 year=9)" 1
    done
}

test_a_count_series_with_no_value_is_not_certain() {
    awk 'BEGIN { print "host,origin,year,value"
        for (pair = 0; pair < 1600; pair++) print 1 + int(pair / 40) "," 101 + pair % 40 ",2000," (pair < 3 ? 4 + pair : "") }' >in
    local method
    for method in joint hier; do
        "impute-$method" --quiet in >out
        expect_equal "$(field value host=9 origin=109 <out) $(field upper host=9 origin=109 <out)" "0 5"
        expect_near "$("impute-$method" --quiet --draws 5 in | field value host=9 | grep -cv '^0$')" 40 25
        expect_equal "$(series _ _ | "impute-$method" --quiet --counts yes | field status | xargs)" "missing missing"
    done
}

# ratios NAME is a panel of ratios, whose steps grow with them. One is hidden when it passes 100.
ratios() {
    awk -v name="$1" 'BEGIN { srand(2); print "id,year," name
        for (id = 1; id <= 30; id++) for (year = 1; year <= 20; year++) {
            value = (20 + 2 * id) * 1.03 ^ (year - 10) * (0.97 + 0.06 * rand())
            print id "," year "," (value < 97 ? value : "")
        } }'
}

test_a_ratio_may_pass_100_and_a_percentage_may_not() {
    local method
    for method in joint hier; do
        expect_near "$(ratios value | "impute-$method" --quiet --unit id | field value id=30 year=20)" 107.5 6
        ratios literacy_rate | "impute-$method" --quiet --unit id --value literacy_rate | field upper id=30 year=20 |
            awk '{ good = $1 <= 100 } END { exit !good }'
        sed 1s/value/trade/ "$CASES/percent.csv" | "impute-$method" --quiet --unit id --value trade >out
        expect_near "$(field trade year=2010 <out)" 118 8
    done
}

# rising UNITS STEP is a column x that takes that awk step each year. Its last years are hidden,
# from when the first series passes 99.
rising() {
    awk -v units="$1" "$NORMAL"' BEGIN { srand(3); print "id,year,x"
        for (id = 1; id <= units; id++) x[id] = 45 - 20 * (id - 1) / units
        for (year = 1; hidden < 4; year++) {
            for (id = 1; id <= units; id++) { v = x[id]; x[id] += '"$2"'; passed += x[id] > 99 }
            hidden += passed > 0
            for (id = 1; id <= units; id++) print id "," year "," (hidden ? "" : x[id])
        } }'
}

test_the_steps_tell_a_ratio_from_a_share_whatever_its_name() {
    highest() { "impute-$method" --quiet --plain --unit id --value x | field "$1" "status=$method" | sort -g | tail -n 1; }
    local method
    for method in joint hier; do
        expect_near "$(rising 1 'v * (0.06 + 0.005 * normal())' | highest x)" 122 8
        expect_near "$(rising 30 '3 + 0.5 * normal()' | highest x)" 110 4
        expect_near "$(rising 30 '(100 - v) * v * (0.003 + 0.0005 * normal())' | highest upper)" 99.5 0.5
    done
}

test_a_stream_of_draws_gets_one_draw_in_each() {
    walks | awk -F '\t' -v OFS='\t' 'NR == 3 { $6 = "" } 1' | fill --unit id --value y --draws 3 |
        fill --unit id --value x --given y --after y >out
    expect_equal "$(field x id=1 year=2002 <out | sort -u | wc -l)" 3
}

test_bad_input_is_refused() {
    walks >in
    expect_error 2 "in both --value and --given" impute-joint --unit id --value y --given y in
    expect_error 2 "not a column of --value" impute-joint --unit id --value y --bounds x=0:1 in
    expect_error 1 "line 2, column y: .* outside --bounds 0:1" impute-joint --unit id --value y --bounds 0:1 in
    expect_error 1 "column region: .* not a number" impute-joint --unit id --value y,region in
    fill --unit id --value y in >filled
    expect_error 1 "without draws" impute-joint --unit id --value y --draws 2 filled
    rows 'year value' '1 5' '2 Suppressed' >in
    expect_error 1 "write its range" impute-joint in
    rows 'year value' '1 5' '2 1e300' >in
    expect_error 1 "too large" impute-joint in
}

test_tables_with_nothing_to_learn_from() {
    rows 'id year a b' 'p 1 _ 1' 'p 2 _ _' | impute-joint --plain --unit id --value a,b 2>notes | cut -f 5,8 |
        expect_rows 'a_status b_status' 'missing reported' 'missing joint'
    grep -q '1 variable with no observed value stays missing' notes
}

# series VALUE... is a lone series from the year 1 on, with _ for a gap.
series() {
    printf '%s\n' "$@" | awk 'BEGIN { print "year,value" } { sub(/_/, ""); print NR "," $0 }'
}

test_a_steady_trend_goes_on() {
    fill --unit id "$CASES/trend.csv" | expect_filled '(value - 100 - 2 * (year - 2000)) ^ 2 < 4'
    series -1 -3 -5 -7 -9 _ _ _ | fill | expect_filled '(value - 1 + 2 * year) ^ 2 < 0.1'
    series _ _ _ _ 10.1 12 14.2 16 17.9 20.1 22 24 | fill | expect_filled '(value - 2 * year) ^ 2 < 0.2'
    series 100 110 121 133.1 146.4 161 177.2 _ _ _ _ _ | fill | expect_filled '(value / 1.1 ^ (year - 1) - 100) ^ 2 < 1'
}

test_a_leap_is_not_a_trend() {
    awk 'BEGIN { srand(1); print "id,year,value"
        for (id = 1; id <= 30; id++) {
            level = 3 + 8 * rand(); slope = 0
            for (year = 1; year <= 20; year++) {
                level += slope = 0.8 * slope + 0.4 * (rand() - 0.5)
                print id "," year "," (id > 1 ? int(exp(level)) : year < 10 ? 0 : year == 10 ? 16000 : "")
            }
        } }' | fill --unit id | expect_filled 'value < 32000'
}

test_short_series_keep_to_their_kind_and_have_open_intervals() {
    series -7 -7 -6 2 5 8 9 10 _ _ _ | fill | expect_filled 'upper == 10 && lower < 10 && value == int(value)'
    series 6 7 8 9 10 10 10 _ _ | fill | expect_filled 'upper == 10'
    series 100 100 100 _ 100 _ | fill | expect_filled 'lower < 100 && upper == 100'
    series 0 0 1 1 1 0 1 0 _ _ | fill | expect_filled 'lower == 0 && upper == 1'
}

test_intervals_cover_in_short_lone_series() {
    awk 'BEGIN { srand(1); print "replicate,year,y,truth"
        for (cell = 0; cell < 2400; cell++) {
            y = (cell % 8 ? y : 50) + rand() + rand() + rand() - 1.5
            print int(cell / 8) + 1 "," cell % 8 "," (cell % 4 == 3 ? "," y : y ",")
        } }' | fill --value y | expect_metric coverage 0.86 0.96
}

test_a_column_named_indicator_keeps_kinds_apart() {
    awk 'BEGIN { print "country,Indicator Code,year,value"
        for (year = 1; year <= 12; year++) {
            print "a,war," year "," (year % 5 ? year % 3 == 0 : "")
            print "a,share," year "," 0.3 + year / 50
        } }' >in
    local imputer
    for imputer in impute-joint impute-hier; do
        "$imputer" --quiet --plain --unit 'country,Indicator Code' --draws 20 in | grep war | cut -f 4 | sort -u | xargs >values
        expect_equal "$(<values)" "0 1"
    done
}

test_intervals_cover_in_series_that_sink_below_a_limit() {
    awk 'BEGIN { srand(1); print "id,year,y,truth"
        for (id = 1; id <= 60; id++) {
            level = 1 + 3 * rand()
            for (year = 1; year <= 15; year++) {
                y = exp(level += 0.2 * rand() - 0.18)
                print id "," year "," (y < 2.5 ? "<2.5," y : y ",")
            }
        } }' | fill --unit id --value y | expect_metric coverage 0.85 1
}

test_a_scale_whose_bottom_nobody_chose_keeps_its_top() {
    awk 'BEGIN { print "id,year,value"
        for (cell = 0; cell < 60; cell++) print int(cell / 6) "," cell % 6 "," (cell % 6 == 5 ? "" : cell % 6 > 2 ? 7 : 3 + cell % 4)
    }' | fill --unit id | expect_filled 'upper <= 7'
}

test_intervals_and_draws_cover_where_most_cells_are_censored() {
    awk "$NORMAL"' BEGIN { srand(1); print "replicate,id,year,y,truth"
        for (series = 0; series < 240; series++) {
            level = 3.2 + normal()
            for (year = 1; year <= 12; year++) {
                y = 100 / (1 + exp(-(level += 0.06 + 0.15 * normal())))
                print 1 + int(series / 60) "," series % 60 "," year "," (y > 95 ? ">95," y : y ",")
            }
        } }' >in
    local method
    for method in joint hier; do
        "impute-$method" --quiet --unit id --value y --draws 39 in >out
        # The logit holds inside the range here, which the data cannot show, so limits are wide.
        expect_metric coverage 0.85 0.99 <out
        expect_metric draw_coverage 0.85 0.99 <out
    done
}

test_intervals_and_draws_cover_where_censored_cells_leave_the_scale() {
    awk "$NORMAL"' BEGIN { srand(1); print "replicate,id,year,y,truth"
        for (series = 0; series < 400; series++) {
            level = 96 + 2.5 * normal()
            for (year = 1; year <= 15; year++) {
                level += 0.1 + 0.5 * normal()
                y = level > 100 ? 200 - level : level
                print 1 + int(series / 50) "," series % 50 "," year "," (y > 95 ? ">95," y : y ",")
            }
        } }' >in
    local method
    for method in joint hier; do
        "impute-$method" --quiet --unit id --value y --bounds 0:100 --draws 39 in >out
        expect_metric coverage 0.85 0.95 <out
        expect_metric draw_coverage 0.85 0.95 <out
        expect_near "$(paste <(field y status="$method+censored" <out) <(field upper status="$method+censored" <out) |
            awk '{ above += $1 > $2 } END { print above / NR }')" 0.05 0.02
    done
}

# top_coded SIZE LIMIT has 100 series of about that size, whose values past the limit are censored.
top_coded() {
    awk -v size="$1" -v limit="$2" "$NORMAL"' BEGIN { srand(1); print "id,year,y,truth"
        for (id = 1; id <= 100; id++) {
            y = size * exp(0.6 * normal())
            for (year = 1; year <= 12; year++) {
                y *= exp(0.12 * normal())
                print id "," year "," (y > limit ? ">" limit "," y : y ",")
            }
        } }'
}

test_a_top_code_is_no_sign_of_a_share() {
    top_coded 65 90 | fill --unit id --value y | expect_metric coverage 0.85 0.98
    top_coded 0.02 0.025 | fill --unit id --value y | expect_metric rmse 0 0.025
}

test_a_top_coded_cross_section_keeps_its_long_tail() {
    awk "$NORMAL"' BEGIN { srand(1); print "replicate,x,y,truth"
        for (row = 0; row < 6000; row++) {
            x = normal(); y = 1000 * exp(0.2 * x + 0.5 * normal())
            print int(row / 150) "," x "," (y > 1200 ? ">1200," y : y ",")
        } }' | fill --value y --given x | expect_metric coverage 0.87 0.97
}

# Only the smallest of 40 series is below the limit, and it is so throughout.
test_a_series_below_a_limit_keeps_the_level_that_others_predict() {
    awk "$NORMAL"' BEGIN { srand(1); print "id,year,x,y,truth"
        for (id = 1; id <= 40; id++) for (year = 1; year <= 10; year++) {
            x = (id > 1 ? 100 : 30) * exp(id / 10 + 0.05 * normal()); y = 100 * x * exp(0.05 * normal())
            print id "," year "," x "," (y < 8000 ? "<8000," y : y ",")
        } }' | fill --unit id --value y --given x | expect_metric rmse 0 500
}

# Ages, of which none passes 100, and a predictor whose first value is a slip of the pen.
test_an_odd_predictor_carries_no_level_far_past_the_known_ones() {
    awk "$NORMAL"' BEGIN { srand(1); print "x,value"; print "-30,"
        for (row = 0; row < 300; row++) { x = normal(); print x "," 30 * exp(0.3 * normal() - 0.1 * x) } }' |
        fill --value value --given x | expect_filled 'value < 120'
}

test_intervals_cover_past_the_end_of_a_trend_that_bends() {
    awk "$NORMAL"' BEGIN { srand(1); print "replicate,id,year,y,truth"
        for (series = 0; series < 300; series++) {
            y = 100; slope = 1; last = rand() < 0.4 ? 15 + int(15 * rand()) : 30
            for (year = 1; year <= 30; year++) {
                y += slope += 0.3 * normal()
                print 1 + int(series / 30) "," series % 30 "," year "," (year > last ? "," y : y ",")
            }
        } }' >in
    impute-hier --quiet --unit id --value y --bounds none in | expect_metric coverage 0.84 0.95
}

test_intervals_cover_small_panels_with_heavy_tails() {
    awk "$NORMAL"' BEGIN { srand(1); print "replicate,id,year,y,truth"
        for (series = 0; series < 1200; series++) {
            y = normal(); size = exp(normal()); last = rand() < 0.4 ? 4 + int(4 * rand()) : 8
            for (year = 1; year <= 8; year++) {
                y += size * normal() * (rand() < 0.1 ? 3 : 1)
                print 1 + int(series / 6) "," series % 6 "," year "," (year > last || rand() < 0.1 ? "," y : y ",")
            }
        } }' >in
    local method
    for method in joint hier; do
        "impute-$method" --quiet --unit id --value y --bounds none in | expect_metric coverage 0.88 0.94
    done
}

test_intervals_cover_unpublished_years_of_series_that_move_as_one() {
    awk "$NORMAL"' BEGIN { srand(1); print "replicate,id,year,y,truth"
        for (panel = 1; panel <= 600; panel++) for (year = 1; year <= 9; year++) {
            shock = (year > 1 ? 0.5 * shock : 0) + normal() * (rand() < 0.1 ? 3 : 1)
            for (id = 1; id <= 8; id++) {
                y[id] = (year > 1 ? y[id] : id) + shock + 0.15 * normal()
                print panel "," id "," year "," (year > 7 ? "," y[id] : y[id] ",")
            }
        } }' | fill --unit id --value y --bounds none | expect_metric coverage 0.86 0.94
}

# three_walks CONDITION is 600 panels of 3 units by 6 years, with gaps where that awk condition holds.
three_walks() {
    awk "$NORMAL"' BEGIN { srand(1); print "replicate,id,year,y,truth"
        for (panel = 1; panel <= 600; panel++) for (id = 1; id <= 3; id++) {
            y = 10 * normal()
            for (year = 1; year <= 6; year++) {
                y += normal()
                print panel "," id "," year "," (('"$1"') ? "," y : y ",")
            }
        } }'
}

test_intervals_cover_among_three_units() {
    local gaps
    for gaps in 'rand() < 0.16 || 6 * id + year == 7 + panel % 18' 'id == 1 && year > 3' 'id == 1'; do
        three_walks "$gaps" | fill --unit id --value y --bounds none | expect_metric coverage 0.87 0.94
    done
}

test_intervals_cover_the_ends_of_series_that_are_quiet_and_then_leap() {
    awk "$NORMAL"' BEGIN { srand(1); print "id,year,y,truth"
        for (id = 1; id <= 600; id++) for (year = 1; year <= 24; year++) {
            y = (year > 1 ? y : 0) + (rand() < 0.1 ? 1 : 0.05) * normal()
            print id "," year "," (id % 2 && year <= 14 ? "," y : y ",")
        } }' | fill --unit id --value y | expect_metric coverage 0.84 0.95
}

test_intervals_cover_an_empty_series_among_four() {
    awk "$NORMAL"' BEGIN { srand(1); print "replicate,id,year,a,b,y,truth"
        for (unit = 0; unit < 800; unit++) {
            a = normal(); b = normal(); y = normal()
            for (year = 1; year <= 4; year++) {
                a += 0.05 * normal(); b += 0.05 * normal(); y += 0.05 * normal()
                print 1 + int(unit / 4) "," unit % 4 "," year "," a "," b "," (unit % 4 ? y "," : "," y)
            }
        } }' | fill --unit id --value y --given a,b --bounds none | expect_metric coverage 0.85 0.96
}

test_draws_of_a_rare_event_are_as_rare() {
    awk 'BEGIN { srand(1); print "id,year,value"
        for (cell = 0; cell < 4000; cell++) print int(cell / 20) "," cell % 20 "," (cell % 20 > 13 && cell % 40 > 19 ? "" : rand() < 0.04) }' >in
    local method
    for method in joint hier; do
        expect_near "$("impute-$method" --quiet --unit id --draws 20 in | field value "status=$method" |
            awk '{ sum += $1 } END { print sum / NR }')" 0.04 0.012
    done
}

# contradicted [OPTION]... is the share of the gaps in x whose median or limits its 600 draws rule out.
contradicted() {
    fill --value x --given y "$@" in >summary
    fill --value x --given y --draws 600 "$@" in | awk -F '\t' '
        FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        $at["status"] != "joint" { next }
        { cell = $at["cell"] }
        NR == FNR { chance[cell] += $at["x"] / 600; next }
        function off(value, rank, slack) { return value ? chance[cell] < 1 - rank - slack : chance[cell] > 1 - rank + slack }
        { gaps++; wrong += off($at["lower"], 0.05, 0.03) || off($at["x"], 0.5, 0.07) || off($at["upper"], 0.95, 0.03) }
        END { print wrong / gaps }' - summary
}

test_limits_of_0_and_1_are_those_of_the_draws() {
    awk "$NORMAL"' BEGIN { srand(1); print "cell,id,year,x,y"
        for (cell = 0; cell < 600; cell++) {
            x = rand() < 0.1 ? 1 - x : x + 0
            print cell "," int(cell / 20) "," cell % 20 "," (cell < 40 || cell % 17 < 5 ? "" : x) "," 2 * x + normal()
        } }' >panel
    cp panel in
    expect_near "$(contradicted --unit id)" 0 0.015
    cut -d , -f 1,4,5 panel >in
    expect_near "$(contradicted)" 0 0.015
}

test_limits_stay_near_the_largest_value() {
    local method
    for method in joint hier; do
        series 3 900 4 5000 30 4 2000 2 _ _ _ _ _ _ | "impute-$method" --quiet --draws 200 | field value "status=$method" |
            sort -g | awk 'END { print; exit $1 > 13600 }'
    done
}
