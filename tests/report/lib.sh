# shellcheck shell=bash
# Small results, and the report of them.

AWKWARD='[</script><b> 5% & \x_1 | {{style}}'

# small_results FOLDER
small_results() {
    mkdir -p "$1/marbach" results/other build/report
    ln -s "$ROOT"/{replication,pipeline} .
    rows 'method metric mean sd replicates paper_mean paper_sd' \
        'zero rmse 2000 100 500 2010 200' 'zero median_ae 60 5 500 62 10' \
        'interp rmse 1000 90 500 1050 100' 'interp median_ae 40 4 500 41 5' \
        'hier rmse 900 80 500 _ _' 'hier median_ae 30 3 500 _ _' 'hier coverage 0.88 0.01 500 _ _' \
        'mine rmse 12000 80 500 _ _' 'mine median_ae 40.1 3 500 _ _' >"$1/marbach/table1.tsv"
    rows 'method error paper_error years_over' 'zero 0.41 0.37 0' 'interp 0.14 0.15 5' >"$1/marbach/figure2-error.tsv"
    rows 'model term estimate std_error paper_estimate paper_std_error note' 'from1955 n 900 _ 800 _ REBUILT' \
        'from1989 logref1 0.08 0.01 0.08 0.01 REBUILT' 'from1989 logref2 0.04 0.01 0.04 0.01 REBUILT' \
        'from1989-interp logref1 0.12 0.01 0.1 0.01 REBUILT' 'from1989-interp logref2 0.048 0.01 0.05 0.01 REBUILT' |
        tee "$1"/marbach/table2{,-coefficients}.tsv >"$1/marbach/table2-margins.tsv"
    rows 'name size' 'a -1234.56' >results/other/extra.tsv
    rows 'kind name value' 'version lacuna 1' >provenance.tsv
    printf '%s\t%s\t%s\t%s\n' method label ours command zero Zero yes a interp Interpolation yes b \
        hier Hierarchical yes c mine "$AWKWARD" no "$AWKWARD" >methods.tsv
    small_series >series.tsv
}

small_series() {
    local pack=(lua5.4 replication/report/series.lua)
    rows 'host origin year value status lower upper other' '1 2 2001 10 reported _ _ 10' '1 2 2002 20 hier 5 40 15.2' \
        '1 2 2004 2 hier+redacted 1 4 3' '1 2 2005 0 hier 0 0 0' '1 3 2001 0 hier 0 0 0' '1 4 2001 7 reported _ _ 7' \
        '1 9999 2001 70 residual _ _ 70' >filled.tsv
    cut -f 8 filled.tsv | sed 1s/other/value/ >other.tsv
    rows 'host origin year' '1 2 2001' '1 2 2002' >zeros.tsv
    rows 'host year value reported lower upper benchmark' '1 2001 10 10 10 10 80' '1 2002 21 0 6 39 50' >totals.tsv
    rows 'name iso3 cow other_names' 'Host USA 1 Home' '<b>&amp; _ 2 _' 'Never _ 3 _' 'Usability UGA 4 _' >names.tsv
    "${pack[@]}" names names.tsv
    "${pack[@]}" pairs filled.tsv zeros.tsv other.tsv
    "${pack[@]}" totals totals.tsv
}

# render [KIND=VALUE]...
render() {
    local results
    mapfile -t results < <(find results -name '*.tsv' -printf 'result=%p\n')
    lua5.4 replication/report/render.lua results/report.html "${results[@]}" series=series.tsv seed=1 compared=mine \
        provenance=provenance.tsv methods=methods.tsv sources=pipeline/sources.tsv "$@"
}
