import { call } from "./api.js";
import { $, h, say, sentence } from "./dom.js";
import { keepDraft, remembered } from "./drafts.js";

let armed = false;
let sending = false;
// An order that got no answer keeps its id, so that sending it again cannot run it twice.
let unanswered;

export function showComposer(status) {
  armed = status.armed;
  say($("#start"), armed ? "Run" : "Dry run");
  $("#start").disabled = sending || !!status.running;
  $("#confirm").disabled = status.confirm;
  $("#confirm").checked ||= status.confirm;
}

export async function listTasks() {
  const { tasks } = await call("GET", "tasks").catch(() => ({ tasks: [] }));
  const chosen = $("#task").value;
  const option = ({ name, goal }) => h("option", { value: name, selected: name === chosen }, `${name}: ${goal ?? "has an error"}`);
  $("#task").replaceChildren(h("option", { value: "" }, "Or choose a task file…"), ...tasks.map(option));
  $("#task").hidden = !tasks.length;
}

const isTask = (text) => /(^|[\n{,])\s*"?steps"?\s*:/.test(text);

function order() {
  const text = $("#goal").value;
  const what = $("#task").value ? { task_name: $("#task").value } : isTask(text) ? { task: text } : { goal: text };
  return { ...what, confirm: $("#confirm").checked };
}

// submit starts a request. What the page showed holds, even if someone else has armed since.
export async function submit(given) {
  const wanted = { ...given, dry_run: !armed };
  const text = JSON.stringify(wanted);
  if (unanswered?.text !== text) unanswered = { text, id: `console-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}` };
  await call("POST", "requests", { ...wanted, id: unanswered.id });
  unanswered = undefined;
}

async function start(event) {
  event.preventDefault();
  if (sending || $("#start").disabled) return;
  if (!$("#task").value && !$("#goal").value.trim()) return say($("#compose .problem"), "Say what to do first.");
  sending = $("#start").disabled = true;
  say($("#compose .problem"), "");
  try {
    await submit(order());
  } catch (error) {
    say($("#compose .problem"), sentence(error.message));
  }
  sending = false;
}

remembered("goal", $("#goal"));
$("#compose").onsubmit = start;
$("#goal").oninput = () => ($("#task").value = "");
$("#task").onchange = () => keepDraft("goal", ($("#goal").value = ""));
$("#goal").onkeydown = (event) => {
  const lines = $("#goal").value.includes("\n") || /^\s*(version|goal)\s*:/.test($("#goal").value);
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing && (!lines || event.ctrlKey || event.metaKey)) start(event);
};
