export const $ = (selector) => document.querySelector(selector);

// h makes an element. Its children are nodes or text, and never markup.
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

// say leaves text alone that has not changed, so that a selection survives, and a screen reader stays quiet.
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

export function clock(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export const sentence = (text) => (/^tci\b/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

// notice shows what went wrong, until it is dismissed.
export function notice(text) {
  say($("#notice span"), sentence(text));
  $("#notice").hidden = !text;
}

// attempt does some work for a button, and shows its failure in an element, or else as a notice.
export async function attempt(button, problem, work) {
  button.disabled = true;
  try {
    if (problem) say(problem, "");
    await work();
  } catch (error) {
    if (problem) say(problem, sentence(error.message));
    else notice(error.message);
  } finally {
    button.disabled = false;
  }
}

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const choices = (...buttons) => h("div", { className: "choices" }, ...buttons);
export const outcome = (tone, title, text) => h("p", { className: `outcome ${tone}` }, h("b", {}, title), text);

// form has no submit button, so a browser sends it on Enter only if it has a single field.
export function form(caption, sent, ...fields) {
  const button = h("button", { type: "button", className: "primary", onclick: () => element.requestSubmit() }, caption);
  const element = h("form", {}, ...fields, choices(button));
  element.onsubmit = (event) => {
    event.preventDefault();
    sent(button);
  };
  return element;
}

// twice is a button for what cannot be undone. The browser's own dialog would block STOP.
export function twice(caption, warning, work) {
  let warned;
  const button = h("button", {}, caption);
  const warn = (since) => {
    warned = since;
    say(button, since ? warning : caption);
    button.className = since ? "primary bad" : "";
  };
  // The second click of a double click is no second thought.
  button.onclick = (event) => (warned && event.detail < 2 ? work(button) : warn(true));
  button.onblur = () => warn(false);
  return button;
}
