// A panel's photos and their boxes. Names stand in the list and under the picture, so that none covers a key.
import { call, send } from "./api.js";
import { aimedAt, centreOf, clamped, drawOn, holds, partAt, pictureOf, place, sizeOf } from "./boxes.js";
import { attempt, h, plural, say, twice } from "./dom.js";

const kinds = { control: "Control", forbidden: "Forbidden", lamp: "Lamp", display: "Display", varies: "Varies" };
const kindOf = (part) => (part.forbidden ? "forbidden" : part.kind);
const longestSide = 1920;

// jpegOf takes any picture that the browser can show, and returns it upright, in base64.
async function jpegOf(blob) {
  const bitmap = await createImageBitmap(blob).catch(() =>
    Promise.reject(new Error("that file is no picture that this browser can open")),
  );
  const scale = Math.min(1, longestSide / Math.max(bitmap.width, bitmap.height));
  const canvas = h("canvas", { width: Math.round(scale * bitmap.width), height: Math.round(scale * bitmap.height) });
  canvas.getContext("2d").drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.92).split(",")[1];
}

async function frame() {
  const response = await send("GET", "frame?size=full");
  if (response.headers.get("Frame-Age") > 5) throw new Error("the camera's picture is old; see that it is running");
  return jpegOf(await response.blob());
}

// photoEditor returns the picture's card and the list of its boxes. It changes the panel in place.
export function photoEditor(panel, urlOf, changed, problem) {
  const [tabs, holder, caption, list] = [
    h("div", { className: "row tabs" }),
    h("div"),
    h("p", { id: "caption", className: "quiet" }),
    h("div", { id: "parts-of" }),
  ];
  const proposals = new WeakMap();
  let screen, picture, selected;
  const outlines = new Map();

  const bytesOf = async (of) => of.photo ?? jpegOf(await (await fetch(urlOf(of.picture))).blob());
  const propose = (photo) => call("POST", "proposals", photo, { timeout: 60000 });
  const free = () => (proposals.get(screen) ?? []).filter(({ box }) => !screen.parts.some((part) => holds(part.box, centreOf(box))));
  const work = (text, job) => h("button", { onclick: ({ currentTarget }) => attempt(currentTarget, problem, job) }, text);

  function paint() {
    if (!picture || !sizeOf(picture)[0]) return;
    outlines.clear();
    for (const part of screen.parts) {
      const outline = h(
        "div",
        { className: part === selected ? "box selected" : "box" },
        part === selected && h("i", { className: "handle" }),
      );
      outline.dataset.kind = kindOf(part);
      outlines.set(part, place(outline, part.box, sizeOf(picture)));
    }
    picture.querySelectorAll(".box").forEach((box) => box.remove());
    picture.append(...free().map(({ box }) => place(h("div", { className: "box proposed" }), box, sizeOf(picture))), ...outlines.values());
    list.querySelectorAll("li").forEach((row, i) => (row.ariaCurrent = screen.parts[i] === selected));
    const help = "Tap a dashed box to take it, or drag out a new one. Tap a box to move or resize it.";
    say(caption, selected ? `${selected.name || "This box has no name"}: drag it to move it, or its corner to resize it.` : help);
  }

  function rowOf(part) {
    const name = h("input", {
      placeholder: "Its name",
      ariaLabel: "Name",
      value: part.name,
      disabled: part.kind === "varies",
      oninput: () => paint((part.name = name.value)),
    });
    const kind = h(
      "select",
      { ariaLabel: "Kind" },
      ...Object.entries(kinds).map(([value, text]) => h("option", { value, selected: value === kindOf(part) }, text)),
    );
    kind.oninput = () => {
      const forbidden = kind.value === "forbidden";
      const now = forbidden ? "control" : kind.value;
      Object.assign(part, { forbidden, kind: now, was: (now === "control") === (part.kind === "control") ? part.was : "" });
      // A control is forbidden by its name, so in every photo.
      const namesakes = panel.screens
        .flatMap((other) => other.parts)
        .filter((other) => other.kind === "control" && other.name.toLowerCase() === part.name.toLowerCase());
      if (now === "control" && part.name) for (const other of namesakes) other.forbidden = forbidden;
      name.disabled = now === "varies";
      paint();
    };
    const remove = () => {
      screen.parts.splice(screen.parts.indexOf(part), 1);
      update();
    };
    const row = h("li", {}, name, kind, h("button", { ariaLabel: "Remove", onclick: remove }, "×"));
    row.addEventListener("focusin", () => paint((selected = part)));
    return row;
  }

  function listParts() {
    if (!screen) return list.replaceChildren();
    const name = h("input", { name: "screen", value: screen.name, oninput: () => listTabs((screen.name = name.value)) });
    const remove = twice("Remove photo", "Remove it", () => {
      panel.screens.splice(panel.screens.indexOf(screen), 1);
      changed();
      open(panel.screens[0]);
    });
    const named = free().filter((part) => part.name);
    const all = named.length > 0 && h("button", { onclick: () => add(...named) }, `Take the ${plural(named.length, "named proposal")}`);
    list.replaceChildren(
      h("div", { className: "fields" }, h("label", {}, "Photo", name), remove),
      h("ol", { id: "part-list" }, ...screen.parts.map(rowOf)),
      all || "",
    );
  }

  function update() {
    if (!screen.parts.includes(selected)) selected = undefined;
    changed();
    listParts();
    paint();
  }

  function add(...found) {
    screen.parts.push(...found.map(({ kind = "control", name = "", box }) => ({ was: "", kind, name, box, forbidden: false })));
    selected = screen.parts.at(-1);
    update();
    if (!selected.name) list.querySelector("li:last-child input").focus({ preventScroll: true });
  }

  function tapped(point) {
    const part =
      partAt(
        screen.parts.filter((other) => other.kind !== "varies"),
        point,
      ) ?? partAt(screen.parts, point);
    if (part) paint((selected = part));
    else add(partAt(free(), point) ?? { box: aimedAt(picture, point) });
  }

  function grab(from, target) {
    const resizing = target.className === "handle";
    if (!selected || (!resizing && !holds(selected.box, from))) return;
    const [[x1, y1, x2, y2], [width, height]] = [selected.box, sizeOf(picture)];
    return ([x, y]) => {
      let [dx, dy] = [Math.min(x - from[0], width - x2), Math.min(y - from[1], height - y2)];
      [dx, dy] = resizing ? [Math.max(dx, x1 - x2 + 4), Math.max(dy, y1 - y2 + 4)] : [Math.max(dx, -x1), Math.max(dy, -y1)];
      selected.box = clamped(resizing ? [x1, y1, x2 + dx, y2 + dy] : [x1 + dx, y1 + dy, x2 + dx, y2 + dy], [width, height]);
      place(outlines.get(selected), selected.box, [width, height]);
    };
  }

  function listTabs() {
    tabs.replaceChildren(
      ...panel.screens.map((one) => h("button", { ariaPressed: one === screen, onclick: () => open(one) }, one.name || "no name")),
    );
  }

  function open(one) {
    [screen, selected] = [one];
    picture =
      (one?.photo || one?.picture) &&
      pictureOf(one.photo ? `data:image/jpeg;base64,${one.photo}` : urlOf(one.picture), "The photo to draw on");
    holder.replaceChildren(
      picture || h("p", { className: "quiet empty" }, "There is no photo yet. Take a frame of the camera's, or choose a file."),
    );
    retake.hidden = !one;
    say(caption, "");
    listTabs();
    listParts();
    if (!picture) return;
    drawOn(picture, { tapped, grab, drawn: (box) => add({ box }) });
    picture.addEventListener("pointerup", () => selected && changed());
    picture.firstChild.addEventListener("load", paint);
    if (proposals.has(one)) return;
    attempt({}, problem, async () => {
      proposals.set(one, (await propose({ picture: await bytesOf(one) })).parts);
      if (one === screen && !list.contains(document.activeElement)) listParts();
      paint();
    });
  }

  // take makes a photo the open one's, or a further one's. The boxes follow the panel into it.
  async function take(photo, further) {
    const from = screen;
    const parts = from?.parts.slice() ?? [];
    const found = await propose({
      picture: photo,
      ...(parts.length && { earlier: await bytesOf(from), boxes: parts.map((part) => part.box) }),
    });
    const lost = parts.filter((_, i) => !found.carried[i]);
    if (!further && lost.length) {
      const names = lost.map((part) => part.name || "a box").join(", ");
      throw new Error(`the photo stays as it is, since the new frame does not show ${names}; add it as a further photo`);
    }
    let to = from;
    if (further) {
      let n = panel.screens.length + 1;
      while (panel.screens.some((other) => other.name === `photo ${n}`)) n++;
      const carried = parts.flatMap((part, i) => (found.carried[i] ? [{ ...part, was: "", box: found.carried[i] }] : []));
      panel.screens.push((to = { was: "", name: n === 1 ? "main" : `photo ${n}`, picture: "", parts: carried }));
    } else parts.forEach((part, i) => (part.box = found.carried[i]));
    to.photo = photo;
    proposals.set(to, found.parts);
    changed();
    open(to);
  }

  const retake = work("New frame", async () => take(await frame(), false));
  const file = h("input", { type: "file", accept: "image/*", multiple: true, hidden: true });
  const upload = h("button", { onclick: () => file.click() }, "Add files");
  file.onchange = () =>
    attempt(upload, problem, async () => {
      const chosen = [...file.files];
      file.value = "";
      for (const one of chosen) await take(await jpegOf(one), true);
    });
  const buttons = h(
    "div",
    { className: "row tabs" },
    work("Add a frame", async () => take(await frame(), true)),
    upload,
    retake,
    file,
  );
  open(panel.screens[0]);
  return [h("div", { id: "sheet", className: "card" }, holder, caption, h("div", { className: "row" }, tabs, buttons)), list];
}
