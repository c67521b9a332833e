// A form for a JSON schema. Each field is an element, and a function that reads its value.
import { h } from "./dom.js";

const labelled = (name, input, className = "") => h("label", { className }, name.replaceAll("_", " "), input);

function object(schema, value, hints) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, property]) => [name, fieldOf(name, property, value?.[name], hints)]);
  return {
    element: h("fieldset", {}, ...fields.map(([, field]) => field.element)),
    read: () => Object.fromEntries(fields.map(([name, field]) => [name, field.read()])),
  };
}

function list(name, { items, minItems = 0, maxItems = Infinity }, values, hints) {
  const fields = [];
  const rows = h("div", { className: "list" });
  const more = h("button", { type: "button", onclick: () => resize(fields.length + 1) }, "Add one");
  const fewer = h("button", { type: "button", onclick: () => resize(fields.length - 1) }, "Remove the last");
  function resize(length) {
    while (fields.length < length) rows.append(fields[fields.push(fieldOf("", items, values?.[fields.length], hints)) - 1].element);
    while (fields.length > length) fields.pop().element.remove();
    more.hidden = length >= maxItems;
    fewer.hidden = length <= minItems;
  }
  resize(Math.max(minItems, Array.isArray(values) ? values.length : 0));
  const caption = h("span", { className: "quiet" }, hints[name] ?? name);
  const element = h(
    "div",
    { className: "list wide" },
    h("div", { className: "row" }, caption, h("div", { className: "row" }, fewer, more)),
    rows,
  );
  return { element, read: () => fields.map((field) => field.read()) };
}

// fieldOf starts from a value, which may be undefined. hints has the captions that say more than the keys do.
export function fieldOf(name, schema, value, hints = {}) {
  const caption = hints[name] ?? name;
  if (schema.type === "object") return object(schema, value, hints);
  if (schema.type === "array") return list(name, schema, value, hints);
  if (schema.enum) {
    const select = h("select", { name }, ...schema.enum.map((option) => h("option", { selected: option === value }, option)));
    return { element: labelled(caption, select), read: () => schema.enum[select.selectedIndex] };
  }
  if (schema.type === "boolean") {
    const box = h("input", { name, type: "checkbox", checked: !!value });
    return { element: h("label", { className: "check" }, box, caption), read: () => box.checked };
  }
  if (schema.type === "string") {
    const input = h("input", { name, maxLength: schema.maxLength ?? 2000, value: value ?? "" });
    return { element: labelled(caption, input, schema.maxLength >= 100 ? "wide" : ""), read: () => input.value };
  }
  const input = h("input", { name, type: "number", step: schema.type === "integer" ? 1 : "any", placeholder: 0, value: value || "" });
  return { element: labelled(caption, input), read: () => Number(input.value) };
}
