// The page's frame: the status, the views, arming and the stop.
import { call, keepToken } from "./api.js";
import { showCampaign } from "./campaign.js";
import { listTasks, showComposer } from "./compose.js";
import { $, attempt, h, notice, say, sentence, sleep } from "./dom.js";
import { fetchLabel, sendNotes, showTally } from "./labels.js";
import { openPanels } from "./panels.js";
import { showQuestion } from "./question.js";
import { listRuns } from "./runs.js";
import { showTeaching } from "./show.js";
import { showRun } from "./steps.js";
import { watch } from "./video.js";

const views = ["live", "runs", "teach", "panels"];
let status; // Undefined until the daemon lets us in.
let latest = 0;
let stops = 0;
let tried = false; // A token was typed, and has not let us in.
let shownParts;

const view = () => views.find((name) => location.hash.split("/")[0] === `#${name}`) ?? "live";

function showView() {
  for (const name of views) {
    $(`#${name}`).hidden = !status || name !== view();
    $(`nav a[href="#${name}"]`).ariaCurrent = name === view();
  }
  if (status) ({ live: listTasks, runs: listRuns, teach: showTeaching, panels: openPanels })[view()](status);
}

function showParts(parts) {
  if (shownParts === (shownParts = JSON.stringify(parts))) return;
  const named = (part) =>
    part.kind === "model" ? part.name.replace(/^manual:.*/, "manual") : part.kind === "robot" && part.ok && part.detail;
  $("#parts").replaceChildren(
    ...parts.map((part) =>
      h("li", { className: part.ok ? "" : "down", title: part.detail }, part.kind, named(part) && h("small", {}, named(part))),
    ),
  );
  const down = parts.filter((part) => !part.ok && part.detail !== "starting");
  const line = ({ kind, detail }) => sentence(detail.startsWith(kind) ? detail : `${kind}: ${detail}`);
  say($("#down"), down.map(line).join("\n"));
  $("#down").hidden = !down.length;
}

// showState is given nothing while the state is not known, and then shows none.
function showState(known) {
  showParts(known?.parts ?? []);
  $("#arm").ariaChecked = !!known?.armed;
  $("#arm").disabled = !known || known.latched;
  say($("#arm span"), !known ? "Not known" : known.armed ? "Armed" : "Disarmed");
  $("#latched").hidden = !known?.latched;
  $("#waiting").hidden = !known?.question || view() === "live";
  $("#question").inert = !known;
}

function show(events) {
  showState(status);
  showCampaign(status.campaign);
  showTeaching(status);
  $("#live").classList.toggle("busy", !!status.running);
  document.title = `${status.question ? "● " : ""}tci console`;
  showComposer(status);
  showRun(status, events);
  showQuestion(status.question);
  sendNotes();
  const labelled = new Set(events.filter((event) => event.type === "labelled").map((event) => event.text));
  labelled.forEach(fetchLabel);
  if (view() !== "runs") return;
  if (events.some((event) => event.type === "ended")) listRuns();
  else if (labelled.size) showTally().catch(() => {}); // The next poll shows that the daemon is gone.
}

async function refresh() {
  const entering = !status;
  if (entering) await call("POST", "session");
  status = await call("GET", `status?after=${latest}`, null, { timeout: 4000 });
  const events = status.events ?? [];
  latest = events.at(-1)?.id ?? latest;
  $("#login").hidden = true;
  tried = false;
  if (entering) showView();
  show(events);
}

async function poll() {
  for (;;) {
    const failure = await refresh().catch((error) => error);
    const lockedOut = failure?.code === "unauthorized";
    if (failure) showState();
    if (lockedOut) {
      status = undefined;
      showCampaign();
      showView();
      await logIn();
    }
    $("#offline").hidden = !failure || lockedOut || status?.campaign?.phase === "finished";
    document.body.classList.toggle("offline", !!failure);
    await sleep(failure || document.hidden ? 1000 : 250);
  }
}

function logIn() {
  $("#login").hidden = false;
  $("#offline").hidden = true;
  say($("#login .problem"), tried ? "That is not the token." : "");
  return new Promise((done) => {
    $("#login").onsubmit = (event) => {
      event.preventDefault();
      tried = true;
      done(keepToken($("#token").value));
    };
  });
}

// stop is never disabled, and answers the person before the daemon does.
async function stop() {
  const asked = ++stops;
  const tell = (text) => {
    if (asked !== stops) return;
    say($("#stopping"), text);
    $("#stopping").hidden = !text;
  };
  tell("Stopping…");
  const late = setTimeout(tell, 700, "The stop is not confirmed yet. Use the robot's own stop button.");
  await sendStop();
  clearTimeout(late);
  tell("");
}

// sendStop tries again if the network loses it.
async function sendStop() {
  for (let tries = 5; tries--; await sleep(100)) {
    try {
      await call("POST", "stop", null, { timeout: 3000, priority: "high" });
      return notice("");
    } catch (error) {
      notice(
        error.code === "unavailable" ? error.message : `the stop did not get through (${error.message}); use the robot's stop button`,
      );
      if (error.code) return;
    }
  }
}

$("#stop").onclick = stop;
addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && !event.isComposing && stop());
$("#arm").onclick = () => attempt($("#arm"), null, () => call("POST", status.armed ? "disarm" : "arm"));
$("#release").onclick = () => attempt($("#release"), null, () => call("POST", "release"));
$("#notice button").onclick = () => notice("");
addEventListener("hashchange", showView);

showView();
poll();
watch(() => status && view() === "live" && !document.hidden);
