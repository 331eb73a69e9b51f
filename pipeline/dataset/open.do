* Opens the dataset in Stata. UNTRIED: we have no copy of Stata, so this file has never been run.
* Run it from the folder that holds refugees.dta.

use refugees.dta, clear
describe

* Residual rows are people of unknown origin or host. Imputed people mostly come out of them,
* so a sum that keeps both counts those people twice.
drop if status == "residual"

egen long pair = group(host origin)
xtset pair year
generate byte is_imputed = status != "reported"
label variable is_imputed "The value is an estimate"
tabstat value counted, by(is_imputed) statistics(count sum) format(%15.0fc)

* In a regression, use mean_log1p_thousands rather than the logarithm of value. For standard errors
* that carry the imputation's uncertainty, first make a file of the draws that you need, in a shell:
*     convert-table --where 'origin == 652' --mi stata draws.tsv.gz -o syrians.dta
* That command prints the line with which Stata's mi imports the file.
