// A person in a model's place. They get the prompt's questions and facts, and not its rules for JSON.
import { aimedAt, drawOn, select, sizeOf } from "./boxes.js";
import { choices, form, h, sentence } from "./dom.js";
import { draft, keepDraft } from "./drafts.js";
import { fieldOf } from "./fields.js";

const titles = {
  checks: "What would show that the goal was reached?",
  step: "What should the robot do next?",
  describe: "Describe what the picture shows",
};
const ahead = { then: "Steps to follow, if you know them", boxes: "Boxes, in pixels, if you know them" };
const hints = {
  step: ahead,
  checks: {
    ...ahead,
    subject: "What to look at",
    where: "Where it is",
    evidence: "Kind of evidence",
    question: "A neutral question (not for text or motion)",
    answers: "Its possible answers",
    expect: "The answer, or text, of success",
    kind: "A state, or a change in this run",
    back_up: "Back up, in metres",
    turn: "Turn left, in degrees",
    tilt: "Look up, in degrees",
    within: "Within, in seconds",
    for: "Lasting, in seconds",
  },
};

function pointing(picture, manual, answer, button) {
  let box;
  const send = h(
    "button",
    { className: "primary", disabled: true, onclick: () => answer(send, { reply: { found: true, box } }) },
    "It is here",
  );
  const drawn = (chosen) => {
    select(picture, chosen);
    box = manual.pixels ? chosen : chosen.map((value, i) => Math.round((1000 * value) / sizeOf(picture)[i % 2]));
    if (manual.y_first) box = [box[1], box[0], box[3], box[2]];
    send.disabled = false;
  };
  drawOn(picture, { drawn, tapped: (point) => drawn(aimedAt(picture, point, 1 / 7)) }); // It may be a key, or a large lamp.
  return choices(button("Not in view", { reply: { found: false, box: [0, 0, 0, 0] } }), send);
}

function filling({ id, manual }, answer) {
  const kept = draft("reply");
  const field = fieldOf("", manual.schema, kept?.id === id ? kept.value : manual.previous, hints[manual.kind]);
  const element = form("Send", (button) => answer(button, { reply: field.read() }), field.element);
  element.oninput = () => keepDraft("reply", { id, value: field.read() });
  return element;
}

export function manual(question, shots, answer, button) {
  const { kind, schema } = question.manual;
  const all = question.text.split("\n");
  // A reply that could not be used is asked for again, with the reason at the prompt's end.
  const fault = /^Your last reply.* could not be used: (.*) Reply again/.exec(all.at(-1))?.[1];
  const lines = all.filter((line) => !/^(Reply as JSON|Your last reply|Add "|Each is:|\{|Where the action has no use)/.test(line));
  const title = titles[kind] ?? lines.slice(0, { choose: 2, exclude: 3 }[kind] ?? 1).join(" ");
  const [[name, only], ...others] = Object.entries(schema?.properties ?? { "": {} });
  let hint, inputs;
  if (kind === "point" && shots.length) {
    hint = "Click it, or drag a box round it.";
    inputs = pointing(shots.at(-1), question.manual, answer, button);
  } else if (only.enum && !others.length) {
    hint = "Go by this picture alone. Some pictures are blank on purpose, and the answer to those is “cannot tell”.";
    inputs = choices(...only.enum.map((option) => button(option, { reply: { [name]: option } })));
  } else {
    inputs = filling(question, answer);
  }
  const goal = lines.findIndex((line) => line.startsWith("Goal: "));
  if (goal >= 0) hint = lines.splice(goal).join("\n").trim();
  const prompt = h("details", {}, h("summary", {}, "What a model is told"), h("pre", {}, lines.join("\n").trim()));
  return [
    h("h2", {}, title),
    fault && h("p", { className: "problem" }, sentence(fault)),
    hint && h("p", { className: "quiet" }, hint),
    ...shots,
    inputs,
    prompt,
  ];
}
