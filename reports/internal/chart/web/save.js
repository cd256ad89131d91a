// Saving a chart from the page, as it is zoomed now.

function addSaving(plot) {
  const name = (plot.element.ariaLabel || "chart").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  const buttons = Object.entries({ SVG: svgOf, PNG: pngOf, ...(plot.figure.csv && { CSV: csvOf }) }).map(([format, write]) => {
    const save = async () => Object.assign(make("a"), { href: await write(plot), download: `${name}.${format.toLowerCase()}` }).click();
    return Object.assign(make("button", "", format), { onclick: save, ariaLabel: `Save ${plot.element.ariaLabel} as ${format}` });
  });
  plot.element.before(make("span", "saving", ...buttons));
}

const dataAddress = (type, text) => `data:${type};charset=utf-8,${encodeURIComponent(text.toWellFormed())}`;

// alone draws a plot again with its own axis and without a slider, and hands that to use.
function alone(plot, renderer, use) {
  const option = plot.option(true);
  plot.chart.getOption().dataZoom?.slice(0, option.dataZoom?.length ?? 0).forEach(({ start, end }, i) => {
    option.dataZoom[i] = { ...option.dataZoom[i], start, end, startValue: undefined, endValue: undefined };
  });
  const copy = echarts.init(make("div"), null, { renderer, width: plot.chart.getWidth(), height: Math.max(260, plot.chart.getHeight()) });
  copy.setOption({ ...option, backgroundColor: "#fff", textStyle: { ...option.textStyle, fontFamily: "Helvetica, Arial, sans-serif" } });
  const address = use(copy);
  copy.dispose();
  return address;
}

const svgOf = (plot) => alone(plot, "svg", (chart) => dataAddress("image/svg+xml", chart.renderToSVGString().replace("<image ", '<image preserveAspectRatio="none" ')));
const pngOf = (plot) => alone(plot, "canvas", (chart) => chart.getDataURL({ pixelRatio: 3 }));

// csvOf unpacks the table that Figure.packedCSV wrote.
async function csvOf({ figure }) {
  const packed = new Blob([Uint8Array.from(atob(figure.csv), (c) => c.charCodeAt(0))]);
  return dataAddress("text/csv", await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text());
}
