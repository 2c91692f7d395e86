// Finding a point at which the pointer really reaches an element.

/** @typedef {{x: number, y: number}} Point */

/** @typedef {{point?: Point, cover?: Element, inner?: Element}} Reach where it is reached, and the control within that fills it; or what is in the way */

// Where to try within a box, as fractions: the middle first.
const SPOTS = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.1], [0.96, 0.9]];
// Where in the view to scroll a target to. Sticky headers and footers leave some of these free.
const PLACES = [0.5, 0.8, 0.2];

/** The boxes in which an element is drawn. @param {Element} el @returns {DOMRect[]} */
function boxesOf(el) {
  if (el instanceof HTMLAreaElement) {
    const image = imageOf(el)?.getBoundingClientRect();
    const coords = el.coords.split(/[\s,]+/).map(Number).slice(0, el.shape.startsWith('circ') ? 2 : undefined);
    const mean = (/** @type {number} */ axis) => coords.reduce((sum, value, i) => sum + (i % 2 === axis ? value : 0), 0) / (coords.length / 2);
    return image ? [new DOMRect(image.left + mean(0) - 1, image.top + mean(1) - 1, 2, 2)] : [];
  }
  const own = el.checkVisibility({ visibilityProperty: true }) ? [...el.getClientRects()] : [];
  if (!own.some((box) => box.width && box.height) && getComputedStyle(el).visibility === 'visible' && !LEAF_TAGS.has(el.localName)) {
    // With no box of its own, it is drawn where its content is.
    const range = new Range();
    range.selectNodeContents(el);
    if (own.length || getComputedStyle(el).display === 'contents') own.push(...range.getClientRects());
  }
  return own.filter((box) => box.width && box.height).slice(0, 8);
}

/** @param {Element} el @param {boolean} vertical */
function isScroller(el, vertical) {
  const style = getComputedStyle(el);
  if (/visible|clip/.test(vertical ? style.overflowY : style.overflowX)) return false;
  return vertical ? el.scrollHeight > el.clientHeight : el.scrollWidth > el.clientWidth;
}

/**
 * Scrolls a point of an element into view. scrollIntoView would also scroll other processes' frames, some time later.
 * @param {Element} el @param {() => Point} point @param {number} place
 */
function reveal(el, point, place) {
  /** @param {Element | Window} scroller @param {DOMRect} area */
  const bring = (scroller, area) => {
    const { x, y } = point();
    const left = x < area.left || x >= area.right ? x - area.left - area.width / 2 : 0;
    scroller.scrollBy({ left, top: y - area.top - area.height * place, behavior: 'instant' });
  };
  const fixed = climb(el, (up) => {
    if (up !== el && up !== document.documentElement && up !== document.scrollingElement && (isScroller(up, true) || isScroller(up, false))) {
      bring(up, up.getBoundingClientRect());
    }
    return getComputedStyle(up).position === 'fixed' && !(/** @type {HTMLElement} */ (up).offsetParent);
  });
  if (!fixed) bring(window, viewport());
}

/** @param {DOMRect} box */
function middle(box) {
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

/** @param {Element} el @param {Element} surface el or its label @returns {Reach} */
function probe(el, surface) {
  /** @type {Reach} */
  const result = {};
  for (const whole of boxesOf(surface)) {
    const box = intersect(whole, viewport());
    if (!box.width || !box.height) continue;
    for (const [across, down] of SPOTS) {
      const point = { x: box.left + box.width * across, y: box.top + box.height * down };
      const hit = elementAt(point.x, point.y);
      if (!hit) continue;
      // A control inside the target, such as a row's Delete button, would take the click for itself.
      const owner = climb(hit, (up) => up === surface || up === el || isFrame(up) || CONTROL_ROLES.has(roleOf(up, up.localName)));
      if (owner === surface || owner === el) return { point };
      if (surface !== el || !encloses(el, hit) || isFrame(hit)) result.cover ??= hit;
      else if (!result.point) Object.assign(result, { point, inner: owner && el.contains(owner) ? owner : undefined });
    }
  }
  return result;
}

/** @param {Element} el @returns {Reach} */
function reach(el) {
  const surfaces = [el, ...(isLabelOperated(el) ? labelsOf(el) : [])].filter((surface) => boxesOf(surface).length);
  if (!surfaces.length) throw new Refusal('not_visible', `${describe(el)} is hidden; open what holds it first, or wait for it`);
  let cover;
  for (const place of [null, ...PLACES]) {
    for (const surface of surfaces) {
      if (place) reveal(surface instanceof HTMLAreaElement ? imageOf(surface) ?? surface : surface, () => middle(boxesOf(surface)[0] ?? viewport()), place);
      const result = probe(el, surface);
      if (result.point) return result;
      if (place) cover ??= result.cover;
    }
  }
  return { cover };
}

/** @param {Element} el */
function movements(el) {
  /** @type {Animation[]} */
  const found = [];
  climb(el, (up) => void found.push(...up.getAnimations().filter(isTransient)));
  return found;
}

/** @param {Element} el @param {Element | undefined} cover */
function obstructed(el, cover) {
  if (!cover) return new Refusal('not_visible', `${describe(el)} lies where scrolling cannot bring it into view`);
  const modal = openModals().find((dialog) => !encloses(dialog, el));
  if (!modal && encloses(cover, el)) {
    const cause = getComputedStyle(el).pointerEvents === 'none' ? 'ignores the pointer' : `is clipped or covered by ${describe(cover)}`;
    return new Refusal('covered', `${describe(el)} ${cause}; open or enable it first`);
  }
  const layer = modal ?? climb(cover, (up) => /fixed|sticky|absolute/.test(getComputedStyle(up).position) && !encloses(up, el)) ?? cover;
  return new Refusal('covered', `${describe(el)} is covered by ${describe(layer)}; close or dismiss that first`);
}

/** @param {Element} el */
function requireEnabled(el) {
  const control = el instanceof HTMLLabelElement ? el.control ?? el : el.closest('button,a') ?? el;
  if (isDisabled(control) || el.matches('[disabled]:not(div,span,a,li)')) {
    throw new Refusal('disabled', `${describe(el)} is disabled; do what enables it first`);
  }
  if (climb(el, (up) => up.hasAttribute('inert')) && !openModals().length) {
    throw new Refusal('disabled', `${describe(el)} is in an inert part of the page; do what enables it first`);
  }
}

/** @param {Element} el @returns {Promise<{point: Point, face: Element | null | undefined, inner?: Element}>} */
async function pointOn(el) {
  // An editor's stand-in may have no size at all.
  if (isEditorProxy(el) && el.parentElement && el.checkVisibility() && !boxesOf(el).length) {
    return { point: (await pointOn(el.parentElement)).point, face: el.parentElement };
  }
  await firstFrame();
  for (let frames = 0; frames < 90 && inTransition(); frames++) await painted();
  const moving = movements(el);
  if (moving.length) await finished(moving, LONG_ANIMATION);
  let reached = reach(el);
  const leaving = reached.cover ? movements(reached.cover) : [];
  if (leaving.length) {
    await finished(leaving, LONG_ANIMATION);
    await painted();
    reached = reach(el);
  }
  const face = reached.point ? null : faceOf(el, reached.cover);
  const point = face ? reach(face).point : reached.point;
  if (!point) throw obstructed(el, reached.cover);
  return { point, face, inner: reached.inner };
}

/**
 * A field is often drawn by something laid over it within its own widget: a placeholder, or the chosen value.
 * @param {Element} el @param {Element | undefined} cover
 */
function faceOf(el, cover) {
  if (!cover || !FIELD_ROLES.has(roleOf(el, el.localName))) return null;
  const widget = climb(el, (up) => encloses(up, cover));
  const small = widget && widget.clientHeight <= 3 * Math.max(el.clientHeight, 24) && widget !== document.body && widget !== document.documentElement;
  if (!widget || widget === cover || !(small || (isEditorProxy(el) && widget === el.parentElement))) return null;
  const foreign = climb(cover, (up) => up === widget || styleOf(up).position === 'fixed' || CONTROL_ROLES.has(roleOf(up, up.localName)));
  return foreign === widget ? cover : null;
}

/** @param {{ref: number, purpose: string}} request click, hover, drop, or release for the end of a drag */
async function aim({ ref, purpose }) {
  const el = elementOf(ref);
  if (el instanceof HTMLOptionElement && el.closest('select')) {
    throw new Refusal('invalid_argument', `${describe(el)} belongs to a select; use the select op on that`);
  }
  if (purpose === 'release') {
    // What is being dragged follows the pointer and covers the destination.
    const centre = () => middle(el.getBoundingClientRect());
    const { x, y } = centre();
    if (!document.elementsFromPoint(x, y).some((hit) => encloses(hit, el) && hit.getRootNode() === document && (hit === el || !!shadowOf(hit)))) reveal(el, centre, 0.5);
    dodge(centre(), false);
    return centre();
  }
  if (purpose === 'click') requireEnabled(el);
  const { point, face, inner } = await pointOn(el);
  elementOf(ref);
  dodge(point);
  expectPointer(point);
  arm(face ?? el, purpose === 'click' ? POINTER_EVENTS : purpose === 'drop' ? ['dragenter', 'dragover', 'drop'] : []);
  return { ...point, note: inner && purpose === 'click' ? `the click went to ${describe(inner)}, which fills its target` : '' };
}

/** Maps a point in an iframe's content to this frame. @param {Element} frame @param {Point} point */
function outOfFrame(frame, { x, y }) {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (frame);
  return {
    x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft) + x) * (box.width / offsetWidth),
    y: box.top + (frame.clientTop + parseFloat(style.paddingTop) + y) * (box.height / offsetHeight),
  };
}

/** Brings a point of a child frame into view here. @param {{key: number, x: number, y: number, purpose: string}} request */
function aimThrough({ key, x, y, purpose }) {
  const frame = elementOf(key);
  if (!frame.checkVisibility({ visibilityProperty: true })) throw new Refusal('not_visible', 'the frame that holds the target is hidden');
  const point = () => outOfFrame(frame, { x, y });
  let cover;
  for (const place of [null, ...PLACES]) {
    if (place) reveal(frame, point, place);
    const at = point();
    const hit = elementAt(at.x, at.y);
    if (hit === frame || (hit && purpose === 'release')) {
      dodge(at);
      watch();
      return at;
    }
    if (place) cover ??= hit ?? undefined;
  }
  throw obstructed(frame, cover);
}

/**
 * Scrolls the panel that holds an element, or the page.
 * @param {{ref: number, x: number, y: number}} request
 * @returns {string} moved; end, if it could go no further; or none, if nothing here scrolls
 */
function scroll({ ref, x, y }) {
  const el = ref ? elementOf(ref) : null;
  watch(el);
  if (el && !x && !y) {
    if (!boxesOf(el).length) throw new Refusal('not_visible', `${describe(el)} is hidden; open what holds it first`);
    reveal(el, () => middle(boxesOf(el)[0]), 0.5);
    return 'moved';
  }
  if (el instanceof HTMLCanvasElement) return 'none';
  const vertical = Math.abs(y) >= Math.abs(x);
  const page = document.scrollingElement ?? document.documentElement;
  const pageScrolls = vertical ? page.scrollHeight > page.clientHeight : page.scrollWidth > page.clientWidth;
  const isPanel = (/** @type {Element} */ up) => up !== document.documentElement && isScroller(up, vertical) &&
    /auto|scroll/.test(getComputedStyle(up).overflow) && (up !== document.body || !pageScrolls);
  const start = el ?? (pageScrolls && !openModals().length ? null : elementAt(innerWidth / 2, innerHeight / 2));
  const scroller = climb(start, isPanel) ?? (pageScrolls ? page : null);
  if (!scroller) return 'none';
  const { scrollTop, scrollLeft } = scroller;
  scroller.scrollBy({ left: x, top: y, behavior: 'instant' });
  return scroller.scrollTop === scrollTop && scroller.scrollLeft === scrollLeft ? 'end' : 'moved';
}
