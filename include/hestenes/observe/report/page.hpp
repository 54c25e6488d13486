#pragma once

// The report's own style and script. Names reach the page through textContent only.

namespace hestenes::detail {

inline constexpr const char* page_style = R"page(
body { font: 15px/1.4 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1280px;
       margin: 0 auto; padding: 16px 24px; overflow-wrap: anywhere; }
h2 { margin: 28px 0 4px; font-size: 19px; }
p { color: #566070; margin: 4px 0; }
.scroll { overflow-x: auto; }
.runs { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
.runs th, .runs td { padding: 4px 12px; border-bottom: 1px solid #dde1e7; text-align: right; }
.runs tr > :nth-child(-n + 2) { text-align: left; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(460px, 100%), 1fr));
          gap: 16px 24px; margin-top: 12px; }
.charts > div { min-width: 0; }
.charts > :only-child { grid-column: 1 / -1; max-width: 860px; }
.uplot { width: 100%; }
.u-title { font-size: 15px; }
.u-legend { font-size: 13px; }
)page";

inline constexpr const char* page_script = R"page(
"use strict";
const report = JSON.parse(document.getElementById("data").textContent);
const colors = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a52c7", "#444"];
const color = (i) => colors[i % colors.length];
const dashes = [[], [8, 4], [2, 3], [10, 3, 2, 3]];
const short = (v) => v !== 0 && (Math.abs(v) < 1e-4 || Math.abs(v) >= 1e7)
    ? Number(v.toPrecision(4)).toExponential() : String(Number(v.toPrecision(8)));

function add(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  if (text) element.textContent = text;
  if (className) element.className = className;
  return element;
}

function section(title, note) {
  add(document.body, "h2", title);
  add(document.body, "p", note);
  return add(document.body, "div", "", "charts");
}

// A logarithmic axis plots exponents, so that any magnitude fits.
const onAxis = (axis, v) => v === null ? null
    : axis.log ? (v > 0 ? Math.log10(v) : null) : Math.abs(v) < 1e30 ? v : null;

// Lines that ran away do not set the range, unless there are no others.
function rangeOf(lines, key, pad) {
  const calm = lines.filter((line) => !line.wild);
  let [low, high] = d3.extent((calm.length ? calm : lines).flatMap((line) => line[key]));
  if (low === undefined) return [0, 1];
  const room = high - low > 1e-9 * Math.abs(high) ? pad * (high - low) : 0.1 * Math.abs(high) || 1;
  return [low - room, high + room];
}

function trace(plot, line) {
  const [stroke, clip] = [new Path2D(), new Path2D()];
  const place = (v, scale) => Math.max(-1e5, Math.min(1e5, plot.valToPos(v, scale, true)));
  let joined = false;
  line.x.forEach((x, i) => {
    if (x === null || line.y[i] === null) return void (joined = false);
    const [left, top] = [place(x, "x"), place(line.y[i], "y")];
    if (line.dots || line.x.length === 1) {
      stroke.moveTo(left + 1.2, top);
      stroke.arc(left, top, 1.2, 0, 2 * Math.PI);
    } else {
      joined ? stroke.lineTo(left, top) : stroke.moveTo(left, top);
    }
    joined = true;
  });
  clip.rect(plot.bbox.left, plot.bbox.top, plot.bbox.width, plot.bbox.height);
  return {stroke, clip};
}

function chart(parent, {title, x, y, lines, height = 280, behind}) {
  lines = lines.map((line) => ({...line, x: line.x.map((v) => onAxis(x, v)),
                                y: line.y.map((v) => onAxis(y, v))}));
  const home = {x: x.range ?? rangeOf(lines, "x", 0.01), y: y.range ?? rangeOf(lines, "y", 0.05)};
  const axis = (scale, {label, log, whole}) => ({
    ...(whole && !log && {incrs: d3.range(16).flatMap((k) => [1, 2, 5].map((m) => m * 10 ** k))}),
    ...(log && home[scale][1] - home[scale][0] > 3 && {incrs: [1, 2, 5, 10, 20, 50, 100, 200]}),
    scale, label, size: scale === "y" ? 72 : 32, grid: {stroke: "#eef0f3"},
    values: (plot, ticks) => ticks.map((v) => short(log ? Number((10 ** v).toPrecision(2)) : v)),
  });
  const holder = add(parent, "div");
  const plot = new uPlot({
    mode: 2, title, height, width: 460,
    legend: {live: false, markers: {dash: (plot, i) => lines[i - 1]?.dash?.length ? "dashed" : "solid"}},
    cursor: {drag: {x: true, y: true}, points: {show: false}, dataIdx: () => null,
             bind: {dblclick: () => () => void zoomOut()}},
    scales: {x: {time: false, range: () => home.x}, y: {range: () => home.y}},
    axes: [axis("x", x), axis("y", y)],
    hooks: {drawAxes: behind ? [behind] : []},
    series: [{}, ...lines.map((line) => ({
      label: line.label, stroke: line.color, dash: line.dash, width: line.width ?? 1.6,
      facets: [{scale: "x"}, {scale: "y"}], paths: (plot) => trace(plot, line),
    }))],
  }, [null, ...lines.map((line) => [line.x, line.y])], holder);
  const zoomOut = () => ["x", "y"].forEach((s) => plot.setScale(s, {min: home[s][0], max: home[s][1]}));
  new ResizeObserver(() => plot.setSize({width: holder.clientWidth, height})).observe(holder);
  return plot;
}

const column = (run, name) => run.columns[run.names.indexOf(name)];
const lineOf = (run, i) => ({label: run.name, color: color(i), wild: run.wild});
const titles = {y: "multipliers", c: "constraint values", gain: "gain (optimism or penalty)"};

function histories(parent, against, log) {
  const groups = new Map(["objective", "violation", "y", "gain"].map((name) => [name, []]));
  report.runs.forEach((run, i) => run.names.forEach((name, j) => {
    const [, vector, entry] = /^([xyc])\[(\d+)\]$/.exec(name) ?? [];
    const drawn = vector !== "x" && !["iteration", "seconds", "evaluations"].includes(name);
    if (!drawn || run.columns[j].every((v) => v === null)) return;
    const line = {...lineOf(run, i), x: column(run, against), y: run.columns[j]};
    if (vector && run.names.includes(vector + "[1]")) {
      Object.assign(line, {label: `${run.name} ${name}`, dash: dashes[entry % dashes.length]});
    }
    groups.set(vector ?? name, [...(groups.get(vector ?? name) ?? []), line]);
  }));
  for (const [name, lines] of groups) {
    if (lines.length === 0) continue;
    const [low, high] = d3.extent(lines.flatMap((line) => line.y));
    if (low === 0 && high === 0 && name !== "violation") continue;
    const residual = ["violation", "stationarity"].includes(name) && high > 0;
    const wide = !["y", "c", "objective"].includes(name) && low > 0 && high > 1000 * low;
    chart(parent, {title: Object.hasOwn(titles, name) ? titles[name] : name, lines,
                   x: {label: against, log, whole: against !== "seconds"},
                   y: {log: residual || wide}});
  }
}

function showHistories() {
  add(document.body, "h2", "Progress");
  add(document.body, "p", "Drag to zoom, double-click to reset, click a name to hide its line. " +
      "A logarithmic axis leaves out zeros.");
  const controls = add(document.body, "p", "Against ");
  const against = add(controls, "select");
  for (const name of ["iteration", "seconds", "evaluations"]) {
    if (report.runs.every((run) => column(run, name))) add(against, "option", name);
  }
  const label = add(controls, "label", " ");
  const log = Object.assign(add(label, "input"), {type: "checkbox"});
  label.append(" logarithmic");
  const charts = add(document.body, "div", "", "charts");
  controls.onchange = () => {
    charts.replaceChildren();
    histories(charts, against.value, log.checked);
  };
  controls.onchange();
}

function showLandscape({side, window: [xs, ys], objective, excess, rows}) {
  const contour = (values, level) =>
      d3.contours().size([side, side]).contour(values.map((v) => v ?? NaN), level).coordinates.flat();
  const at = ([from, to], cell) => from + (to - from) * (cell - 0.5) / (side - 1);
  const levels = d3.range(1, 16).map((k) => d3.quantile(objective, (k / 16) ** 1.5))
      .filter(Number.isFinite).flatMap((level) => contour(objective, level));
  const edges = rows.flatMap((row) => row.bounds.filter((bound) => bound !== null)
      .flatMap((bound) => contour(row.values, bound)));
  const forbidden = contour(excess, 1e-9);
  const behind = (plot) => {
    const path = (rings) => {
      const out = new Path2D();
      for (const ring of rings) {
        ring.forEach(([i, j], k) => out[k ? "lineTo" : "moveTo"](
            plot.valToPos(at(xs, i), "x", true), plot.valToPos(at(ys, j), "y", true)));
      }
      return out;
    };
    const {ctx, bbox} = plot;
    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    ctx.clip();
    ctx.setLineDash([]);
    Object.assign(ctx, {fillStyle: "#1c243018", strokeStyle: "#b4bcc8", lineWidth: devicePixelRatio});
    ctx.fill(path(forbidden), "evenodd");
    ctx.stroke(path(levels));
    ctx.strokeStyle = "#1c2430";
    ctx.stroke(path(edges));
    ctx.restore();
  };
  const lines = report.runs.map((run, i) => ({...lineOf(run, i), x: column(run, "x[0]"),
                                              y: column(run, "x[1]")})).filter((line) => line.y);
  chart(section("Paths", "Grey lines are contours of the objective, black lines are the " +
                "constraints' bounds, and the shaded region breaks an inequality or the set."),
        {x: {label: "x[0]", range: xs}, y: {label: "x[1]", range: ys}, lines, height: 520, behind});
}

function showSpectra() {
  const charts = section("Stability", "The eigenvalues of one iteration at the solution. A method " +
      "converges where all lie inside the unit circle, and oscillates where they leave the real axis.");
  const reference = {color: "#888", dash: [4, 4], width: 1};
  for (const {name, gains, eigenvalues} of report.spectra) {
    const modes = eigenvalues.flatMap((all, k) => all.map(([re, im]) => ({gain: gains[k], re, im})));
    const dots = (x, y) => [["complex", 1], ["real", 0]].map(([label, i]) => {
      const some = modes.filter(({im}) => (Math.abs(im) > 1e-6) === (i === 1));
      return {label, color: color(i), dots: true, x: some.map(x), y: some.map(y)};
    });
    const turn = d3.range(129).map((k) => k * Math.PI / 64);
    chart(charts, {title: `${name}: magnitudes`, x: {label: "gain \u03c9", log: true},
      y: {range: [0, 1.25]}, height: 340,
      lines: [...dots((z) => z.gain, (z) => Math.hypot(z.re, z.im)),
              {...reference, label: "limit of stability", x: d3.extent(gains), y: [1, 1]}]});
    chart(charts, {title: `${name}: the complex plane`, x: {label: "real part", range: [-2, 2]},
      y: {label: "imaginary part", range: [-1.15, 1.15]}, height: 340,
      lines: [...dots((z) => z.re, (z) => z.im),
              {...reference, label: "unit circle", x: turn.map(Math.cos), y: turn.map(Math.sin)}]});
  }
}

document.title = report.title;
add(document.body, "h1", report.title);
if (report.table.length > 1) {
  const table = add(add(document.body, "div", "", "scroll"), "table", "", "runs");
  report.table.forEach((cells, i) => {
    const row = add(table, "tr");
    for (const cell of cells) add(row, i ? "td" : "th", cell);
  });
}
if (report.landscape) showLandscape(report.landscape);
if (report.runs.length) showHistories();
if (report.spectra.length) showSpectra();
)page";

}  // namespace hestenes::detail
