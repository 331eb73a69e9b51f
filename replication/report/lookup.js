// The look-up of a host or origin. series.lua describes its data.
"use strict";
const ALL = "*";
const UNKNOWN = "9999";
const FLAGS = { r: "redacted: 1 to 4", u: "outside its host's total", d: "reported as 0, which we doubt" };
const byId = (id) => document.getElementById(id);
const count = (value) => value?.toLocaleString("en-US") ?? "";

const names = new Map();
const allSeries = [];
for (const line of byId("series").textContent.split("\n")) {
  const [host, origin, first, cells] = line.split("\t");
  if (cells !== undefined) allSeries.push({ host, origin, first: Number(first), cells });
  else if (origin !== undefined) names.set(host, origin.split("|").filter(Boolean));
}

function nameOf(code, side) {
  return code === ALL ? `All ${side}s` : code === UNKNOWN ? `Unknown ${side}` : names.get(code)?.[0] ?? code;
}

const plain = (text) => text.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
const codesOf = (side) => [...new Set(allSeries.map((series) => series[side]))];

// The codes that typed words may mean: by their shown name, by any other, or by the start or a part of one.
function codesFor(typed, side) {
  const wanted = plain(typed) || plain(nameOf(ALL, side));
  const spellings = (code) => [nameOf(code, side), ...(names.get(code) ?? [])].map(plain);
  const tests = [
    (known) => known[0] === wanted,
    (known) => known.includes(wanted),
    (known) => known.some((name) => name.startsWith(wanted)),
    (known) => known.some((name) => name.includes(wanted)),
  ];
  const codes = [...new Set([...codesOf("host"), ...codesOf("origin")])];
  return tests.map((test) => codes.filter((code) => test(spellings(code)))).find((found) => found.length) ?? [];
}

function pointsOf(series) {
  const total = series.host === ALL || series.origin === ALL;
  return series.cells.split(";").flatMap((cell, i) => {
    if (cell === "") return [];
    const fields = (cell === "0," ? "0,0,0," : cell).split(",");
    const [value, lower, upper, reported, ...others] = fields.map((text) => (text === "" ? undefined : Number(text)));
    const year = series.first + i;
    if (fields.length === 1) return [{ year, value, reported: value, others }];
    return [{ year, value, estimate: value, lower, upper, others, flags: total ? "" : fields[3], reported: total ? reported : undefined }];
  });
}

// The series in falling order of that field's sum.
function largest(list, field) {
  return list
    .map((series) => ({ series, size: pointsOf(series).reduce((total, point) => total + (point[field] ?? 0), 0) }))
    .sort((a, b) => b.size - a.size)
    .map(({ series }) => series);
}

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// A step of 1, 2 or 5 times a power of ten that cuts the range into at most `most` parts.
function tickStep(range, most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, range / most)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => range / step <= most);
}

function drawAxes(chart, points, highest) {
  const [width, height] = [Math.max(200, chart.clientWidth), chart.clientHeight];
  const step = tickStep(highest, 6);
  const top = Math.ceil(highest / step) * step;
  const left = 10 + 7 * count(top).length;
  const [first, last] = [points[0].year - 0.6, points.at(-1).year + 0.6];
  const x = (year) => left + ((year - first) / (last - first)) * (width - left - 12);
  const y = (value) => 10 + (1 - value / top) * (height - 40);
  for (let value = 0; value <= top; value += step) {
    add(chart, "line", { class: "grid", x1: left, x2: x(last), y1: y(value), y2: y(value) });
    add(chart, "text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, count(value));
  }
  const years = tickStep(last - first, Math.max(3, width / 60));
  for (let year = Math.ceil(first / years) * years; year < last; year += years) {
    add(chart, "text", { x: x(year), y: height - 8, "text-anchor": "middle" }, year);
  }
  return { x, y };
}

const isDoubted = (point) => point.flags?.includes("d");

function drawChart(points, compared) {
  const chart = byId("chart");
  chart.replaceChildren();
  const highest = Math.max(1, ...points.flatMap((point) => [point.value, point.upper ?? 0, compared?.(point) ?? 0]));
  const { x, y } = drawAxes(chart, points, highest);
  const room = x(1) - x(0);
  const line = (kind, value) =>
    add(chart, "polyline", { class: kind, points: points.map((point) => `${x(point.year)},${y(value(point))}`).join(" ") });
  for (const { year, lower, upper } of points.filter((point) => point.upper !== undefined)) {
    add(chart, "line", { class: "interval", x1: x(year), x2: x(year), y1: y(lower), y2: y(upper), "stroke-width": Math.min(16, 0.7 * room) });
  }
  line("path", (point) => point.value);
  if (compared) line("other", compared);
  for (const { year } of points.filter(isDoubted)) {
    add(chart, "path", { class: "doubted", d: `M${x(year) - 3},${y(0) - 3} l6,6 m0,-6 l-6,6` });
  }
  for (const kind of ["estimate", "reported"]) {
    for (const point of points.filter((each) => each[kind] !== undefined)) {
      const dot = add(chart, "circle", { class: kind, cx: x(point.year), cy: y(point[kind]), r: Math.min(4, room / 3.5) });
      add(dot, "title", {}, `${point.year}: ${count(point[kind])} (${kind})`);
    }
  }
}

function fillTable(points, comparedName, compared) {
  const table = byId("numbers");
  table.replaceChildren();
  const head = add(add(table, "thead"), "tr");
  for (const name of ["Year", "Reported", "Estimate", "90% interval", ...(compared ? [comparedName] : []), ""]) add(head, "th", {}, name);
  const body = add(table, "tbody");
  for (const point of points) {
    const row = add(body, "tr");
    const interval = point.upper === undefined ? "" : `${count(point.lower)} to ${count(point.upper)}`;
    const other = compared ? [point.estimate === undefined ? "" : count(compared(point))] : [];
    for (const text of [point.year, count(point.reported), count(point.estimate), interval, ...other]) add(row, "td", {}, text);
    add(row, "td", { class: "text" }, [...(point.flags ?? "")].map((flag) => FLAGS[flag]).join("; "));
  }
}

// Buttons for the largest series that share this one's host, or else its origin.
function offerRelated({ host, origin }) {
  const side = host === ALL ? "host" : "origin";
  const related = allSeries.filter(
    (series) => series[side] !== ALL && (side === "host" ? series.origin === origin : series.host === host),
  );
  byId("related").textContent = `Largest ${side}s: `;
  for (const series of largest(related, "value").slice(0, 6)) {
    add(byId("related"), "button", { type: "button" }, nameOf(series[side], side)).onclick = () => choose(series);
  }
}

function remarkOn(points, isPair) {
  if (!points.length) return "UNHCR never reported this pair, and we estimate that it held nobody.";
  const gaps = points.filter((point) => point.estimate !== undefined).length;
  const doubted = points.filter(isDoubted).length;
  if (!isPair) return "";
  if (!gaps) return "This pair has no gaps: every year was reported, so all methods agree.";
  return `We filled ${gaps} of its ${points.length} years.${doubted ? ` For ${doubted} of them UNHCR has a 0, which we doubt.` : ""}`;
}

function drawLegend(points, comparedName) {
  const estimated = points.some((point) => point.estimate !== undefined);
  const keys = {
    reported: points.length && "● Reported",
    estimate: estimated && "○ Estimate",
    interval: estimated && "▮ 90% interval",
    doubted: points.some(isDoubted) && "× Reported as 0, which we doubt",
    other: comparedName && `╌ ${comparedName}`,
  };
  byId("legend").replaceChildren();
  for (const [kind, text] of Object.entries(keys)) if (text) add(byId("legend"), "span", { class: kind }, text);
}

// The page opens on the pair with the most imputed people.
const isPair = ({ host, origin }) => [host, origin].every((code) => code !== ALL && code !== UNKNOWN);
const opening = largest(allSeries.filter((series) => isPair(series) && /\d{4},/.test(series.cells)), "estimate")[0] ?? allSeries[0];
const methods = [...byId("compared").options].map((option) => option.value);

// The choice lives in the address alone, so that Back, a reload and a sent link all show the same.
function chosen() {
  const address = new URLSearchParams(location.hash.slice(1));
  const method = address.get("with");
  return {
    host: address.get("host") ?? opening.host,
    origin: address.get("origin") ?? opening.origin,
    with: methods.includes(method) ? method : methods[1] ?? methods[0],
  };
}

function choose(change) {
  const { host, origin, with: method } = { ...chosen(), ...change };
  location.hash = new URLSearchParams({ host, origin, with: method });
  show();
}

function show() {
  const choice = chosen();
  const series = allSeries.find((each) => each.host === choice.host && each.origin === choice.origin);
  const points = series ? pointsOf(series) : [];
  for (const side of ["host", "origin"]) byId(side).value = nameOf(choice[side], side);
  byId("compared").value = choice.with;
  byId("compared").disabled = !isPair(choice);
  const bounded = choice.origin === ALL;
  const hasGaps = isPair(choice) && points.some((point) => point.estimate !== undefined);
  const place = bounded ? 1 : Number(hasGaps) * methods.indexOf(choice.with);
  const comparedName = bounded ? "Reported, with unknown origins" : byId("compared").selectedOptions[0].text;
  const compared = place > 0 ? (point) => (point.estimate === undefined ? point.value : point.others[place - 1] ?? 0) : undefined;
  byId("series-title").textContent = `Refugees from ${nameOf(choice.origin, "origin")} in ${nameOf(choice.host, "host")}`
    .replace(/(from|in) (All|Unknown)/g, (words) => words.toLowerCase().replace("unknown", "an unknown"));
  byId("remark").textContent = remarkOn(points, isPair(choice));
  byId("chart").style.display = series ? "" : "none";
  if (series) drawChart(points, compared);
  drawLegend(points, compared && comparedName);
  fillTable(points, comparedName, compared);
  offerRelated(choice);
}

for (const side of ["host", "origin"]) {
  const codes = codesOf(side).sort((a, b) => (b === ALL) - (a === ALL) || nameOf(a, side).localeCompare(nameOf(b, side)));
  for (const code of codes) add(byId(`${side}-names`), "option", { value: nameOf(code, side) }, names.get(code)?.slice(1, 4).join(", "));
  byId(side).onfocus = () => byId(side).select();
  byId(side).onchange = () => {
    const typed = byId(side).value;
    const found = codesFor(typed, side);
    if (found.length === 1) return choose({ [side]: found[0] });
    show();
    const candidates = found.slice(0, 6).map((code) => nameOf(code, side));
    byId("remark").textContent = found.length ? `“${typed}” could be ${candidates.join(" or ")}.` : `No state in these data is called “${typed}”.`;
  };
}
byId("compared").onchange = () => choose({ with: byId("compared").value });

// A link to a folded table opens it.
function follow() {
  byId(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
  show();
}
for (const event of ["hashchange", "pageshow"]) addEventListener(event, follow);

// A phone's keyboard changes only the height, and must not wipe what is being typed.
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth) show();
  drawnWidth = innerWidth;
});
follow();
if (location.hash.includes("host=")) byId("lookup").scrollIntoView();
