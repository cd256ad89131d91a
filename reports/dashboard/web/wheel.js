// Plutchik's wheel: a petal for each emotion, its area as much as that is felt.

const petal = "M 0 0 C 16 -36 40 -68 0 -100 C -40 -68 -16 -36 0 0 Z";

$("wheel").append(...[50, 71, 100].map((r) => svg("circle", { class: "ring", r })));

const petals = Object.entries({
  joy: "#ffd84d", trust: "#9be05d", fear: "#35c088", surprise: "#4ccbee",
  sadness: "#5f8dff", disgust: "#c07af5", anger: "#ff5f6b", anticipation: "#ff9f45",
}).map(([name, colour], i) => {
  const angle = (i * Math.PI) / 4, across = Math.sin(angle), down = -Math.cos(angle);
  const felt = svg("path", { class: "felt", d: petal, fill: colour, "fill-opacity": 0.85 });
  const hint = svg("title");
  const text = svg("text", { x: across * (i % 2 ? 136 : 120), y: down * 113 + (i % 4 === 2 ? -12 : 0) }, name);
  $("wheel").append(
    svg("g", { transform: `rotate(${i * 45})` },
      hint, svg("path", { d: petal, fill: colour, "fill-opacity": 0.1, stroke: colour, "stroke-opacity": 0.35 }), felt),
    text);
  return { name, felt, hint, text };
});

/** @type {(now: Now) => void} */
function showWheel({ state, readings }) {
  for (const { name, felt, hint, text } of petals) {
    felt.style.transform = `scale(${Math.sqrt(unit(state[name]))})`;
    hint.textContent = `${name} ${state[name].toFixed(2)}`;
    text.classList.toggle("strongest", name === readings.feeling);
  }
  label("affect-note", readings.feeling || "as usual");
  $("affect-note").title = `intensity ${state.affect_intensity.toFixed(2)}`;
  $("wheel").setAttribute("aria-label", "Plutchik's wheel: " + petals.map((p) => p.hint.textContent).join(", "));
}
