// A form for a JSON schema. Each field is an element, and a function that reads its value.
import { h } from "./dom.js";

const labelled = (name, input, className = "") => h("label", { className }, name.replaceAll("_", " "), input);

function object(schema) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, property]) => [name, fieldOf(name, property)]);
  return {
    element: h("fieldset", {}, ...fields.map(([, field]) => field.element)),
    read: () => Object.fromEntries(fields.map(([name, field]) => [name, field.read()])),
  };
}

function list(name, { items, minItems = 0, maxItems = Infinity }) {
  const fields = [];
  const rows = h("div", { className: "list" });
  const more = h("button", { type: "button", onclick: () => resize(fields.length + 1) }, "Add one");
  const fewer = h("button", { type: "button", onclick: () => resize(fields.length - 1) }, "Remove the last");
  function resize(length) {
    while (fields.length < length) rows.append(fields[fields.push(fieldOf("", items)) - 1].element);
    while (fields.length > length) fields.pop().element.remove();
    more.hidden = length >= maxItems;
    fewer.hidden = length <= minItems;
  }
  resize(minItems);
  const element = h("div", { className: "list wide" }, rows, h("div", { className: "row" }, h("span", { className: "quiet" }, name), h("div", { className: "row" }, fewer, more)));
  return { element, read: () => fields.map((field) => field.read()) };
}

export function fieldOf(name, schema) {
  if (schema.type === "object") return object(schema);
  if (schema.type === "array") return list(name, schema);
  if (schema.enum) {
    const select = h("select", { name }, ...schema.enum.map((option) => h("option", {}, option)));
    return { element: labelled(name, select), read: () => schema.enum[select.selectedIndex] };
  }
  if (schema.type === "boolean") {
    const box = h("input", { name, type: "checkbox" });
    return { element: h("label", { className: "check" }, box, name), read: () => box.checked };
  }
  if (schema.type === "string") {
    const input = h("input", { name, maxLength: schema.maxLength ?? 2000 });
    return { element: labelled(name, input, schema.maxLength > 110 ? "wide" : ""), read: () => input.value };
  }
  const input = h("input", { name, type: "number", step: schema.type === "integer" ? 1 : "any", placeholder: 0 });
  return { element: labelled(name, input), read: () => Number(input.value) };
}
