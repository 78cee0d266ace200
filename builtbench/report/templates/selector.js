// The selector's form and its shortlist. Text from logs and profiles is only ever set as text.

const byId = (id) => document.getElementById(id);
const each = (selector) => [...byId("profile").querySelectorAll(selector)];
let profile;

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function nameOf(row) {
  const link = element("a", { href: `#${row}` }, DATA.rows[row].name);
  return DATA.rows[row].is_baseline ? [link, " ", element("span", { class: "tag" }, "baseline")] : [link];
}

function line({ row, band, ranks, score, entry }) {
  const { cost_usd_per_1000: cost, median_latency_s: latency } = entry.spending;
  const shown = (value, digits) => value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  const style = `--low:${score.low};--mean:${score.mean};--high:${score.high}`;
  return element(
    "tr",
    { "data-row": row, class: band === 1 ? "first" : "" },
    element("td", { class: "rank" }, [...new Set(ranks)].join("–")),
    element("th", { scope: "row" }, ...nameOf(row)),
    element("td", { class: "graph" }, element("span", { class: "plot", "aria-hidden": true, style })),
    element(
      "td",
      { class: "num score" },
      element("b", {}, points(score.mean)),
      " ",
      element("span", { class: "range" }, `${points(score.low)}–${points(score.high)}`),
    ),
    element("td", { class: "num fact", "data-label": "Per 1,000" }, cost === null ? "–" : `$${shown(cost, 2)}`),
    element("td", { class: "num fact", "data-label": "Latency" }, latency === null ? "–" : `${shown(latency, 1)}\u00a0s`),
  );
}

function showShortlist() {
  const board = boardOf(profile);
  const { choices, out, notes, verdict } = shortlist(board, profile);
  const bands = [...new Set(choices.map((choice) => choice.band))].map((band) => {
    const members = choices.filter((choice) => choice.band === band);
    const tied = members.length > 1 ? [" ", element("span", {}, `${members.length} tied`)] : [];
    const heading = element("th", { colspan: 6, scope: "rowgroup" }, `Band ${band}`, ...tied);
    return element("tbody", {}, element("tr", { class: "band" }, heading), ...members.map(line));
  });
  byId("shortlist").replaceChildren(byId("shortlist").tHead, ...bands);
  byId("shortlist").hidden = !choices.length;
  byId("shortlist-for").textContent = profile.name;
  byId("shortlist-notes").textContent = notes.join(" ");
  byId("verdict").textContent = verdict;
  byId("out-panel").hidden = !out.length;
  byId("out").replaceChildren(
    ...out.flatMap(([row, why]) => [
      element("dt", { "data-row": row }, ...nameOf(row)),
      ...why.map((reason) => element("dd", {}, reason)),
    ]),
  );
  for (const note of document.querySelectorAll("[data-scope]")) note.hidden = DATA.boards[note.dataset.scope] !== board;
}

function addGate({ on, at_least }) {
  const gate = byId("gate").content.firstElementChild.cloneNode(true);
  const options = DATA.measures.map(([key, words]) => new Option(capitalised(words.replace(/^the /, "")), key, false, key === on));
  gate.querySelector("select").append(...options);
  gate.querySelector("input").value = Number((100 * at_least).toPrecision(12));
  gate.querySelector("button").onclick = () => {
    gate.remove();
    byId("add-gate").focus();
    readForm();
  };
  byId("gates").append(gate);
  return gate;
}

function fillForm(given) {
  profile = structuredClone(given);
  const board = boardOf(profile);
  Object.assign(profile, { item_set: board.item_set, tier: board.tier });
  byId("board").value = DATA.boards.indexOf(board);
  byId("profile-name").value = profile.name;
  const weightOf = ({ dataset }) => (dataset.track ? (profile.tracks[dataset.track] ?? 0) : familyWeight(profile, dataset.family));
  for (const sliders of [each("[data-track]"), each("[data-family]")]) {
    const most = Math.ceil(Math.max(5, ...sliders.map(weightOf)));
    const step = sliders.map(weightOf).every(Number.isInteger) ? 1 : 0.01;
    for (const slider of sliders) {
      Object.assign(slider, { max: most, step, value: weightOf(slider) });
      slider.nextElementSibling.value = weightOf(slider);
    }
  }
  for (const input of each("[data-limit]")) input.value = profile.constraints[input.dataset.limit] ?? "";
  for (const box of each("[data-needs]")) box.checked = profile.constraints[box.dataset.needs];
  byId("gates").replaceChildren();
  profile.gates.forEach(addGate);
  byId("problem").textContent = "";
  showShortlist();
}

// Only the slider that moved is read, since a slider rounds a weight that came from a file.
function readForm(moved) {
  if (moved?.type === "range") {
    const { track, family } = moved.dataset;
    profile[track ? "tracks" : "families"][track ?? family] = moved.nextElementSibling.value = moved.valueAsNumber;
  }
  const number = (input, most) => (input.value === "" ? null : Math.min(Math.max(input.valueAsNumber, 0), most));
  const { item_set, tier } = DATA.boards[byId("board").value];
  Object.assign(profile, { item_set, tier, name: byId("profile-name").value });
  for (const input of each("[data-limit]")) profile.constraints[input.dataset.limit] = number(input, 1e9);
  for (const box of each("[data-needs]")) profile.constraints[box.dataset.needs] = box.checked;
  profile.gates = each(".gate").map((gate) => ({
    on: gate.querySelector("select").value,
    at_least: Number((number(gate.querySelector("input"), 100) / 100).toPrecision(12)),
  }));
  showShortlist();
}

function saveProfile() {
  const text = `${JSON.stringify(profile, null, 2)}\n`;
  try {
    readProfile(text);
  } catch (error) {
    byId("problem").textContent = `Not saved. ${error.message}.`;
    return;
  }
  byId("problem").textContent = "";
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: "profile.json" }).click();
}

async function loadProfile() {
  const [file] = byId("file").files;
  try {
    if (file.size > MAX_PROFILE_BYTES) throw new Error(`larger than the limit of ${MAX_PROFILE_BYTES} bytes`);
    fillForm(readProfile(await file.text()));
    byId("preset").selectedIndex = -1;
  } catch (error) {
    byId("problem").textContent = `${file.name} was not loaded. ${error.message}.`;
  }
  byId("file").value = "";
}

if (DATA.boards.length) {
  byId("preset").append(...DATA.presets.map((preset, i) => new Option(preset.name, i)));
  byId("profile").onsubmit = (event) => event.preventDefault();
  byId("profile").oninput = ({ target }) => {
    if (target.id === "preset") {
      const preset = DATA.presets[target.value];
      fillForm(preset.tier || preset.item_set ? preset : { ...preset, item_set: profile.item_set, tier: profile.tier });
    } else if (target.id !== "file") readForm(target);
  };
  byId("add-gate").onclick = () => {
    addGate({ on: "overall", at_least: 0.5 }).querySelector("select").focus();
    readForm();
  };
  byId("save").onclick = saveProfile;
  byId("load").onclick = () => byId("file").click();
  byId("file").onchange = loadProfile;
  byId("print").onclick = () => print();
  fillForm(DATA.presets[0]);
}
