// Geometry for captures, and the labels that a marked capture shows.

function view() {
  const page = document.scrollingElement ?? document.documentElement;
  return {
    x: scrollX, y: scrollY, width: innerWidth, height: innerHeight, ratio: devicePixelRatio,
    pageWidth: Math.max(page?.scrollWidth ?? 0, innerWidth), pageHeight: Math.max(page?.scrollHeight ?? 0, innerHeight),
  };
}

/** @param {DOMRect} rect */
function plainBox({ x, y, width, height }) {
  return { x, y, width, height };
}

/** An element's box, brought into view. @param {number} ref */
function box(ref) {
  const el = elementOf(ref);
  const surface = [el, ...labelsOf(el)].find((candidate) => boxesOf(candidate).length);
  if (!surface) throw new Refusal('not_visible', `${describe(el)} is hidden, so there is nothing to capture`);
  const bounds = () => (surface.getBoundingClientRect().width ? surface.getBoundingClientRect() : boxesOf(surface)[0]);
  if (!probe(el, surface).point || intersect(bounds(), viewport()).height < bounds().height) reveal(surface, () => middle(bounds()), 0.5);
  return plainBox(window === top ? bounds() : intersect(bounds(), viewport()));
}

/** Maps a box in a child frame to this one. @param {{key: number, x: number, y: number, width: number, height: number}} request */
function boxThrough({ key, x, y, width, height }) {
  const frame = elementOf(key);
  reveal(frame, () => outOfFrame(frame, { x: x + width / 2, y: y + height / 2 }), 0.5);
  const from = outOfFrame(frame, { x, y });
  const to = outOfFrame(frame, { x: x + width, y: y + height });
  return { ...from, width: to.x - from.x, height: to.y - from.y };
}

/** @type {ShadowRoot | null} */
let marks = null;

/** Outlines the controls of the last viewport walk that can be reached, each labelled with its ref. */
function mark() {
  unmark();
  const root = (marks = newLayer());
  for (const el of lastControls) {
    const surface = [el, ...labelsOf(el)].find((candidate) => probe(el, candidate).point);
    if (!surface) continue;
    const { left, top, width, height } = intersect(boxesOf(surface)[0], viewport());
    const outline = root.appendChild(document.createElement('div'));
    outline.style.cssText = `position:absolute;outline:2px solid #d6004b;left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    const label = outline.appendChild(document.createElement('span'));
    label.style.cssText = `position:absolute;left:-2px;top:${top < 13 ? 0 : -13}px;padding:0 2px;background:#d6004b;color:#fff;font:bold 11px/13px sans-serif`;
    label.textContent = `${refs.prefix}e${entryOf(el).number}`;
  }
  // A frame in another process draws in its own time.
  return window === top ? undefined : redrawn();
}

function unmark() {
  marks?.host.remove();
  marks = null;
}

/** Scrolls a point of the document into view, for a click on a capture of more than the viewport. @param {Point} point */
function showPoint({ x, y }) {
  const outside = (/** @type {number} */ at, /** @type {number} */ size) => (at < 0 || at >= size ? at - size / 2 : 0);
  scrollBy({ left: outside(x - scrollX, innerWidth), top: outside(y - scrollY, innerHeight), behavior: 'instant' });
  return redrawn().then(() => ({ x: x - scrollX, y: y - scrollY }));
}
