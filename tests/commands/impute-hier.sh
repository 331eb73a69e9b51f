# shellcheck shell=bash

# Log-normal random walks of 10 hosts by 12 origins, whose hosts share most of each year's step.
walks() {
    awk 'function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185307 * rand()) }
    BEGIN {
        srand(1); OFS = "\t"; print "host", "origin", "year", "value", "status"
        for (host = 1; host <= 10; host++) {
            for (year = 2000; year < 2020; year++) shock[year] = 0.25 * normal()
            for (origin = 1; origin <= 12; origin++) {
                level = 6 + 3 * rand()
                for (year = 2000; year < 2020; year++) {
                    level += shock[year] + 0.1 * normal()
                    print host, origin, year, int(exp(level)), "reported"
                }
            }
        }
    }'
}

masked_walks() {
    walks | mask --quiet --plain --scheme mcar --rate 0.25
}

metric() {
    score | field mean "metric=$1"
}

test_it_learns_from_hosts_and_its_intervals_cover() {
    masked_walks >in
    impute-hier in >out
    local ours line
    ours=$(metric log_rmse <out)
    line=$(impute-interp --quiet --log in | metric log_rmse)
    # With the hosts' steps known, the error would be 0.37 of the line's.
    expect_near "$(awk "BEGIN { print $ours / $line }")" 0.47 0.13
    expect_near "$(metric coverage <out)" 0.9 0.05
    expect_near "$(impute-hier --level 0.5 in | metric coverage)" 0.5 0.08
}

test_no_leak_from_the_truth_the_context_threads_or_the_order_of_rows() {
    walks >context
    awk '$1 == "host" || $2 <= 4' context | mask --quiet --plain --scheme block --rate 0.2 --replicates 3 >in
    impute-hier --plain --threads 2 --context context in | cut -f 1-6,8,9 >expected
    awk '$1 == "host" || $2 > 4' context >others
    { head -n 1 others && sed 1d others | tac; } >reversed
    awk -F '\t' -v OFS='\t' 'NR > 1 && $7 != "" { $7 = NR } 1' in |
        impute-hier --plain --threads 1 --context reversed | cut -f 1-6,8,9 | cmp - expected
    { head -n 1 in && awk '$1 == 3' in | tac; } | impute-hier --plain --context context | sed 1d | tac |
        cut -f 1-6,8,9 | cmp - <(awk '$1 == 3' expected)
    if impute-hier --plain in | cut -f 1-6,8,9 | cmp -s - expected; then fail "the context changed nothing"; fi
}

test_a_small_context_is_learned_with_the_stream() {
    masked_walks >all
    awk '$2 == "host" || $3 > 2' all >in
    walks | awk '$1 == "host" || $2 <= 2' >context
    expect_equal "$(impute-hier --context context in | gzip -dc | wc -l)" "$(wc -l <in)"
    expect_near "$(impute-hier --context context in | metric coverage)" 0.9 0.06
}

test_draws_fill_their_intervals_and_are_paths() {
    walks | awk -F '\t' -v OFS='\t' 'NR > 1 && $3 >= 2012 && $2 <= 3 { $4 = ""; $5 = "missing" } 1' |
        impute-hier --plain --draws 40 >out
    awk -F '\t' '$5 == "hier" {
            inside += $6 <= $4 && $4 <= $7; cells++
            error = log($4) - (log($6) + log($7)) / 2
            if ($3 == 2019) { xy += error * last; xx += error * error; yy += last * last }
            last = error
        }
        END { print inside / cells, xy / sqrt(xx * yy) }' out >figures
    read -r inside correlation <figures
    expect_near "$inside" 0.9 0.04
    # That of a random walk 7 and 8 years out is the root of 7/8.
    expect_near "$correlation" 0.93 0.06
    expect_equal "$(field draw <out | uniq | paste -s -d ' ')" "$(seq -s ' ' 40)"
}

test_the_seed_and_not_the_threads_sets_the_draws() {
    masked_walks >in
    impute-hier --plain --draws 2 --threads 1 in >one
    impute-hier --plain --draws 2 --threads 2 in | cmp - one
    if impute-hier --plain --draws 2 --seed 2 in | cmp -s - one; then fail "the seed changed nothing"; fi
}

test_the_rules_for_counts() {
    rows 'host origin year value status' '1 2 1 0 reported' '1 2 2 _ missing' '1 2 3 900 reported' '1 2 4 _ redacted' \
        '1 2 5 _ missing' '1 3 1 _ missing' '1 3 2 _ missing' '1 4 1 _ redacted' '1 9999 1 50 residual' |
        impute-hier --plain --draws 50 >out
    expect_equal "$(field value status=hier+redacted <out | sort -u | paste -s -d ' ')" '1 2 3 4'
    expect_equal "$(field median origin=3 <out | sort -u)" 0
    expect_equal "$(field upper origin=3 <out | sort -u)" 900
    expect_equal "$(field value status=residual <out | sort -u)" 50
    expect_equal "$(field value <out | grep -cvE '^[0-9]+$')" 0
}

test_real_values_in_uneven_years() {
    rows 'id year value' 'a 1990 -3.5' 'a 1991 _' 'a 2000 -2.5' 'a 2003 -2' 'b 1990 _' 'b 1995 _' 'c 1990 1' \
        'c 1994 2' 'c 2001 _' 'c 2002 3' | impute-hier --quiet --plain --unit id >out
    expect_near "$(field value id=a year=1991 <out)" -3.35 0.3
    expect_near "$(field value id=c year=2001 <out)" 2.85 0.3
    expect_equal "$(field status id=b <out | sort -u)" missing
}

test_the_unit_of_measurement_does_not_matter() {
    masked_walks | cut -f 2-6 >in
    impute-hier --counts no in | field value status=hier >plain
    awk -F '\t' -v OFS='\t' -v CONVFMT=%.17g 'NR > 1 && $4 != "" { $4 /= 1048576 } 1' in |
        impute-hier --counts no | field value status=hier | paste plain - |
        awk '{ sum += ($2 * 1048576 / $1 - 1) ^ 2 } END { print sqrt(sum / NR) }' >out
    expect_near "$(<out)" 0 0.01
}

test_panels_with_nothing_to_learn() {
    rows 'id year value' 'a 1 7' 'a 2 _' | impute-hier --unit id | field value year=2 >out
    expect_equal "$(<out)" 7
    rows 'id year value' 'a 1 1e308' 'a 2 _' >in
    expect_error 1 'values beyond 1e\+100' impute-hier --unit id in
    rows 'id year value' 'a 1 0' 'a 2 _' 'a 3 0' | impute-hier --unit id | field value year=2 >out
    expect_near "$(<out)" 0 1e-9
    rows 'host origin year value' '1 2 1 _' | impute-hier --draws 2 | field status | paste -s -d ' ' >out
    expect_equal "$(<out)" 'missing missing'
}

test_a_small_series_does_not_follow_its_host_to_any_height() {
    {
        rows 'host origin year value'
        awk 'BEGIN { for (o = 1; o <= 40; o++) for (y = 1; y <= 20; y++) printf "1\t%d\t%d\t%d\n", o + 1, y, 5 * o * 1.6 ^ (20 - y) }'
        for year in {1..19}; do rows "1 99 $year _"; done
        rows '1 99 20 5'
    } | impute-hier | field value origin=99 year=1 >out
    expect_near "$(<out)" 11 6
}

# A pair that rose from 0 to 100 and was not reported for the next 30 years.
one_jump() {
    rows 'host origin year value' '1 2 1 0' '1 2 2 100' '1 3 1 5000000'
    for year in {3..32}; do rows "1 2 $year _"; done
}

test_one_jump_is_not_carried_on_as_a_trend() {
    one_jump | impute-hier | field value origin=2 year=32 >out
    expect_near "$(<out)" 175 130
}

# Pairs of 12 origins in 10 hosts, to which a test adds its own from standard input.
with_walks() {
    walks
    cat
}

test_a_flat_stock_is_carried_back_as_it_is() {
    for year in {2000..2019}; do
        if ((year < 2012)); then rows "1 2000 $year _ missing"; else rows "1 2000 $year 240000 reported"; fi
        rows "2 2000 $year $((3000000 - 100000 * (year - 2000))) reported"
    done | with_walks | impute-hier | field value host=1 origin=2000 year=2000 >out
    expect_near "$(<out)" 240000 24000
}

test_draws_do_not_put_a_later_crisis_into_the_past() {
    for year in {2000..2019}; do
        if ((year < 2012)); then
            rows "1 2000 $year _ missing" "2 2000 $year 50 reported"
        else
            rows "1 2000 $year $((year < 2016 ? 40 : 300000)) reported" "2 2000 $year $((year < 2016 ? 50 : 900000)) reported"
        fi
    done | with_walks | impute-hier --draws 100 | field value host=1 origin=2000 status=hier | sort -n | tail -n 1 >out
    (($(<out) < 10000)) || fail "a draw of $(<out)"
}

# Stocks that are what is left of their arrivals, of which a third are hidden before 2012.
arrivals() {
    awk 'BEGIN {
        srand(2); OFS = "\t"; print "host", "origin", "year", "value", "status", "arrivals", "truth"
        for (pair = 0; pair < 150; pair++) {
            stock = 0
            for (year = 2000; year < 2020; year++) {
                come = int(1 + 3000 * rand() ^ 8)
                stock = int(0.85 * stock + come)
                hidden = pair % 3 == 0 && year < 2012
                print 1 + int(pair / 10), 1 + pair % 10, year, hidden ? "" : stock, hidden ? "missing" : "reported", come, hidden ? stock : ""
            }
        }
    }'
}

test_arrivals_say_how_large_a_stock_was() {
    arrivals >in
    local with without
    with=$(impute-hier in | metric log_rmse)
    without=$(impute-hier --without arrivals in | metric log_rmse)
    expect_near "$(awk "BEGIN { print $with / $without }")" 0.15 0.15
    expect_equal "$(cut -f 1-5,7 in | impute-hier | metric log_rmse)" "$without"
}

test_a_pair_that_was_never_reported_follows_its_arrivals() {
    { arrivals && for year in {2000..2019}; do rows "1 99 $year _ missing $((year == 2010 ? 5000 : 0)) _"; done; } |
        impute-hier --plain >out
    expect_equal "$(field value origin=99 year=2009 <out)" 0
    expect_near "$(field value origin=99 year=2010 <out)" 4500 500
}

test_the_value_is_the_median_of_the_draws_whatever_the_seed() {
    masked_walks >in
    impute-hier --plain in | cmp - <(impute-hier --plain --seed 2 in)
    impute-hier --plain --draws 40 in >out
    paste <(field value status=hier <out) <(field median status=hier <out) |
        awk '{ below += $1 < $2 } END { print below / NR }' >share
    expect_near "$(<share)" 0.5 0.03
    expect_equal "$(field median status=hier draw=7 <out)" "$(impute-hier in | field value status=hier)"
}

cases=$ROOT/fixtures/cases

# Random walks that share most of each step, in 12 panels that lack the years FIRST to LAST.
unpublished() {
    awk -v first="$1" -v last="$2" 'function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185307 * rand()) }
    BEGIN {
        srand(3); OFS = "\t"; print "replicate", "id", "year", "value", "status", "truth"
        for (copy = 1; copy <= 12; copy++) {
            for (year = 1; year <= 30; year++) shock[year] = normal()
            for (id = 1; id <= 20; id++) {
                level = 0
                for (year = 1; year <= 30; year++) {
                    level += shock[year] + 0.3 * normal()
                    hidden = year >= first && year <= last
                    print copy, id, year, hidden ? "" : level, hidden ? "missing" : "reported", hidden ? level : ""
                }
            }
        }
    }'
}

test_intervals_cover_periods_that_no_series_has() {
    expect_near "$(impute-hier --unit id "$cases/last-years.tsv" | metric coverage)" 0.925 0.075
    expect_near "$(unpublished 28 30 | impute-hier --unit id | metric coverage)" 0.91 0.08
    expect_near "$(unpublished 14 16 | impute-hier --unit id | metric coverage)" 0.91 0.08
}

# expect_cell FILE YEAR LOWER VALUE UPPER TOLERANCE [KEY=VALUE]...
expect_cell() {
    expect_near "$(field lower "year=$2" "${@:7}" <"$1")" "$3" "$6"
    expect_near "$(field value "year=$2" "${@:7}" <"$1")" "$4" "$6"
    expect_near "$(field upper "year=$2" "${@:7}" <"$1")" "$5" "$6"
}

test_each_indicator_has_its_own_scale() {
    impute-hier --quiet --unit country,indicator "$cases/mixed-indicators.csv" -o out.tsv
    expect_cell out.tsv 2005 66.8 67.12 67.4 0.3 country=c0 indicator=urban
}

test_shares_keep_their_bounds_unless_freed() {
    impute-hier --unit id "$cases/percent.csv" -o out.tsv 2>said
    grep -q 'kept between 0 and 100' said
    expect_near "$(field upper year=2010 <out.tsv)" 99.75 0.25
    expect_near "$(impute-hier --unit id --bounds none "$cases/percent.csv" | field value year=2010)" 117 6
    expect_near "$(impute-hier --unit id --bounds :105 "$cases/percent.csv" | field upper year=2010)" 104.5 0.5
    expect_error 1 "line 8.*'99' lies outside --bounds" impute-hier --unit id --bounds 0:98 "$cases/percent.csv"
}

test_fractions_under_host_and_origin_are_not_rounded() {
    impute-hier --quiet "$cases/pair-shares.csv" -o out.tsv
    expect_near "$(field value origin=B year=2001 <out.tsv)" 0.3 0.02
    expect_cell out.tsv 2001 0.1 0.3 0.5 0.1 origin=C
}

test_short_series_keep_their_trend_and_some_doubt() {
    impute-hier --unit id "$cases/trend.csv" -o out.tsv
    expect_near "$(field value year=2011 <out.tsv)" 122 2
    awk -F '\t' '$2 == 2011 { exit !($5 < 122 && $6 > 122) }' out.tsv
    impute-hier --unit id "$cases/equal-values.csv" | gzip -dc | awk -F '\t' '$4 == "hier" && !($5 < 5 && $3 == 5 && $6 > 5) { exit 1 }'
    expect_near "$(impute-hier --unit id "$cases/falling-rate.csv" | field lower year=2008)" 0.04 0.04
}

test_whole_scales_are_filled_with_their_own_steps() {
    local ends
    for ends in '0 1' '-10 10'; do
        awk -v least="${ends% *}" -v most="${ends#* }" 'BEGIN {
            srand(4); OFS = "\t"; print "id", "year", "value"
            for (id = 1; id <= 30; id++) for (year = 1; year <= 20; year++) {
                if (year == 1 || rand() < 0.15) value = least + int((most - least + 1) * rand())
                print id, year, value
            }
        }' | mask --quiet --unit id --scheme block --rate 0.2 -o in.tsv
        impute-hier --quiet --unit id --draws 20 in.tsv | field value | sort -nu | paste -s -d ' ' >seen
        expect_equal "$(<seen)" "$(seq -s ' ' "${ends% *}" "${ends#* }")"
        expect_near "$(impute-hier --quiet --unit id in.tsv | metric coverage)" 0.925 0.075
    done
}

test_censored_cells_stay_within_what_they_say() {
    rows 'id year value' 'a 1 14' 'a 2 12' 'a 3 <10' 'a 4 11' 'a 5 >500' 'a 6 13' 'b 1 1-4' 'b 2 _' 'b 3 1-4' |
        impute-hier --quiet --plain --unit id --draws 60 >out
    field value id=a year=3 <out | awk '$1 < 0 || $1 > 9 { exit 1 }'
    field value id=a year=5 <out | awk '$1 <= 500 { exit 1 }'
    expect_equal "$(field value id=b year=1 <out | sort -u | paste -s -d ' ')" '1 2 3 4'
}

# One series of six years, whose Decembers are twice as high, and whose last year is missing.
months() {
    awk 'BEGIN { srand(5); OFS = "\t"; print "month", "number", "value"
        for (t = 0; t < 72; t++) print sprintf("%d-%02d", 2010 + t / 12, t % 12 + 1), t, (t >= 60 ? "" : (t % 12 == 11 ? 400 : 200) + 4 * rand()) }'
}

test_seasons_follow_the_times_or_the_option() {
    months >in
    expect_near "$(impute-hier --time month in | field value month=2015-12)" 402 15
    expect_near "$(impute-hier --time month in | field value month=2015-06)" 202 15
    expect_near "$(impute-hier --time number --season 12 in | field value number=71)" 402 15
    impute-hier --time month --season 1 in | field value | tail -n 7 | sed -n '1p;$p' | paste -s | awk '{ exit !($2 < 1.5 * $1) }'
}

test_values_that_differ_only_in_late_digits() {
    rows 'id year value' 'a 1 123456789' 'a 2 123456790' 'a 3 _' 'a 4 123456792' | impute-hier --unit id >out
    expect_near "$(field value year=3 <out)" 123456791 0.5
    rows 'id year value' 'a 1 -123456789' 'a 2 _' | impute-hier --unit id >out
    expect_equal "$(field value year=2 <out)" -123456789
}

test_limits_on_a_log_scale_do_not_explode() {
    rows 'year value' '1 3' '2 4' '3 5000' '4 3' '5 4' '6 2' '7 _' '8 _' | impute-hier --quiet --plain |
        field upper year=8 | awk '{ print; good = $1 > 5 && $1 < 500000 } END { exit !good }'
}

test_a_gap_between_censored_cells_shares_their_doubt() {
    rows 'id year value' 'a 1 90.1' 'a 2 90.2' 'a 3 90.4' 'a 4 90.5' 'b 1 95-99' 'b 2 _' 'b 3 95-99' |
        impute-hier --quiet --plain --unit id | awk -F '\t' '$4 == "hier" { print; good = $5 < 95.5 && $6 > 98.5 } END { exit !good }'
}

test_a_falling_trend_does_not_end_at_an_unseen_zero() {
    rows 'year value' '1 50.5' '2 41' '3 30.5' '4 21' '5 10.5' '6 _' '7 _' '8 _' '9 _' | impute-hier --quiet --plain |
        awk -F '\t' '$1 == 9 { print; good = 0 < $4 && $4 < $2 && $2 < 10 && $2 < $5 } END { exit !good }'
}

test_intervals_cover_trends_that_bend() {
    awk 'BEGIN { srand(1); print "id,year,value,truth"
        for (id = 1; id <= 100; id++) {
            level = 0; slope = 2 * rand() - 1
            for (year = 1; year <= 24; year++) {
                level += slope += 0.1 * (rand() - 0.5)
                print id "," year "," (year > 9 ? "," level : level ",")
            }
        } }' | impute-hier --quiet --unit id | metric coverage >out
    expect_near "$(<out)" 0.92 0.07
}

test_a_small_pair_is_not_drawn_above_its_hosts_total() {
    for year in {2000..2019}; do
        if ((year < 2018)); then rows "99 1 $year _ missing"; else rows "99 1 $year $((year == 2018 ? 100 : 10)) reported"; fi
        rows "99 9999 $year 450 residual" "98 1 $year 900000 reported"
    done | with_walks | impute-hier --draws 200 | field value host=99 status=hier | sort -n | tail -n 1 >out
    expect_near "$(<out)" 450 0
}

# stock HOST ORIGIN FIRST LAST COUNT: reported in those years of 2000-2019, and missing in the others.
stock() {
    local year
    for year in {2000..2019}; do
        if ((year < $3 || year > $4)); then rows "$1 $2 $year _ missing"; else rows "$1 $2 $year $(($5 + year % 3 * 500)) reported"; fi
    done
}

test_a_stock_is_not_carried_to_before_its_exodus_or_past_its_end() {
    local host
    {
        rows '1 9999 2000 7 residual'
        for host in 1 2 3; do
            stock "$host" 50 2012 2019 150000 && stock "$host" 51 2000 2007 150000
        done
    } | with_walks >in
    impute-hier --quiet --plain in >out
    expect_equal "$(field value status=hier <out | sort -u)" 0
    # The year next to a report is in doubt all the same.
    (($(field upper host=1 origin=50 year=2011 <out) > 50000))
    (($(field upper host=1 origin=51 year=2008 <out) > 50000))
    impute-hier --quiet --draws 100 in | field value host=2 origin=50 year=2005 | grep -cx 0 >zeros
    expect_near "$(<zeros)" 90 10
    impute-hier --quiet --without absence in | field value host=1 origin=50 year=2005 >carried
    (($(<carried) > 50000))
}

test_a_stock_is_carried_where_something_vouches_for_it() {
    local year
    {
        # Its origin has long had people in another host.
        stock 1 50 2005 2019 150000 && stock 2 50 2000 2019 900000
        # Its host's residual has room for it.
        stock 3 51 2015 2019 150000
        for year in {2000..2014}; do rows "3 9999 $year 160000 residual"; done
        # Nothing is published for the last year.
        stock 4 52 2000 2019 150000 && stock 5 52 2000 2019 150000
        rows '4 52 2020 _ missing' '5 52 2020 _ missing'
    } | with_walks | impute-hier --quiet | convert-table --where 'origin >= 50 and status == "hier"' | field value >out
    expect_equal "$(wc -l <out | tr -d ' ')" 22
    (($(sort -n out | head -n 1) > 50000))
}

test_an_extract_of_one_origin_is_not_carried_to_before_its_exodus() {
    { rows 'host origin year value status' && stock 1 50 2012 2019 150000 && stock 2 50 2012 2019 150000 && stock 3 50 0 0 0; } |
        impute-hier --quiet | convert-table --where 'year < 2010' | field value | sort -u >out
    expect_equal "$(<out)" 0
}

test_one_empty_pair_among_many_does_not_make_gaps_mean_nobody() {
    local host
    {
        rows 'host origin year value status' && stock 1 50 2012 2019 150000 && stock 2 50 0 0 0
        for host in {3..12}; do stock "$host" "$((50 + host))" 2000 2019 150000; done
    } | impute-hier --quiet | field value host=1 year=2005 >out
    (($(<out) > 50000))
}
