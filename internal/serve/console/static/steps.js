// The running request, or else the last one.
import { call } from "./api.js";
import { $, attempt, clock, h, outcome, say, sentence } from "./dom.js";
import { fetchLabel, labelOf } from "./labels.js";
import { endingOf } from "./runs.js";
import { trialsOf } from "./show.js";

const keptLines = 1000;
const tones = {
  met: "good",
  unmet: "bad",
  WARNING: "bad",
  "not done": "bad",
  recover: "warn",
  camera: "warn",
  "would send": "ask",
  you: "ask",
};
// The heading and the ending say these.
const elsewhere = /^(goal|record|answers|tokens|taught|VERIFIED|FAILED|UNKNOWN|IMPOSSIBLE)$/;

let shown;
let ended;
// The status may be a moment behind its events, so those wait here for their request.
let waiting = [];
// The list follows the newest line, unless the person has scrolled up.
let following = true;
let handled = false;

// A manual: model's folder means nothing to whoever answers here.
const short = (text) => text.replace(/^manual:\S+?(?=: |$)/, "manual");

function line(event) {
  const topic = event.type === "answered" ? "you" : event.topic;
  const seconds = (new Date(event.time) - new Date(shown.started)) / 1000;
  const className = topic.startsWith("step ") ? "step" : (tones[topic] ?? "");
  return h("li", { className }, h("b", {}, topic), h("span", {}, short(event.text)), h("time", {}, clock(seconds)));
}

function addLines(events) {
  const list = $("#steps");
  const said = (event) =>
    (event.type === "answered" && !["manual", "show"].includes(event.topic)) || (event.type === "line" && !elsewhere.test(event.topic));
  const lines = [...waiting, ...events].filter(said);
  const ours = lines.findLastIndex((event) => event.request === shown?.id);
  waiting = lines.slice(ours + 1).slice(-keptLines);
  list.append(...lines.filter((event) => event.request === shown?.id).map(line));
  while (list.children.length > keptLines) list.firstChild.remove();
}

function showEnding(request) {
  const dry = !request.armed && !request.error && request.reason?.includes("--arm");
  const reason = dry ? "Nothing was sent. Arm, and run it again to let the robot move." : sentence(request.reason ?? "");
  const [word, tone] = request.state === "finished" && request.error ? [request.verdict, request.verdict] : endingOf(request);
  const warning = request.warning && outcome("bad", "warning", sentence(request.warning));
  const label = request.run && !request.show && labelOf(request.run);
  $("#ending").replaceChildren(...[warning, outcome(tone, word, reason), request.taught && trialsOf(request), label].filter(Boolean));
  if (label) fetchLabel(request.run);
}

export function showRun(status, events) {
  const request = status.running ?? status.last;
  if (request?.id !== shown?.id) {
    $("#steps").replaceChildren();
    [following, handled] = [true, false];
  }
  shown = request;
  addLines(events);
  $("#live").classList.toggle("showing", !!status.running?.show);
  $("#cancel").hidden = !status.running;
  $("#ending").hidden = !request || !!status.running;
  $("#thinking").hidden = !status.thinking || !!status.question;
  say($("#thinking"), `Waiting for ${short(status.thinking ?? "")}…`);
  say($("#run-goal"), request?.goal ?? "No run yet");
  const seconds = request && (new Date(request.ended ?? status.time) - new Date(request.started)) / 1000;
  say(
    $("#run-state"),
    request ? `${sentence(request.state)} · ${request.armed ? "armed" : "dry run"} · ${clock(seconds)}` : "Ready for a goal or a task",
  );
  if (request?.ended && ended !== (ended = `${request.id} ${request.verdict}`)) showEnding(request);
  if (following) $("#steps").scrollTop = $("#steps").scrollHeight;
}

$("#steps").onscroll = ({ target: list }) => {
  following = !handled || list.scrollHeight - list.scrollTop - list.clientHeight < 24;
};
// A change of layout scrolls it too.
for (const type of ["wheel", "pointerdown", "keydown"]) $("#steps").addEventListener(type, () => (handled = true), { passive: true });
$("#cancel").onclick = () => attempt($("#cancel"), null, () => call("POST", `requests/${shown.id}/cancel`));
