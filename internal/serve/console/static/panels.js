// The stored panels, and the form of one. It is a draft in this browser until it is stored.
import { call } from "./api.js";
import { $, attempt, h, notice, outcome, plural, say, sentence, twice } from "./dom.js";
import { draft, keepDraft } from "./drafts.js";
import { photoEditor } from "./photos.js";

const pathOf = (name) => `panels/${encodeURIComponent(name)}`;
const pictureURL = (panel, file) => `v1/${pathOf(panel)}/picture?file=${encodeURIComponent(file)}`;
const keyOf = (name) => `panel/${name}`;
const blank = () => ({ name: "", revision: "", place: "", notes: "", screens: [], forbidden: [], goals: [] });
let opened; // The hash of what the view shows.

function card({ name, place, picture, screens, controls, goals, error }) {
  const facts = [place, plural(screens, "photo"), plural(controls, "control"), draft(keyOf(name)) && "changes not stored"]
    .filter(Boolean)
    .join(" · ");
  const remove = twice("Remove", "Remove for good", (button) =>
    attempt(button, null, async () => {
      await call("DELETE", pathOf(name));
      keepDraft(keyOf(name));
      await list();
    }),
  );
  const about = h(
    "div",
    {},
    h("h3", {}, name),
    error ? h("p", { className: "problem" }, error) : h("p", { className: "quiet" }, facts),
    h("p", {}, goals.join(" · ")),
  );
  const open = !error && h("a", { className: "button", href: `#panels/${encodeURIComponent(name)}` }, "Open");
  return h(
    "li",
    { className: "card" },
    picture ? h("img", { src: pictureURL(name, picture), alt: "", loading: "lazy" }) : h("span"),
    about,
    h("div", { className: "row" }, open, remove),
  );
}

async function list() {
  const { panels } = await call("GET", "panels");
  const add = h("a", { className: "button", href: "#panels/" }, draft(keyOf("")) ? "Go on with the new panel" : "New panel");
  $("#panels").replaceChildren(
    h("div", { className: "head" }, h("h2", {}, "Stored panels"), add),
    h("ol", { id: "panel-list" }, ...panels.map(card)),
  );
}

// bound is a field that changes one key of an object.
function bound(caption, object, key, properties = {}, tag = "input") {
  const input = h(tag, { name: key, value: object[key], autocapitalize: "none", ...properties });
  input.oninput = () => (object[key] = input.type === "number" ? Number(input.value) : input.value);
  return h("label", {}, caption, input);
}

function goalRow(goal, stored, remove) {
  const wordings = h("textarea", {
    name: "say",
    rows: 1,
    value: goal.say.join("\n"),
    oninput: () => (goal.say = wordings.value.split("\n")),
  });
  const look = ({ picture, state }) =>
    h(
      "figure",
      {},
      h("img", { src: pictureURL(stored, picture), alt: "", loading: "lazy" }),
      h("figcaption", { className: "quiet" }, state),
    );
  const checks = goal.checks.flatMap((check) => [
    h("p", {}, check.text),
    h("div", { className: "looks" }, ...check.looks.map(look)),
    bound("Seconds it may take", check, "within", { type: "number", step: "any" }),
  ]);
  const routes = goal.routes.map((route) => h("p", { className: "quiet" }, sentence(route)));
  return h(
    "li",
    {},
    h("label", {}, "Goal, one wording a line", wordings),
    ...routes,
    ...checks,
    h("button", { onclick: remove }, "Remove this goal"),
  );
}

// rebased puts the person's version on top of a panel that has changed since, and keeps the photos and goals that were added to it.
function rebased({ panel, base }, fresh) {
  const numberOf = (goal) => fresh.goals.find((other) => other.say[0] === base.goals[goal.was - 1])?.was;
  const goals = panel.goals.filter(numberOf).map((goal) => ({ ...goal, was: numberOf(goal) }));
  goals.push(...fresh.goals.filter((goal) => !base.goals.includes(goal.say[0])));
  return {
    ...panel,
    revision: fresh.revision,
    goals,
    screens: [...panel.screens, ...fresh.screens.filter((screen) => !base.screens.includes(screen.name))],
  };
}

// edit shows the panel that is stored under a name, which is "" for a new one.
async function edit(stored, told) {
  const fresh = stored ? await call("GET", pathOf(stored)) : blank();
  const work = draft(keyOf(stored)) ?? {
    panel: fresh,
    base: { screens: fresh.screens.map((s) => s.name), goals: fresh.goals.map((g) => g.say[0]) },
  };
  const { panel } = work;
  const problem = h("p", { className: "problem" });
  const result = h("div", { id: "stored" }, told);
  const changed = () => {
    keepDraft(keyOf(stored), work);
    result.replaceChildren(h("p", { className: "note" }, "These changes are not stored yet."));
    discard.hidden = false;
  };
  const discard = twice("Discard the changes", "Discard for good", () => {
    keepDraft(keyOf(stored));
    edit(stored).catch((error) => notice(error.message));
  });
  const save = async (version) => {
    if (!panel.name.trim()) throw new Error("give the panel a name");
    const saved = await call("PUT", pathOf(stored || panel.name.trim()), version, { timeout: 90000 }).catch((error) => {
      anyway.hidden = !stored || error.code !== "conflict";
      throw error;
    });
    keepDraft(keyOf(stored));
    history.replaceState(null, "", (opened = `#panels/${encodeURIComponent(saved.panel.name)}`));
    const lines = [...saved.readings, ...saved.warnings].map(sentence).join("\n");
    await edit(saved.panel.name, outcome(saved.warnings.length ? "warn" : "good", "stored", lines));
  };
  const store = h(
    "button",
    { id: "store", className: "primary", onclick: () => attempt(store, problem, () => save(panel)) },
    "Store the panel",
  );
  const anyway = h("button", { hidden: true }, "Store my version over it");
  anyway.onclick = () => attempt(anyway, problem, async () => save(rebased(work, await call("GET", pathOf(stored)))));
  const goals = h("ol", { id: "goal-list" });
  for (const goal of panel.goals) {
    const row = goalRow(goal, stored, () => {
      panel.goals.splice(panel.goals.indexOf(goal), 1);
      row.remove();
      changed();
    });
    goals.append(row);
  }
  const [sheet, parts] = photoEditor(panel, (file) => pictureURL(stored, file), changed, problem);
  const names = h(
    "div",
    { className: "fields" },
    bound("Panel", panel, "name", { placeholder: "microwave" }),
    bound("Place", panel, "place", { placeholder: "optional" }),
  );
  const head = h(
    "div",
    { className: "head" },
    h("h2", {}, stored || "A new panel"),
    h("a", { className: "button", href: "#panels" }, "All panels"),
  );
  const notes = bound("Notes, for a model that plans", panel, "notes", { rows: 1 }, "textarea");
  const lesson = h(
    "div",
    { id: "lesson", className: "card", oninput: changed },
    head,
    names,
    parts,
    goals,
    notes,
    problem,
    result,
    store,
    anyway,
    discard,
  );
  if (!(discard.hidden = !draft(keyOf(stored)))) changed();
  $("#panels").replaceChildren(h("div", { id: "editor" }, sheet, lesson));
  if (told) result.scrollIntoView({ block: "nearest" });
}

export function openPanels() {
  const [, name] = (opened = location.hash).split("/");
  const asked = opened;
  $("#panels").replaceChildren();
  (name === undefined ? list() : edit(decodeURIComponent(name))).catch((error) => {
    if (opened === asked) say($("#panels").appendChild(h("p", { className: "problem" })), sentence(error.message));
  });
}
