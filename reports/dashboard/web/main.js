// Which tick of which run is shown, and drawing it.

/** The run's present, as the server last sent it. @type {Feed} */
const feed = JSON.parse($("first").textContent);
let connected = true;

/** The tick asked for, or null for the latest. @type {?number} */
let wanted = null;
/** @type {?View} */
let past = null;
let travelling = false;

const sky = new Sky();
const latest = () => fork?.view ?? feed;

/** Goes to a tick. While one is being fetched, only the last wish is kept. @type {(tick: ?number) => Promise<void>} */
async function travel(tick) {
  wanted = tick === null || tick >= latest().now.tick ? null : Math.max(0, Math.floor(tick));
  if (wanted === null) past = null;
  render();
  if (travelling) return;
  travelling = true;
  try {
    while (wanted !== null && past?.now.tick !== wanted) {
      const asked = fork, view = await request(address("view", { tick: wanted, fork: fork?.fork ?? 0 }));
      if (wanted !== null && asked === fork) past = view;
      render();
    }
  } catch (error) {
    warn(error.message);
    wanted = past?.now.tick ?? null;
    render();
  }
  travelling = false;
}

/** What each panel was last drawn from. @type {Map<string, unknown[]>} */
const drawn = new Map();

/** @type {<T extends unknown[]>(name: string, draw: (...inputs: T) => void, ...inputs: T) => void} */
function panel(name, draw, ...inputs) {
  if (drawn.get(name)?.every((input, i) => input === inputs[i])) return;
  drawn.set(name, inputs);
  draw(...inputs);
}

/** @type {() => void} */
function render() {
  if (!feed.now) return;
  const view = past ?? latest(), { now } = view, present = view === feed;
  document.body.classList.toggle("past", !present);
  showHeader(view);
  panel("inner", showInner, now);
  panel("sentinel", showSentinel, now);
  panel("wheel", showWheel, now);
  panel("sky", (points, trail) => sky.show(points, trail), view.points, view.trail);
  panel("stream", showStream, view.stream);
  panel("chat", showChat, view.chat);
  panel("beliefs", showBeliefs, view.beliefs);
  panel("decisions", showDecisions, view.decisions);
  panel("review", showReview, view.review, present);
  showCamera(feed.senses?.camera, present && feed.live);
  $("scene").textContent = view.scene ? wording(view.scene) : "";
  $("awareness").textContent = now.readings.awareness;
  label("beliefs-note", view.beliefs.length ? "heaviest first" : "");
  const held = now.state.beliefs + now.state.memories;
  label("manifold-note", `${view.points.length < held ? `${whole(view.points.length)} of ` : ""}${counted(held, "point")} · eight dimensions seen in three · drag or use the arrow keys`);

  $("text").disabled = $("send").disabled = $("from").disabled = !feed.live || !!fork;
  $("text").placeholder = !feed.live ? "A recording" : fork ? "A fork" : "Say something";
  panel("comparison", compare, view, fork);
  showOutline(latest(), forks.findLast((f) => f.view && f.parent === (fork?.fork ?? 0)));
  $("slider").max = latest().now.tick;
  $("slider").value = wanted ?? latest().now.tick;
  if (document.activeElement !== $("tick")) $("tick").value = $("slider").value;
  $("present").disabled = wanted === null;
  label("clock", days.format(new Date(now.time)));
}

/** @type {Record<string, string>} */
const phaseTones = { stable: "good", escalating: "warn", crisis: "bad", rebounding: "cool" };

/** @type {(view: View) => void} */
function showHeader(view) {
  const { run, now } = view;
  document.title = `${run.name} · Orrery`;
  label("name", run.name + (run.fiction ? " (fiction)" : "") + (fork ? ` · fork in ${fork.run}` : ""));
  if (!connected) label("status", "disconnected", "bad");
  else if (past) label("status", "in the past", "warn");
  else if (feed.live && !fork) label("status", "live", "good");
  else label("status", "recorded", "cool");
  const trouble = view.trouble ?? "";
  if ($("mind-trouble").textContent !== trouble) Object.assign($("mind-trouble"), { textContent: trouble, hidden: !trouble });
  label("mode", now.mode.toLowerCase());
  label("phase", now.phase, phaseTones[now.phase]);
  label("waiting", now.waiting.length ? "waiting for " + [...new Set(now.waiting)].join(", ") : "");
  const facts = { Mind: run.mind, Embedder: run.embedder, Events: whole(now.events), Pulses: whole(now.pulses), Tick: whole(now.tick), World: now.world.slice(0, 12) };
  $("facts").replaceChildren(...Object.entries(facts).map(([name, value]) =>
    el("div", { title: name === "World" ? now.world : value }, el("dt", {}, name), el("dd", { id: "fact-" + name.toLowerCase() }, value))));
}

$("slider").oninput = () => travel($("slider").valueAsNumber);
$("tick").onchange = () => travel(Number.isNaN($("tick").valueAsNumber) ? null : $("tick").valueAsNumber);
$("back").onclick = () => travel((wanted ?? latest().now.tick) - 1);
$("forward").onclick = () => travel((wanted ?? latest().now.tick) + 1);
$("present").onclick = () => travel(null);
$("alert").onclick = () => warn("");
$("all-variables").onclick = () => {
  const all = $("variables").classList.toggle("all");
  fill($("all-variables"), { "aria-pressed": String(all) }, []).textContent = all ? "show fewer" : "show all";
  drawn.delete("inner");
  render();
};

/** Keeps the page up to date. @type {() => void} */
function listen() {
  const events = new EventSource(address("stream"));
  let frameAsked = false;
  events.onmessage = (message) => {
    const news = JSON.parse(message.data);
    // A new connection sends every section, and a panel that is drawn again would lose what is being typed in it.
    for (const [name, section] of Object.entries(news)) {
      if (JSON.stringify(section) !== JSON.stringify(feed[name])) feed[name] = section;
    }
    if ("error" in news) warn(news.error ?? "");
    connected = true;
    if (frameAsked) return;
    frameAsked = true;
    requestAnimationFrame(() => { frameAsked = false; render(); });
  };
  events.onerror = () => {
    connected = false;
    label("status", "disconnected", "bad");
    // A browser gives up only when it is refused, as after a restart with a new token, and does not say why.
    if (events.readyState === EventSource.CLOSED) request(address("view")).catch((error) => warn(error.message));
  };
}

if (feed.locked) {
  document.body.classList.add("locked");
  askForToken();
} else {
  warn(feed.error ?? "");
  render();
  const linked = new URLSearchParams(location.search), tick = linked.get("tick") ?? "";
  if (feed.now) loadForks().then(async () => {
    if (linked.has("fork")) await choose(Number(linked.get("fork")));
    if (/^\d+$/.test(tick)) travel(Number(tick));
  });
  listen();
}
