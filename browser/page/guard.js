// The page can change between our check and the browser's input. A guard sees the input arrive, and
// swallows it if it is about to reach anything but its target.

// A guard that nobody collects must not keep the person's own input from the page.
const GUARD_MS = 3000;
const POINTER_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput', 'keyup'];

/**
 * @typedef {object} Guard
 * @property {Element} el
 * @property {AbortController} stop
 * @property {Map<string, Event>} arrived the events that reached the target
 * @property {Element | null} stray what the input would have reached
 * @property {DOMRect} box
 * @property {string} [note] what else the input did
 */

/** @type {Guard | null} */
let guard = null;

function disarm() {
  guard?.stop.abort();
}

/** @param {Element} el @param {string[]} types @param {(event: Event, guard: Guard) => void} handle */
function listen(el, types, handle) {
  disarm();
  watch(el);
  noteInput(el, !types.includes('beforeinput'));
  /** @type {Guard} */
  const armed = { el, stop: new AbortController(), arrived: new Map(), stray: null, box: el.getBoundingClientRect() };
  const until = performance.now() + GUARD_MS;
  const listener = (/** @type {Event} */ event) => event.isTrusted && !isOurs(event) && event.timeStamp < until && handle(event, armed);
  for (const type of types) addEventListener(type, listener, { capture: true, signal: armed.stop.signal });
  guard = armed;
}

/** Guards the first of some events; once that is on target, the rest follow it. @param {Element} el @param {string[]} types */
function arm(el, types) {
  // From the window, the path of an event ends at the host of a closed root.
  const targets = [el, ...labelsOf(el)].map((target) => {
    for (let root = target.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) if (root.mode === 'closed') target = root.host;
    return target;
  });
  const left = watchLeaving();
  listen(el, types, (event, armed) => {
    // By now the focus has moved, and no click has yet reset the form.
    if (event.type === 'pointerup') {
      armed.note ??= left();
      noteRelease(event);
    }
    const path = event.composedPath();
    if (!armed.stray && path.some((step) => targets.includes(/** @type {Element} */ (step)))) {
      armed.arrived.set(event.type, event);
    } else if (!armed.arrived.size) {
      armed.stray ??= /** @type {Element} */ (path[0]);
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  });
}

/** Refuses unless the guarded input reached its target. @param {string} kind click, keys or drop @returns {string} a note */
function verdict(kind) {
  disarm();
  if (!guard) return '';
  const { el, arrived, stray, box } = guard;
  if (stray) {
    const cause = kind === 'keys' ? 'took the focus' : 'came under the pointer';
    throw new Refusal(el.isConnected ? 'covered' : 'stale_ref', `${describe(stray)} ${cause} at the last moment, so the input was held back; check the page and try again`);
  }
  if (kind === 'drop' && !(arrived.get('dragover')?.defaultPrevented || (el instanceof HTMLInputElement && el.type === 'file'))) {
    throw new Refusal('no_effect', `${describe(el)} does not accept a drop; choose the drop zone, or use upload`);
  }
  if (!arrived.size) throw new Refusal('no_effect', `the input did not reach ${describe(el)}; check the page before trying again`);
  if (kind === 'click' && !arrived.has('click') && el.isConnected) {
    const now = el.getBoundingClientRect();
    if (now.width && (Math.abs(now.top - box.top) > box.height / 2 || Math.abs(now.left - box.left) > box.width / 2)) {
      throw new Refusal('no_effect', `${describe(el)} moved while it was pressed, so it got no click; check the page and click again`);
    }
  }
  return guard.note ?? '';
}
