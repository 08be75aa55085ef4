// The list of errors and the choice of system. The address holds the view, so Back, reload and a link keep it.

const PAGE_SIZES = [25, 100, 500];
const MOST_CHOICES = 500; // in a menu
const MEANINGS = {
  fixed: (name) => `Errors of ${baseline.name} with a gold span that ${name} finds.`,
  broken: (name) => `Errors of ${name} with a gold span that ${baseline.name} finds.`,
  removed: (name) => `Errors of ${baseline.name} with a false positive that ${name} does not have.`,
  added: (name) => `Errors of ${name} with a false positive that ${baseline.name} does not have.`,
};
let view = {};
let listed = {}; // what the filters last gave, so that turning a page need not filter again

function errorItem(error, query) {
  const { system, at, kind, record, gold, pred } = error;
  const sides = [gold, pred].filter(Boolean);
  const places = sides.filter((side) => side[2]).map((side) => `${strings[side[1]]}:${side[2]}`);
  const facts = [`${unit} ${record}`, ...new Set(places)];
  if (task === "labels" && unit !== "item" && !strings[sides[0][0]]) facts[0] += `, item ${sides[0][3][0][2] + 1}`;
  if (system.ids && strings[system.ids[at]] !== null) facts.push(`id ${strings[system.ids[at]]}`);
  if (system.unparsed.includes(at)) facts.push("unparsed answer");
  const scores = sides.flatMap((side) => side[3].slice(0, MOST_NAMED).flatMap((span) => span.slice(4)));
  if (scores.length) facts.push(`confidence ${scores.join(", ")}`);
  const lines = Object.entries({ gold, pred }).flatMap(([name, side]) => {
    return side ? [element("span", "side", name), ...sideLines(name, side, query)] : [];
  });
  const place = element("span", "place", ...facts.map((fact) => element("bdi", "", fact)));
  return element("li", "", element("span", "kind", strings[kind]), ...lines, place);
}

function fillMenu([name, counts]) {
  const [select, chosen] = [byId(name), view[name]];
  const largest = [...counts].filter(([choice]) => choice).sort((one, other) => other[1] - one[1]);
  const choices = new Map(largest.slice(0, MOST_CHOICES));
  if (chosen) choices.set(chosen, counts.get(chosen) ?? 0);
  const options = [...choices].map(([choice, count]) => new Option(`${choice} (${counted(count)})`, choice));
  select.replaceChildren(new Option("all", ""), ...options);
  select.value = chosen ?? "";
}

function showPage(matching, total) {
  const size = PAGE_SIZES.find((one) => one === Number(view.size)) ?? PAGE_SIZES[0];
  const pages = Math.max(Math.ceil(matching.length / size), 1);
  const page = Math.min(Math.max(parseInt(view.page) || 1, 1), pages);
  const first = (page - 1) * size;
  const shown = matching.slice(first, first + size);
  const outOf = matching.length === total ? "" : ` that match, out of ${counted(total)}`;
  byId("errors").replaceChildren(...shown.map((error) => errorItem(error, fold(view.text))));
  byId("status").textContent = shown.length
    ? `${counted(first + 1)} to ${counted(first + shown.length)} of ${counted(matching.length)}${outOf}`
    : total ? "No error matches." : "No errors to list.";
  byId("size").value = size;
  Object.assign(byId("page"), { value: page, max: pages });
  byId("pages").textContent = counted(pages);
  for (const button of all("[data-turn]")) {
    const next = page + Number(button.dataset.turn);
    button.setAttribute("aria-disabled", next < 1 || next > pages);
  }
}

function showView() {
  const system = systems.find((one) => one.name === view.system) ?? systems[0];
  const number = String(systems.indexOf(system));
  if (!Object.hasOwn(system.changes, view.change)) delete view.change;
  const source = IN_BASELINE.includes(view.change) ? baseline : system;
  for (const part of all("[data-system]")) part.classList.toggle("other", part.dataset.system !== number);
  for (const note of all("[data-listed]")) note.hidden = systems[note.dataset.listed] !== source;
  for (const button of all("[data-show]")) button.setAttribute("aria-pressed", button.dataset.show === number);
  const filters = JSON.stringify({ ...view, page: undefined, size: undefined });
  if (filters !== listed.filters) {
    listed = { filters, ...filtered(system, view) };
    listed.counts.forEach(fillMenu);
  }
  byId("system").selectedIndex = number;
  byId("change").parentElement.hidden = !Object.keys(system.changes).length;
  if (byId("text").value !== (view.text ?? "")) byId("text").value = view.text ?? ""; // or it would end a composition
  byId("in").checked = view.in === "spans";
  byId("record").value = view.record ?? "";
  byId("meaning").textContent = view.change ? MEANINGS[view.change](system.name) : "";
  byId("clear").hidden = !hasFilters();
  showPage(listed.matching, source.errors.length);
}

const hasFilters = () => Object.keys(view).some((name) => !["system", "page", "size"].includes(name));

function readAddress() {
  view = Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));
  showView();
}

// A search takes one step of the history, however many letters are typed.
function go(next) {
  const goesOnTyping = view.text && next.text && next.text !== view.text;
  view = Object.fromEntries(Object.entries(next).filter(([, value]) => value));
  showView();
  const address = Object.assign(new URL(location), { hash: new URLSearchParams(view) });
  if (address.href !== location.href) history[goesOnTyping ? "replaceState" : "pushState"](null, "", address);
}

function moveToList() {
  byId("browser").scrollIntoView();
  byId("browser").focus({ preventScroll: true });
}

// A kind and a label keep each other. Any other row opens all of its errors.
function openRow(filters) {
  const { system, size, kind, label } = view;
  go({ system, size, ...(filters.kind || filters.label ? { kind, label } : {}), ...filters });
  moveToList();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button:not([aria-disabled=true])");
  const { show, opens, turn } = button?.dataset ?? {};
  if (show) go({ ...view, system: systems[show].name, page: null });
  if (opens) openRow(JSON.parse(opens));
  if (turn) go({ ...view, page: String(Number(byId("page").value) + Number(turn)) });
  if (turn && button.closest("#errors ~ *")) moveToList();
});
for (const control of all("#browser select, #browser input")) {
  control.addEventListener(control.type === "search" ? "input" : "change", () => {
    const value = control.type === "checkbox" && !control.checked ? null : control.value;
    go({ ...view, page: null, [control.id]: value });
  });
}
addEventListener("popstate", readAddress);
readAddress();
if (hasFilters() && performance.getEntriesByType("navigation")[0]?.type === "navigate") byId("browser").scrollIntoView();
