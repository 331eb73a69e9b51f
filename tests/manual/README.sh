# shellcheck shell=bash

# A synthetic export stands for the download, cut down to a few hosts.
prepare() {
    cp "$ROOT/fixtures/districts.zip" .
    lua5.4 "$ROOT/fixtures/synthetic-export.lua" |
        awk -F , 'NR == 3 || $2 ~ /^"?(Germany|France|Kenya|Sweden)"?$/' >population.csv
    zip -q query_data.zip population.csv
}

check() {
    convert-table hosted.dta -o hosted.tsv
    # 1984 to 2016, and united Germany from 1990.
    expect_equal "$(field value <hosted.tsv | grep -c .)" $((3 * 33 + 27))
    expect_equal "$(field lower <world.tsv | grep -c .)" 33
    expect_equal "$(field replicates metric=rmse <scores.tsv)" 20
    expect_equal "$(convert-table filled.csv | field status | grep -c spatial)" 26
}
