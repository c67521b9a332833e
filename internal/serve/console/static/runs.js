// Past runs.
import { call } from "./api.js";
import { $, attempt, clock, h, notice, outcome, plural, sentence } from "./dom.js";
import { know, labelOf, showTally } from "./labels.js";

let listed = [];

// endingOf gives the word for how a run or a request ended, and its tone.
export function endingOf(run) {
  if (run.state !== "finished") return [run.state, run.state];
  if (!run.verdict) return ["kept back", ""];
  if (run.show) return ["shown", "ask"];
  if (!run.armed && run.verdict === "unknown") return ["dry run", "ask"];
  return [run.verdict, run.verdict];
}

function row(run) {
  const [word, tone] = endingOf(run);
  const time = run.time && new Date(run.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const facts = [time, clock(run.seconds), plural(run.steps, "step"), (!run.armed || run.show) && "not counted"]
    .filter(Boolean)
    .join(" · ");
  const reason = run.reason || (run.state === "interrupted" ? "tci ended during this run, which is not resumed" : "");
  const warning = run.warning && outcome("bad", "warning", sentence(run.warning));
  const about = h(
    "div",
    {},
    h("h3", {}, run.goal || run.name),
    h("p", {}, sentence(reason)),
    warning,
    h("p", { className: "quiet", title: run.name }, facts),
  );
  // A row that is there already keeps its label's controls, in which someone may be typing.
  const old = [...$("#run-list").children].find((item) => item.dataset.run === run.name);
  const item = old ?? h("li", { className: "card" }, h("span"), h("div"), labelOf(run.name));
  item.dataset.run = run.name;
  item.children[0].replaceWith(h("span", { className: `pill ${tone}` }, word));
  item.children[1].replaceWith(about);
  return item;
}

async function load(before) {
  const page = await call("GET", `runs?before=${encodeURIComponent(before)}`);
  const [list, rows] = [$("#run-list"), page.runs.map(row)];
  listed = before ? [...listed, ...page.runs] : page.runs;
  if (before) list.append(...rows);
  else {
    for (const item of [...list.children]) if (!rows.includes(item)) item.remove();
    rows.forEach((item, i) => list.children[i] === item || list.insertBefore(item, list.children[i] ?? null));
  }
  for (const run of page.runs) know(run.name, run.label);
  $("#older").hidden = !page.more;
  await showTally();
}

export const listRuns = () => load("").catch((error) => notice(error.message));

$("#older").onclick = () => attempt($("#older"), null, () => load(listed.at(-1).name));
