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

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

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
