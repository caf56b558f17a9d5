const STEP = 40;
const search = document.getElementById("search");
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const sections = [...document.querySelectorAll(".relation")].map((element) => {
  const relation = element.querySelector("h2").textContent;
  const matches = [...element.querySelectorAll(".match")].map((row) => {
    const parts = [...row.querySelectorAll(".sentence, .source")].map((part) => part.textContent);
    return { row, text: folded([relation, row.dataset.ids, ...parts].join(" ")) };
  });
  return { element, matches, more: element.querySelector(".more"), limit: Number(document.body.dataset.first) };
});

function show() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  let total = 0;
  for (const { element, matches, more, limit } of sections) {
    let hits = 0;
    for (const { row, text } of matches) {
      const hit = words.every((word) => text.includes(word));
      hits += hit;
      row.hidden = !hit || hits > limit;
    }
    more.hidden = hits <= limit;
    more.textContent = `Show ${Math.min(STEP, hits - limit)} more`;
    element.hidden = words.length > 0 && hits === 0;
    total += hits;
  }
  document.body.classList.toggle("searching", words.length > 0);
  document.getElementById("nothing").hidden = words.length === 0 || total > 0;
  const tally = document.getElementById("tally");
  tally.textContent = words.length ? `${total.toLocaleString("en")} of ${tally.dataset.scope}` : "";
}

for (const section of sections) {
  section.more.addEventListener("click", () => {
    section.limit += STEP;
    show();
  });
}
for (const node of document.querySelectorAll(".node")) {
  node.addEventListener("click", () => {
    search.value = node.querySelector("title").textContent;
    show();
    scrollTo(0, 0);
  });
}
search.addEventListener("input", show);
addEventListener("keydown", (event) => {
  if (event.key === "/" && document.activeElement !== search) {
    event.preventDefault();
    search.focus();
  }
});
show();
