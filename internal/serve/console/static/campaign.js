// A campaign's progress.
import { $, h, say } from "./dom.js";

const phases = {
  starting: "Starting",
  reset: "Resetting",
  running: "Running",
  truth: "Taking the truth",
  paused: "Paused",
  finished: "Finished",
};
let shownCounts;

export function showCampaign(campaign) {
  $("#campaign").hidden = !campaign;
  document.body.classList.toggle("campaign", !!campaign);
  if (!campaign) return;
  const { name, done, total, phase, goal, condition, conditions = [], blind } = campaign;
  say($("#campaign b"), `${name}: ${done} of ${total} trials`);
  say($("#campaign-now"), [phases[phase], goal, condition].filter(Boolean).join(" · "));
  Object.assign($("#campaign progress"), { max: total, value: done });
  const counts = blind
    ? ["Verdicts and conditions are kept back until the end."]
    : conditions.map((c) => `${c.name}: ${c.successes} of ${c.trials} succeeded`);
  if (shownCounts !== (shownCounts = JSON.stringify(counts)))
    $("#campaign ul").replaceChildren(...counts.map((text) => h("li", {}, text)));
}
