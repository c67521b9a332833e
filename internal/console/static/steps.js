// The running request, or else the last one.
import { call } from "./api.js";
import { $, attempt, clock, h, say, sentence } from "./dom.js";
import { labelOf } from "./runs.js";

const keptLines = 1000;
const tones = { met: "good", unmet: "bad", WARNING: "bad", "not done": "bad", recover: "warn", camera: "warn", "would send": "ask", you: "ask" };
// The heading and the ending say these.
const elsewhere = /^(goal|record|answers|tokens|VERIFIED|FAILED|UNKNOWN|IMPOSSIBLE)$/;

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
  const said = (event) => (event.type === "answered" && event.topic !== "manual") || (event.type === "line" && !elsewhere.test(event.topic));
  const lines = [...waiting, ...events].filter(said);
  const ours = lines.findLastIndex((event) => event.request === shown?.id);
  waiting = lines.slice(ours + 1).slice(-keptLines);
  list.append(...lines.filter((event) => event.request === shown?.id).map(line));
  while (list.children.length > keptLines) list.firstChild.remove();
}

function showEnding(request) {
  const word = request.state === "finished" ? request.verdict : request.state;
  const dry = !request.armed && !request.error && request.verdict === "unknown" && request.reason.includes("--arm");
  const reason = dry ? "Nothing was sent. Arm, and run it again to let the robot move." : sentence(request.reason ?? "");
  const outcome = (tone, title, text) => h("p", { className: `outcome ${tone}` }, h("b", {}, title), text);
  $("#ending").replaceChildren(dry ? outcome("ask", "dry run", reason) : outcome(request.verdict, word, reason));
  if (request.warning) $("#ending").append(outcome("bad", "warning", sentence(request.warning)));
  if (request.run) $("#ending").append(labelOf(request.run));
}

export function showRun(status, events) {
  const request = status.running ?? status.last;
  if (request?.id !== shown?.id) {
    $("#steps").replaceChildren();
    [following, handled] = [true, false];
  }
  shown = request;
  addLines(events);
  $("#cancel").hidden = !status.running;
  $("#ending").hidden = !request || !!status.running;
  $("#thinking").hidden = !status.thinking || !!status.question;
  say($("#thinking"), `Waiting for ${short(status.thinking ?? "")}…`);
  say($("#run-goal"), request?.goal ?? "No run yet");
  const seconds = request && (new Date(request.ended ?? status.time) - new Date(request.started)) / 1000;
  say($("#run-state"), request ? `${sentence(request.state)} · ${request.armed ? "armed" : "dry run"} · ${clock(seconds)}` : "Ready for a goal or a task");
  if (request?.ended && ended !== request.id) {
    ended = request.id;
    showEnding(request);
  }
  if (following) $("#steps").scrollTop = $("#steps").scrollHeight;
}

$("#steps").onscroll = ({ target: list }) => {
  following = !handled || list.scrollHeight - list.scrollTop - list.clientHeight < 24;
};
// A change of layout scrolls it too.
for (const type of ["wheel", "pointerdown", "keydown"]) $("#steps").addEventListener(type, () => (handled = true), { passive: true });
$("#cancel").onclick = () => attempt($("#cancel"), null, () => call("POST", `requests/${shown.id}/cancel`));
