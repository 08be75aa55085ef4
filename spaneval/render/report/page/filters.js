// Which errors a view lists, and how many each choice of each menu would list.
// A view is the parameters of the page's address: system, kind, label, by.KEY, change, record, text, in, page, size.

const baseline = systems.find((system) => system.isBaseline);
const IN_BASELINE = ["fixed", "removed"]; // changes that show in the baseline's errors, and not in the system's own
const [PASSES, IS_OUT] = [0, -1]; // of an error; any other state is the number, from 1, of the one menu that it fails
let foldedStrings = null;

// The choices under which each error is listed, as flat numbers, since there may be 200,000 errors.
function menuOf(name, errors, eachChoice) {
  const [numbers, choices, starts] = [new Map(), [], new Int32Array(errors.length + 1)];
  errors.forEach((error, at) => {
    eachChoice(error, (choice) => {
      const number = numbers.get(choice) ?? numbers.set(choice, numbers.size).size - 1;
      if (choices.indexOf(number, starts[at]) < 0) choices.push(number);
    });
    starts[at + 1] = choices.length;
  });
  return { name, numbers, choices: Int32Array.from(choices), starts };
}

// A system's own errors, which are under the change "", and then those of the baseline that it mended.
function poolOf(system) {
  const errorsOf = (owner, changes) =>
    owner.errors.map(([kind, record, gold, pred], at) => ({ system: owner, at, kind, record, gold, pred, changes }));
  const [own, earlier] = [errorsOf(system, [""]), system.isBaseline ? [] : errorsOf(baseline, [])];
  for (const [change, numbers] of Object.entries(system.changes)) {
    const errors = IN_BASELINE.includes(change) ? earlier : own;
    for (const at of numbers) if (at < errors.length) errors[at].changes = [...errors[at].changes, change];
  }
  const errors = own.concat(earlier.filter((error) => error.changes.length));
  const eachLabel = (side, add) => side?.[3].forEach((span) => add(strings[span[1]]));
  const menus = [
    menuOf("change", errors, (error, add) => error.changes.forEach(add)),
    menuOf("kind", errors, (error, add) => add(strings[error.kind])),
    menuOf("label", errors, (error, add) => [eachLabel(error.gold, add), eachLabel(error.pred, add)]),
    ...Object.keys(system.slices).map((key) =>
      menuOf(`by.${key}`, errors, (error, add) => add(strings[error.system.slices[key][error.at]])),
    ),
  ];
  return { errors, menus };
}

// A side's spans are searched as one text too, so that a word is found however it was cut.
function textTest(query, onlyInSpans) {
  foldedStrings ??= strings.map(fold);
  const found = foldedStrings.map((text) => text.includes(query));
  const noText = strings.indexOf(null);
  const isFound = (span) => found[span[0]];
  const inJoined = (spans) => spans.reduce((text, span) => text + foldedStrings[span[0]], "").includes(query);
  const inSide = (side) => {
    if (!side) return false;
    const [context, spans] = [side[0], side[3]];
    if (found[context] && !onlyInSpans) return true;
    const mayBeCut = spans.length > 1 && (found[context] || context === noText);
    return spans.some(isFound) || (mayBeCut && inJoined(spans));
  };
  return (error) => inSide(error.gold) || inSide(error.pred);
}

function markFailures(states, { numbers, choices, starts }, number, chosen) {
  const wanted = numbers.get(chosen) ?? -1;
  for (let error = 0; error < states.length; error++) {
    let at = starts[error];
    while (at < starts[error + 1] && choices[at] !== wanted) at++;
    if (at === starts[error + 1]) states[error] = states[error] === PASSES ? number : IS_OUT;
  }
}

// A menu counts the errors that pass all the other filters.
function countChoices(states, { numbers, choices, starts }, number) {
  const counts = new Int32Array(numbers.size);
  for (let error = 0; error < states.length; error++) {
    if (states[error] !== PASSES && states[error] !== number) continue;
    for (let at = starts[error]; at < starts[error + 1]; at++) counts[choices[at]]++;
  }
  return new Map([...numbers].map(([choice, own]) => [choice, counts[own]]).filter(([, count]) => count));
}

function filtered(system, view) {
  const { errors, menus } = (system.pool ??= poolOf(system));
  const states = new Int8Array(errors.length);
  const keepIf = (test) => {
    for (let at = 0; at < errors.length; at++) if (!test(errors[at])) states[at] = IS_OUT;
  };
  if (view.record) keepIf((error) => error.record === Number(view.record));
  if (fold(view.text)) keepIf(textTest(fold(view.text), view.in === "spans"));
  const chosen = { change: "", ...view };
  menus.forEach((menu, at) => menu.name in chosen && markFailures(states, menu, at + 1, chosen[menu.name]));
  return {
    matching: errors.filter((_, at) => states[at] === PASSES),
    counts: menus.map((menu, at) => [menu.name, countChoices(states, menu, at + 1)]),
  };
}
