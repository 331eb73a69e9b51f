# shellcheck shell=bash
# The report's verdicts, tables and look-up, from small results whose numbers are chosen here.
# shellcheck source=tests/report/lib.sh
source "$ROOT/tests/report/lib.sh"

# card KIND prints the lines under that heading of the report's checks, without their tags.
card() {
    sed -n "/<section class=\"card $1\"/,/<\/section>/ { s/<[^>]*>//g; p; /^\$/q; }" results/report.html
}

expect_line() {
    card "$1" | grep -qF -- "$2" || fail "no '$2' under $1 in: $(card "$1")"
}

expect_opening() {
    sed -n '/<section id="findings">/,/<nav/ s/<[^>]*>//gp' results/report.html | grep -qF -- "$1" ||
        fail "the opening lacks '$1'"
}

test_verdicts_follow_the_numbers() {
    small_results results
    render
    expect_line replicated 'All 4 published cells are matched within one published SD; the widest gap is 0.50 SD.'
    expect_opening 'cut the error by 48%. That held. Here the cut is 50%, and all 4 of his numbers'
    expect_opening 'That held for his methods. Here they change by 20% to 50%, on a rebuilt copy'
    expect_line replicated 'the methods rank as published'
    expect_line replicated 'raise both refugee coefficients, on a rebuilt copy of his data. They change by 20% to 50%; in the paper by 25%.'
    expect_line failed '2 of 4 coefficients equal the published ones; 3 of 4 lie within one published standard error (not 0.120 against 0.100 in row 3)'
    expect_line better 'its RMSE is 10% lower and its median error 25% lower. Its intervals hold 88% of'
    expect_line users 'its RMSE is 1,100% higher and its median error about the same.'

    sed -i 's/^interp\trmse\t1000/interp\trmse\t2500/; s/^hier\tmedian_ae\t30/hier\tmedian_ae\t50/' results/marbach/table1.tsv
    sed -i 's/^interp\t0.14/interp\t0.5/' results/marbach/figure2-error.tsv
    sed -i 's/\t0.12\t/\t0.07\t/' results/marbach/table2.tsv
    render
    expect_line failed '3 of 4 published cells are matched within one published SD; the RMSE of Interpolation is 2,500 against 1,050.'
    expect_opening 'by 48%. That did not hold. Here the cut is −25%, and 3 of 4'
    expect_opening 'by 25%. That did not hold.'
    expect_line failed 'The order of the methods by RMSE.'
    expect_line failed 'the methods do not rank as published'
    expect_line failed 'raise 1 of 2 refugee coefficients'
    expect_line worse 'its median error 25% higher'
    expect_line replicated Nothing.
}

test_verdicts_on_maps_and_on_reconciling() {
    small_results results
    mkdir results/beyond results/puranik
    rows 'masks method subset rmse_ratio median_ae_ratio log_rmse_ratio interval_score coverage replicates' \
        'patterns interp all 1 1 1 100 0.9 5' 'patterns interp-sized all 1 1 1 20 0.9 5' \
        'patterns hier all 0.9 0.7 0.8 22 0.9 5' 'patterns hier small 1.15 0.7 0.9 22 0.9 5' \
        'to-residual hier+reconcile all 0.5 0.4 1 9 0.89 5' 'uncounted=0.3 hier+reconcile all 1.03 0.8 1 9 0.7 5' |
        tee results/beyond/{breakdown,other-masks}.tsv | cut -f 1,2,4- >results/beyond/accuracy.tsv
    rows 'scenario missing method label mean_rmse sd_rmse coverage paper_best paper_best_rmse gain gain_from_no_noise replicates' \
        'HH 0.1 default Ours 1 0.1 0.9 SDM 1.25 0.2 0.18 9' 'LL 0.1 default Ours 1 0.1 0.88 SDM 2 0.5 0.45 9' \
        'HH 0.1 mine Mine 2.5 0.1 _ SDM 1.25 -1 0.18 9' 'LL 0.1 mine Mine 1 0.1 _ SDM 2 0.5 0.45 9' |
        tee results/puranik/table{3,4}.tsv >results/puranik/comparison.tsv
    rows 'scenario variable moran correlation sd' 'HH y 0.8 1 2' | tee results/puranik/table1.tsv >results/puranik/table2.tsv
    rows 'scenarios claim verdict conditions_held conditions strict_verdict conditional_sem_verdict' \
        'HH A held 5 5 held failed' 'tfr B held 5 5 failed failed' 'LL C partly 4 5 failed held' >results/puranik/findings.tsv
    render
    expect_line better 'its RMSE is 50% lower and its median error 60% lower; 90% intervals hold 89%.'
    expect_opening 'refugee countsimpute-hier | reconcile Where the missing people'
    expect_opening 'is 50% below that of interpolation'
    expect_line worse 'its RMSE is 3% higher and its median error 20% lower; 90% intervals hold 70%.'
    expect_line worse "is 78% lower beside intervals made from interpolation’s errors on those very values, and 10% higher if"
    expect_line worse 'its RMSE is 15% higher (small).'
    expect_line better "in both conditions; the cut in RMSE is 20% to 50%. Its intervals hold 88% to 90% of the hidden values. Merely leaving out the paper’s added noise cuts 18% to 45%."
    expect_line users 'in 1 of 2 conditions; its RMSE is 0.500 to 2.00 times'
    expect_line failed '1 of 3 hold strictly (2 by eye; 1 by eye if SEM'
    expect_opening '1 of 3 of their findings held. Of the 2 that rest on simulated data, 1 held; of the 1 from a real health survey, none did.'
    expect_line failed 'C. It does not hold strictly; by eye it does in 4 of 5 conditions (LL).'
    grep -qF '| **HH: ρ = 0.8 in y, δ = 0.6 in x** |' results/puranik/table3.md
    grep -qF 'Error in the simulations: a replication of Table 3 in Puranik et al. (2021)' results/puranik/table3.tex
    grep -qF 'Annual Health Survey' results/puranik/table4.tex
    ! grep -q Survey results/puranik/table{1,3}.{tex,md} || fail 'simulations are credited to the survey'

    sed -i 's/hier+reconcile\t0.5/hier+reconcile\t1.5/' results/beyond/accuracy.tsv
    render
    expect_opening 'refugee countsimpute-interp Where'
}

test_synthetic_and_quick_runs_are_marked() {
    small_results results/synthetic
    local table=results/synthetic/marbach/table1 file
    rm results/synthetic/marbach/table2*
    awk -F '\t' -v OFS='\t' 'NR > 1 { $6 = $7 = "" } { print $0, NR == 1 ? "note" : "SYNTHETIC input. QUICK LOOK." }' $table.tsv >marked
    mv marked $table.tsv
    sed -i '2,$s/\t[0-9.]*\(\t[0-9]*\)$/\t\1/' results/synthetic/marbach/figure2-error.tsv
    render replicates=20
    expect_line replicated 'No result of this run can be compared with a paper.'
    expect_line better 'Synthetic input.'
    grep -q 'class="banner"><strong>Synthetic input.</strong> “Gaps in refugee counts” ran on invented' results/report.html
    grep -q 'class="banner"><strong>Quick look.</strong> This run has 20 replicates' results/report.html
    for file in results/report.html $table.tex $table.md; do
        grep -q 'SYNTHETIC input. QUICK LOOK.' "$file"
        expect_equal "$(grep -c 'in the paper[ <]*[&|/]' "$file")" 0
    done
}

test_tables_in_latex_and_markdown_and_names_stay_text() {
    small_results results
    render
    ! grep -q 'class="banner"' results/report.html || fail 'a full run on real input has a banner'
    grep -qF '\itshape in the paper & \itshape 1,050 (100) & \itshape 41.0 (5.0)' results/marbach/table1.tex
    grep -qxF '| Hierarchical | **900 (80)** | **30.0 (3.0)** |  |  | 88% |' results/marbach/table1.md
    grep -qF '{[}\textless{}/script\textgreater{}\textless{}b\textgreater{} 5\% \& \textbackslash{}x\_1 \textbar{} \{\{style\}\} & 12,000' \
        results/marbach/table1.tex
    grep -qF '| \[\</script\>\<b\> 5% \& \\x\_1 \| {{style}} | 12,000' results/marbach/table1.md
    grep -qF '<td class="long">[&lt;/script&gt;&lt;b&gt; 5% &amp; \x_1 | {{style}}</td>' results/report.html
    expect_equal "$(grep -cE '<b>|(src|href)="(https?:)?//' results/report.html)" 0
    grep -qxF '| a | −1,235 |' results/other/extra.md
}

test_the_page_needs_no_other_file() {
    small_results results
    render
    expect_equal "$(grep -oE '(src|href)="[^"]*' results/report.html | grep -cvE '="(#|data:)')" 0
    grep -o 'download="marbach-table1.tsv" href="[^"]*' results/report.html | cut -d , -f 2 | base64 -d |
        cmp - results/marbach/table1.tsv
}

test_series_are_packed_for_the_lookup() {
    small_results results
    tail -n +5 series.tsv | expect_rows '1 2 2001 10;20,5,40,d,15;;2,1,4,r,3;0,' '1 4 2001 7' '1 9999 2001 70' \
        '1 * 2001 10,10,10,10,80;21,6,39,0,50'
}
