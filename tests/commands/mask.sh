# shellcheck shell=bash

# Origins 1-4 are complete; 5 lacks 2001-2002, 6 lacks 2005, and 7 was never reported.
write_panel() {
    awk -v OFS='\t' 'BEGIN {
        print "host", "origin", "year", "value", "status"
        for (host = 1; host <= 5; host++) for (origin = 1; origin <= 7; origin++) for (year = 2000; year < 2010; year++) {
            gap = origin == 7 || (origin == 5 && (year == 2001 || year == 2002)) || (origin == 6 && year == 2005)
            print host, origin, year, gap ? "" : 100 * host + 10 * origin + year % 10, gap ? "missing" : "reported"
        }
        print 1, 9999, 2001, 1000, "residual"
    }' >panel.tsv
}

shuffled() {
    head -n 1 "$1"
    tail -n +2 "$1" | shuf --random-source="$ROOT/LICENSE"
}

test_patterns_gives_complete_series_the_gaps_of_donors() {
    write_panel
    mask --replicates 20 --plain panel.tsv >out.tsv
    expect_equal "$(wc -l <out.tsv)" $((1 + 20 * 20 * 10))
    awk -F '\t' 'NR > 1 && $7 != "" {
            if ($5 != "" || $6 != "missing" || $7 != 100 * $2 + 10 * $3 + $4 % 10) exit 1
            gaps[$1, $2, $3] = gaps[$1, $2, $3] " " $4
        } END { for (series in gaps) print gaps[series] }' out.tsv | sort | uniq -c >patterns
    expect_equal "$(awk '{ $1 = ""; print }' patterns | paste -sd,)" ' 2001 2002, 2005'
    expect_near "$(awk 'NR == 1 { print $1 }' patterns)" 200 40
}

test_mcar_hides_its_rate_and_leaves_each_series_a_value() {
    write_panel
    expect_equal "$(mask --scheme mcar --rate 0.2 panel.tsv | field truth | grep -c .)" 57
    expect_equal "$(mask --scheme mcar --rate 1 panel.tsv | field status | grep -c reported)" 30
}

test_block_hides_one_run() {
    write_panel
    mask --scheme block --rate 0.3 --replicates 9 --plain panel.tsv |
        awk -F '\t' '$3 <= 4 && NR > 1 && $7 != "" { k = $1 " " $2 " " $3; if (n[k]++ && $4 != last + 1) exit 1; last = $4 }
            END { for (k in n) { series++; if (n[k] != 3) exit 1 } if (series != 180) exit 1 }'
}

test_mar_draws_from_the_lowest_quarter_of_each_replicate() {
    awk -v OFS='\t' 'BEGIN { print "replicate", "id", "y", "x"
        for (r = 1; r <= 2; r++) for (i = 1; i <= 40; i++) print r, i, i, r == 1 ? i : -i }' >in.tsv
    hidden() { mask --scheme mar --by x --unit id --value y --rate "$1" in.tsv | field truth "replicate=$2" | grep .; }
    expect_equal "$(hidden 0.25 1)" "$(seq 1 10)"
    expect_equal "$(hidden 0.25 2)" "$(seq 31 40)"
    expect_equal "$(hidden 0.1 2 | awk '$1 > 30' | wc -l)" 4
    expect_error 2 'at most 0.25' mask --scheme mar --by x --rate 0.3 in.tsv
    expect_error 2 'has replicates already' mask --scheme mcar --replicates 5 --unit id --value y in.tsv
}

test_masks_depend_on_the_seed_and_not_on_order_or_threads() {
    write_panel
    shuffled panel.tsv >shuffled.tsv
    for scheme in patterns mcar block 'mar --by year'; do
        # shellcheck disable=SC2086
        masked() { mask --quiet --plain --replicates 3 --scheme $scheme "$@" | sort | cksum; }
        expect_equal "$(masked --threads 2 shuffled.tsv)" "$(masked --threads 1 panel.tsv)"
        [[ $(masked --seed 2 panel.tsv) != "$(masked panel.tsv)" ]]
    done
}

test_to_residual_keeps_every_host_total() {
    write_panel
    mask --to-residual --replicates 2 panel.tsv -o out.tsv
    aggregate --by host,year panel.tsv | field benchmark >before
    aggregate --by host,year out.tsv | field benchmark replicate=2 | diff before -
    expect_equal "$(field origin <out.tsv | sort -un | paste -sd,)" 1,2,3,4,5,6,9999
    expect_equal "$(field truth <out.tsv | grep .)" "$(mask --replicates 2 panel.tsv | field truth | grep .)"
    hidden=$(field truth replicate=1 <out.tsv | awk '{ sum += $1 } END { print sum }')
    expect_near "$(mask --to-residual=0.5 panel.tsv | aggregate | field residual)" $((1000 + hidden / 2)) 10
}

test_shards_are_the_same_replicates_and_merge_to_the_same_bytes() {
    write_panel
    mask --replicates 7 panel.tsv | impute-interp | score --label m --by host -o whole.tsv
    for shard in 1 2 3; do
        mask --replicates 7 --shard $shard/3 panel.tsv | impute-interp | score --label m --by host --per-replicate -o $shard.tsv
    done
    score --merge 3.tsv 1.tsv 2.tsv --plain | cmp - whole.tsv
    expect_error 1 'replicate 2 is missing' score --merge 1.tsv 3.tsv
    expect_error 1 'replicate 2 is doubled' score --merge 1.tsv 2.tsv 3.tsv 2.tsv
    expect_error 1 'replicate 8 is missing' score --merge --replicates 8 1.tsv 2.tsv 3.tsv
    expect_error 1 'per-replicate' score --merge whole.tsv
}

test_real_panel_has_the_papers_series_and_donors() {
    need_file "$SHARED/reference/marbach/panel.tsv.gz"
    mask "$SHARED/reference/marbach/panel.tsv.gz" 2>note >/dev/null
    grep -q '240 complete series take the gaps of 3551 donors' note
}

test_every_replicate_of_a_small_panel_can_be_scored() {
    rows 'id year value' 'a 1 1' 'a 2 2' 'b 1 3' 'b 2 4' 'c 1 5' 'c 2 6' 'd 1 7' 'd 2 8' >in.tsv
    for scheme in 'block --rate 0.05' 'mar --by value --rate 0.25'; do
        # shellcheck disable=SC2086
        mask --unit id --replicates 30 --scheme $scheme in.tsv | impute-interp --unit id | score -o out.tsv
        expect_equal "$(field replicates metric=rmse <out.tsv)" 30
    done
}

# Hosts 1-4 name 12 origins from 1990 to 2016. Host 5 names too few.
write_hosts() {
    awk -v OFS='\t' 'BEGIN {
        print "host", "origin", "year", "value", "status"
        for (host = 1; host <= 5; host++) for (origin = 11; origin <= (host < 5 ? 22 : 19); origin++)
            for (year = 1990; year <= 2016; year++) print host, origin, year, 50 * origin + year % 7, "reported"
        print 1, 23, 2000, "", "redacted"
        print 1, 23, 2001, 7, "reported"
        print 2, 9999, 2003, 5000, "residual"
    }' >panel.tsv
}

test_origins_hides_all_before_a_year_and_scores_ten() {
    write_hosts
    mask --scheme origins --rate 1 --replicates 3 panel.tsv -o out.tsv
    local replicate
    aggregate --by host,year panel.tsv | field benchmark >before
    for replicate in 1 2 3; do
        local cut=$((2000 + 5 * replicate))
        awk -F '\t' -v r="$replicate" 'NR == 1 || $1 == r' out.tsv >one.tsv
        expect_equal "$(field year host=1 status=reported <one.tsv | sort -n | sed -n 1p)" $cut
        expect_equal "$(awk -F '\t' '$2 == 1 && $7 != "" { print $4 }' one.tsv | sort -nu | xargs)" "$(seq $((cut - 10)) $((cut - 1)) | xargs)"
        aggregate --by host,year one.tsv | field benchmark | diff before -
    done
    expect_equal "$(field status host=5 <out.tsv | sort -u)" reported
    expect_equal "$(field status origin=23 year=2000 <out.tsv | sort -u)" missing
    # A host that did not name nine tenths of its people has no truth in that year.
    expect_equal "$(field truth host=2 year=2003 <out.tsv | sort -u)" ''
    expect_equal "$(mask --scheme origins --before 2001 panel.tsv | field host status=missing | sort -u | wc -l)" 1
    expect_error 1 'no host names over 90%.*--before' mask --scheme origins --before 1990 panel.tsv
}

test_uncounted_series_reach_no_residual() {
    awk -v OFS='\t' 'BEGIN { print "host", "origin", "year", "value", "status"
        for (host = 1; host <= 400; host++) for (year = 1; year <= 4; year++) print host, 500, year, 10, "reported" }' >panel.tsv
    mask --scheme block --rate 0.5 --uncounted 0.3 panel.tsv | aggregate --by host | field residual >residuals
    expect_equal "$(sort -nu residuals | xargs)" '0 20'
    expect_near "$(grep -cx 0 residuals)" 120 30
}

test_an_arrival_that_gives_a_hidden_count_away_is_hidden() {
    rows 'host origin year value status arrivals' '1 2 1 500 reported 80' '1 2 2 900 reported 400' \
        '1 2 3 1500 reported 650' >panel.tsv
    mask --scheme mcar --replicates 30 --plain panel.tsv |
        awk -F '\t' 'NR > 1 { came[$1] = came[$1] "," $7; if ($8 != "") hidden[$1] = $4 }
            END { for (r in came) print hidden[r] came[r] }' | sort -u | xargs >seen
    expect_equal "$(<seen)" '1,80,,650 2,80,,650 3,80,400,650'
}

test_an_imputed_table_is_not_masked() {
    write_panel
    impute-interp panel.tsv -o filled.tsv
    expect_error 1 'marks an imputed value' mask --scheme mcar filled.tsv
}

test_several_columns_get_masks_of_their_own() {
    awk -v OFS='\t' 'BEGIN { print "id", "year", "a", "b"
        for (id = 1; id <= 10; id++) for (year = 1; year <= 10; year++) print id, year, 10 * id + year, year == 5 ? "<3" : -year }' >in.tsv
    mask --scheme mcar --unit id --value a,b in.tsv -o out.tsv
    expect_equal "$(head -n 1 out.tsv | xargs)" 'replicate id year a b a_status b_status a_truth b_truth'
    expect_equal "$(field a_truth a_status=missing <out.tsv | grep -c .) $(field b_truth <out.tsv | grep -c .)" '10 9'
    (($(field b b_status=reported a_status=missing <out.tsv | wc -l) > 3))
    expect_equal "$(field b year=5 <out.tsv | sort -u)" '<3'
    expect_equal "$(mask --scheme whole --rate 0.2 --unit id --value a,b in.tsv | field id a_status=missing | uniq -c | awk '{ print $1 }' | xargs)" '10 10'
}

test_block_hides_contiguous_patches_of_a_map() {
    awk 'BEGIN { print "from,to"; for (i = 1; i < 100; i++) print i "," i + 1 "\n" i + 1 "," i; print "101," }' >line.csv
    awk 'BEGIN { print "id,y"; for (i = 1; i <= 101; i++) print i "," i }' >in.csv
    mask --scheme block --weights line.csv --rate 0.2 --replicates 20 --unit id --value y --plain in.csv |
        awk -F '\t' 'NR > 1 && $5 != "" { if (n[$1]++ && $2 != last + 1) exit 1; last = $2; start[$2] }
            END { for (r = 1; r <= 20; r++) if (n[r] != 20) exit 1; exit (101 in start) || length(start) < 60 }'
    echo 102,1 >>in.csv
    expect_error 1 "line 103.*'102' is not in line.csv" mask --scheme block --weights line.csv --unit id --value y in.csv
    expect_error 2 'goes with --scheme block' mask --scheme mcar --weights line.csv --unit id --value y in.csv
}
