# shellcheck shell=bash

# A real download; unless WHOLE is set, cut down to a few hosts.
prepare() {
    need_command gnuplot
    local download=$SHARED/samples/unhcr/rdf_query_data_2023-04-29.zip
    need_file "$download"
    if [[ -n ${WHOLE:-} ]]; then
        cp "$download" query_data.zip
    else
        unzip -p "$download" 'population*' | grep -E '^Year,|,(DEU|FRA|SWE|CHE),[0-9]' >population.csv
        zip -q query_data.zip population.csv
    fi
}

check() {
    [[ -s germany.png ]] || fail "no picture"
    convert-table turks.csv -o turks.tsv
    expect_near "$(field value year=2001 <turks.tsv)" 150000 100000
    expect_equal "$(field value year=2002 <turks.tsv)" 148983
    expect_equal "$(field estimate term=stock_draws <fit.tsv)" 20
    expect_equal "$(convert-table with-stocks.dta | field logref1 | wc -l)" "$(field estimate term=n <fit.tsv)"
}

# R gets our estimate, and much the same standard error.
check_r() {
    local estimate error
    read -r _ estimate error < <(grep '^logref1 ' printed.txt)
    expect_near "$estimate" "$(field estimate term=logref1 <fit.tsv)" 0.01
    expect_near "$error" "$(field std_error term=logref1 <fit.tsv)" 0.005
}
