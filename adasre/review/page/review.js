// The user's text reaches the page only as text nodes, never as markup.

const HISTORY_STEP = 30;
const $ = (selector) => document.querySelector(selector);
const viewing = { only: null, history: HISTORY_STEP };
let state = null;
let busy = false;

const grouped = (count) => count.toLocaleString("en");
const amount = (count, one, many = `${one}s`) => `${grouped(count)} ${count === 1 ? one : many}`;
const percent = (share) => `${Math.round(100 * share)}%`;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const highlighted = (pieces) => pieces.map(([text, roles]) => (roles ? element("mark", roles, text) : text));

// The page moves on only when the server replies, and the server replies only when the answer is on disk.
async function send(path, body = {}) {
  if (busy) return;
  busy = document.body.ariaBusy = true;
  let fault = "";
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...viewing, ...body }),
    });
    if (response.ok) state = await response.json();
    else fault = await response.text();
  } catch {
    fault = "The server does not answer, so that was not saved. Earlier answers are safe: start adasre review again.";
  }
  busy = document.body.ariaBusy = false;
  $("#error").textContent = fault;
  $("#error").hidden = !fault;
  if (state) show();
  return !fault;
}

const act = ({ relation, key }, label) => send("answer", { relation, key, label });

function show() {
  const { card, audit, unlearned } = state;
  $("#mode").textContent = audit ? "audit" : "review";
  $("#run").textContent = state.run;
  $("#unlearned").textContent = unlearned && !audit ? `${amount(unlearned, "answer")} to learn from` : "";
  Object.assign($("#retrain"), { hidden: Boolean(audit), disabled: false, className: unlearned ? "due" : "" });
  $("#retrain span").textContent = "Retrain";
  for (const label of ["yes", "no", "swap", "skip"]) $(`#${label}`).disabled = !card;
  $("#swap").disabled ||= card.symmetric;
  $("#undo").disabled = !state.undo;
  $("#card").hidden = !card;
  $("#done").hidden = Boolean(card);
  $("#reason").hidden = !card?.seed;
  $("#audit").hidden = !audit;
  if (card) showCard(card);
  else showDone();
  if (audit) showAudit(audit);
  showRelations();
  showHistory();
}

function showCard(card) {
  for (const part of ["head", "relation", "tail"]) $(`#${part}`).textContent = card[part];
  $("#relation").classList.toggle("both", card.symmetric);
  $("#sentence").replaceChildren(...highlighted(card.pieces));
  $("#seed").replaceChildren(...highlighted(card.seed ?? []));
  const opinion = "score" in card ? [`score ${card.score.toFixed(2)}`, card.accepted ? "a match" : "not a match yet"] : [];
  $("#source").textContent = [...card.source, ...opinion].join(" · ");
}

function showDone() {
  $("#done h2").textContent = state.audit ? "No more of the sample to judge" : "Nothing left to review";
  let advice = "Your answers are saved. Write the graph with adasre export.";
  if (state.audit) advice = "Your answers are saved, and the next run will learn from them.";
  else if (state.unlearned) advice = "Retrain to learn from your answers. That may bring new questions.";
  $("#done p").textContent = advice;
  $("#unskip").hidden = !state.skipped;
  $("#unskip").textContent = `Return to ${grouped(state.skipped)} skipped`;
}

function showRelations() {
  const total = (part) => state.relations.reduce((sum, relation) => sum + relation[part], 0);
  const all = { name: null, answered: total("answered"), left: total("left") };
  const items = [all, ...state.relations].map(({ name, answered, left }) => {
    const progress = element("span", "quiet", `${grouped(answered)} answered · ${grouped(left)} left`);
    const button = element("button", "", element("span", "", name ?? "All"), progress);
    button.ariaPressed = name === viewing.only;
    button.onclick = () => busy || send("state", Object.assign(viewing, { only: name }));
    return element("li", "", button);
  });
  $("#relations").replaceChildren(...items);
}

function showHistory() {
  const items = state.history.map((answer) => {
    const undo = element("button", "", "Undo");
    undo.onclick = () => act(answer, "undo");
    const pair = element("span", "", `${answer.head} ${answer.label === "swap" ? "←" : "→"} ${answer.tail}`);
    const label = element("span", `label ${answer.label}`, answer.label);
    return element("li", "", label, pair, undo, element("span", "quiet", answer.relation));
  });
  $("#history").replaceChildren(...items);
  $("#answers").textContent = state.answers ? grouped(state.answers) : "";
  $("#no-history").hidden = state.answers > 0;
  $("#older").hidden = state.answers === items.length;
}

function showAudit(audits) {
  const rows = audits.slice(0, audits.length > 2 ? undefined : 1).map(({ relation, judged, sample, right, precision, interval }) => {
    const figures = judged ? [percent(precision), interval.map(percent).join(" to ")] : ["–", "–"];
    const cells = [relation ?? "All matches", `${judged} of ${sample}`, String(right), ...figures];
    return element("tr", "", ...cells.map((cell) => element("td", "", cell)));
  });
  $("#audit tbody").replaceChildren(...rows);
}

function changeLines({ count, examples }, kind, sign) {
  const line = (...content) => element("li", "", element("b", kind, sign), element("span", "", ...content));
  const others = count - examples.length;
  const rest = others ? [line(element("span", "quiet", `and ${grouped(others)} more`))] : [];
  return [...examples.map((pieces) => line(...highlighted(pieces))), ...rest];
}

function showChanges({ relations, seconds }) {
  $("#changes-title").textContent = `Retrained in ${seconds.toFixed(1)} seconds`;
  const sections = relations.map(({ relation, before, after, gained, lost }) => {
    const counts = gained.count + lost.count
      ? [
          element("span", "gained", `${grouped(gained.count)} gained`),
          element("span", "lost", `${grouped(lost.count)} lost`),
          element("span", "quiet", `${grouped(before)} → ${amount(after, "match", "matches")}`),
        ]
      : [element("span", "quiet", `the same ${amount(after, "match", "matches")}`)];
    const lines = element("ul", "", ...changeLines(gained, "gained", "+"), ...changeLines(lost, "lost", "−"));
    return element("section", "", element("p", "", element("strong", "", relation), ...counts), lines);
  });
  $("#changes > div").replaceChildren(...(sections.length ? sections : ["There are still no matches."]));
  $("#changes").showModal();
}

for (const label of ["yes", "no", "swap", "skip"]) $(`#${label}`).onclick = () => act(state.card, label);
$("#undo").onclick = () => act(state.undo, "undo");
$("#unskip").onclick = () => send("unskip");
$("#older").onclick = () => send("state", Object.assign(viewing, { history: 2 * viewing.history }));
$("#close").onclick = () => $("#changes").close();
$("#retrain").onclick = async () => {
  if (busy) return;
  $("#retrain span").textContent = "Retraining…";
  for (const button of document.querySelectorAll("[data-key]")) button.disabled = true;
  if (await send("retrain")) showChanges(state.changes);
};

addEventListener("keydown", (event) => {
  // A key held down must not answer matches that nobody has read.
  if (!state || event.repeat || event.ctrlKey || event.metaKey || event.altKey || $("#changes").open) return;
  const buttons = [...document.querySelectorAll("[data-key]:not([hidden])")];
  buttons.find((button) => button.dataset.key === event.key.toLowerCase())?.click();
});

send("state");
