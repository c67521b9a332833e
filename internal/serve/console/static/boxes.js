// Boxes are x1, y1, x2, y2 in pixels of a picture, whatever size it is shown at.
import { h } from "./dom.js";

export function place(element, [x1, y1, x2, y2], [width, height]) {
  const share = (part, whole) => `${(100 * part) / whole}%`;
  element.classList.toggle("right", x1 + x2 > width);
  Object.assign(element.style, {
    left: share(x1, width),
    top: share(y1, height),
    width: share(x2 - x1, width),
    height: share(y2 - y1, height),
  });
  return element;
}

export const sizeOf = (picture) => [picture.firstChild.naturalWidth, picture.firstChild.naturalHeight];
export const centreOf = ([x1, y1, x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2];
export const holds = ([x1, y1, x2, y2], [x, y]) => x >= x1 && x <= x2 && y >= y1 && y <= y2;
export const clamped = (box, size) => box.map((value, i) => Math.round(Math.min(Math.max(value, 0), size[i % 2])));
const areaOf = ([x1, y1, x2, y2]) => (x2 - x1) * (y2 - y1);

// partAt returns the smallest of the parts whose box holds a point.
export const partAt = (parts, point) => parts.filter((part) => holds(part.box, point)).sort((a, b) => areaOf(a.box) - areaOf(b.box))[0];

// pictureOf holds an image, and the boxes that are laid over it.
export function pictureOf(src, alt) {
  const image = h("img", { src, alt, draggable: false });
  const picture = h("div", { className: "picture" }, image);
  image.addEventListener("load", () => picture.style.setProperty("--shape", image.naturalWidth / image.naturalHeight));
  return picture;
}

// patchAt returns the box of the even colour round a point. A smaller one in the middle of a lamp would show no lamp.
// It reaches at most a share of the picture each way.
export function patchAt(picture, point, share = 1 / 7) {
  const size = sizeOf(picture);
  const context = h("canvas", { width: size[0], height: size[1] }).getContext("2d");
  context.drawImage(picture.firstChild, 0, 0);
  const { data } = context.getImageData(0, 0, ...size);
  const [x, y] = point.map((value, i) => Math.min(Math.max(Math.floor(value), 0), size[i] - 1));
  const [least, most] = [Math.max(...size) / 80, Math.max(...size) * share];
  const colour = data.subarray(4 * (y * size[0] + x)).slice(0, 3);
  const tolerance = Math.max(8, Math.max(...colour) / 10); // In a dark room, edges are faint.
  const inside = (u, v) => u >= 0 && v >= 0 && u < size[0] && v < size[1];
  const alike = (u, v) => inside(u, v) && colour.every((level, c) => Math.abs(data[4 * (v * size[0] + u) + c] - level) < tolerance);
  const reach = (dx, dy) => {
    let steps = 1;
    while (steps < most && alike(x + dx * steps, y + dy * steps)) steps++;
    return Math.max(steps, least);
  };
  return clamped([x - reach(-1, 0), y - reach(0, -1), x + reach(1, 0), y + reach(0, 1)], size);
}

// aimedAt returns a box of that patch's size whose centre is the point itself, since that is where a finger goes.
export function aimedAt(picture, point, share = 1 / 30) {
  const [patch, size] = [patchAt(picture, point, share), sizeOf(picture)];
  const [wide, high] = [0, 1].map((i) => Math.max(1, Math.min((patch[i + 2] - patch[i]) / 2, point[i], size[i] - point[i])));
  return clamped([point[0] - wide, point[1] - high, point[0] + wide, point[1] + high], size);
}

// drawOn reports a tap's point, and each box that is dragged out. grab may take a drag over, by returning what follows its point.
export function drawOn(picture, { tapped, drawn, grab }) {
  picture.classList.add("drawing");
  picture.onpointerdown = (down) => {
    const size = sizeOf(picture);
    if (down.button || !down.isPrimary || !size[0]) return;
    const pixel = (event) => {
      const shown = picture.getBoundingClientRect();
      return [((event.clientX - shown.left) * size[0]) / shown.width, ((event.clientY - shown.top) * size[1]) / shown.height];
    };
    const [x, y] = pixel(down);
    const boxTo = ([toX, toY]) => clamped([Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)], size);
    const travel = (event) => [Math.abs(event.clientX - down.clientX), Math.abs(event.clientY - down.clientY)];
    const follow = grab?.([x, y], down.target);
    const outline = h("div", { className: "box" });
    let dragged = false;
    picture.setPointerCapture(down.pointerId);
    picture.onpointermove = (event) => {
      if (!(dragged ||= Math.max(...travel(event)) > 3)) return;
      if (follow) follow(pixel(event));
      else picture.append(place(outline, boxTo(pixel(event)), size));
    };
    picture.onpointerup = picture.onpointercancel = (event) => {
      picture.onpointermove = picture.onpointerup = picture.onpointercancel = null;
      outline.remove();
      if (event.type !== "pointerup" || (follow && dragged)) return;
      if (!follow && Math.min(...travel(event)) > 3 && areaOf(boxTo(pixel(event)))) drawn(boxTo(pixel(event)));
      else tapped([x, y]);
    };
  };
}

// closeUp shows the target large, in the corner that it is not in. On a phone, a key is a few pixels.
export function closeUp(picture, [x1, y1, x2, y2]) {
  const canvas = h("canvas", { width: 320, height: 240 });
  const width = 3 * Math.max(x2 - x1, ((y2 - y1) * 4) / 3);
  picture.querySelector(".closeup")?.remove();
  if (width > sizeOf(picture)[0] / 4) return;
  canvas
    .getContext("2d")
    .drawImage(picture.firstChild, (x1 + x2 - width) / 2, (y1 + y2) / 2 - (width * 3) / 8, width, (width * 3) / 4, 0, 0, 320, 240);
  Object.assign(canvas.getContext("2d"), { strokeStyle: "#ff00ff", lineWidth: 4 });
  const scale = 320 / width;
  canvas.getContext("2d").strokeRect(160 - (scale * (x2 - x1)) / 2, 120 - (scale * (y2 - y1)) / 2, scale * (x2 - x1), scale * (y2 - y1));
  picture.append(h("div", { className: x1 + x2 > sizeOf(picture)[0] ? "closeup left" : "closeup" }, canvas));
}

// select shows the one box that has been chosen.
export function select(picture, box) {
  picture.querySelector(".chosen")?.remove();
  picture.append(place(h("div", { className: "box chosen" }), box, sizeOf(picture)));
  closeUp(picture, box);
}
