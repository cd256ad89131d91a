// The run's forks, and a fork beside its parent.

/** A fork has its view, of its last tick, once it has been opened. @typedef {{fork: number, run: string, parent: number, tick: number, set: string[], view?: View}} Fork */

/** @type {Fork[]} */
let forks = [];
/** The one that is shown. @type {Fork|undefined} */
let fork;

/** @type {(f: Fork) => string} */
const forkName = (f) => `fork ${f.fork}: ${f.set.join(", ") || "no change"} at tick ${whole(f.tick)}${f.parent ? ` of fork ${f.parent}` : ""}`;

/** @type {() => void} */
function showForks() {
  $("forks").replaceChildren(el("option", { value: 0 }, "this run"), ...forks.map((f) => el("option", { value: f.fork }, forkName(f))));
  Object.assign($("forks"), { value: fork?.fork ?? 0, hidden: !forks.length });
}

/** @type {() => Promise<void>} */
async function loadForks() {
  forks = (await request(address("forks")).catch((error) => warn(error.message))) ?? [];
  showForks();
}

/** @type {(f: Fork) => Promise<void>} */
async function openFork(f) {
  f.view ??= await request(address("view", { fork: f.fork })).catch((error) => warn(error.message));
}

/** Shows a fork, or for 0 the run, at the tick that is shown now. A reload keeps the choice. @type {(number: number) => Promise<void>} */
async function choose(number) {
  const chosen = forks.find((f) => f.fork === number), tick = wanted;
  if (chosen) await openFork(chosen);
  fork = chosen?.view ? chosen : undefined;
  past = null;
  const search = new URLSearchParams(location.search);
  if (fork) search.set("fork", String(fork.fork));
  else search.delete("fork");
  history.replaceState(null, "", "?" + search);
  showForks();
  await travel(tick);
}

$("forks").onchange = () => choose(Number($("forks").value));

$("branch").onsubmit = async (/** @type {Event} */ event) => {
  event.preventDefault();
  Object.assign($("fork"), { disabled: true, textContent: "Forking…" });
  const set = $("changes").value.match(/[^\s,=]+\s*=\s*[^\s,]*|[^\s,]+/g) ?? [];
  const made = await submit("fork", { tick: wanted ?? latest().now.tick, fork: fork?.fork ?? 0, set });
  if (made) await openFork(made);
  Object.assign($("fork"), { disabled: false, textContent: "Fork here" });
  if (!made) return;
  forks.push(made);
  showForks();
  render();
};

/** The view whose comparison is wanted. An answer for any other is dropped. @type {?View} */
let compared = null;

/** Shows how a fork's tick differs from the same tick of its parent. @type {(view: View, of: Fork|undefined) => Promise<void>} */
async function compare(view, of) {
  compared = view;
  $("comparison").hidden = !of;
  $("sight").hidden = !!of;
  if (!of) return;
  const above = forks.find((f) => f.fork === of.parent);
  if (above) await openFork(above);
  const tick = Math.min(view.now.tick, (above?.view ?? feed).now.tick);
  const answer = await request(address("compare", { tick, fork: of.fork, with: of.parent })).catch((error) => warn(error.message));
  if (!answer || compared !== view) return;
  const [own, parent] = answer.now;
  label("comparison-note", `tick ${whole(tick)}`);
  $("differences").dataset.empty = "Nothing differs at this tick.";
  $("differences").replaceChildren(...answer.replies.reverse().map(({ text, said }) =>
    el("div", { class: "replies", dir: "auto" }, el("q", {}, text), el("p", {}, el("b", {}, "Fork: "), said[0]), el("p", {}, el("b", {}, "Parent: "), said[1]))), ...differentState(own, parent));
}

/** A table of what differs in words, and then of the numbers, the widest gap first. @type {(own: Now, parent: Now) => HTMLElement[]} */
function differentState(own, parent) {
  const words = (/** @type {Now} */ now) => ({ time: hours.format(new Date(now.time)), feeling: now.readings.feeling || "none", phase: now.phase, mode: now.mode.toLowerCase() });
  const gap = (/** @type {string} */ name) => Math.abs(own.state[name] - parent.state[name]) / Math.max(1, Math.abs(parent.state[name]));
  const short = (/** @type {number} */ x) => (x && Math.abs(x) < 0.01 ? x.toExponential(1) : String(Number(x.toPrecision(3))));
  const rows = [
    ...Object.entries(words(own)).map(([name, word]) => [name, word, words(parent)[name]]).filter(([, a, b]) => a !== b),
    ...Object.keys(own.state).filter((name) => gap(name) > 0).sort((a, b) => gap(b) - gap(a))
      .map((name) => [name === "beliefs" ? "belief points" : spaced(name), short(own.state[name]), short(parent.state[name])]),
  ];
  const row = (/** @type {string} */ tag, /** @type {string[]} */ cells) => el("tr", {}, ...cells.map((cell) => el(tag, { title: cell }, cell)));
  return rows.length ? [el("table", {}, row("th", ["variable", "fork", "parent"]), ...rows.map((cells) => row("td", cells)))] : [];
}
