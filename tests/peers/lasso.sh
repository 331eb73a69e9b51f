# shellcheck shell=bash
# The LASSO against R's glmnet, on the real panel.

PANEL=$SHARED/reference/marbach/panel.tsv.gz

test_path_and_penalty_equal_glmnets() {
    need_file "$PANEL"
    need_r glmnet data.table
    cc -O2 -I"$ROOT/common" "$ROOT/tests/peers/lasso-probe.c" "$ROOT/build/release/liblacuna.a" -lm -o probe
    Rscript "$ROOT/tests/peers/lasso-path.R" "$PANEL" ./probe
}

test_imputed_values_equal_the_method_in_r() {
    need_file "$PANEL"
    need_r glmnet data.table
    impute-lasso --quiet "$PANEL" -o filled.tsv
    Rscript "$ROOT/tests/peers/lasso-imputed.R" "$PANEL" filled.tsv
}

# RMSE as a ratio to interpolation's, over every variable of four real panels.
test_the_guarded_rules_beat_interpolation() {
    need_file "$SHARED/reference/panels"
    local panel value scheme method
    for panel in "$SHARED"/reference/panels/{produc,pwt,retail,freetrade}.tsv; do
        for value in $(head -n 1 "$panel" | cut -f 3-); do
            local key=(--quiet --unit unit --time time --value "$value")
            for scheme in mcar block; do
                mask "${key[@]}" --scheme $scheme --replicates 5 "$panel" -o masked.tsv
                echo $scheme "$(for method in impute-interp 'impute-lasso --rules paper' impute-lasso; do
                    $method "${key[@]}" masked.tsv | score --quiet --value "$value" | field mean metric=rmse
                done | xargs)"
            done
        done
    done | awk '$2 > 0 { n[$1]++; paper[$1] += log($3 / $2); guarded[$1] += log($4 / $2) }
        END { for (s in n) { print s, "paper", exp(paper[s] / n[s]), "guarded", exp(guarded[s] / n[s]); bad += guarded[s] > 0 }
            exit bad > 0 || length(n) != 2 }'
}
