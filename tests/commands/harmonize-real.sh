# shellcheck shell=bash
# harmonize and its tables against the real inputs.

SAMPLES=$SHARED/samples/unhcr
TERRITORIES=$ROOT/pipeline/territories.tsv

# Prints each code and year of our table from 1951 to LAST. usage: our_members CODE_COLUMN LAST
our_members() {
    awk -F '\t' -v at="$1" -v last="$2" 'NR > 1 && $at != 667 {
        for (i = split($(at + 1), spells, " "); i > 0; i--) {
            split(spells[i], ends, "-")
            for (year = ends[1]; year <= (ends[2] == "" ? last : ends[2]); year++) print $at, year
        }
    }' "$TERRITORIES" | sort -u
}

# The same, from lines of code, first year and last year.
their_members() {
    awk '{ for (year = $2 < 1951 ? 1951 : $2; year <= $3; year++) print $1, year }' | sort -u
}

test_members_are_those_of_the_correlates_of_war() {
    need_file "$MIRROR/cow-states-2016.csv"
    tr -s '\r' '\n' <"$MIRROR/cow-states-2016.csv" | awk -F , 'NR > 1 { print $2, $4, $7 }' |
        their_members | diff - <(our_members 4 2016)
}

test_members_are_those_of_gleditsch_and_ward() {
    need_file "$MIRROR/gw-states.rda"
    convert-table --to tsv --plain "$MIRROR/gw-states.rda" |
        awk -F '\t' 'NR > 1 { print $1, substr($4, 1, 4), substr($5, 1, 4) }' |
        their_members | diff - <(our_members 6 2017)
}

test_micro_states_follow_from_their_populations() {
    need_file "$MIRROR/cow-nmc-5.csv"
    tr -s '\r' '\n' <"$MIRROR/cow-nmc-5.csv" |
        awk -F , 'NR > 1 && $3 >= 1989 && $8 >= 0 && $8 <= 250 { print $2 }' | sort -u >theirs
    expect_equal "$(wc -l <theirs)" 24
    field cow micro=yes <"$TERRITORIES" | sort | diff - theirs
}

test_names_and_codes_agree_with_a_list_of_unhcr() {
    need_file "$SAMPLES/unhcr_code_reference.csv"
    # harmonize refuses a name that contradicts its code, and notes one that it does not know.
    iconv -c -f UTF-8 -t UTF-8 "$SAMPLES/unhcr_code_reference.csv" | convert-table --to tsv --plain |
        awk -F '\t' -v OFS='\t' 'NR == 1 { print "year", "coo_name", "coo", "coa_iso", "refugees" }
            NR > 1 && $2 != "NA" && $2 != "" { print 2010, $3, $2, "KEN", 1 }' >in.tsv
    harmonize in.tsv -o panel.tsv 2>notes
    expect_equal "$(grep -c 'is taken as' notes)" 0
    cut -f 1,3- in.tsv | harmonize --quiet --plain | cmp - panel.tsv
}

test_the_panel_is_the_reference() {
    need_file "$MIRROR/unhcr-2017-08.json" "$SHARED/reference/marbach/panel.tsv.gz"
    jq -r -f "$ROOT/pipeline/time-series.jq" "$MIRROR/unhcr-2017-08.json" |
        harmonize --config "$ROOT/replication/marbach/harmonize.lua" --plain \
            --unrwa "$MIRROR/unrwa-1989-2016.csv" |
        cmp - <(gzip -dc "$SHARED/reference/marbach/panel.tsv.gz")
}

# expect_balance EXPORT COLUMN sums that column of the CSV on standard input, without our reader.
expect_balance() {
    local sum
    sum=$(sed 's/"[^"]*"//g' | awk -F , -v at="$2" '$1 ~ /^[0-9]+$/ { sum += $at } END { printf "%.0f", sum }')
    harmonize "$1" -o panel.tsv --ledger ledger.tsv 2>notes
    grep -q ": $sum people read" notes
    expect_equal "$({ grep -v 'missing$' panel.tsv && cat ledger.tsv; } |
        awk -F '\t' '{ sum += $4 } END { printf "%.0f", sum }')" "$sum"
}

test_each_sample_balances_against_its_own_sum() {
    need_formats
    need_file "$SAMPLES"
    need_command unzip
    local file=$SAMPLES/hdx_hxl_fixture.csv
    # shellcheck disable=SC2094
    expect_balance "$file" 4 <"$file"
    file=$SAMPLES/popstats_poc_2015-11-29_preamble.csv.gz
    gzip -dc "$file" | expect_balance "$file" 4
    file=$SAMPLES/rdf_query_data_2023-04-29.zip
    unzip -p "$file" population.csv | expect_balance "$file" 6
    file=$SAMPLES/rdf_poc_2025_longnames.csv.gz
    gzip -dc "$file" | expect_balance "$file" 6
    harmonize --quiet --plain "$SAMPLES/rdf_poc_2025.xlsx" | cmp - panel.tsv
}

test_the_other_samples_are_refused() {
    need_file "$SAMPLES"
    expect_error 1 'footnotes file' harmonize "$SAMPLES/rdf_footnotes_2025.csv"
    expect_error 1 'totals and not pairs' harmonize "$SAMPLES/rdf_poc_origin_totals.csv"
    expect_error 1 'no UNHCR export' harmonize "$SAMPLES/unhcr_code_reference.csv"
}

test_the_2025_release_keeps_its_refugees_abroad() {
    need_formats
    need_file "$MIRROR/unhcr-2025-population.rda"
    harmonize "$MIRROR/unhcr-2025-population.rda" -o /dev/null --ledger ledger.tsv 2>notes
    expect_equal "$(grep -c 'is taken as' notes)" 0
    # Those whom UNHCR lists in their own country, or as unknown in an unknown one, are not abroad.
    awk -F '\t' -v read="$(sed -n 's/.*: \([0-9]*\) people read.*/\1/p' notes)" '
        NR > 1 { if ($1 == $2) read -= $4; else lost += $4 }
        END { print lost, "of", read; exit !(read > 0 && lost < 0.001 * read) }' ledger.tsv
}

test_the_real_flows_are_arrivals_and_no_stocks() {
    local flows=$MIRROR/unhcr-2025-flows.rda stocks=$MIRROR/unhcr-2025-population.rda
    need_file "$flows" "$stocks"
    expect_error 1 'not the stocks' harmonize "$flows"
    expect_error 1 "not UNHCR's flow data" harmonize --flows "$stocks" "$stocks"
    harmonize --codes iso3 --from 1990 --to 1990 --flows "$flows" "$stocks" | field arrivals host=DEU |
        awk '{ sum += $1 } END { print sum }' >ours
    convert-table --plain "$flows" | field asylum_seekers coa_iso=DEU year=1990 | awk '{ sum += $1 } END { print sum }' >theirs
    cmp ours theirs
}
