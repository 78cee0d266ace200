// The selector's arithmetic. It follows report/selector.py and stats/, and a test compares them.

const DATA = JSON.parse(document.getElementById("data").textContent);
const TRACKS = ["site", "building", "climate", "regulation"];
const MEASURES = new Map(DATA.measures);
const ALPHA = 0.05;
const Z = 1.959963984540054;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (first, second) => sum(first.map((value, i) => value * second[i]));
const points = (share) => (100 * share).toFixed(1);
const percent = (share) => `${points(share)}%`;
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const say = (sentence, values) => DATA.sentences[sentence].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const familyWeight = (profile, family) => (Object.hasOwn(profile.families, family) ? profile.families[family] : 1);

function variance(values) {
  const mean = sum(values) / values.length;
  return sum(values.map((value) => (value - mean) ** 2)) / values.length;
}

function integral(of, start, end) {
  const steps = 600;
  let total = 0;
  for (let i = 0; i <= steps; i++) total += (i % steps === 0 ? 1 : 2 + 2 * (i % 2)) * of(start + ((end - start) * i) / steps);
  return (total * (end - start)) / steps / 3;
}

// The chance that Student's t is further from 0 than `t`. With t = sqrt(freedom) / tan(angle), its
// density is a power of the angle's sine.
function tails(t, freedom) {
  const area = (end) => integral((angle) => Math.sin(angle) ** (freedom - 1), 0, end);
  return area(Math.atan2(Math.sqrt(freedom), t)) / area(Math.PI / 2);
}

function tQuantile(freedom) {
  let [low, high] = [1.9, 13];
  while (high - low > 1e-7) {
    const middle = (low + high) / 2;
    if (tails(middle, freedom) > ALPHA) low = middle;
    else high = middle;
  }
  return low;
}

function wilson(mean, n) {
  const spread = Z ** 2 / n;
  const centre = (mean + spread / 2) / (1 + spread);
  const half = Math.sqrt(spread * mean * (1 - mean) + spread ** 2 / 4) / (1 + spread);
  return { mean, low: Math.max(Math.min(centre - half, mean), 0), high: Math.min(Math.max(centre + half, mean), 1) };
}

function interval({ mean, deviations, buildings }) {
  const spread = variance(deviations);
  if (buildings < 1 + 1e-9 || mean <= 0 || mean >= 1 || spread < 1e-12) return wilson(mean, buildings);
  const t = tQuantile(Math.max(buildings - 1, 1));
  const { low, high } = wilson(mean, ((mean * (1 - mean)) / spread) * (Z / t) ** 2);
  const unseen = 1 - wilson(1, buildings).low;
  return { mean, low: Math.min(low, mean * (1 - unseen)), high: Math.max(high, mean + (1 - mean) * unseen) };
}

function pValue(first, second) {
  const gap = Math.abs(first.mean - second.mean);
  const spread = variance(first.deviations.map((value, i) => value - second.deviations[i]));
  const buildings = Math.min(first.buildings, second.buildings);
  const z = gap / Math.sqrt(Math.max(spread, (3 / Z / buildings) ** 2) + gap ** 2 / buildings);
  return Math.sqrt(2 / Math.PI) * integral((x) => Math.exp(-(x ** 2) / 2), z, z + 8);
}

function shares(families, profile) {
  const inTrack = {};
  for (const [track, family] of families) inTrack[track] = (inTrack[track] ?? 0) + familyWeight(profile, family);
  const weights = families.map(
    ([track, family]) => ((profile.tracks[track] ?? 0) * familyWeight(profile, family)) / (inTrack[track] || 1),
  );
  const total = sum(weights) || 1;
  return weights.map((weight) => weight / total);
}

function contender(entry, profile) {
  const published = entry.replicates;
  published.bytes ??= Int8Array.from(atob(published.deviations), (char) => char.charCodeAt(0));
  const weights = shares(published.families, profile);
  const deviations = new Float64Array(published.bytes.length / weights.length);
  weights.forEach((weight, family) => {
    const [step, start] = [weight * published.steps[family], family * deviations.length];
    for (let i = 0; i < deviations.length; i++) deviations[i] += step * published.bytes[start + i];
  });
  const buildings = 1 / dot(weights, published.overlap.map((row) => dot(row, weights)));
  return { entry, row: entry.row, mean: Math.min(dot(weights, published.means), 1), deviations, buildings };
}

function ranked(entries, profile) {
  const order = entries.map((entry) => contender(entry, profile));
  order.sort((a, b) => Math.round(1e9 * b.mean) - Math.round(1e9 * a.mean) || (a.row < b.row ? -1 : 1));
  const pairs = order.flatMap((better, i) => order.slice(i + 1).map((worse) => ({ better, worse, p: pValue(better, worse) })));
  pairs.sort((a, b) => a.p - b.p);
  const firstToFall = pairs.findIndex((pair, step) => pair.p >= ALPHA / (pairs.length - step));
  const beats = firstToFall < 0 ? pairs : pairs.slice(0, firstToFall);
  let band = 1;
  for (const one of order) {
    const above = beats.filter((pair) => pair.worse === one).map((pair) => pair.better);
    const below = beats.filter((pair) => pair.better === one).map((pair) => pair.worse);
    if (above.some((other) => other.band === band)) band++;
    one.band = band;
    one.ranks = [1 + above.length, order.length - below.length];
    one.tiedWith = order.filter((other) => ![one, ...above, ...below].includes(other));
    one.score = interval(one);
  }
  return order;
}

function* reasons(entry, profile) {
  if (entry.unranked) return yield entry.unranked;
  if (!shares(entry.replicates.families, profile).some(Boolean)) yield say("no_weight");
  const limits = profile.constraints;
  for (const [most, value, unknown, over] of [
    [limits.max_cost_usd_per_1000, entry.spending.cost_usd_per_1000, "no_cost", "too_dear"],
    [limits.max_latency_s, entry.spending.median_latency_s, "no_latency", "too_slow"],
  ]) {
    if (most !== null && value === null) yield say(unknown);
    else if (most !== null && value > most) yield say(over, { value: value.toFixed(2), most: most.toFixed(2) });
  }
  for (const ability of ["vision", "tools", "on_premises"]) {
    const has = DATA.rows[entry.row].facts[ability];
    if (limits[ability] && !has) yield say(`${ability}_${has === null ? "unstated" : "false"}`);
  }
  for (const gate of profile.gates) {
    const [measure, [low, high]] = [MEASURES.get(gate.on), entry.scores[gate.on] ?? []];
    if (low === undefined) yield say("gate_unmeasured", { measure });
    else if (low < gate.at_least) {
      const values = { measure, low: percent(low), high: percent(high), least: percent(gate.at_least) };
      yield say(high < gate.at_least ? "gate_failed" : "gate_unproven", values);
    }
  }
}

function verdict(choices) {
  const names = (some) => some.map((choice) => DATA.rows[choice.row].name).join(", ");
  const top = choices.filter((choice) => choice.band === 1);
  if (choices.length < 2) return top.length ? say("one_left", { name: names(top) }) : say("none_left");
  if (top.length === 1) {
    const others = names(top[0].tiedWith);
    return say(others ? "narrow_lead" : "clear_lead", { name: names(top), others });
  }
  const tied = say("tied_lead", { count: top.length, names: names(top) });
  const cost = (choice) => choice.entry.spending.cost_usd_per_1000;
  if (top.some((choice) => cost(choice) === null)) return tied;
  return `${tied} ${say("cheapest", { name: names([top.reduce((a, b) => (cost(b) < cost(a) ? b : a))]) })}`;
}

function shortlist(board, profile) {
  const judged = board.entries.map((entry) => [entry, [...reasons(entry, profile)]]);
  const choices = ranked(judged.filter(([, why]) => !why.length).map(([entry]) => entry), profile);
  const wasRun = (track) => board.entries.some((entry) => `track:${track}` in entry.scores);
  return {
    choices,
    out: [
      ...judged.filter(([, why]) => why.length).map(([entry, why]) => [entry.row, why]),
      ...board.not_run.map((row) => [row, [say("not_run")]]),
    ],
    notes: TRACKS.filter((track) => profile.tracks[track] && !wasRun(track)).map((track) =>
      say("track_not_run", { track: capitalised(track) }),
    ),
    verdict: verdict(choices),
  };
}
