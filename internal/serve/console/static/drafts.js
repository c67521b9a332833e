// What a person has entered and not yet sent outlives a reload. Where the browser has no room, it lasts as long as the page.
const unkept = new Map();

export function draft(key) {
  try {
    return unkept.has(key) ? unkept.get(key) : (JSON.parse(localStorage.getItem(`tci-draft-${key}`)) ?? undefined);
  } catch {}
}

// keepDraft drops the draft if the value is undefined.
export function keepDraft(key, value) {
  unkept.delete(key);
  try {
    localStorage.removeItem(`tci-draft-${key}`);
    if (value !== undefined) localStorage.setItem(`tci-draft-${key}`, JSON.stringify(value));
  } catch {
    if (value !== undefined) unkept.set(key, value);
  }
}

// remembered gives a field its draft, and keeps what is typed in it.
export function remembered(key, field) {
  field.value = draft(key) ?? field.value;
  field.addEventListener("input", () => keepDraft(key, field.value));
  return field;
}

addEventListener("beforeunload", (event) => unkept.size && event.preventDefault());
