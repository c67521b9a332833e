// A run's label is what the person saw, whatever the verdict was. The outcome and the note are sent apart, so neither erases the other.
import { call } from "./api.js";
import { $, attempt, h, say, sentence } from "./dom.js";
import { draft, keepDraft } from "./drafts.js";

const labels = new Map();
const pathOf = (run) => `runs/${encodeURIComponent(run)}`;
const controlsOf = (run) => [...document.querySelectorAll(".label")].filter((controls) => controls.dataset.run === run);
// By run, the notes that the daemon does not have yet.
const unsent = () => draft("notes") ?? {};
let sending = false;

function paint(controls) {
  const { run } = controls.dataset;
  const label = labels.get(run);
  for (const button of controls.querySelectorAll("button")) {
    button.ariaPressed = button.value === label?.outcome;
    button.disabled = !labels.has(run);
  }
  const [note, text] = [controls.querySelector("input"), unsent()[run] ?? label?.note ?? ""];
  note.disabled = !labels.has(run);
  if (note.value.trim() !== text.trim()) note.value = text;
}

export function know(run, label) {
  labels.set(run, label);
  controlsOf(run).forEach(paint);
}

// A later answer may overtake an earlier one, so the calls about labels take turns.
let turn = Promise.resolve();
const inTurn = (work) => (turn = turn.then(work, work));

export const fetchLabel = (run) =>
  controlsOf(run).length && inTurn(async () => know(run, (await call("GET", pathOf(run))).label)).catch(() => {});

// sendNotes is also called at each poll, for what could not be sent before.
export async function sendNotes() {
  for (let run; !sending && (run = Object.keys(unsent())[0]);) {
    const note = unsent()[run];
    sending = true;
    const failure = await inTurn(async () => void labels.set(run, await call("PUT", `${pathOf(run)}/label`, { note }))).catch(
      (error) => error,
    );
    sending = false;
    for (const controls of controlsOf(run))
      say(controls.querySelector(".problem"), failure ? `The note is not stored yet: ${failure.message}` : "");
    if (failure && failure.code !== "not_found") return;
    if (unsent()[run] === note) keepDraft("notes", { ...unsent(), [run]: undefined });
    controlsOf(run).forEach(paint);
  }
}

export function labelOf(run) {
  const problem = h("p", { className: "problem" });
  const note = h("input", { placeholder: "A note on this run", ariaLabel: "Note", maxLength: 2000 });
  note.oninput = () => {
    keepDraft("notes", { ...unsent(), [run]: note.value });
    sendNotes();
  };
  const give = async (outcome) => know(run, await call("PUT", `${pathOf(run)}/label`, { outcome }));
  const button = (outcome) => {
    const onclick = () => attempt({}, problem, () => inTurn(() => give(labels.get(run)?.outcome === outcome ? "" : outcome)));
    return h(
      "button",
      { className: outcome, value: outcome, title: `I saw a ${outcome}. Press again to take that off.`, onclick },
      sentence(outcome),
    );
  };
  const report = h("a", { className: "button", href: `v1/${pathOf(run)}/report`, target: "_blank", rel: "noopener" }, "Report");
  const controls = h("div", { className: "label" }, button("success"), button("failure"), report, note, problem);
  controls.dataset.run = run;
  paint(controls);
  return controls;
}

export async function showTally() {
  const { success, failure, unlabelled, uncounted } = await call("GET", "tally");
  const counts = `${success} success · ${failure} failure · ${unlabelled} unlabelled${uncounted ? ` · ${uncounted} not counted` : ""}`;
  say($("#tally"), success + failure + unlabelled + uncounted ? counts : "");
}
