// Refs. An element keeps its number, unless a list reuses it for another item: then it gets a new one.

/** @typedef {{number: number, element: WeakRef<Element>, item: Item | null, label: string | null}} Entry */
/** @typedef {Map<Entry, string | null>} Labels */

const refs = {
  next: 1,
  prefix: '',
  /** @type {Map<number, Entry>} */
  byNumber: new Map(),
  /** @type {WeakMap<Element, Entry>} */
  byElement: new WeakMap(),
  sweepAt: 4096,
};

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
  entry.item = item;
  return entry;
}

/** An element that moved to another row, as when it is dragged, is still itself. @param {Entry} entry @param {Item | null} item */
function isReused(entry, item) {
  return !!item && !!entry.item && item !== entry.item && item.box === entry.item.box;
}

function sweepRefs() {
  for (const [number, entry] of refs.byNumber) if (!entry.element.deref()) refs.byNumber.delete(number);
  refs.sweepAt = Math.max(4096, refs.byNumber.size * 2);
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
    throw new Refusal('stale_ref', `${ref} belonged to ${brief(squeeze(entry.item?.text ?? ''))} and now belongs to ${brief(squeeze(item?.text ?? ''))}; use a ref from a new snapshot`);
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
