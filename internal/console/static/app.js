// The page's frame: the status, the views, arming and the stop.
import { call, keepToken } from "./api.js";
import { listTasks, showComposer } from "./compose.js";
import { $, attempt, h, notice, say, sentence, sleep } from "./dom.js";
import { showQuestion } from "./question.js";
import { listRuns } from "./runs.js";
import { showRun } from "./steps.js";
import { openLesson } from "./teach.js";
import { watch } from "./video.js";

const views = ["live", "runs", "teach"];
let status; // Undefined until the daemon lets us in.
let latest = 0;
let shownParts;

const view = () => views.find((name) => location.hash === `#${name}`) ?? "live";

function showView() {
  for (const name of views) {
    $(`#${name}`).hidden = !status || name !== view();
    $(`nav a[href="#${name}"]`).ariaCurrent = name === view();
  }
  if (status) ({ live: listTasks, runs: listRuns, teach: openLesson })[view()](status);
}

function showParts(parts) {
  if (shownParts === (shownParts = JSON.stringify(parts))) return;
  const named = (part) => (part.kind === "model" ? part.name.replace(/^manual:.*/, "manual") : part.kind === "robot" && part.ok && part.detail);
  $("#parts").replaceChildren(
    ...parts.map((part) => h("li", { className: part.ok ? "" : "down", title: part.detail }, part.kind, named(part) && h("small", {}, named(part)))),
  );
  const down = parts.filter((part) => !part.ok && part.detail !== "starting");
  const line = ({ kind, detail }) => sentence(detail.startsWith(kind) ? detail : `${kind}: ${detail}`);
  say($("#down"), down.map(line).join("\n"));
  $("#down").hidden = !down.length;
}

function show(events) {
  showParts(status.parts);
  $("#arm").ariaChecked = status.armed;
  $("#arm").disabled = status.latched;
  say($("#arm span"), status.armed ? "Armed" : "Disarmed");
  $("#latched").hidden = !status.latched;
  $("#waiting").hidden = !status.question || view() === "live";
  $("#live").classList.toggle("busy", !!status.running);
  document.title = `${status.question ? "● " : ""}tci console`;
  showComposer(status);
  showRun(status, events);
  showQuestion(status.question);
  if (view() === "runs" && events.some((event) => event.type === "ended")) listRuns(status);
}

async function refresh() {
  const entering = !status;
  if (entering) await call("POST", "session");
  status = await call("GET", `status?after=${latest}`, null, { timeout: 4000 });
  const events = status.events ?? [];
  latest = events.at(-1)?.id ?? latest;
  $("#login").hidden = true;
  if (entering) showView();
  show(events);
}

async function poll() {
  for (;;) {
    const failure = await refresh().catch((error) => error);
    const lockedOut = failure?.code === "unauthorized";
    if (lockedOut) {
      status = undefined;
      showView();
      await logIn();
    }
    $("#offline").hidden = !failure || lockedOut;
    document.body.classList.toggle("offline", !!failure);
    await sleep(failure || document.hidden ? 1000 : 250);
  }
}

function logIn() {
  $("#login").hidden = false;
  $("#offline").hidden = true;
  say($("#login .problem"), $("#token").value && "That is not the token.");
  return new Promise((done) => {
    $("#login").onsubmit = (event) => {
      event.preventDefault();
      done(keepToken($("#token").value));
    };
  });
}

// stop is never disabled, and tries again if the network loses it.
async function stop() {
  for (let tries = 5; tries--; await sleep(100)) {
    try {
      await call("POST", "stop", null, { timeout: 3000, priority: "high" });
      return notice("");
    } catch (error) {
      notice(error.code === "unavailable" ? error.message : `the stop did not get through (${error.message}); use the robot's stop button`);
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
