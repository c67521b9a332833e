// Teaching a goal by showing it. The daemon holds the demonstration, and asks for one move at a time.
import { aimedAt, drawOn, partAt, patchAt, place, select, sizeOf } from "./boxes.js";
import { submit } from "./compose.js";
import { $, attempt, choices, h, say, sentence } from "./dom.js";
import { draft, keepDraft, remembered } from "./drafts.js";

// Each way to operate a control, with the field for its amount: the key, its caption, and where it starts.
const ways = {
  press: ["count", "Times", 1],
  hold: ["seconds", "Seconds", 3],
  flip: ["direction", "Direction", "up"],
  rotate: ["degrees", "Degrees clockwise", 90],
};
let tryAfterwards = false;

// typed has what the person has entered in this demonstration, since a move that is refused brings a new form.
const typed = () => draft("showing") ?? {};

function field(name, caption, start, options) {
  const input = options
    ? h("select", {}, ...Object.entries(options).map(([value, text]) => h("option", { value }, text)))
    : h("input", { autocapitalize: "none" });
  if (typeof start === "number") Object.assign(input, { type: "number", step: "any" });
  Object.assign(input, { name, value: typed()[name] ?? start });
  input.addEventListener("input", () => keepDraft("showing", { ...typed(), [name]: input.value }));
  return h("label", {}, caption, input);
}

const inputOf = (name) => $(`#question [name=${name}]`);
const named = (...words) => Object.fromEntries(words.map((word) => [word, sentence(word)]));

function operating(state, reply, boxOf) {
  const verbs = Object.keys(ways).filter((verb) => state.verbs.includes(verb));
  const amounts = verbs.map((verb) => field(...ways[verb], verb === "flip" && named("up", "down", "left", "right")));
  const verb = field("verb", "Action", verbs[0], named(...verbs));
  const half = field("half", "Of a rocker", "", {
    "": "Raised half",
    up: "Upper half",
    down: "Lower half",
    left: "Left half",
    right: "Right half",
  });
  const send = h("button", { className: "primary" });
  const update = () => {
    half.hidden = verb.lastChild.value !== "press";
    amounts.forEach((amount, i) => (amount.hidden = verbs[i] !== verb.lastChild.value));
    say(send, `${sentence(verb.lastChild.value)} it`);
  };
  verb.lastChild.onchange = update;
  update();
  send.onclick = () => {
    const [key] = ways[inputOf("verb").value];
    const amount = key === "direction" ? inputOf(key).value : Number(inputOf(key).value);
    const direction = half.hidden ? "" : inputOf("half").value;
    keepDraft("showing", { ...typed(), half: "", count: 1 });
    reply(send, { action: { do: inputOf("verb").value, target: inputOf("control").value, direction, [key]: amount }, box: boxOf() });
  };
  return h(
    "div",
    { className: "operating" },
    h("div", { className: "fields" }, field("control", "The control's name", ""), verb, ...amounts, half),
    choices(send),
  );
}

function marking(reply, boxOf) {
  const evidence = field("evidence", "It is", "lamp", { lamp: "A lamp", text: "A display", appearance: "Something else" });
  const states = {
    lamp: [field("lamp", "It is now", "unlit", named("unlit", "lit"))],
    text: [field("text", "It now says", "")],
    appearance: [field("appearance", "It is now (such as open)", ""), field("before", "It was (such as shut)", "")],
  };
  const change = field("change", "If it is so already", "", { "": "Touch nothing", yes: "Do it anyway" });
  const update = () =>
    Object.entries(states).forEach(([kind, fields]) => fields.forEach((one) => (one.hidden = kind !== evidence.lastChild.value)));
  evidence.lastChild.onchange = () => {
    // A display may still say "End" from the last time.
    change.lastChild.value = evidence.lastChild.value === "text" ? "yes" : "";
    change.lastChild.dispatchEvent(new Event("input"));
    update();
  };
  update();
  const send = h("button", { className: "primary" }, "Mark it");
  send.onclick = () => {
    const value = (name) => inputOf(name).value;
    const kind = value("evidence");
    const before = kind === "appearance" ? value("before") : "";
    reply(send, {
      mark: {
        name: value("subject"),
        evidence: kind,
        now: value(kind),
        before,
        within: Number(value("within")),
        change: !!value("change"),
      },
      box: boxOf(),
    });
  };
  const fields = [
    field("subject", "Its name", ""),
    evidence,
    ...Object.values(states).flat(),
    field("within", "Seconds it may take", 5),
    change,
  ];
  return h("div", { className: "marking" }, h("div", { className: "fields" }, ...fields), choices(send));
}

function steering(state, move) {
  const can = (verb) => state.verbs.includes(verb);
  const turn = (text, degrees) => (can("turn") || can("look")) && move(text, { action: { do: "turn", degrees } });
  const look = (text, tilt) => can("look") && move(text, { action: { do: "look", tilt } });
  const buttons = [
    turn("Left 45°", 45),
    turn("Left 15°", 15),
    turn("Right 15°", -15),
    turn("Right 45°", -45),
    can("turn") && turn("Turn round", 180),
    look("Look up", 15),
    look("Look level", 0),
    look("Look down", -15),
    can("back_up") && move("Back up", { action: { do: "back_up", metres: 0.3 } }),
    move("New picture", {}),
  ];
  return h("div", { className: "steering" }, ...buttons);
}

// leading lets the person choose a box, and say whether it is a control or what shows success.
function leading(state, picture, reply, move) {
  let box, boxes;
  const mayMark = state.stage === "show" && state.steps.length > 0;
  const forms = { control: operating(state, reply, () => box), mark: mayMark && marking(reply, () => box) };
  const tabs = Object.entries({ control: "A control", mark: "It shows success" }).map(([value, text]) =>
    h("button", { value, onclick: () => use(value) }, text),
  );
  const panel = h("div", { className: "choosing", hidden: true }, mayMark && choices(...tabs), forms.control, forms.mark);
  function use(kind) {
    for (const tab of tabs) tab.ariaPressed = tab.value === kind;
    for (const [name, element] of Object.entries(forms)) if (element) element.hidden = name !== kind;
    box = boxes[kind];
    select(picture, box);
    panel.hidden = false;
    panel.scrollIntoView({ block: "nearest" });
  }
  function choose(part, at) {
    // The detector knows panels, and takes things in the room for controls.
    const stray = state.away && part?.kind === "control" && part.source !== "memory" && at;
    boxes = { control: part?.box ?? aimedAt(picture, at), mark: part && !stray ? part.box : patchAt(picture, at) };
    const isControl = !mayMark || (part?.kind === "control" && !stray);
    inputOf("control").value = part?.name ?? "";
    if (!isControl && !stray && part?.name) inputOf("subject").value = part.name;
    use(isControl ? "control" : "mark");
  }
  drawOn(picture, { tapped: (at) => choose(partAt(state.parts, at), at), drawn: (drawn) => choose({ box: drawn }) });
  picture.firstChild.addEventListener("load", () => {
    picture.append(...state.parts.map((part) => place(h("div", { className: "box proposed" }), part.box, sizeOf(picture))));
    if (state.chosen?.box.some(Boolean)) choose({ ...state.chosen, kind: "control" });
  });
  const onwards =
    state.stage === "undo" &&
    choices(
      !state.steps.length && move("Mark again", { next: "remark" }),
      state.seen_before && !state.steps.length && move("Leave it as it is", { next: "skip" }),
      move("It is put back", { next: "put_back" }, "primary"),
    );
  return [panel, onwards, steering(state, move)];
}

function finding(state, picture, reply, move) {
  let box = state.chosen?.box;
  const drawn = (chosen) => select(picture, (box = chosen));
  drawOn(picture, { drawn, tapped: (at) => drawn(patchAt(picture, at)) });
  picture.firstChild.addEventListener("load", () => box && drawn(box));
  const send = h("button", { className: "primary", onclick: () => reply(send, { next: "found", box }) }, "It is here");
  return [choices(move("Not in view", { next: "back" }), send)];
}

function reviewing(state, _, reply, move) {
  const store = (text, trying, className) => {
    const onclick = ({ currentTarget }) => {
      tryAfterwards = trying;
      reply(currentTarget, { store: { panel: inputOf("panel").value, reverse: inputOf("reverse")?.value ?? "" } });
    };
    return h("button", { className, onclick }, text);
  };
  const reverse = state.reverse && field("reverse", "The reverse goal, if you want it", state.reverse);
  const fields = h("div", { className: "choosing" }, field("panel", "The panel to store it in", state.panel), reverse);
  return [
    fields,
    choices(
      move("Back", { next: "back" }),
      store("Store", false, state.put_back ? "" : "primary"),
      state.put_back && store("Store and try it", true, "primary"),
    ),
  ];
}

export function show({ text, show: state }, [picture], answer, button) {
  const reply = (element, move) => answer(element, { reply: move });
  const move = (caption, given, className) => button(caption, { reply: given }, className);
  const told = [
    state.problem && h("p", { className: "problem" }, sentence(state.problem)),
    state.note && h("p", { className: "note" }, state.note),
  ];
  const stage = { find: finding, review: reviewing }[state.stage] ?? leading;
  const drop = stage === leading && move("Leave the last out", { next: "drop" });
  const steps =
    state.steps.length > 0 &&
    h("div", { className: "row" }, h("p", { className: "quiet" }, `So far: ${state.steps.join(", then ")}`), drop);
  return [h("h2", {}, text), ...told, picture, ...stage(state, picture, reply, move), steps];
}

// trialsOf offers to try each goal that a demonstration has stored, and starts the first if the person asked for that.
export function trialsOf({ taught = [] }) {
  const buttons = taught.map((goal) => {
    const onclick = ({ currentTarget }) => attempt(currentTarget, null, () => submit({ goal, no_model: true, confirm: false }));
    return h("button", { onclick }, `Try “${goal}” with no model`);
  });
  if (tryAfterwards) buttons[0]?.click();
  tryAfterwards = false;
  return choices(...buttons);
}

export function showTeaching(status) {
  const lacking = !status.teaches
    ? "No folder of panels is named. Start tci serve with --panels DIR, or set panels in the config."
    : status.campaign
      ? "A campaign has the robot."
      : status.running
        ? "A run is under way."
        : !status.armed
          ? "Arm the robot first: it will move as you tap."
          : "";
  say($("#teach-lacking"), lacking);
  $("#teach-start").disabled = !!lacking;
}

remembered("teach", $("#teach-goal"));
$("#teach form").onsubmit = (event) => {
  event.preventDefault();
  attempt($("#teach-start"), $("#teach .problem"), async () => {
    await submit({ goal: $("#teach-goal").value, show: true });
    keepDraft("showing");
    location.hash = "#live";
  });
};
