# shellcheck shell=bash

FINDER='Year,Country of asylum,Country of origin,Refugees'
CODED='Year,Country of asylum,Country of asylum (ISO),Country of origin (ISO),Refugees'
SERIES='Year,Country / territory of asylum/residence,Origin,Population type,Value'
CONCERN='Year,Country / territory of asylum/residence,Origin,Refugees,Asylum-seekers'
HEADER='host origin year value status'
CASES=$ROOT/fixtures/cases

# save LINE... writes in.csv.
save() {
    printf '%s\n' "$@" >in.csv
}

# The rows that are not gaps.
listed() {
    harmonize --quiet --plain "$@" in.csv | grep -v 'missing$'
}

test_star_dash_zero_and_unlisted_stay_apart() {
    save "$FINDER" 2001,Kenya,Somalia,50 '2002,Kenya,Somalia,*' 2003,Kenya,Somalia,- \
        2004,Kenya,Somalia,0 2006,Kenya,Somalia,1e+05
    harmonize in.csv | expect_rows "$HEADER" '501 520 2001 50 reported' '501 520 2002 _ redacted' \
        '501 520 2003 _ missing' '501 520 2004 0 reported' '501 520 2005 _ missing' \
        '501 520 2006 100000 reported'
}

test_a_pair_listed_for_other_types_is_zero() {
    save "$SERIES" 2001,Kenya,Somalia,Asylum-seekers,5 2002,Kenya,Somalia,{Refugees\,-,Asylum-seekers\,-1} \
        2003,Kenya,Somalia,Refugees,4 2004,Kenya,Somalia,Returnees,
    expect_equal "$(harmonize in.csv | field value | paste -sd ,)" 0,,4,
    save "$CONCERN" 2001,Kenya,Somalia,,5 2002,Kenya,Somalia,-,5 2003,Kenya,Somalia,4,
    expect_equal "$(harmonize in.csv | field value | paste -sd ,)" 0,,4
}

test_a_type_that_was_not_collected_is_no_zero() {
    save "$CONCERN" 1999,Kenya,Iraq,4, 1999,Kenya,Iran,4, 2000,Kenya,Iraq,4, 2000,Kenya,Iran,4,7
    expect_equal "$(harmonize --population asylum-seekers in.csv | field value | paste -sd ,)" ,7,,0
    save "$FINDER,OIP" 2001,Peru,Cuba,-,0 2002,Peru,Cuba,0,- 2003,Peru,Cuba,-,7 2004,Peru,Cuba,-,-
    expect_equal "$(harmonize --population refugees,oip in.csv | field value | paste -sd ,)" ,0,7,
}

test_a_zero_from_before_a_type_was_collected_is_a_gap() {
    save "$FINDER,Asylum-seekers" 1998,Kenya,Iraq,4,3 1999,Kenya,Iraq,4,0 2000,Kenya,Iraq,4,0
    expect_equal "$(harmonize --population asylum-seekers in.csv | field value | paste -sd ,)" 3,,0
    expect_equal "$(harmonize --population refugees,asylum-seekers in.csv | field value | paste -sd ,)" 7,4,4
}

test_years_as_columns_give_the_panel_of_years_as_rows() {
    save "$SERIES" 2010,Kenya,Iraq,Refugees,5 2011,Kenya,Iraq,Asylum-seekers,1 '2013,Kenya,Iraq,Refugees,*'
    harmonize --plain in.csv >long.tsv
    expect_equal "$(field status <long.tsv | paste -sd ,)" reported,reported,missing,redacted
    save 'Country / territory of residence,Origin / Returned from,Population type,2010,2011,2012,2013' \
        Kenya,Iraq,Refugees,5,,,'*' Kenya,Iraq,'Asylum seekers',,1,, Kenya,Iraq,'Internally displaced',,,,
    harmonize --plain in.csv | cmp - long.tsv
    echo Kenya,Irak,Refugees,1,,, >>in.csv
    expect_error 1 "line 5, .*'Irak'" harmonize in.csv
}

test_the_copies_of_undata_and_unhcrdatapackage() {
    local undata='Country or territory of asylum or residence,Country or territory of origin,Year'
    save "$undata,Refugees<sup>*</sup>,Total refugees and people in refugee-like situations<sup>**</sup>" Kenya,Iraq,2010,5,7
    harmonize in.csv | expect_rows "$HEADER" '501 645 2010 7 reported'
    save Year,CountryOriginCode,CountryAsylumCode,CountryOriginName,CountryAsylumName,REF 2010,IRQ,KEN,Iraq,Kenya,7
    harmonize in.csv | expect_rows "$HEADER" '501 645 2010 7 reported'
}

test_counts_in_one_cell_add_up_and_the_ledger_balances_the_stars() {
    save Origin:,all "$FINDER" 2001,India,China,10 '2001,India,Tibetan,*' 2002,India,China,0 \
        '2002,India,Tibetan,*' 2003,India,China,10 2003,India,Tibet,7 '2003,India,Stateless,*'
    listed --ledger ledger.tsv | expect_rows "$HEADER" '750 710 2001 12 reported' \
        '750 710 2002 _ redacted' '750 710 2003 17 reported' '750 9999 2003 2 residual'
    expect_equal "$(field value <ledger.tsv | xargs)" '-2 -2'
}

test_zeros_are_doubted_beside_a_large_residual() {
    save Origin:,all "$FINDER" 2000,Germany,Turkey,0 2000,Germany,Iraq,100 2000,Germany,Unknown,101 \
        2001,Germany,Turkey,0 2001,Germany,Iraq,100 2001,Germany,,100
    expect_equal "$(harmonize in.csv | field status origin=640 | xargs)" 'missing reported'
    expect_equal "$(harmonize --zeros keep in.csv | field value origin=640 | xargs)" '0 0'
}

test_everyone_left_out_has_a_reason() {
    save "$FINDER" 1999,Fiji,India,1 2000,Unknown,Stateless,2 '2000,Fiji,Holy See,4' \
        2000,China,Tibetan,8 2000,Fiji,Tonga,16 2000,Fiji,Unknown,32 2000,Fiji,India,64 \
        2000,Unknown,India,128
    harmonize --from 2000 --microstates drop --ledger ledger.tsv in.csv -o panel.tsv 2>notes
    grep -q '255 people read = 192 in the panel + 63 in the ledger' notes
    grep -v missing panel.tsv | expect_rows "$HEADER" '950 750 2000 64 reported' '9999 750 2000 128 residual'
    tr ' ' _ <ledger.tsv | expect_rows 'host origin year value redacted reason' \
        'Fiji India 1999 1 0 outside_the_years' 'Unknown Stateless 2000 2 0 unknown_to_unknown' \
        'Fiji Holy_See 2000 4 0 no_state' 'China Tibet 2000 8 0 same_state' \
        'Fiji Tonga 2000 16 0 micro-state' 'Fiji Unknown 2000 32 0 outside_the_extract'
}

test_an_extract_makes_no_gaps_elsewhere() {
    save "$FINDER" 1992,Sudan,Eritrea,5 1993,Sudan,Eritrea,6 1993,Sudan,Ukraine,7
    harmonize --from 1960 --to 2020 in.csv 2>notes | expect_rows "$HEADER" '625 369 1992 _ missing' \
        '625 369 1993 7 reported' '625 530 1992 5 reported' '625 531 1993 6 reported'
    grep -q 'only the hosts named (1 state) and only the origins named (2 states), 1992-1993' notes
    save '"Country of asylum:",all' "$FINDER" 2020,Sudan,Eritrea,5
    expect_equal "$(harmonize in.csv | field origin | uniq -c | xargs)" '195 531'
}

test_a_year_that_a_worldwide_export_lacks_is_no_gap() {
    {
        echo "$FINDER"
        awk -F '\t' '$5 == "1951-" || $5 == "1960-" || $5 == "1991-" { gsub(/,/, "", $1)
            print "2000,Kenya," $1 ",5\n2010," $1 ",Kenya,5" }' "$ROOT/pipeline/territories.tsv"
    } >in.csv
    expect_equal "$(harmonize in.csv | field year | sort -u | xargs)" '2000 2010'
}

test_a_count_without_membership_keeps_its_code() {
    save "$FINDER" 1953,Austria,Hungary,5 1956,Austria,Hungary,9
    harmonize in.csv | expect_rows "$HEADER" '305 310 1953 5 reported' '305 310 1955 _ missing' \
        '305 310 1956 9 reported'
}

test_code_systems_and_names() {
    save "$FINDER" '2010,Germany,Western Sahara,5' '2012,Germany,Western Sahara,6' 2012,Germany,Serbia,7
    listed --codes gw --from 2012 | expect_rows "$HEADER" '260 340 2012 7 reported' '260 600 2012 6 reported'
    harmonize --codes iso3 --names --plain in.csv | grep -v SRB | tr ' ' - |
        expect_rows "$HEADER host_name origin_name" 'DEU ESH 2010 5 reported Germany Western-Sahara' \
            'DEU ESH 2011 _ missing Germany Western-Sahara' 'DEU ESH 2012 6 reported Germany Western-Sahara'
}

test_clashing_codes_are_settled_by_the_column() {
    save year,coa,coo,refugees 2010,AUS,ARE,5 2010,GFR,MAR,6
    listed --codes iso3 | expect_rows "$HEADER" 'AUT EGY 2010 5 reported' 'DEU MTQ 2010 6 reported'
    save year,coa,coo,refugees 2010,AUS,ARE,5 2010,DEU,MAR,6
    listed --codes iso3 | expect_rows "$HEADER" 'AUS ARE 2010 5 reported' 'DEU MAR 2010 6 reported'
    save year,coa_name,coa,coo,refugees 2010,Australia,aus,IRQ,5
    expect_equal "$(listed | field host)" 900
    save year,coa,coo,refugees 2010,AUS,IRQ,5
    expect_equal "$(listed | field host)" 305
    save "$FINDER" 2010,AUS,IRQ,5
    expect_error 1 "'AUS' is Australia in ISO's codes and Austria in UNHCR's" harmonize in.csv
    save year,coa,coo,refugees 2010,GFR,IRQ,5 2010,SPA,IRQ,5 2010,AUT,IRQ,5
    expect_error 1 "'AUT' .the column mixes" harmonize in.csv
}

test_unknown_codes_in_any_column() {
    save Origin:,all year,coa_iso,coo_iso,refugees 2010,KEN,{UKN,UNK,STA,XXA},5
    listed | expect_rows "$HEADER" '501 9999 2010 20 residual'
}

test_a_name_beside_its_code() {
    save "$CODED" 2010,Allemagne,DEU,IRQ,5 2010,Kenya,NA,IRQ,6
    listed | expect_rows "$HEADER" '255 645 2010 5 reported' '501 645 2010 6 reported'
    save "$CODED" 2010,Kenya,KEN,IRQ,5 2010,Austria,AUS,IRQ,5
    expect_error 1 "line 3.*'AUS' is Australia, which contradicts 'Austria'" harmonize in.csv
}

test_unknown_names_are_all_listed_and_can_be_assigned() {
    save "$FINDER" 2010,Germny,Iraq,5 2010,Kenya,Somaliland,6
    expect_error 1 "'Germny' .nearest: 'Germany'" harmonize in.csv -o out.tsv
    expect_error 1 "line 3, column Country of origin: 'Somaliland'" harmonize in.csv
    [[ ! -e out.tsv ]]
    listed --assign Germny=255 --assign somaliland=521 --assign Iraq=9999 |
        expect_rows "$HEADER" '501 521 2010 6 reported'
    save "$FINDER" '1990,Kenya,"China, Hong Kong SAR",5'
    expect_equal "$(listed --assign 'Hong Kong=710' | field origin)" 710
    expect_error 2 "nearest: 'Hong Kong'" harmonize --assign 'Hong Kng=710' in.csv
    expect_error 2 'three capital letters' harmonize --codes iso3 --assign 'Hong Kong=710' in.csv
    expect_error 2 'NAME=CODE' harmonize --assign Kenya in.csv
}

test_populations_are_picked_and_summed() {
    save "$FINDER,Returned Refugees,Other people in need of international protection" \
        2019,Peru,Venezuela,5,1,- 2020,Peru,Venezuela,6,1,700
    harmonize in.csv 2>notes | field value | xargs | grep -qx '5 6'
    grep -q 'leaves out other people in need of international protection (700 in 2020)' notes
    harmonize --population refugees,oip in.csv 2>notes | field value | xargs | grep -qx '5 706'
    expect_equal "$(grep -c 'leaves out' notes)" 0
    expect_equal "$(harmonize --population oip in.csv | field status | xargs)" 'missing reported'
    expect_error 1 'no column of idps' harmonize --population refugees,idps in.csv
    expect_error 2 "no type 'refugee'" harmonize --population refugee in.csv
}

test_an_exact_column_name_wins() {
    save "$FINDER,REFUGEES" 2010,Kenya,Iraq,5,9
    expect_equal "$(listed | field value)" 5
    save "$FINDER,Refugees" 2010,Kenya,Iraq,5,9
    expect_error 1 'Refugees' harmonize in.csv
}

test_names_as_stata_cuts_them() {
    save year,countryterritoryofasylumresidenc,origin,refugeesinclrefugeelikesituation 2010,Kenya,Iraq,5
    expect_equal "$(listed | field value)" 5
    save "${CONCERN/Refugees/Refugees (incl. refugee-like situations)}" '2010,Kenya,Iraq,*,1' \
        2011,Kenya,Iraq,,1 2012,Kenya,Iraq,7,1
    convert-table in.csv -o in.dta
    harmonize --plain in.dta | cmp - <(harmonize --plain in.csv)
}

test_unrwa_in_both_shapes() {
    save "$FINDER" 2010,Jordan,Palestinian,5
    printf '%s\n' 'year;Jordan;Gaza;Syria' '2010;100;20;3' '2011;9;0;0' >wide.csv
    printf '%s\n' year,coo,coa,total 2010,GAZ,{JOR\,100,GAZ\,20,SYR\,3} 2011,GAZ,JOR,9 >long.csv
    for file in wide.csv long.csv; do
        harmonize --unrwa $file in.csv 2>notes | expect_rows "$HEADER" '663 667 2010 105 reported'
        grep -q 'outside the years 9, same state 20, outside the extract 3' notes
    done
    expect_error 1 "wants UNRWA's counts" harmonize --unrwa in.csv in.csv
    sed -i s/Syria/Syra/ wide.csv
    expect_error 1 "'Syra' is no known host" harmonize --unrwa wide.csv in.csv
    sed -i s/Syra/Jordan/ wide.csv
    expect_error 1 Jordan harmonize --unrwa wide.csv in.csv
}

test_refusals_name_the_cause() {
    local pattern lines
    while IFS='|' read -r pattern lines; do
        tr '~' '\n' <<<"$lines" >in.csv
        expect_error 1 "$pattern" harmonize in.csv -o out.tsv --ledger ledger.tsv
        [[ ! -e out.tsv && ! -e ledger.tsv ]]
    done <<REFUSALS
totals and not pairs|$FINDER~2010,-,Iraq,5
totals and not pairs|$FINDER~2010,Kenya,,5~2011,Kenya,,5
line 3.*totals and not pairs|$FINDER~2010,Kenya,Iraq,5~2010,Kenya,-,5
totals and not pairs|Year,Country of origin,Refugees~2010,Iraq,5
footnotes file|Footnote,Year,Country of origin (ISO),Country of asylum (ISO)~An estimate,2010,IRQ,KEN
line 3: this row repeats line 2|$FINDER~2010,Kenya,Iraq,5~2010,Kenya,Iraq,6~2010,Kenya,Iraq,5
repeats line 2|X,$FINDER~1,2010,Kenya,Iraq,5~2,2010,Kenya,Iraq,5
line 2, column Refugees.*negative|$FINDER~2010,Kenya,Iraq,-5
not a whole number|$FINDER~2010,Kenya,Iraq,2.5
line 2, column Refugees|$FINDER~2010,Kenya,Iraq,many
'20015' is out of range|$FINDER~20015,Kenya,Iraq,5
'1950' is out of range|$FINDER~1950,Kenya,Iraq,5
no column 'Year'|Date,Country of asylum,Country of origin,Refugees~2010,Kenya,Iraq,5
'Refuges' is no population type|$SERIES~2010,Kenya,Iraq,Refuges,5
no row of refugees|$SERIES~2010,Kenya,Iraq,Returnees,5
no row has a count of refugees|$CONCERN~2010,Kenya,Iraq,,5
line 2, column Year: there is no year|$FINDER~,Kenya,Iraq,5
no code of ISO|$CODED~2010,Kenya,KEN,ZZZ,5
no rows|$FINDER
REFUSALS
    save "$FINDER" 2010,Kenya,Iraq,5
    expect_error 1 'none within --from and --to' harmonize --from 2011 in.csv
    expect_error 2 'is after' harmonize --from 2011 --to 2010 in.csv
    expect_error 2 'a file of its own' harmonize --ledger out.tsv -o out.tsv in.csv
    expect_error 1 'cannot write' harmonize --ledger /dev/full -o out.tsv in.csv
    [[ ! -e out.tsv ]]
}

# Writes the same random counts in each layout, in another order each time, and prints their sum.
write_random_layouts() {
    awk -F '\t' -v seed="$1" '
        BEGIN { srand(seed); OFS = "," }
        NR > 1 && $3 != "" { name[++places] = "\"" $1 "\""; iso[places] = $2; unhcr[places] = $3 }
        function put(file, line) { print rand() "\t" line >file }
        END {
            for (i = 0; i < 400; i++) {
                h = 1 + int(rand() * places); o = rand() < 0.1 ? places : 1 + int(rand() * places)
                year = 1988 + int(rand() * 4)
                if (seen[h, o, year]++) continue
                count = rand() < 0.1 ? "*" : rand() < 0.2 ? 0 : int(rand() * 1000)
                sum += count
                put("1.rows", year OFS name[h] OFS name[o] ",Asylum-seekers,9")
                if (count != "0") put("1.rows", year OFS name[h] OFS name[o] ",Refugees," count)
                put("2.rows", year OFS name[h] OFS name[o] OFS (count == "0" ? "" : count) ",9")
                put("3.rows", count OFS toupper(name[o]) OFS iso[o] OFS name[h] OFS iso[h] OFS year)
                put("4.rows", year OFS iso[o] OFS iso[h] OFS count)
                put("5.rows", year OFS unhcr[o] OFS unhcr[h] OFS count)
            }
            print sum
        }' "$ROOT/pipeline/territories.tsv"
    local number=0 header
    for header in "$SERIES" "$CONCERN" \
        'refugees,country.of.origin,Country of Origin ISO,COUNTRY_OF_ASYLUM,Country of asylum (ISO),YEAR' \
        $'Year,ISO3CoO,ISO3CoA,REF\n#date+year,#country+origin+code,#country+asylum+code,#affected+refugees' \
        year,coo,coa,refugees; do
        number=$((number + 1))
        { echo "$header" && sort "$number.rows" | cut -f 2; } >"$number.csv"
    done
}

test_all_layouts_give_one_panel_and_lose_nobody() {
    local seed=0 codes sum layout
    for codes in cow gw iso3; do
        seed=$((seed + 1))
        sum=$(write_random_layouts $seed)
        for layout in 1 2 3 4 5; do
            harmonize --quiet --codes $codes $layout.csv -o panel$layout.tsv --ledger ledger$layout.tsv
            cmp panel1.tsv panel$layout.tsv
            cmp ledger1.tsv ledger$layout.tsv
        done
        expect_equal "$(awk -F '\t' '{ sum += $4 } END { print sum }' panel1.tsv ledger1.tsv)" "$sum"
    done
}

test_the_synthetic_export_can_stand_in() {
    need_command lua5.4
    lua5.4 "$ROOT/fixtures/synthetic-export.lua" export >export.csv
    lua5.4 "$ROOT/fixtures/synthetic-export.lua" unrwa >unrwa.csv
    harmonize --config "$ROOT/replication/marbach/harmonize.lua" --unrwa unrwa.csv export.csv -o panel.tsv
    grep -q residual panel.tsv
    (($(grep reported panel.tsv | cut -f 1,2 | uniq -c | grep -c ' 27 ') > 100))
}

test_figure_1_counts_everyone() {
    save "$SERIES" 2000,Kenya,Iraq,Refugees,60 2000,Kenya,Kenya,Refugees,15 2000,Kenya,Stateless,Refugees,20 \
        2000,Unknown,Unknown,Refugees,5 2001,Kenya,Iraq,Refugees,8 2001,Kenya,Iraq,Returnees,3 \
        2001,Kenya,Iraq,Asylum-seekers,7 2001,Kenya,Iran,Asylum-seekers,-1
    "$ROOT/replication/marbach/figure1-data.sh" in.csv |
        expect_rows 'year refugees asylum_seekers returned_refugees residual residual_share' \
            '2000 100 _ _ 25 0.25' '2001 8 7 3 0 0'
}

test_one_place_listed_twice_is_refused() {
    expect_error 1 'line 4: this row repeats line 3.*Afghanistan in Germany.*2021' harmonize "$CASES/overlap-revised.csv"
    expect_error 1 'line 4: this row repeats line 3.*Iraq in Türkiye' harmonize "$CASES/overlap-renamed.csv"
    save "$FINDER,Source" 2010,Kenya,Iraq,5,old '2010,KEN,Iraq,*,new'
    expect_error 1 'listed twice' harmonize in.csv
    save "$SERIES" 2010,Kenya,Iraq,Refugees,5 2010,Kenya,Iraq,REF,6
    expect_error 1 'listed twice' harmonize in.csv
    printf '%s\n' year,Jordan 2010,100 2010,101 >unrwa.csv
    save "$FINDER" 2010,Jordan,Palestine,5
    expect_error 1 'unrwa.csv, line 3.*listed twice' harmonize --unrwa unrwa.csv in.csv
}

test_repeats_that_double_nobody_are_read() {
    expect_equal "$(harmonize "$CASES/empty-repeat.csv" | field value origin=344)" 500
    save "$CONCERN" 2010,Kenya,Iraq,5, 2010,Kenya,Iraq,,7 2010,Kenya,Gaza,1, '2010,Kenya,West Bank,2,'
    expect_equal "$(listed --population refugees,asylum-seekers | field value | xargs)" '12 3'
    save "$FINDER,Location" 2010,Kenya,Iraq,5,Dadaab 2010,Kenya,Iraq,5,Kakuma
    expect_equal "$(listed | field value)" 10
    echo 2010,Kenya,Iraq,6,Dadaab >>in.csv
    expect_error 1 'line 4: this row repeats line 2' harmonize in.csv
}

test_plain_synonyms_and_mixed_layouts_are_read() {
    local file header
    for file in renamed-columns mixed-layouts; do
        harmonize "$CASES/$file.csv" | expect_rows "$HEADER" '501 520 2010 100 reported'
    done
    for header in Country,Origin host,coo_name 'Host country,Nationality'; do
        save "Year,$header,Population type,Value" 2010,Kenya,Somalia,Refugees,100
        harmonize in.csv | expect_rows "$HEADER" '501 520 2010 100 reported'
    done
    save Year,Zielland,Origin,Refugees 2010,Kenya,Somalia,100
    expect_error 1 "if 'Zielland' is that, rename it to 'country of asylum'" harmonize in.csv
}

test_short_names_are_known() {
    expect_equal "$(harmonize "$CASES/short-names.csv" | field origin status=reported | xargs)" '520 484 490 731 731 987'
}

test_the_stateless_have_no_pairs() {
    save "$FINDER,Stateless" 2022,Bangladesh,Myanmar,952000,0 2022,Bangladesh,Stateless,0,952000
    expect_error 2 'stateless by host and never by origin' harmonize --population refugees,stateless in.csv
}

test_an_autumn_release_is_named() {
    local date
    for date in '"Date extracted:","29/04/2023 23:15 UTC"' '"Date extracted: 2022-11-29 23:20:35"'; do
        save "$date" "$FINDER" 2021,Kenya,Iraq,5 2022,Kenya,Iraq,6
        harmonize in.csv -o out.tsv 2>notes
        grep -q 'end of 2022.*30 June; --to 2021' notes
        harmonize --to 2021 in.csv -o out.tsv 2>notes
        expect_equal "$(grep -c June notes)" 0
    done
    save '"Date extracted:","02/07/2023 23:15 UTC"' "$FINDER" 2022,Kenya,Iraq,6
    harmonize in.csv -o out.tsv 2>notes
    expect_equal "$(grep -c June notes)" 0
}

test_arrivals_come_from_flows_in_either_layout() {
    save "$FINDER,OIP" 2019,Peru,Cuba,5,0 2021,Peru,Cuba,9,0
    printf '%s\n' year,coo,coa,refugees,asylum_seekers,refugee_like,oip 2019,CUB,PER,1,20,300,4000 \
        2020,CUB,PER,NA,7,NA,NA 2020,HAI,PER,NA,8,NA,NA >package.csv
    sed s/refugee_like/returned_refugees/ package.csv >older.csv
    printf '%s\n' Year,OriginName,origin,OriginISO,AsylumName,asylum,AsylumISO,PT,Count \
        2019,Cuba,CUB,CUB,Peru,PER,PER,{REF\,1,ASY\,20,ROC\,300,OIP\,4000} 2020,Cuba,CUB,CUB,Peru,PER,PER,ASY,7 >workbook.csv
    local flows
    for flows in package.csv older.csv workbook.csv; do
        harmonize --flows $flows in.csv | expect_rows "$HEADER arrivals" '135 40 2019 5 reported 321' \
            '135 40 2020 _ missing 7' '135 40 2021 9 reported _'
        expect_equal "$(harmonize --flows $flows --population refugees,oip in.csv | field arrivals year=2019)" 4321
        expect_error 1 'flows.*not the stocks' harmonize $flows
    done
    save "$FINDER,IDPs" 2019,Peru,Cuba,5,0
    expect_error 1 "not UNHCR's flow data" harmonize --flows in.csv in.csv
}
