// Past runs, and their labels.
import { call } from "./api.js";
import { $, attempt, clock, h, notice, say, sentence } from "./dom.js";

let listed = [];
let running;
// The labels that this page knows, by run, and the controls that show them.
const labels = new Map();

function paint(controls) {
  const label = labels.get(controls.dataset.run);
  controls.classList.toggle("labelled", !!label);
  for (const button of controls.querySelectorAll("button")) button.ariaPressed = button.value === label?.outcome;
  const note = controls.querySelector("input");
  if (label && note !== document.activeElement) note.value = label.note;
}

// labelOf is for what the person saw, whatever the verdict was.
export function labelOf(run) {
  const path = `runs/${encodeURIComponent(run)}`;
  const problem = h("p", { className: "problem" });
  const note = h("input", { placeholder: "A note on this trial", ariaLabel: "Note", maxLength: 2000 });
  // One after another, so that a note which is left by a click does not overtake that click.
  let storing = Promise.resolve();
  const store = (outcome) => {
    const text = note.value;
    storing = storing.then(() =>
      attempt({}, problem, async () => {
        labels.set(run, await call("PUT", `${path}/label`, { outcome: outcome ?? labels.get(run).outcome, note: text }));
        document.querySelectorAll(".label").forEach(paint);
        tally();
      }),
    );
  };
  note.onchange = () => labels.has(run) && store();
  const button = (outcome) => h("button", { className: outcome, value: outcome, title: `I saw a ${outcome}`, onclick: () => store(outcome) }, sentence(outcome));
  const report = h("a", { className: "button", href: `v1/${path}/report`, target: "_blank", rel: "noopener" }, "Report");
  const controls = h("div", { className: "label" }, button("success"), button("failure"), report, note, problem);
  controls.dataset.run = run;
  paint(controls);
  return controls;
}

function tally() {
  const count = (outcome) => listed.filter((run) => labels.get(run.name)?.outcome === outcome).length;
  const [good, bad] = [count("success"), count("failure")];
  say($("#tally"), listed.length ? `${good} success · ${bad} failure · ${listed.length - good - bad} unlabelled` : "");
}

function row(run) {
  const state = run.verdict || (run.name === running ? "running" : "cut short");
  const time = run.time && new Date(run.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const facts = [time, clock(run.seconds), `${run.steps} step${run.steps === 1 ? "" : "s"}`, !run.armed && "dry run"].filter(Boolean).join(" · ");
  const about = h("div", {}, h("h3", {}, run.goal || run.name), h("p", {}, sentence(run.reason)), h("p", { className: "quiet", title: run.name }, facts));
  return h("li", { className: "card" }, h("span", { className: `pill ${state}` }, state), about, labelOf(run.name));
}

async function load(before) {
  const page = await call("GET", `runs?before=${encodeURIComponent(before)}`);
  for (const run of page.runs) if (run.label) labels.set(run.name, run.label);
  listed = before ? [...listed, ...page.runs] : page.runs;
  $("#run-list")[before ? "append" : "replaceChildren"](...page.runs.map(row));
  $("#older").hidden = !page.more;
  tally();
}

export function listRuns(status) {
  running = status.running?.run;
  load("").catch((error) => notice(error.message));
}

$("#older").onclick = () => attempt($("#older"), null, () => load(listed.at(-1).name));
