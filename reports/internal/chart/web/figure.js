const SOFT = "#59636e";
const LEGEND_GAP = 10;
const TOUCH = matchMedia("(pointer: coarse)").matches;

// A Plot is one figure in one ECharts instance. In a timeline, scale moves its X
// values onto the axis in use, and arrange fits its option into the stack.
class Plot {
  constructor(element, figure, arrange = () => {}) {
    Object.assign(this, { element, figure, arrange });
    this.chart = echarts.init(element);
    this.off = new Set(Object.keys(figure.option.legend.selected ?? {}));
    this.chart.on("legendselectchanged", ({ selected }) => {
      this.off = new Set(Object.keys(selected).filter((name) => !selected[name]));
    });
    new ResizeObserver(() => {
      if (element.clientWidth !== this.chart.getWidth()) this.refit();
    }).observe(element);
    this.scale = plainScale(figure.x);
    if (figure.heat) element.after(heatKey(figure.heat));
  }

  draw() {
    this.chart.setOption(this.option(false), { notMerge: true });
  }

  // refit draws again at the element's present width, on which the room for labels depends.
  refit() {
    this.chart.resize();
    this.draw();
  }

  // option describes the plot to ECharts. Alone, it is to stand outside the page.
  option(alone) {
    const { figure, scale } = this;
    const option = structuredClone(figure.option);
    const series = (option.series ??= []);
    const xAxis = option.xAxis[0];
    const yAxis = option.yAxis[0];
    const toY = plainScale(figure.y).to;
    const point = (x, y) => [x === null ? null : scale.to(x), y === null ? null : toY(y)];
    figure.series.forEach((data, i) => bindSeries(this.chart, series[i], data, (j) => point(this.shows(data, j) ? data.x[j] : null, data.y[j])));
    const legend = legendEntries(figure, series);
    const bounds = figure.series.flatMap((data, i) => (data.low ? [boundsLayer(this, i, series, point)] : []));
    series.push(...figure.spans.map((spans) => spanLayer(spans, scale.to, toY, figure.y)), ...bounds);
    if (figure.heat) series.push(heatLayer(figure.heat, point, this.chart.getWidth()));
    if (figure.marks.length) series.push(markLayer(figure.marks, scale.to, toY));
    // ECharts rounds a log axis's ends to as many places as the data's ends have.
    if (figure.x.Log || figure.y.Log) series.push({ type: "scatter", symbolSize: 0, data: ["Min", "Max"].map((end) => point(figure.x[end], figure.y[end])) });
    for (const layer of series) layer.silent = true;

    styleAxis(xAxis, scale.axis, figure);
    styleAxis(yAxis, figure.y, figure);
    const labels = figure.y.Categories ?? [figure.y.Min, figure.y.Max].map(formatNumber);
    const labelRoom = Math.min(220, this.chart.getWidth() / 3, Math.max(44, ...labels.map((label) => 6.6 * label.length + 12)));
    yAxis.nameGap = labelRoom + 6;
    if (figure.y.Categories) Object.assign(yAxis.axisLabel, { interval: figure.y.Categories.length <= 30 ? 0 : "auto", hideOverlap: false, width: labelRoom - 10, overflow: this.timeline || labelRoom < 100 ? "truncate" : "break" });
    Object.assign(option.legend, {
      data: legend, top: 0, right: 14, left: "auto", width: this.chart.getWidth() - 28, itemGap: LEGEND_GAP, textStyle: { color: SOFT, lineHeight: 13 },
      selected: Object.fromEntries([...this.off].map((name) => [name, false])),
    });
    Object.assign(option, {
      useUTC: true,
      // ECharts would take a line's height from a Chinese character, which is too low where no font has one.
      textStyle: { fontFamily: getComputedStyle(document.body).fontFamily, lineHeight: 13 },
      grid: { left: labelRoom + 30, right: 22, top: legend.length ? 32 : 16, bottom: 50 },
    });
    if (!figure.heat && !figure.x.Categories && !figure.y.Categories) {
      option.dataZoom = [{ xAxisIndex: 0 }, { yAxisIndex: 0 }].map((axis) => ({ ...axis, type: "inside", filterMode: "none" }));
    }
    this.arrange(option, alone);
    const rows = legendRows(legend, option.legend.width, option.textStyle.fontFamily);
    if (rows * (13 + LEGEND_GAP) > this.chart.getHeight() / 2 && rows > 3) option.legend.type = "scroll"; // it would leave the data no room
    else option.grid.top += (rows - 1) * (13 + LEGEND_GAP);
    // ECharts would take every swipe for itself, and the page could not be scrolled.
    if (TOUCH && !alone) option.dataZoom = option.dataZoom?.map((zoom) => (zoom.type === "inside" ? { ...zoom, type: "slider", show: false } : zoom));
    return option;
  }

  // follow draws again whenever a timeline's zoom changes which points show.
  follow(timeline) {
    this.timeline = timeline;
    timeline.followers.push(() => this.draw());
  }

  shows(data, i) {
    if (!data.at || !this.timeline) return true;
    const [from, to] = this.timeline.range;
    return data.at[i] >= from && data.at[i] <= to;
  }

  // under returns a mouse event's place in the plot, and whether it is within the axes.
  under(event) {
    const { left, top } = this.element.getBoundingClientRect();
    const pixel = [event.clientX - left, event.clientY - top];
    return { pixel, inside: this.chart.containPixel("grid", pixel) };
  }
}

function styleAxis(option, axis, figure) {
  const { to } = plainScale(axis);
  Object.assign(option, {
    type: axis.Time ? "time" : option.type,
    name: axis.Title,
    nameTextStyle: { color: SOFT },
    axisLine: { show: true, onZero: false, lineStyle: { color: "#cfd6de" } },
    axisTick: { show: false },
    axisLabel: { color: SOFT, fontSize: 11, lineHeight: 12, hideOverlap: true },
    splitLine: { show: !axis.Categories && !figure.heat, lineStyle: { color: "#eef1f4" } },
  });
  if (axis.Categories) {
    option.data = axis.Categories;
    Object.assign(option.axisLabel, { width: 206, overflow: "truncate" });
    return;
  }
  Object.assign(option, { min: to(axis.Min), max: to(axis.Max) });
  if (axis.Time) {
    option.axisLabel.formatter = { year: "{yyyy}", month: "{MMM} {yyyy}", day: "{d} {MMM}", hour: "{HH}:{mm}" };
    return;
  }
  // The ends of a fitted range are odd numbers, and get no label.
  const step = 10 ** Math.floor(Math.log10((axis.Max - axis.Min) / 2));
  const whole = (v) => Math.abs(v - Math.round(v)) < 1e-9;
  const round = (v) => whole(axis.Log ? Math.log10(v) : v / step);
  if (axis.Log) option.startValue = axis.Min; // where bars start
  Object.assign(option.axisLabel, {
    showMinLabel: round(axis.Min), showMaxLabel: round(axis.Max),
    formatter: (v) => (axis.Log || Math.abs(v) >= 1000 ? formatNumber(v) : String(Math.abs(v) < 1e-9 * step ? 0 : Number(v.toPrecision(7)))),
  });
}

function bindSeries(chart, option, data, pointAt) {
  option.data = data.x.map((_, i) => pointAt(i));
  option.z = 4;
  option.progressive = 0;
  if (data.sizes) option.symbolSize = (_, { dataIndex }) => data.sizes[dataIndex];
  if (data.labels) {
    // A function, because a string would be read as a template.
    const formatter = ({ dataIndex }) => echarts.format.truncateText(data.labels[dataIndex], 0.4 * chart.getWidth(), `11px ${getComputedStyle(document.body).fontFamily}`, "…");
    const position = option.type === "bar" ? "outside" : data.left ? "left" : "right";
    option.label = { show: true, formatter, position, fontSize: 11, lineHeight: 13, color: "#22272e", opacity: 1, backgroundColor: "#ffffffd0", padding: [1, 3], borderRadius: 3 };
    // A label that would run off an edge goes to its point's other side.
    option.labelLayout = ({ rect, labelRect }) => {
      if (labelRect.x + labelRect.width > chart.getWidth() - 4) return { hideOverlap: true, x: rect.x - 5, align: "right" };
      if (data.left && labelRect.x < 84) return { hideOverlap: true, x: rect.x + rect.width + 5, align: "left" };
      return { hideOverlap: true };
    };
    option.z = 5;
    if (data.joined && !option.showSymbol) Object.assign(option, { showSymbol: true, symbolSize: 0.01 });
  }
}

function legendEntries(figure, series) {
  const entries = new Map();
  const add = (entry) => entry.name && !entries.has(entry.name) && entries.set(entry.name, entry);
  for (const s of series) {
    const rule = s.lineStyle?.type === "dashed" ? "M0 0h7v2.5h-7zM11 0h7v2.5h-7z" : "M0 0h18v2.5h-18z";
    const path = s.type === "line" && !s.showSymbol ? rule : { rect: "M0 0h2.5v10h-2.5z", diamond: "M5 0l5 5l-5 5l-5-5z" }[s.symbol];
    add({ name: s.name, icon: path && "path://" + path, itemStyle: { opacity: 1 } });
  }
  for (const spans of figure.spans) add({ name: spans.name, icon: "roundRect", itemStyle: { opacity: spans.lane < 0 ? 0.3 : 1 } });
  return [...entries.values()];
}

// legendRows counts the rows that a legend wraps into. Its pages could not be turned on paper.
function legendRows(entries, width, font) {
  let [rows, used] = [1, 0];
  for (const { name } of entries) {
    const needed = 23 + echarts.format.getTextRect(name, `12px ${font}`).width;
    if (used && used + needed > width) [rows, used] = [rows + 1, 0];
    used += needed + LEGEND_GAP;
  }
  return rows;
}

// layer draws shapes of our own in the axes' coordinates.
function layer(name, color, z, shapes) {
  return {
    type: "custom", name, z, clip: true, data: [[null, null]], itemStyle: { color },
    renderItem: ({ coordSys }, api) => ({ type: "group", children: shapes(coordSys, api) }),
  };
}

function spanLayer(spans, toX, toY, yAxis) {
  const inLane = spans.lane >= 0;
  return layer(spans.name, spans.color, 1, (frame, api) => {
    const laneHeight = inLane ? frame.height / yAxis.Categories.length : 0;
    const style = { fill: spans.color, opacity: inLane ? 1 : 0.13 };
    return spans.ranges.flatMap((range) => {
      const shape = { x: frame.x, y: frame.y, width: frame.width, height: frame.height };
      if (spans.horizontal) {
        const [bottom, top] = range.map((v) => api.coord([1, toY(v)])[1]);
        Object.assign(shape, { y: top, height: bottom - top });
      } else {
        const [left, right] = range.map((v) => api.coord([toX(v), 1])[0]);
        if (right < frame.x || left > frame.x + frame.width) return [];
        shape.x = Math.max(left, frame.x);
        shape.width = Math.max(inLane ? 1 : 0, Math.min(right, frame.x + frame.width) - shape.x);
      }
      if (inLane) Object.assign(shape, { y: frame.y + frame.height - (spans.lane + 0.82) * laneHeight, height: 0.64 * laneHeight });
      return [{ type: "rect", shape, style }];
    });
  });
}

// boundsLayer draws a band about a line, and whiskers on anything else.
function boundsLayer({ figure }, index, series, point) {
  const data = figure.series[index];
  const option = series[index];
  const color = option.itemStyle.color;
  const known = (i) => [data.x[i], data.y[i], data.low[i], data.high[i]].every((v) => v !== null);
  if (data.joined) {
    return layer(option.name, color, 2, (_, api) => {
      const stretches = [[]];
      data.x.forEach((_, i) => (known(i) ? stretches.at(-1).push(i) : stretches.push([])));
      const edge = (indices, ys) => indices.map((i) => api.coord(point(data.x[i], ys[i])));
      return stretches.map((indices) => ({
        type: "polygon", style: { fill: color, opacity: 0.18 },
        shape: { points: [...edge(indices, data.low), ...edge(indices, data.high).reverse()] },
      }));
    });
  }
  const bar = option.type === "bar";
  const flat = figure.y.Categories && !figure.x.Categories;
  return layer(option.name, color, 6, (_, api) => {
    let shift = 0;
    if (bar) {
      const shown = api.currentSeriesIndices().filter((i) => series[i].type === "bar");
      shift = api.barLayout({ count: shown.length, barGap: "0%", barCategoryGap: "25%" })[shown.indexOf(index)]?.offsetCenter ?? 0;
    }
    return [...data.x.keys()].filter(known).map((i) => {
      const [[x1, y1], [x2, y2]] = [data.low[i], data.high[i]].map((v) => {
        const [x, y] = api.coord(flat ? point(v, data.y[i]) : point(data.x[i], v));
        return flat ? [x, y + shift] : [x + shift, y];
      });
      return { type: "line", shape: { x1, y1, x2, y2 }, style: { stroke: bar ? "#22272e" : color, lineWidth: 1.3 } };
    });
  });
}

// heatLayer writes each tile's value on it, if the tiles are large enough.
function heatLayer(heat, point, room) {
  const values = !heat.classes && heat.x.length <= room / 90 && heat.y.length <= 12 ? heat.values : [];
  const [low, high] = heat.scale;
  return layer("", SOFT, 0, ({ x, y, width, height }, api) => [
    { type: "image", style: { image: heat.image, x, y, width, height } },
    ...values.map((v, i) => {
      const [x, y] = api.coord(point(heat.x[i % heat.x.length], heat.y[Math.floor(i / heat.x.length)]));
      const style = { text: v === null ? "" : formatNumber(Number(v.toPrecision(3))), fill: v - low > 0.6 * (high - low) ? "#000" : "#fff" };
      return { type: "text", style: { ...style, x, y, align: "center", verticalAlign: "middle", fontSize: 11, lineHeight: 13 } };
    }),
  ]);
}

function heatKey({ title, classes, colors, scale }) {
  if (classes) {
    const more = classes.length > colors.length ? `and ${classes.length - colors.length} more` : null;
    return make("div", "key", title, ...colors.map((color, i) => make("span", "", swatch(color), classes[i])), more);
  }
  const ramp = swatch(`linear-gradient(to right, ${colors})`);
  ramp.className = "ramp";
  return make("div", "key", make("b", "", title), make("span", "scale", formatNumber(scale[0]), ramp, formatNumber(scale[1])));
}

function markLayer(marks, toX, toY) {
  const data = marks.map(({ Label, At, Horizontal }) => ({
    [Horizontal ? "yAxis" : "xAxis"]: Horizontal ? toY(At) : toX(At),
    label: { formatter: () => Label, position: Horizontal ? "insideStartTop" : "insideEndTop", color: SOFT, fontSize: 11 },
  }));
  return { type: "line", data: [], markLine: { data, silent: true, symbol: "none", precision: 12, lineStyle: { color: SOFT, type: "dotted" } } };
}
