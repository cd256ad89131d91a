// Uses the gallery as a reader would, and writes what it saw into the page.
addEventListener("load", async () => {
  const seen = {};
  const settle = () => new Promise((resolve) => setTimeout(resolve, 200));
  const mouse = (plot, type, value) => {
    const [x, y] = plot.chart.convertToPixel("grid", value);
    const { left, top } = plot.element.getBoundingClientRect();
    plot.element.dispatchEvent(new PointerEvent(type, { clientX: left + x, clientY: top + y, bubbles: true }));
    return tip.hidden ? "" : tip.textContent;
  };
  const zoom = (plot, unit) => {
    const { startValue, endValue } = plot.chart.getOption().dataZoom[0];
    return `${Math.round(startValue / unit)} ${Math.round(endValue / unit)}`;
  };
  const feed = () => String(document.querySelectorAll(".entry").length);
  try {
    const [top, bottom] = timelines[0].plots;
    seen.folded = [30, 55, 60].map((x) => Math.round(timelines[0].scale.to(x))).join(" ");
    document.querySelector(".switch :nth-child(2)").click();
    seen.ticks = [top, plots[0]].map((plot) => plot.figure.series[0].x.slice(-2)).join(" ");
    seen.point = mouse(plots[0], "mousemove", [9, 1]);
    seen.bar = mouse(plots[2], "mousemove", [1, 0.1]);
    seen.cell = mouse(plots[5], "mousemove", [30, 10]);
    seen.line = mouse(top, "mousemove", [45, 0]);
    seen.logAxis = plots[3].chart.getModel().getComponent("xAxis").axis.getViewLabels().map((l) => l.formattedLabel).join(" ");
    seen.feed = feed();

    mouse(top, "pointerdown", [2, 0]);
    mouse(top, "pointerup", [20, 0]);
    await settle();
    seen.dragged = zoom(bottom, 1);
    seen.feedInZoom = feed();
    seen.followed = plots[0].chart.getOption().series[2].data.map(([x]) => String(x)).join(" ");
    document.querySelector(".switch :last-child").click();
    seen.byTime = zoom(bottom, 1000);

    timelines[0].reset.click();
    await settle();
    const search = document.querySelector("input");
    search.value = "LATE";
    search.dispatchEvent(new Event("input"));
    seen.found = document.querySelector(".feed").textContent;
    const saved = (write, plot) => decodeURIComponent(write(plot).replace(/^[^,]*,/, ""));
    const drawings = [top, ...plots].map((plot) => new DOMParser().parseFromString(saved(svgOf, plot), "image/svg+xml"));
    seen.svg = `${drawings.every((svg) => svg.querySelector("path") && !svg.querySelector("parsererror, script, img"))} ${drawings[0].documentElement.textContent.includes("time (UTC)")}`;
    seen.png = pngOf(plots[0]).slice(0, 27);
    search.value = "late nowhere";
    search.dispatchEvent(new Event("input"));
    seen.allWords = feed();
    dispatchEvent(new Event("beforeprint"));
    seen.printed = String([top, ...plots].every((plot) => plot.element.querySelector(".paper svg").getAttribute("width") <= 700 && plot.element.querySelector(".paper path")));
    seen.stretched = [drawings[6], plots[5].element].map((drawing) => drawing.querySelector("image").getAttribute("preserveAspectRatio")).join(" ");
    seen.images = String(document.images.length);
  } catch (error) {
    seen.error = String(error.stack);
  }
  document.body.replaceChildren("SEEN " + encodeURIComponent(JSON.stringify(seen)) + " ");
});
