# shellcheck shell=bash
# make dataset, on a made-up export; and the cases that a refugee scholar would look up first.

made_up_export() {
    echo 'Year,Country of origin,Country of asylum,Refugees'
    # Residuals count only in an export of all origins.
    awk -F '\t' '$5 == "1951-" && $1 !~ /,|Iraq|Somalia|Kenya|Chile/ { print "2018," $1 ",Chile,5" }
        $5 ~ /^196.-$/ && $1 !~ /,|Somalia|Kenya/ { print "2018," $1 ",Chile,5" }' pipeline/territories.tsv
    local year
    for year in {2018..2023}; do
        echo "$year,Iraq,Jordan,$((year * 10))"
        echo "$year,Unknown,Jordan,40"
        echo "$year,Iraq,Kenya,5"
        echo "$year,Palestinian,Lebanon,3"
        ((year > 2020)) || echo "$year,Somalia,Kenya,50000"
        ((year == 2020)) || echo "$year,Somalia,Jordan,700"
    done
}

test_a_download_of_your_own() {
    need_command gnuplot
    copy_project
    made_up_export >"it's new.csv"
    printf '%s\n' 'year;Jordan;Lebanon;Syria' {2018..2022}';2000000;500000;600000' >unrwa.csv
    printf '%s\n' year,coo,coa,refugees,asylum_seekers,oip 2019,SOM,KEN,900,, >flows.csv
    build() {
        make --silent EXPORT="it's new.csv" UNRWA=unrwa.csv FLOWS=flows.csv MIRROR=nowhere OFFLINE=1 \
            DATASET_DRAWS=3 DATASET_FROM=2019 "$@"
    }
    build dataset >log 2>&1 || fail "$(<log)"
    build --question results/dataset/codebook.md
    # This build fails only at its draws, after it has made a panel and a ledger.
    cp -r results/dataset before
    echo 2023,Kenya,Kenya,7 >>"it's new.csv"
    expect_error 2 draws build dataset DATASET_DRAWS=none
    diff -r before results/dataset
    sed -i '$d' "it's new.csv"
    cd results/dataset || exit

    expect_equal "$(field status host=663 origin=667 year=2023 <refugees.tsv.gz)" carried+unbounded
    expect_equal "$(field status host=663 origin=667 year=2023 <draws.tsv.gz | sort -u)" carried+unbounded
    expect_equal "$(field year <by-year.tsv | xargs)" '2019 2020 2021 2022 2023'
    local column
    for column in arrivals host_gw host_iso3 origin_iso3; do
        field $column host=501 origin=520 year=2019 <refugees.tsv.gz
    done | xargs | grep -qx '900 501 KEN SOM'
    expect_equal "$(field counted host=501 origin=520 year=2021 <refugees.tsv.gz)" 0
    expect_equal "$(field year host_name=Kenya origin_name=Somalia <cuts.tsv | xargs)" '2021 2022 2023'
    awk -F '\t' 'NR > 1 && !($4 >= $12 && $6 <= $4 && $4 <= $7) { exit 1 }' by-host.tsv
    expect_equal "$(field value host=663 year=2020 <by-host.tsv)" \
        "$(field value host=663 year=2020 <refugees.tsv.gz |
            awk -v left="$(field unplaced host=663 year=2020 <unplaced.tsv)" '{ sum += $1 } END { print sum - 40 + left }')"
    grep -aq 'Refugees, reported or imputed' refugees.dta
    for column in $(head -qn 1 by-*.tsv <(gzip -dc refugees.tsv.gz)); do
        grep -qw "^$column" "$ROOT/pipeline/dataset/labels.tsv" || fail "$column has no label"
    done
    expect_near "$(field mean_log1p_thousands host=663 origin=520 year=2020 <refugees.tsv.gz)" \
        "$(field value host=663 origin=520 year=2020 <draws.tsv.gz | awk '{ sum += log(1 + $1 / 1000) } END { print sum / NR }')" 1e-5
    convert-table --plain refugees.rds | cut -f 1-9 | cmp - <(gzip -dc refugees.tsv.gz | cut -f 1-9)
    grep -q "$(sha256sum <"../../it's new.csv" | cut -d ' ' -f 1)" codebook.md
    grep -q 'counts end in 2022' codebook.md
}

test_other_codes_and_no_flows() {
    need_command gnuplot
    copy_project
    made_up_export >export.csv
    printf '%s\n' 'year;Jordan' {2018..2022}';2000000' >unrwa.csv
    make --silent dataset EXPORT=export.csv UNRWA=unrwa.csv CODES=iso3 MIRROR=nowhere OFFLINE=1 DATASET_DRAWS=2 >log 2>&1 ||
        fail "$(<log)"
    grep -q "without UNHCR's flows" log
    expect_equal "$(field status host=JOR origin=PSE year=2023 <results/dataset/refugees.tsv.gz)" carried+unbounded
    expect_equal "$(field origin_cow origin=DEU year=2018 <results/dataset/by-origin.tsv)" 255
    expect_equal "$(field origin_gw origin=DEU year=2018 <results/dataset/by-origin.tsv)" 260
}

test_well_known_cases() {
    need_file "$MIRROR"/unhcr-2025-{population,unrwa,flows}.rda
    harmonize --quiet --unrwa "$MIRROR"/unhcr-2025-unrwa.rda --flows "$MIRROR"/unhcr-2025-{flows,population}.rda |
        impute-hier --quiet -o hier.tsv.gz
    reconcile --quiet hier.tsv.gz | convert-table --where 'status ~= "reported" and upper > 10' -o out.tsv
    # within HOST ORIGIN FIRST LAST LEAST MOST. A cell that was filtered out is below 10.
    within() {
        awk -F '\t' -v spec="$*" 'BEGIN { split(spec, s, " ") }
            $1 == s[1] && $2 == s[2] { value[$3] = $4 }
            END { for (year = s[3]; year <= s[4]; year++) if (value[year] + 0 < s[5] || value[year] + 0 > s[6]) exit 1 }' out.tsv ||
            echo "not within: $*" >>failures
    }
    within 820 840 1990 1997 30000 120000  # Filipinos in Malaysia
    within 255 640 2001 2001 50000 250000  # Turks in Germany
    within 439 432 1995 1996 15000 50000   # Malians in Burkina Faso
    within 560 541 1989 1992 100000 500000 # Mozambicans in South Africa
    within 255 645 1990 1990 0 20000       # Iraqis in Germany
    within 553 541 1996 2025 0 1000        # Mozambicans in Malawi
    within 452 461 1960 1992 0 1000        # Togolese in Ghana
    within 438 450 1989 1989 0 5000        # Liberians in Guinea
    within 438 451 1989 1989 0 100 # Sierra Leoneans in Guinea
    # Large residuals that are not these small pairs'.
    within 70 811 1989 1992 0 1000  # Cambodians in Mexico
    within 90 101 1989 1992 0 1000  # Venezuelans in Guatemala
    within 625 652 1995 1995 0 1000 # Syrians in Sudan
    within 625 500 1995 1995 0 10000 # Ugandans in Sudan
    within 517 500 1993 1993 0 2000 # Ugandans in Rwanda
    within 370 700 1995 1996 0 5000 # Afghans in Belarus
    within 310 700 1991 1991 0 1000 # Afghans in Hungary
    within 660 530 1976 1977 0 5000 # Ethiopians in Lebanon
    within 345 310 1993 1997 0 5000 # Hungarians in Serbia
    within 640 700 1989 1990 0 5000 # Afghans in Türkiye
    within 200 710 1975 1987 0 5000 # Chinese in Britain
    within 705 667 1997 1997 0 1000 # Palestinians in Kazakhstan
    within 260 640 1955 1969 0 1000 # Turks in West Germany
    within 750 710 1989 1991 30000 150000 # Tibetans in India
    # A residual of one year may not be the only missing pair's: Cambodians in Indonesia.
    (($(field lower host=850 origin=811 year=1981 <out.tsv) < 5000)) || echo 'too sure: 850 811' >>failures
    # Before their wars and after their return, also without reconcile.
    local filled
    for filled in reconciled hier; do
        [[ $filled == reconciled ]] || convert-table --where 'status == "hier" and upper > 10' hier.tsv.gz -o out.tsv
        within 770 700 1951 1977 0 10 # Afghans in Pakistan
        within 750 780 1951 1982 0 10 # Sri Lankans in India
        within 2 811 1953 1969 0 10   # Cambodians in the United States
        within 452 461 1970 1992 0 10 # Togolese in Ghana
        within 700 770 1951 2000 0 10 # Pakistanis in Afghanistan
        within 490 235 1975 2025 0 10 # Angolans in Congo, under Portugal's code
        within 490 211 1983 2025 0 10 # Rwandans in Congo, under Belgium's
    done
    [[ ! -e failures ]] || fail "$(<failures)"
}
