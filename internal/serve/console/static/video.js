// The video is asked for a frame at a time, so a slow network gets fewer frames, and never old ones.
import { send } from "./api.js";
import { place } from "./boxes.js";
import { $, say, sleep } from "./dom.js";

const period = 100;
const staleAfter = 1500;
// When the shown frame was captured, on this page's clock. It errs towards older.
let captured;

async function next() {
  const asked = performance.now();
  const response = await send("GET", "frame", null, { timeout: 8000, priority: "low" });
  const header = (name) => response.headers.get(name);
  const numbers = (name) => header(name).split(",").map(Number);
  const bitmap = await createImageBitmap(await response.blob());
  const canvas = $("#video canvas");
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  $("#video").style.setProperty("--shape", bitmap.width / bitmap.height);
  bitmap.close();
  captured = asked - 1000 * header("Frame-Age");
  $("#target").hidden = !header("Target-Box");
  if (header("Target-Box")) {
    place($("#target"), numbers("Target-Box"), numbers("Frame-Size"));
    say($("#target span"), decodeURIComponent(header("Target-Name")));
  }
}

function showAge() {
  const age = performance.now() - captured;
  const stale = !(age < staleAfter);
  const text = age < 60000 ? `${(age / 1000).toFixed(1)} s old` : `${Math.round(age / 60000)} min old`;
  say($("#age"), captured === undefined ? "no picture" : text);
  $("#age").classList.toggle("stale", stale);
  $("#video").classList.toggle("stale", stale);
}

export async function watch(wanted) {
  setInterval(showAge, 200);
  for (;;) {
    const pause = sleep(period);
    if (wanted()) await next().catch(() => sleep(500)); // The age shows it.
    await pause;
  }
}
