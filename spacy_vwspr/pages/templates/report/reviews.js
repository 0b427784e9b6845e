// The dialog of reviews behind a figure. Users' text reaches the page only as text nodes.
const PAGE = 50;
const byId = (id) => document.getElementById(id);
const names = JSON.parse(byId("names").textContent);
const filters = ["measure", "group", "first", "last"].map(byId);
const total = Number(byId("found").dataset.total);
const count = (number) => number.toLocaleString("en");
const tone = (side) => (side > 0 ? "positive" : side < 0 ? "negative" : "plain");
// Read when first asked for, so that the page opens at once.
let reviews;
let found = [];

function fill(select, any, options) {
  select.append(new Option(any, ""), ...options.map((name, place) => new Option(name, place)));
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function readReviews() {
  return JSON.parse(byId("excerpts").textContent).map(([row, group, period, measures, pieces]) => {
    const parts = pieces.map((piece) => [piece].flat());
    return { row, group, period, measures: [0, ...measures], parts };
  });
}

function chosen() {
  return filters.map((select) => (select.value === "" ? null : Number(select.value)));
}

function showReview({ row, group, period, measures, parts }) {
  const [measure] = chosen();
  const aspect = names.measures[measure]?.aspect;
  const text = parts.map(([words, ...marks]) => {
    const shown = marks.map((mark) => names.measures[mark]).filter((m) => !aspect || m.aspect === aspect);
    if (!shown.length) return words;
    const mark = element("mark", tone(shown.find((m) => m.side)?.side), words);
    mark.title = shown.filter((m) => m.side || shown.length === 1).map((m) => m.heading).join(", ");
    return mark;
  });
  const facts = [`Row ${row}`, names.measures[measures[1]].heading, names.groups[group], names.periods[period]];
  return element("li", "", element("div", "note", facts.filter(Boolean).join(" · ")), ...text);
}

function showMore() {
  const list = byId("list");
  list.append(...found.slice(list.children.length, list.children.length + PAGE).map(showReview));
  byId("more").hidden = list.children.length === found.length;
}

function search(behind) {
  reviews ??= readReviews();
  const [measure, group, first, last] = chosen();
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const isInTime = (period) => period >= (first ?? 0) && period <= (last ?? names.periods.length - 1);
  const holds = (review, word) => (review.text ??= folded(review.parts.map(([text]) => text).join(""))).includes(word);
  found = reviews.filter(
    (review) =>
      review.measures.includes(measure ?? 0) &&
      (group === null || review.group === group) &&
      ((first === null && last === null) || isInTime(review.period)) &&
      words.every((word) => holds(review, word)),
  );
  const of = behind > found.length ? ` of the ${count(behind)}` : "";
  const sample = reviews.length < total ? ` This page carries a sample of ${count(reviews.length)} of the ${count(total)}.` : "";
  byId("found").textContent = `${count(found.length)}${of} review${found.length === 1 && !of ? "" : "s"}.${sample}`;
  byId("list").replaceChildren();
  showMore();
}

fill(byId("measure"), "All reviews", names.measures.map((measure) => measure.heading));
byId("measure").options[1].remove();
fill(byId("group"), "All groups", names.groups);
fill(byId("first"), "The start", names.periods);
fill(byId("last"), "The end", names.periods);

document.addEventListener("click", (event) => {
  const figure = event.target.closest("[data-open]");
  if (figure) {
    const [measure, group, first, last, behind] = JSON.parse(figure.dataset.open);
    [measure || null, group, first, last].forEach((value, place) => (filters[place].value = value ?? ""));
    byId("search").value = "";
    search(behind);
    byId("reviews").showModal();
    byId("reviews").scrollTop = 0;
  } else if (event.target === byId("close")) {
    byId("reviews").close();
  } else if (event.target === byId("more")) {
    showMore();
  } else if (event.target.matches('a[href^="#"]')) {
    // In a notebook's frame, following the link would load the notebook.
    event.preventDefault();
    byId(event.target.getAttribute("href").slice(1)).scrollIntoView();
  }
});
byId("reviews").addEventListener("input", () => search(0));
