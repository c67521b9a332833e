// What the run asks of the person: an approval, an answer, or a model's reply.
import { call } from "./api.js";
import { drawOn, pictureOf, sizeOf } from "./boxes.js";
import { $, attempt, h, sentence } from "./dom.js";
import { fieldOf } from "./fields.js";

let shown;

const pictures = (question) =>
  Array.from({ length: question.pictures }, (_, i) => pictureOf(`v1/questions/${question.id}/pictures/${i + 1}`, "The picture that the question is about"));

const choices = (...buttons) => h("div", { className: "choices" }, ...buttons);

function form(answer, read, ...fields) {
  const button = h("button", { className: "primary" }, "Send");
  const onsubmit = (event) => {
    event.preventDefault();
    answer(button, read());
  };
  return h("form", { onsubmit }, ...fields, choices(button));
}

// closeUp shows the target large, in the corner that it is not in. On a phone, a key is a few pixels.
function closeUp(picture, [x1, y1, x2, y2]) {
  const canvas = h("canvas", { width: 320, height: 240 });
  const width = 3 * Math.max(x2 - x1, ((y2 - y1) * 4) / 3);
  picture.querySelector(".closeup")?.remove();
  if (width > sizeOf(picture)[0] / 4) return;
  canvas.getContext("2d").drawImage(picture.firstChild, (x1 + x2 - width) / 2, (y1 + y2) / 2 - (width * 3) / 8, width, (width * 3) / 4, 0, 0, 320, 240);
  Object.assign(canvas.getContext("2d"), { strokeStyle: "#ff00ff", lineWidth: 4 });
  const scale = 320 / width;
  canvas.getContext("2d").strokeRect(160 - (scale * (x2 - x1)) / 2, 120 - (scale * (y2 - y1)) / 2, scale * (x2 - x1), scale * (y2 - y1));
  picture.append(h("div", { className: x1 + x2 > sizeOf(picture)[0] ? "closeup left" : "closeup" }, canvas));
}

function approval(question, answer, button) {
  const [picture] = pictures(question);
  const approve = button("Approve", { yes: true }, "primary good");
  approve.disabled = true; // Until there is something to approve of.
  picture.firstChild.onload = () => {
    approve.disabled = false;
    closeUp(picture, question.box);
  };
  return [h("h2", {}, `${sentence(question.text)}?`), picture, choices(button("Reject", { yes: false }), approve)];
}

function ask(question, answer, button) {
  const input = h("input", { ariaLabel: "Answer", placeholder: "Or type an answer", maxLength: 2000, required: true });
  const quick = ["Done", "Yes", "No"].map((text) => button(text, { text: text.toLowerCase() }));
  return [h("h2", {}, question.text), choices(...quick), form(answer, () => ({ text: input.value }), input)];
}

function pointing(picture, manual, answer, button) {
  let mark, box;
  const send = h("button", { className: "primary", disabled: true, onclick: () => answer(send, { reply: { found: true, box } }) }, "It is here");
  drawOn(picture, (drawn, outline) => {
    mark?.remove();
    mark = outline;
    closeUp(picture, drawn);
    box = manual.pixels ? drawn : drawn.map((value, i) => Math.round((1000 * value) / sizeOf(picture)[i % 2]));
    if (manual.y_first) box = [box[1], box[0], box[3], box[2]];
    send.disabled = false;
  });
  return choices(button("Not in view", { reply: { found: false, box: [0, 0, 0, 0] } }), send);
}

const titles = { checks: "What would show that the goal was reached?", step: "What should the robot do next?", describe: "Describe what the picture shows" };

function manual(question, answer, button) {
  const { kind, schema } = question.manual;
  const shots = pictures(question);
  const lines = question.text.split("\n");
  const title = titles[kind] ?? (kind === "choose" ? lines.slice(0, 2) : kind === "exclude" ? lines.slice(0, 3) : lines.slice(0, 1)).join(" ");
  const [[name, only], ...others] = Object.entries(schema?.properties ?? { "": {} });
  let hint, inputs;
  if (kind === "point" && shots.length) {
    hint = "Click it, or drag a box round it.";
    inputs = pointing(shots.at(-1), question.manual, answer, button);
  } else if (only.enum && !others.length) {
    inputs = choices(...only.enum.map((option) => button(option, { reply: { [name]: option } })));
  } else {
    const field = fieldOf("", schema);
    inputs = form(answer, () => ({ reply: field.read() }), field.element);
  }
  // A reply that could not be used is asked for again, with the reason at the prompt's end.
  const again = lines.at(-1).startsWith("Your last reply") && h("p", { className: "problem" }, lines.at(-1));
  const prompt = h("details", { open: kind === "step" || kind === "checks" }, h("summary", {}, "The whole prompt"), h("pre", {}, question.text));
  return [h("h2", {}, title), again, hint && h("p", { className: "quiet" }, hint), ...shots, inputs, prompt];
}

export function showQuestion(question) {
  if (question?.id === shown) return;
  shown = question?.id;
  $("#question").hidden = !question;
  $("#live").classList.toggle("asking", !!question);
  if (!question) return $("#question").replaceChildren();
  const problem = h("p", { className: "problem" });
  const answer = (button, given) => attempt(button, problem, () => call("POST", `questions/${question.id}/answer`, given));
  const button = (text, given, className = "") => h("button", { className, onclick: (event) => answer(event.currentTarget, given) }, text);
  $("#question").replaceChildren(...{ approve: approval, ask, manual }[question.kind](question, answer, button).filter(Boolean), problem);
  $("#question").scrollTop = 0;
  if (!$("#live").hidden) $("main").scrollTop = 0;
}
