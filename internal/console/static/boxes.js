// Boxes are x1, y1, x2, y2 in pixels of a picture, whatever size it is shown at.
import { h } from "./dom.js";

export function place(element, [x1, y1, x2, y2], [width, height]) {
  const share = (part, whole) => `${(100 * part) / whole}%`;
  element.classList.toggle("right", x1 + x2 > width);
  Object.assign(element.style, { left: share(x1, width), top: share(y1, height), width: share(x2 - x1, width), height: share(y2 - y1, height) });
}

export const sizeOf = (picture) => [picture.firstChild.naturalWidth, picture.firstChild.naturalHeight];

// pictureOf holds an image, and the boxes that are laid over it.
export function pictureOf(src, alt) {
  const image = h("img", { src, alt, draggable: false });
  const picture = h("div", { className: "picture" }, image);
  image.addEventListener("load", () => picture.style.setProperty("--shape", image.naturalWidth / image.naturalHeight));
  return picture;
}

// drawOn reports each box that is dragged out. A click or a tap gives a small one round its point.
export function drawOn(picture, drawn) {
  picture.classList.add("drawing");
  picture.onpointerdown = (down) => {
    const size = sizeOf(picture);
    if (down.button || !down.isPrimary || !size[0]) return;
    const within = (box) => box.map((value, i) => Math.round(Math.min(Math.max(value, 0), size[i % 2])));
    const pixel = (event) => {
      const shown = picture.getBoundingClientRect();
      return [((event.clientX - shown.left) * size[0]) / shown.width, ((event.clientY - shown.top) * size[1]) / shown.height];
    };
    const [x, y] = pixel(down);
    const boxTo = (event) => {
      const [toX, toY] = pixel(event);
      const dragged = Math.min(Math.abs(event.clientX - down.clientX), Math.abs(event.clientY - down.clientY)) > 3;
      const reach = Math.max(...size) / 80;
      return within(dragged ? [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)] : [x - reach, y - reach, x + reach, y + reach]);
    };
    const outline = picture.appendChild(h("div", { className: "box" }));
    place(outline, boxTo(down), size);
    picture.setPointerCapture(down.pointerId);
    picture.onpointermove = (event) => place(outline, boxTo(event), size);
    picture.onpointerup = picture.onpointercancel = (event) => {
      picture.onpointermove = picture.onpointerup = picture.onpointercancel = null;
      if (event.type === "pointerup") drawn(boxTo(event), outline);
      else outline.remove();
    };
  };
}
