# shellcheck shell=bash
# probit-replicate against R (NIST's sets, glm, sandwich, mice, optim), and on a known outcome.

peer() {
    Rscript "$ROOT/tests/peers/probit.R" "$@"
}

test_nist_within_a_digit_of_r() {
    need_file "$SHARED/reference/nist"
    need_r stats
    peer nist "$SHARED/reference/nist"
}

test_errors_and_margins_equal_r() {
    need_r sandwich
    peer models
}

test_rubins_rules_equal_mice() {
    need_r mice
    peer mice
}

test_draws_of_stocks_equal_a_direct_maximisation() {
    need_r stats
    peer stocks
}

test_the_reference_leaves_palestinians_out() {
    need_file "$MIRROR/salehyan-rebuilt.tsv.gz" "$SHARED/reference/marbach/panel.tsv.gz"
    need_r data.table
    peer palestinians "$MIRROR/salehyan-rebuilt.tsv.gz" "$SHARED/reference/marbach/panel.tsv.gz"
}

# Table 2's stand-in, drawn 1,000 times.
test_intervals_cover_the_synthetic_coefficients_and_zeros_attenuate() {
    local panel=$SHARED/reference/marbach/panel.tsv.gz stocks
    need_file "$panel"
    local disputes=("$BIN/internal/synthetic-disputes" --hosted 0.3 --sent 0.2 --constant -2 --least 1000 --to 2000)
    impute-interp --quiet "$panel" -o interp.tsv
    impute-zero --quiet "$panel" -o zero.tsv
    "${disputes[@]}" interp.tsv -o once.tsv
    awk -F '\t' 'NR == FNR { used[$1, $2]; next } FNR == 1 { print "replicate\t" $0 } ($1, $2) in used && $3 <= 2000 { row[++rows] = $0 }
        END { for (r = 1; r <= 1000; r++) for (i = 1; i <= rows; i++) print r "\t" row[i] }' once.tsv interp.tsv |
        "${disputes[@]}" -o data.tsv.gz
    for stocks in interp zero; do
        probit-replicate --plain --config "$ROOT/replication/marbach/table2-synthetic.lua" --stocks $stocks.tsv data.tsv.gz |
            awk -F '\t' -v stocks=$stocks '$2 == "coef" && $3 ~ /^logref/ {
                    truth = $3 == "logref1" ? 0.3 : 0.2; mean[$3] += $4 / truth / 1000; covered[$3] += ($8 < truth && truth < $9) / 1000
                }
                END {
                    for (term in mean) {
                        printf "%s stocks, %s: %.3f of the truth, covered %.3f\n", stocks == "zero" ? "zero-filled" : "true", term, mean[term], covered[term]
                        good += stocks == "zero" ? mean[term] < 0.97 : covered[term] >= 0.93 && covered[term] <= 0.97
                    }
                    exit good != 2
                }'
    done
}

test_logits_and_two_way_clusters_equal_r() {
    need_r sandwich
    peer logit
}
