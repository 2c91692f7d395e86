// Refs. An element keeps its number, unless a list reuses it for another item: then it gets a new one.

/** @typedef {{number: number, element: WeakRef<Element>, item: string | null, label: string | null}} Entry */

const refs = {
  next: 1,
  prefix: '',
  /** @type {Map<number, Entry>} */
  byNumber: new Map(),
  /** @type {WeakMap<Element, Entry>} */
  byElement: new WeakMap(),
  sweepAt: 4096,
};

const ITEMS = 'tr,li,[role=row],[role=listitem]';

/** @param {Element} el */
function entryOf(el) {
  const item = itemOf(el);
  let entry = refs.byElement.get(el);
  if (!entry || isReused(entry, item)) {
    if (entry) refs.byNumber.delete(entry.number);
    entry = { number: refs.next++, element: new WeakRef(el), item, label: null };
    refs.byElement.set(el, entry);
    refs.byNumber.set(entry.number, entry);
    if (refs.byNumber.size > refs.sweepAt) sweepRefs();
  }
  entry.item = item || entry.item;
  return entry;
}

/** @param {Entry} entry @param {string | null} item */
function isReused(entry, item) {
  return !!item && !!entry.item && item !== entry.item;
}

function sweepRefs() {
  for (const [number, entry] of refs.byNumber) if (!entry.element.deref()) refs.byNumber.delete(number);
  refs.sweepAt = Math.max(4096, refs.byNumber.size * 2);
}

/** The text that identifies the row or list item around an element: its start, up to the first word. @param {Element} el */
function itemOf(el) {
  const item = el.closest(ITEMS) ?? repeatedBox(el);
  if (!item) return null;
  let key = '';
  let budget = 40;
  /** @param {Element} parent @returns {boolean} */
  const scan = (parent) => {
    for (let child = parent.firstChild; child && budget-- > 0; child = child.nextSibling) {
      if (child instanceof Text) {
        key += child.data.trim().slice(0, 80);
        if (/\p{L}/u.test(key)) return true;
      } else if (child instanceof Element && child !== el && !/^(button|select|textarea|ul|ol|style|svg)$/.test(child.localName) && scan(child)) {
        return true;
      }
    }
    return false;
  };
  scan(item);
  return key;
}

/** A row made of plain boxes: one of several alike, each with the same button. @param {Element} el */
function repeatedBox(el) {
  if (el.localName !== 'button') return null;
  for (let box = el.parentElement, i = 0; box && i < 3; box = box.parentElement, i++) {
    const twin = box.nextElementSibling ?? box.previousElementSibling;
    if (twin?.localName !== box.localName || twin.childElementCount !== box.childElementCount) continue;
    if ([...twin.getElementsByTagName('button')].some((button) => button.textContent === el.textContent)) return box;
  }
  return null;
}

/** What a button or link says, for noticing that it has come to say something else. @param {Element} el */
function labelOf(el) {
  return el.getAttribute('aria-label') ?? (el.textContent ?? '').slice(0, 200);
}

/** @param {number} number */
function elementOf(number) {
  const entry = refs.byNumber.get(number);
  const el = entry?.element.deref();
  const ref = `${refs.prefix}e${number}`;
  if (!entry && number >= refs.next) throw new Refusal('not_found', `no snapshot of this tab has ${ref}; use a ref from browser_read`);
  if (!entry || !el?.isConnected) throw new Refusal('stale_ref', `${ref} was removed or replaced; use a ref from a new snapshot`);
  const item = itemOf(el);
  if (isReused(entry, item)) {
    throw new Refusal('stale_ref', `${ref} belonged to ${brief(entry.item ?? '')} and now belongs to ${brief(item ?? '')}; use a ref from a new snapshot`);
  }
  return el;
}

/** Says how a ref's text has changed since it was read, or ''. Outside lists, a count that ticks is no change. @param {number} number */
function drift(number) {
  const el = elementOf(number);
  const { label, item } = entryOf(el);
  const gist = (/** @type {string} */ text) => squeeze(item === null ? text.replace(/\d+/g, '') : text);
  if (label === null || gist(label) === gist(labelOf(el))) return '';
  return `${refs.prefix}e${number} has changed since it was read, and is now ${describe(el)}; check the new snapshot`;
}

/** Hands Go an element. @param {[number]} args */
function node([number]) {
  return refs.byNumber.get(number)?.element.deref();
}
