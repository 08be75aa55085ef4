// One side of an error: its sentence, with the spans and the hits of a search marked.

const MOST_MARKED = 200; // spans of one side
const MOST_NAMED = 25;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

// Text as it is searched. Spaces are left out, since tokens are spaced where a reader would type none.
const fold = (text) => (text ?? "").normalize("NFKC").toLowerCase().replaceAll("ς", "σ").replace(/\s+/g, "");

// The words vote, since dir="auto" goes by the first letter and an Arabic post may well start with @name.
// The first word counts more. A capitalised one counts less, as names keep their own script in any language.
function directionOf(text) {
  const words = text.replace(/@\w+|https?:\S+/g, "").match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  let lean = 0;
  for (const [at, word] of words.entries()) {
    const weight = (/^\p{Lu}/u.test(word) ? 0.5 : 1) + (at ? 0 : 1);
    lean += RIGHT_TO_LEFT.test(word) ? weight : -weight;
  }
  return words.length && lean >= 0 ? "rtl" : "ltr";
}

// For each code point of the text, whether it is part of the folded query.
function hitsIn(text, query) {
  const letters = text.match(/\P{M}\p{M}*|\p{M}+/gu) ?? [];
  const folded = letters.map(fold);
  const letterAt = folded.flatMap((units, letter) => Array(units.length).fill(letter));
  const searched = folded.join("");
  const isHit = letters.map(() => false);
  for (let at = searched.indexOf(query); at >= 0; at = searched.indexOf(query, at + query.length)) {
    isHit.fill(true, letterAt[at], letterAt[at + query.length - 1] + 1);
  }
  return letters.flatMap((letter, at) => Array.from(letter, () => isHit[at]));
}

// Gives a function from a range of the text's code points to nodes, in which the hits stand out.
function excerpts(text, query) {
  const [characters, hits] = [Array.from(text), query ? hitsIn(text, query) : []];
  return (start, end = characters.length) => {
    const nodes = [];
    for (let from = start, to = start + 1; to <= end; to++) {
      if (to < end && hits[to] === hits[from]) continue;
      const words = characters.slice(from, to).join("");
      nodes.push(hits[from] ? element("b", "hit", words) : words);
      from = to;
    }
    return nodes;
  };
}

// The mark is one box, so it keeps its label and wraps whole. The embedding around it keeps neighbours in order.
function mark(side, nodes, label) {
  const made = element("mark", side, ...nodes);
  if (label !== undefined) made.dataset.label = strings[label];
  const embedding = element("span", "embedded", made);
  // A mark with letters of both directions, or with none, runs as its sentence does.
  const directions = new Set((made.textContent.match(/\p{L}/gu) ?? []).map((letter) => RIGHT_TO_LEFT.test(letter)));
  if (directions.size === 1) embedding.dir = directions.has(true) ? "rtl" : "ltr";
  return embedding;
}

// Spans as trees, with each span under the one that holds it. Spans that cross are in different trees.
function nestedSpans(spans) {
  const roots = [];
  const add = (parent, span) => {
    const last = parent.inner.at(-1);
    if (!last || last.end <= span.start) return parent.inner.push(span);
    return span.end <= last.end && add(last, span);
  };
  for (const [, label, start, end] of [...spans].sort((one, other) => one[2] - other[2] || other[3] - one[3])) {
    const span = { label, start, end, inner: [] };
    if (!roots.some((root) => add(root, span))) roots.push({ start: 0, inner: [span] });
  }
  return roots;
}

function markedNodes(side, excerpt, { start, end, inner }) {
  const nodes = inner.flatMap((span, at) => [
    ...excerpt(at ? inner[at - 1].end : start, span.start),
    mark(side, markedNodes(side, excerpt, span), span.label),
  ]);
  return [...nodes, ...excerpt(inner.at(-1)?.end ?? start, end)];
}

// The spans by name, where there is no sentence or it does not show what they are.
function namedSpans(side, text, spans, query) {
  const characters = Array.from(text);
  const showsSpan = ([name, , start, end]) => characters.slice(start, end).join("").trim() === strings[name];
  if (spans.length <= MOST_MARKED && spans.every(showsSpan)) return [];
  const isBareClass = task === "labels" && !text;
  const names = spans
    .slice(0, MOST_NAMED)
    .map(([name, label]) => mark(side, excerpts(strings[name], query)(0), isBareClass ? undefined : label));
  return spans.length > MOST_NAMED ? [...names, ` and ${counted(spans.length - MOST_NAMED)} more`] : names;
}

function sideLines(side, [context, , , spans], query) {
  const text = strings[context] ?? "";
  const excerpt = excerpts(text, query);
  const placed = spans.slice(0, MOST_MARKED).filter(([, , start, end]) => start < end);
  const lines = nestedSpans(placed).map((root) => markedNodes(side, excerpt, root));
  const names = namedSpans(side, text, spans, query);
  if (!lines.length) lines.push(text ? [...names, element("span", "quiet", " is not in: "), ...excerpt(0)] : names);
  else if (names.length) lines.at(-1).push(element("span", "quiet", " = "), ...names);
  return lines.map((nodes) => Object.assign(element("div", "sentence", ...nodes), { dir: directionOf(text) }));
}
