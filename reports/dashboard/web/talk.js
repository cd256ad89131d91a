// Chat and review: the two ways in which a person acts on the actor.

/** @type {(lines: Line[]) => void} */
function showChat(lines) {
  follow("chat", lines.map((line) => {
    const who = line.kind === "reply" ? "The actor" + (line.who ? ` to ${line.who}` : "") : line.who || (line.kind === "speech" ? "Spoken" : "Someone");
    return el("div", { class: `bubble ${line.kind}${line.failed ? " failed" : ""}` },
      el("small", {}, who + (line.failed ? `, who failed to say this: ${line.trouble}` : "")), el("p", { dir: "auto" }, wording(line)));
  }));
}

/** A message keeps its id until it is acknowledged, so that sending it again cannot double it. */
let draft = { id: "", text: "" };

$("from").value = localStorage.getItem("from") ?? "";
$("say").onsubmit = async (/** @type {Event} */ event) => {
  event.preventDefault();
  const text = $("text").value, from = $("from").value;
  if (!text.trim()) return;
  if (draft.text !== text) draft = { id: crypto.getRandomValues(new Uint32Array(3)).join("-"), text };
  localStorage.setItem("from", from);
  if (!(await submit("chat", { ...draft, from }))) return;
  draft = { id: "", text: "" };
  if ($("text").value === text) $("text").value = "";
  travel(null);
  $("chat").scrollTop = $("chat").scrollHeight;
};

/** @type {(proposals: Proposal[], open: boolean) => void} */
function showReview(proposals, open) {
  label("review-note", proposals.length ? `${proposals.length} waiting` : "nothing waits", proposals.length ? "warn" : "");
  $("queue").classList.toggle("waiting", proposals.length > 0);
  $("review").replaceChildren(...proposals.map((p) => {
    const meaning = el("input", { "aria-label": "The meaning to approve instead", value: p.meaning ?? "", hidden: "" });
    const decide = (/** @type {string} */ decision) => submit("review", { id: p.id, decision, ...(decision === "modify" && { meaning: meaning.value }) });
    const modify = button("Modify", "modify", () => {
      if (!meaning.hidden) return decide("modify");
      meaning.hidden = false;
      modify.textContent = "Approve as modified";
      meaning.focus();
    });
    meaning.onkeydown = (/** @type {KeyboardEvent} */ event) => { if (event.key === "Enter") decide("modify"); };
    return el("div", { class: "proposal" },
      el("p", { dir: "auto" }, p.text), p.evidence && el("blockquote", { dir: "auto" }, `“${p.evidence}”`), p.reason && el("small", {}, p.reason), meaning,
      open && el("div", { class: "controls" }, button("Approve", "primary approve", () => decide("approve")), button("Reject", "reject", () => decide("reject")), modify));
  }));
}
