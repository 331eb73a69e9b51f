* Multiple imputation of a country-year table, and a regression pooled by Rubin's rules.
* UNTRIED: this file follows Stata's manual, but has never been run, since we have no Stata.
*
* table.dta has the variables country (a string), year, gdp, trade, polity and war.

* Name every variable of the regression in --value or --given, the outcome too.
shell impute-joint --unit country --value gdp,trade,polity --given war --draws 20 table.dta -o draws.dta
shell convert-table --mi stata draws.dta -o long.dta

* mi_m is 0 in the copy that keeps its gaps, and mi_id numbers the rows of each copy.
use long, clear
encode country, generate(id)
mi import flong, m(mi_m) id(mi_id) imputed(gdp trade polity) clear

* Derive further variables only now, so that each draw has its own.
mi passive: generate log_gdp = ln(gdp)
mi xtset id year
mi estimate: xtreg trade polity log_gdp war i.year, fe vce(cluster id)
