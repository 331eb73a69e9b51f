# shellcheck shell=bash
# Finding and checking Salehyan's file, on a synthetic one in its layout; and Table 2's scripts.

study=$ROOT/replication/marbach

# look_alike SCALE [ROWS]: the initiator 2 hosts 5000 people from 20; 221 is a micro-state.
look_alike() {
    awk -v OFS='\t' -v scale="$1" -v rows="${2:-116352}" 'BEGIN {
        $0 = "ccode1 ccode2 year dyad mzinit_lead logref1 logref2 uppcivcon1 uppcivcon2 dem1 dem2 demdem trans1 " \
            "trans2 transtrans contig colcont capshare s_wt_glo depend1 depend2 igos lpcyrs lpcyrs1 lpcyrs2 lpcyrs3"
        $1 = $1
        print
        for (i = 7; i <= NF; i++) rest = rest OFS 0
        for (i = 0; i < rows; i++) print 2, (i % 3 ? 20 : 221), 1951 + i % 50, 1, "", (i % 3 ? log(1 + 5000 / scale) : 0) rest
    }'
}

prepare() {
    rows 'host origin year value status' '2 20 1990 5200 reported' | gzip >panel.tsv.gz
    "$study/salehyan-prepare.sh" his.tab panel.tsv.gz data.tsv.gz scale
}

test_the_scale_is_worked_out_from_the_file() {
    local scale
    for scale in 1 1000; do
        look_alike $scale >his.tab
        prepare 2>notes
        expect_equal "$(<scale)" $scale
    done
    grep -q "$(sha256sum <his.tab | cut -d ' ' -f 1)" notes
    expect_equal "$(gzip -dc data.tsv.gz | cut -f 2,27 | sed -n 1,3p)" "$(rows 'ccode2 micro' '221 1' '20 0')"
}

test_another_file_is_refused() {
    look_alike 30 >his.tab
    expect_error 1 'neither ln.1 . people. nor ln.1 . thousands' prepare
    look_alike 1000 500 >his.tab
    expect_error 1 'has 500 rows, not the 116352' prepare
    sed -i '1s/igos/other/' his.tab
    expect_error 1 'lacks the columns igos' prepare
    [[ ! -e data.tsv.gz && ! -e scale ]]
}

test_only_a_whole_download_with_the_file_is_kept() {
    local fetch=$study/salehyan-fetch.sh
    look_alike 1000 500 >RefugeesWar_directed.tab
    zip -q whole.zip RefugeesWar_directed.tab
    head -c 500 whole.zip >cut.zip
    expect_equal "$("$fetch" "file://$PWD/whole.zip" none 1)" ''
    expect_equal "$("$fetch" "file://$PWD/cut.zip" none '')$("$fetch" "file://$PWD/absent.zip" none '')" ''
    expect_equal "$(ls -A data)" ''
    expect_equal "$("$fetch" "file://$PWD/whole.zip" none '')" data/RefugeesWar_directed.tab
    cmp data/RefugeesWar_directed.tab RefugeesWar_directed.tab
    rm data/*
    expect_equal "$("$fetch" none . 1)" data/RefugeesWar_directed.tab
}

# summary N: of a first column with that many rows.
summary() {
    rows 'kind term estimate std_error' 'coef logref1 0.0572 0.019' 'coef logref2 0.0558 0.013' "fit n $1 _" >from1955.tsv
    ln -sf "$ROOT"/{pipeline,replication} .
    NOTE=mark lua5.4 "$study/table2-tables.lua" table2 paper ./from1955.tsv >table2.tsv
    NOTE=mark lua5.4 "$study/table2-tables.lua" summary table2.tsv own
}

test_the_first_column_is_checked_aloud() {
    summary 86497 | grep 'The first column reproduces'
    summary 86496 | grep 'n is 86496, the paper.s 86497: DIFFERS'
}
