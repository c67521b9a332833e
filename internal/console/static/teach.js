// Teaching a panel by drawing on a frame.
import { call, send } from "./api.js";
import { drawOn, pictureOf } from "./boxes.js";
import { $, attempt, h, say } from "./dom.js";

const kinds = { control: "Control", lamp: "Lamp", display: "Display", forbidden: "Forbidden" };
let frame; // A data URL.
let parts = [];

function addPart(box, outline) {
  const tag = outline.appendChild(h("span"));
  const name = h("input", { required: true, placeholder: "Its name", ariaLabel: "Name", oninput: () => say(tag, name.value) });
  const kind = h("select", { ariaLabel: "Kind", onchange: () => (outline.dataset.kind = kind.value) });
  kind.append(...Object.entries(kinds).map(([value, text]) => h("option", { value }, text)));
  const part = () => ({ name: name.value, box, kind: kind.value === "forbidden" ? "control" : kind.value, forbidden: kind.value === "forbidden" });
  const remove = () => {
    parts = parts.filter((other) => other !== part);
    outline.remove();
    row.remove();
  };
  const row = h("li", {}, name, kind, h("button", { type: "button", ariaLabel: "Remove", onclick: remove }, "×"));
  parts.push(part);
  $("#part-list").append(row);
  name.focus({ preventScroll: true });
}

async function takeFrame() {
  const jpeg = await (await send("GET", "frame?size=full")).blob();
  frame = await new Promise((done) => Object.assign(new FileReader(), { onload: (event) => done(event.target.result) }).readAsDataURL(jpeg));
  const picture = pictureOf(frame, "The frame to draw on");
  drawOn(picture, addPart);
  parts = [];
  $("#sheet").replaceChildren(picture);
  $("#part-list").replaceChildren();
  $("#taught").hidden = true;
}

async function store() {
  $("#taught").hidden = true;
  if (!frame) throw new Error("there is no frame yet");
  const [panel, screen, place] = ["#panel", "#screen", "#place"].map((field) => $(field).value.trim());
  const taught = await call("POST", "panels", { panel, screen, place, picture: frame.split(",")[1], parts: parts.map((part) => part()) }, { timeout: 60000 });
  const values = Object.entries(taught.values).map(([name, value]) => (value === null ? `${name} cannot be read in this frame.` : `${name} reads "${value}".`));
  const lines = [`Screen ${taught.screen} of ${taught.panel}, with ${taught.parts.length} part${taught.parts.length === 1 ? "" : "s"}.`, ...values, ...taught.warnings];
  $("#taught").className = `outcome ${taught.warnings.length ? "warn" : "good"}`;
  $("#taught").replaceChildren(h("b", {}, "stored"), ...lines.map((text) => h("p", {}, text)));
  $("#taught").hidden = false;
  $("#taught").scrollIntoView({ block: "nearest" });
}

const retake = () => attempt($("#retake"), $("#lesson .problem"), takeFrame);

export function openLesson(status) {
  const help = "Drag a box round each key, lamp and display, and name it. Teaching a screen again replaces it.";
  say($("#teach-help"), status.teaches ? help : "No folder of panels is named. Start tci serve with --panels DIR, or set panels in the config.");
  $("#store").disabled = !status.teaches;
  if (!parts.length) retake();
}

$("#retake").onclick = retake;
$("#lesson").onsubmit = (event) => {
  event.preventDefault();
  attempt($("#store"), $("#lesson .problem"), store);
};
// Enter ends a name. Only the button stores.
$("#lesson").onkeydown = (event) => {
  if (event.key === "Enter" && event.target.tagName === "INPUT") {
    event.preventDefault();
    event.target.blur();
  }
};
