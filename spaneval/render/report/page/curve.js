// The curves: the pointer, the slider, or a wanted precision or recall chooses a threshold.

const CHART = { width: 170, height: 100 }; // in the units of the SVG

// As Python prints it: an exact tie, which only an odd number of eighths can be, goes to the even digit.
function percent(share) {
  const points = 100 * share;
  return ((points * 8) % 2 === 1 ? Math.round(points * 50) / 50 : points).toFixed(2);
}

function pointsOf({ gold, thresholds, pred, tp }) {
  const ratio = (part, whole) => (whole ? part / whole : 0);
  return thresholds.map((threshold, at) => {
    const [precision, recall, f1] = [ratio(tp[at], pred[at]), ratio(tp[at], gold), ratio(2 * tp[at], gold + pred[at])];
    return { at, threshold, precision, recall, f1, x: CHART.width * recall, y: CHART.height * (1 - precision) };
  });
}

// A tie goes to the higher threshold, which comes first.
const highest = (points, merit) => points.reduce((best, one) => (merit(one) > merit(best) ? one : best), points[0]);

// As `Sweep.target` chooses: the highest recall at a precision, the reverse, or the highest F1 at both.
function targetOf(points, precision, recall) {
  const reached = points.filter((point) => point.precision >= (precision ?? 0) && point.recall >= (recall ?? 0));
  if (precision !== null) return highest(reached, (point) => (recall === null ? point.recall : point.f1));
  const most = highest(reached, (point) => point.precision)?.precision;
  return highest(reached.filter((point) => point.precision === most), (point) => point.recall);
}

// 90, 90% and 0.9 are the same. It is null if nothing is typed, and NaN if that is no percentage.
function wantedShare(typed) {
  const [, digits, sign] = typed.normalize("NFKC").trim().replace(",", ".").match(/^(\d+\.?\d*|\.\d+) *(%?)$/) ?? [];
  const share = sign || Number(digits) > 1 ? Number(`${digits}e-2`) : Number(digits);
  return typed.trim() ? (share <= 1 ? share : NaN) : null;
}

// The steps that average precision sums. Points too close to tell apart are drawn once.
function pathOf(points) {
  const steps = new Set(points.map(({ x, y }) => `V${y.toFixed(1)}H${x.toFixed(1)}`));
  return `M0 ${points[0]?.y.toFixed(1) ?? CHART.height}${[...steps].join("")}`;
}

function setUpCurve(card) {
  const { curves } = systems[card.closest("[data-system]").dataset.system];
  const part = (name) => card.querySelector(`.${name}`);
  const [chart, slider, labels] = [part("curve"), part("slider"), part("labels")];
  let [points, chosen] = [[], null]; // `chosen` is the point that stays when the pointer leaves

  function show(point, reason = "") {
    for (const name of ["precision", "recall", "f1"]) part(name).textContent = point ? percent(point[name]) : "–";
    part("threshold").textContent = point?.threshold ?? "none";
    part("reason").textContent = reason;
    part("dot").style.display = point ? "" : "none";
    if (!point) return;
    part("dot").setAttribute("transform", `translate(${point.x} ${point.y})`);
    slider.value = point.at;
    const scores = `precision ${percent(point.precision)}, recall ${percent(point.recall)}, F1 ${percent(point.f1)}`;
    slider.setAttribute("aria-valuetext", `threshold ${point.threshold}: ${scores}`);
  }

  function answer() {
    const wanted = Object.fromEntries(["precision", "recall"].map((name) => [name, wantedShare(part(`least-${name}`).value)]));
    const asked = Object.entries(wanted).filter(([, share]) => share !== null);
    if (!points.length) return [null, "This label was never predicted."];
    if (!asked.length) return [highest(points, (point) => point.f1), "This threshold has the best F1."];
    if (asked.some(([, share]) => Number.isNaN(share))) return [null, "Type a percentage, such as 90."];
    const phrase = asked.map(([name, share]) => `${name} ≥ ${Number((100 * share).toPrecision(10))}%`).join(" and ");
    const target = targetOf(points, wanted.precision, wanted.recall);
    if (target) return [target, `This is the best threshold with ${phrase}.`];
    const most = (name) => percent(highest(points, (point) => point[name])[name]);
    return [null, `No threshold gives ${phrase}: precision reaches ${most("precision")}% at most, and recall ${most("recall")}%.`];
  }

  function choose(choice) {
    chosen = choice;
    show(...chosen);
  }

  function chooseByHand(point) {
    part("least-precision").value = part("least-recall").value = "";
    choose([point]);
  }

  function nearest({ clientX, clientY }) {
    const pointer = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM().inverse());
    return highest(points, ({ x, y }) => -((x - pointer.x) ** 2 + (y - pointer.y) ** 2));
  }

  function draw() {
    const curve = curves[labels.selectedIndex];
    points = pointsOf(curve);
    const path = pathOf(points);
    part("line").setAttribute("d", path);
    part("area").setAttribute("d", `${path}V${CHART.height}H0Z`);
    part("average").textContent = percent(curve.averagePrecision);
    Object.assign(slider, { max: points.length - 1, disabled: !points.length });
    choose(answer());
  }

  labels.addEventListener("change", draw);
  slider.addEventListener("input", () => chooseByHand(points[slider.value]));
  part("wanted").addEventListener("input", () => choose(answer()));
  chart.addEventListener("pointermove", (event) => points.length && show(nearest(event)));
  chart.addEventListener("click", (event) => points.length && chooseByHand(nearest(event)));
  chart.addEventListener("pointerleave", () => show(...chosen));
  draw();
}

all(".thresholds").forEach(setUpCurve);
