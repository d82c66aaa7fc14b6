// A chart is figures along a horizontal scale, in named rows. Each run has a colour, and a lane in each row.
// A plot is one figure against another, as spots or as curves.
"use strict";
(() => {
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  const SHAPES = ["circle", "rect", "triangle", "rectRounded"];
  const REACH = 100;

  // Cuts names to a length. One that begins like another keeps the stretch where they part, and no two come out the same.
  function shortener(names, most) {
    const unique = [...new Set(names)];
    const shared = (one, two) => [...Array(one.length).keys()].find((at) => one[at] !== two[at]) ?? one.length;
    const cuts = unique.map((name) => {
      if (name.length <= most) return name;
      const parts = Math.max(0, ...unique.filter((other) => other !== name).map((other) => shared(name, other)));
      if (parts < most - 6) return `${name.slice(0, most - 1)}…`;
      const from = Math.min(parts - 5, name.length - most + 10);
      return `${name.slice(0, 8)}…${name.slice(from, from + most - 10)}${from + most - 10 < name.length ? "…" : ""}`;
    });
    const labels = cuts.map((cut, place) => (cuts.indexOf(cut) === cuts.lastIndexOf(cut) ? cut : `${place + 1}: ${cut}`));
    return (name) => labels[unique.indexOf(name)];
  }

  const room = (canvas) => Math.max(24, Math.min(70, Math.floor(canvas.parentNode.clientWidth / 8.5)));

  // A row's name goes on two lines where one would take too much of the width.
  function wrapped(name, most) {
    const at = name.length > most ? (name.includes(" (") ? name.indexOf(" (") : name.lastIndexOf(" ", most)) : -1;
    return at > 0 ? [name.slice(0, at), name.slice(at + 1)] : name;
  }

  function look({ mark, run }) {
    const solid = (fill, pointStyle, pointRadius) => ({ backgroundColor: fill, borderColor: fill, pointStyle, pointRadius });
    if (mark === "run") return solid(colour(`run-${run % 8}`), SHAPES[(run + Math.floor(run / 8)) % 4], 4.5);
    if (mark === "human") return solid(colour("ink"), "rectRot", 5);
    if (mark === "published") return { ...solid(`${colour("soft")}55`, "circle", 3.5), borderWidth: 0 };
    return { ...solid("transparent", "circle", 5), borderColor: colour("ink"), borderWidth: 1.2 };
  }

  function stroke(context, style, width, dash, [x1, y1], [x2, y2]) {
    context.save();
    Object.assign(context, { strokeStyle: style, lineWidth: width, lineCap: "round" });
    context.setLineDash(dash);
    context.beginPath();
    context.moveTo(x1, y1);
    context.lineTo(x2, y2);
    context.stroke();
    context.restore();
  }

  // What Chart.js lacks: stripes for the rows, named levels, and a bar for each interval.
  const backdrop = (spec) => ({
    id: "backdrop",
    beforeDraw({ ctx, chartArea: area, scales: { y } }) {
      ctx.fillStyle = colour("well");
      for (let row = 0; row < spec.rows.length; row += 2) {
        ctx.fillRect(area.left, y.getPixelForValue(row - 0.5), area.width, area.height / spec.rows.length);
      }
    },
    beforeDatasetsDraw(chart) {
      const { ctx, chartArea: area, scales: { x, y } } = chart;
      Object.assign(ctx, { fillStyle: colour("soft"), font: `11px ${Chart.defaults.font.family}` });
      const [first, last] = [spec.lines[0], spec.lines.at(-1)].map((line) => line && x.getPixelForValue(line[0]));
      for (const [value, name] of spec.lines) {
        const at = x.getPixelForValue(value);
        stroke(ctx, colour("soft"), 1, [3, 4], [at, area.top], [at, area.bottom]);
        // Names that would run together stand back to back.
        ctx.textAlign = first < last && last - first < 55 ? (at === first ? "right" : "left") : "center";
        ctx.fillText(name, Math.min(at, chart.width - ctx.measureText(name).width / 2), area.top - 6);
      }
      chart.data.datasets.forEach((set, place) => {
        for (const point of chart.isDatasetVisible(place) ? set.data.filter((each) => each.low !== null) : []) {
          const height = y.getPixelForValue(point.y);
          const ends = [Math.max(point.low, x.min), Math.min(point.high, x.max)].map((end) => [x.getPixelForValue(end), height]);
          stroke(ctx, `${set.borderColor}80`, 3, [], ...ends);
          // An arrowhead says that the interval goes on beyond the scale.
          for (const [tip, back] of [[ends[0], 6 * (point.low < x.min)], [ends[1], -6 * (point.high > x.max)]]) {
            for (const side of back ? [-4, 4] : []) stroke(ctx, set.borderColor, 1.5, [], tip, [tip[0] + back, height + side]);
          }
        }
      });
    },
  });

  function describe({ raw, dataset }) {
    const range = raw.low === null ? "" : ` (${raw.low.toFixed(1)} to ${raw.high.toFixed(1)})`;
    return `${raw.name ?? dataset.label}: ${raw.value.toFixed(1)}${range}`;
  }

  // A level has a series for each run, and one entry in the legend for all of them.
  const legend = {
    position: "bottom",
    labels: {
      usePointStyle: true,
      boxHeight: 7,
      filter: (item, { datasets }) => datasets.findIndex((set) => set.key === datasets[item.datasetIndex].key) === item.datasetIndex,
    },
    onClick(_, item, { chart }) {
      const { datasets } = chart.data;
      datasets.forEach((set, place) => set.key === datasets[item.datasetIndex].key && chart.setDatasetVisibility(place, item.hidden));
      chart.update();
    },
  };

  // Behind a plot's spots: the line where both figures are equal, and a cross of intervals for each.
  const crosses = {
    id: "crosses",
    beforeDatasetsDraw(chart) {
      const { ctx, scales: { x, y } } = chart;
      const at = (across, up) => [x.getPixelForValue(across), y.getPixelForValue(up)];
      const [from, to] = [Math.max(x.min, y.min), Math.min(x.max, y.max)];
      if (from < to) stroke(ctx, colour("soft"), 1, [3, 4], at(from, from), at(to, to));
      for (const [set, { across, up }] of visibleSpots(chart)) {
        if (across[1] !== null) stroke(ctx, `${set.borderColor}40`, 2, [], at(across[1], up[0]), at(across[2], up[0]));
        if (up[1] !== null) stroke(ctx, `${set.borderColor}40`, 2, [], at(across[0], up[1]), at(across[0], up[2]));
      }
    },
    // Each name takes the first place around its spot that is free. If none is, the tooltip still has it.
    afterDatasetsDraw(chart) {
      const { ctx, chartArea: area, scales: { x, y } } = chart;
      Object.assign(ctx, { fillStyle: colour("ink"), font: `11px ${Chart.defaults.font.family}`, textAlign: "left", textBaseline: "top" });
      const spots = visibleSpots(chart).map(([, spot]) => [spot.name, x.getPixelForValue(spot.x), y.getPixelForValue(spot.y)]);
      const taken = spots.map(([, left, top]) => [left - 4, top - 4, 8, 8]);
      const apart = ([l, t, w, h], [left, top, width, height]) => l + w <= left || left + width <= l || t + h <= top || top + height <= t;
      for (const [name, left, top] of spots) {
        const { width } = ctx.measureText(name);
        const box = [-15, 5, -27, 17]
          .flatMap((down) => [[left + 5, top + down, width, 12], [left - 5 - width, top + down, width, 12]])
          .find((each) => each[0] >= area.left && each[0] + width <= chart.width && each[1] >= 0 && each[1] + 12 <= area.bottom && taken.every((other) => apart(each, other)));
        if (!box) continue;
        taken.push(box);
        ctx.fillText(name, box[0], box[1]);
      }
    },
  };

  function visibleSpots(chart) {
    return chart.data.datasets.flatMap((set, place) => (chart.isDatasetVisible(place) ? set.data.map((spot) => [set, spot]) : []));
  }

  const titled = (text) => ({ title: { display: true, text }, grid: { color: colour("line") }, border: { display: false } });

  function scatter(canvas, datasets, options, plugins = []) {
    canvas.parentNode.style.height = "340px";
    const usual = { animation: false, maintainAspectRatio: false, layout: { padding: { top: 16, right: 18 } } };
    new Chart(canvas, { type: "scatter", data: { datasets }, plugins, options: { ...usual, ...options } });
  }

  function drawPlot(canvas, spec, short) {
    const datasets = spec.series.map((series) => ({
      label: short(series.name),
      key: series.run,
      data: series.points.map((spot) => ({ ...spot, x: spot.across[0], y: spot.up[0] })),
      clip: false,
      pointHoverRadius: 6,
      ...look({ mark: "run", run: series.run }),
    }));
    const axis = (key, text) => {
      const ends = datasets.flatMap((set) => set.data.flatMap((spot) => spot[key].filter((end) => end !== null)));
      const range = { suggestedMin: Math.min(...ends), suggestedMax: Math.max(...ends) };
      return { ...range, ...titled(text) };
    };
    const label = ({ raw, dataset }) => `${dataset.label}: ${raw.x.toFixed(2)}, and its partner ${raw.y.toFixed(2)}`;
    const scales = { x: axis("across", spec.axes[0]), y: axis("up", spec.axes[1]) };
    scatter(canvas, datasets, { scales, plugins: { legend, tooltip: { callbacks: { title: (spots) => spots.map(({ raw }) => raw.name), label } } } }, [crosses]);
  }

  function drawCurves(canvas, spec) {
    const datasets = spec.curves.map(([label, points], place) => ({
      label,
      data: points.map(([x, y]) => ({ x, y })),
      ...look({ mark: "run", run: place }),
      showLine: true,
      borderWidth: 1.5,
      pointRadius: points.length > 1 ? 0 : 4,
      pointHitRadius: 8,
    }));
    const [x, y] = spec.axes.map(titled);
    x.ticks = { maxRotation: 0, format: { notation: "compact" } };
    scatter(canvas, datasets, { scales: { x: { ...x, min: 0 }, y }, plugins: { legend: { display: datasets.length <= 8, position: "bottom", labels: { boxHeight: 0 } } } });
  }

  function draw(figure) {
    const spec = JSON.parse(figure.querySelector("script").textContent);
    const canvas = figure.querySelector("canvas");
    Chart.getChart(canvas)?.destroy();
    if (spec.curves) return drawCurves(canvas, spec);
    (spec.axes ? drawPlot : drawRows)(canvas, spec, shortener(spec.series.map((each) => each.name), room(canvas)));
  }

  function drawRows(canvas, spec, short) {
    const rowName = shortener(spec.rows, room(canvas));
    const lanes = [...new Set(spec.series.map((each) => each.run).filter((run) => run !== null))];
    const offset = (run) => (run === null ? 0 : (lanes.indexOf(run) - (lanes.length - 1) / 2) / (lanes.length + 0.8));
    const datasets = spec.series.map((series) => ({
      label: short(series.name),
      key: `${series.mark} ${series.name}`,
      data: series.points.map((point) => ({ ...point, x: point.value, y: spec.rows.indexOf(point.row) + offset(series.run) })),
      clip: false,
      pointHoverRadius: 6,
      ...look(series),
    }));
    // One very wide interval must not squeeze all the figures into a dot.
    const near = (end, value) => Math.max(value - REACH, Math.min(end ?? value, value + REACH));
    const ends = datasets.flatMap((set) => set.data.flatMap((point) => [near(point.low, point.x), near(point.high, point.x)]));
    canvas.parentNode.style.height = `${spec.rows.length * (21 + 11 * lanes.length) + 90 + 14 * lanes.length}px`;
    new Chart(canvas, {
      type: "scatter",
      data: { datasets },
      plugins: [backdrop(spec)],
      options: {
        animation: false,
        maintainAspectRatio: false,
        layout: { padding: { top: spec.lines.length ? 18 : 4, right: 18 } },
        scales: {
          x: {
            suggestedMin: Math.min(spec.span[0], ...ends),
            suggestedMax: Math.max(spec.span[1], ...ends),
            ticks: { maxRotation: 0 },
            grid: { color: colour("line") },
            border: { display: false },
          },
          y: {
            reverse: true,
            min: -0.5,
            max: spec.rows.length - 0.5,
            afterBuildTicks: (scale) => (scale.ticks = spec.rows.map((_, value) => ({ value }))),
            ticks: { autoSkip: false, color: colour("ink"), callback: (row) => wrapped(rowName(spec.rows[row]), room(canvas) * 0.55) },
            grid: { display: false },
            border: { display: false },
          },
        },
        plugins: { legend, tooltip: { callbacks: { title: ([first]) => first.raw.row, label: describe } } },
      },
    });
  }

  function drawAll() {
    Chart.defaults.color = colour("soft");
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    document.querySelectorAll(".chart").forEach(draw);
  }

  drawAll();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
})();
