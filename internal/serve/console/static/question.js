// What the run asks of the person: an approval, an answer, a model's reply, or the next move of a demonstration.
import { call } from "./api.js";
import { closeUp, pictureOf } from "./boxes.js";
import { $, attempt, choices, form, h, sentence } from "./dom.js";
import { draft, keepDraft } from "./drafts.js";
import { manual } from "./manual.js";
import { show } from "./show.js";

let shown;

function approve(question, [picture], answer, button) {
  const yes = button("Approve", { yes: true }, "primary good");
  yes.disabled = true; // Until there is something to approve of.
  picture.firstChild.onload = () => {
    yes.disabled = false;
    closeUp(picture, question.box);
  };
  return [h("h2", {}, `${sentence(question.text)}?`), picture, choices(button("Reject", { yes: false }), yes)];
}

function ask({ id, text, choices: offered }, _, answer, button) {
  if (offered) return [h("h2", {}, text), choices(...offered.map((choice) => button(choice, { text: choice })))];
  const kept = draft("reply");
  const input = h("input", {
    ariaLabel: "Answer",
    placeholder: "Or type an answer",
    maxLength: 2000,
    required: true,
    value: kept?.id === id ? kept.value : "",
  });
  input.oninput = () => keepDraft("reply", { id, value: input.value });
  const quick = ["Done", "Yes", "No"].map((word) => button(word, { text: word.toLowerCase() }));
  return [h("h2", {}, text), choices(...quick), form("Send", (send) => answer(send, { text: input.value }), input)];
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
  const pictures = Array.from({ length: question.pictures }, (_, i) =>
    pictureOf(`v1/questions/${question.id}/pictures/${i + 1}`, "The picture that the question is about"),
  );
  $("#question").dataset.kind = question.kind;
  $("#question").replaceChildren(
    ...{ approve, ask, manual, show }[question.kind](question, pictures, answer, button).filter(Boolean),
    problem,
  );
  $("#question").scrollTop = 0;
  if (!$("#live").hidden) $("main").scrollTop = 0;
}
