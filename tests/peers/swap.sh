# shellcheck shell=bash
# The one-line swap, through the whole of `make all` on the synthetic stand-ins.

test_a_users_methods_reach_every_table_and_the_report() {
    need_command Rscript
    copy_project
    cp "$ROOT/examples/geometric.R" mine.R
    local file settings=(OFFLINE=1 MIRROR=none REPLICATES=2 METHODS='interp lasso mine' METHOD_mine='Rscript mine.R'
        SPATIAL_METHODS=near METHOD_near="awk -F '\t' -v OFS='\t' '\$3 == \"\" { \$3 = 0 } 1'")
    make all "${settings[@]}" >log 2>&1 || fail "$(tail -n 5 log)"
    for file in results/report.html results/synthetic/marbach/{table{1,2}.{tsv,tex,md},figure2-ours.svg}; do grep -qw mine "$file"; done
    for file in results/report.html results/synthetic/puranik/{table3.tsv,comparison.md}; do grep -qw near "$file"; done
    expect_equal "$(make --silent all "${settings[@]}")" ''

    touch mine.R
    expect_equal "$(make all "${settings[@]}" | grep -E '^(scoring|imputing|fitting|filling) ' | grep -cv mine)" 0
}
