const blocks = JSON.parse(document.getElementById("data").textContent);
for (const { x, steps } of blocks.flatMap((block) => block.panels ?? block).flatMap((figure) => figure.series ?? [])) {
  if (steps) for (let i = 1; i < x.length; i++) x[i] += x[i - 1];
}
const cardsOf = (kind) => [...document.querySelectorAll(`[data-${kind}]`)].map((card) => [card, blocks[card.dataset[kind]]]);

const timelines = cardsOf("timeline").map(([card, data]) => new Timeline(card, data));
const plots = cardsOf("figure").map(([card, figure]) => {
  const plot = new Plot(card.querySelector(".plot"), figure);
  if (timelines.length && figure.series.some((data) => data.at)) plot.follow(timelines[0]);
  plot.draw();
  watchHover(plot);
  addSaving(plot);
  plot.element.addEventListener("dblclick", () => plot.draw());
  return plot;
});
for (const [card, data] of cardsOf("feed")) startFeed(card, data, timelines[0]);

// A canvas does not flow, and Chromium prints only a part of a crowded one. So each chart is printed as a drawing, at the width of the paper.
const everyPlot = [...plots, ...timelines.flatMap((timeline) => timeline.plots)];
addEventListener("beforeprint", () => {
  document.body.classList.add("printing");
  for (const plot of everyPlot) {
    plot.chart.resize();
    const copy = echarts.init(make("div"), null, { renderer: "svg", width: plot.element.clientWidth, height: plot.element.clientHeight });
    copy.setOption(plot.option(false));
    const drawing = copy.getDom().querySelector("svg").cloneNode(true); // which ECharts cannot draw over again
    drawing.querySelector("image")?.setAttribute("preserveAspectRatio", "none"); // a heat map fills its axes
    plot.element.append(make("div", "paper", drawing));
    copy.dispose();
  }
});
addEventListener("afterprint", () => {
  document.body.classList.remove("printing");
  for (const plot of everyPlot) {
    plot.element.querySelector(".paper")?.remove();
    plot.refit();
  }
});
document.body.dataset.drawn = "true";
