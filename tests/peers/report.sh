# shellcheck shell=bash
# The report in a browser, and its tables in LaTeX.
# shellcheck source=tests/report/lib.sh
source "$ROOT/tests/report/lib.sh"

test_the_tables_compile() {
    need_command pdflatex
    small_results results
    # A table that is too wide and too long for a page.
    { seq -f 'column%g' 14 | paste -s && for row in {1..90}; do seq -f "$row%g.5" 1000 1013 | paste -s; done; } >results/other/big.tsv
    render replicates=500
    {
        printf '%s\n' '\documentclass{article}\usepackage{booktabs}\begin{document}'
        find results -name '*.tex' -printf '\\input{%p}\n'
        printf '%s\n' '\end{document}'
    } >paper.tex
    pdflatex -halt-on-error -interaction batchmode paper.tex >/dev/null
    expect_equal "$(grep -c 'Overfull\|too large' paper.log)" 0
}

test_the_lookup_shows_a_series() {
    need_command chromium
    small_results results
    render replicates=500
    cat >>results/report.html <<'HTML'
<script>
const seen = () => [location.hash, byId("series-title").textContent, byId("remark").textContent,
  ...[...byId("numbers").tBodies[0].rows].map((row) => [...row.cells].map((cell) => cell.textContent).join("|"))].join(" / ");
const type = (side, text) => {
  byId(side).value = text;
  byId(side).dispatchEvent(new Event("change"));
  return seen();
};
const views = [seen(), type("origin", ""), type("origin", "usab"), type("host", "USA")];
location.hash = "host=1&origin=3";
dispatchEvent(new Event("hashchange"));
views.push(`${byId("origin").value} ${seen()}`);
document.body.append(views.map((view) => `\nSEEN ${view}\n`).join(""));
</script>
HTML
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --user-data-dir=profile)
    ((EUID != 0)) || flags+=(--no-sandbox)
    chromium "${flags[@]}" --dump-dom "file://$PWD/results/report.html" 2>/dev/null | sed -n 's/^SEEN //p' | diff - <(
        echo ' / Refugees from &lt;b&gt;&amp;amp; in Host / We filled 3 of its 4 years. For 1 of them UNHCR has a 0, which we doubt.' \
            '/ 2001|10|||| / 2002||20|5 to 40|15|reported as 0, which we doubt / 2004||2|1 to 4|3|redacted: 1 to 4 / 2005||0|0 to 0|0|'
        echo '#host=1&amp;origin=*&amp;with=mine / Refugees from all origins in Host /  / 2001|10|10|10 to 10|80| / 2002|0|21|6 to 39|50|'
        for _ in usab USA; do
            echo '#host=1&amp;origin=4&amp;with=mine / Refugees from Usability in Host / This pair has no gaps: every year was' \
                'reported, so all methods agree. / 2001|7|||'
        done
        echo 'Never #host=1&amp;origin=3 / Refugees from Never in Host / UNHCR never reported this pair, and we estimate that it held nobody.'
    )
}
