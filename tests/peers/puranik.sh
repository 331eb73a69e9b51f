# shellcheck shell=bash
# The spatial study against an independent implementation in R, whose results are in $SHARED.

REFERENCE=$SHARED/reference/spatial
STUDY=$ROOT/replication/puranik

# Prints scenario, rate, model, prediction, noise, and our mean RMSE, its SD and the replicates.
our_scores() {
    local model predict noise
    # Of districts tied at the edge of the lowest quarter, mask draws at random and the reference
    # takes the first in the file. A nudge to tfr and anc makes the two agree.
    awk -F '\t' -v OFS='\t' -v CONVFMT=%.12g 'NR > 1 { $4 += NR * 1e-9; $5 += NR * 1e-9 } 1' "$REFERENCE/ahs284.tsv" >survey.tsv
    while read -r model predict noise; do
        "$STUDY/score-method.sh" "$REFERENCE/ahs284.gal" survey.tsv 1 200 1/1 ours \
            "impute-spatial --quiet --weights \$WEIGHTS --formula \"\$FORMULA\" --model ${model,,} --predict $predict --noise $noise" |
            score --merge --plain |
            awk -v method="$model $predict $noise" '$2 == "rmse" { sub(/^ours:/, "", $1); sub(/:/, " ", $1); print $1, method, $3, $4, $5 }'
    done < <(awk '$5 == "none" || $5 == "residual" { print $3, $4, $5 }' "$REFERENCE/simulation.tsv" | sort -u)
}

test_mean_rmse_is_within_monte_carlo_error() {
    need_file "$REFERENCE/simulation.tsv"
    our_scores >ours
    sed 's/^AHS-//' "$REFERENCE/simulation.tsv" | awk '
        { key = $1 " " $2 " " $3 " " $4 " " $5 }
        FNR == NR { mean[key] = $6; variance[key] = $7 ^ 2 / $8; next }
        $5 != "none" && $5 != "residual" { next }
        {
            # Where nothing is random, only the five printed digits differ.
            z = (mean[key] - $7) / sqrt(variance[key] + $8 ^ 2 / $6 + ($7 * 2e-5) ^ 2)
            z = z < 0 ? -z : z
            rows++; squares += z * z; most = z > most ? z : most
            if (z > 4) { print key, "ours", mean[key], "reference", $7; far++ }
        }
        END { printf "%d rows: root mean square of z %.2f, largest %.2f\n", rows, sqrt(squares / rows), most; exit far || rows != 156 }' ours -
}

test_descriptives_equal_the_reference() {
    need_file "$REFERENCE/descriptives.tsv"
    "$STUDY/describe.sh" simulated "$REFERENCE/ahs284.gal" '' 1 1000 >ours.tsv
    "$STUDY/describe.sh" surveyed "$REFERENCE/ahs284.gal" '' "$REFERENCE/ahs284.tsv" | tail -n +2 >>ours.tsv
    local scenario moran_y moran_x correlation_1 correlation_2 tolerance moran correlation
    while read -r scenario moran_y moran_x correlation_1 correlation_2 _; do
        # Three standard errors of the reference's 100 replicates, or else its last digit.
        tolerance=$([[ $scenario == AHS-* ]] && echo 0.0001 || echo 0.02)
        mapfile -t moran < <(field moran scenario="${scenario#AHS-}" <ours.tsv)
        mapfile -t correlation < <(field correlation scenario="${scenario#AHS-}" <ours.tsv)
        expect_near "${moran[0]}" "$moran_y" "$tolerance"
        expect_near "${moran[1]}" "$moran_x" "$tolerance"
        expect_near "${correlation[1]}" "$correlation_1" "$tolerance"
        expect_near "${correlation[2]}" "$correlation_2" "$tolerance"
    done < <(tail -n +2 "$REFERENCE/descriptives.tsv")
}
