// Rows and list items. Lists reuse their elements for other records, so an item is known by its text.

/** @typedef {{box: number, text: string}} Item one record, as shown in one element */

const ITEMS = 'tr,li,[role=row],[role=listitem]';
const ITEM_TEXT = 300;

const items = {
  count: 0,
  /** @type {WeakMap<Element, Item>} */
  byElement: new WeakMap(),
  /** The element that each text was last seen in. @type {Map<string, number>} */
  boxByText: new Map(),
  /** Those looked at while the DOM stands still. @type {Map<Element, Item> | null} */
  current: null,
  /** The agent's last input, while its effects are awaited. @type {{el: Element, click: boolean} | null} */
  input: null,
};

/** The record that an element belongs to. It is a new object once the row shows another. @param {Element} el */
function itemOf(el) {
  const box = el.closest(ITEMS) ?? repeatedBox(el);
  if (!box) return null;
  let item = items.current?.get(box);
  if (item) return item;
  let text = '';
  for (let cell = box.firstChild, i = 0; cell && text.length < ITEM_TEXT && i < 40; cell = cell.nextSibling, i++) text += `${cell.textContent}\t`;
  text = text.slice(0, ITEM_TEXT);
  item = items.byElement.get(box);
  if (item?.text !== text) {
    if (!item || !isEdit(box, item, text)) item = { box: item?.box ?? ++items.count, text };
    item.text = text;
    items.byElement.set(box, item);
    if (items.boxByText.size > 100000) items.boxByText.clear();
    items.boxByText.set(text, item.box);
  }
  items.current?.set(box, item);
  return item;
}

/** Whether new text is the same record's: the agent changed it, or only a count, price or time moved on. @param {Element} box @param {Item} item @param {string} text */
function isEdit(box, item, text) {
  const own = items.input && box.contains(items.input.el) ? items.input : null;
  if (own && !own.click) return true;
  if ((items.boxByText.get(text) ?? item.box) !== item.box) return false;
  const gist = (/** @type {string} */ all) => (/^\P{L}*\p{L}* *\d*/u.exec(all)?.[0] ?? '') + all.replace(/\d+[.,:]\d[\d.,:]*|(?<!\d)\d{1,2}(?!\d)|\s/g, '');
  return !!own || !item.text.trim() || gist(item.text) === gist(text);
}

/** Takes in what the last input changed in its row, and records the next. @param {Element | null} el @param {boolean} click */
function noteInput(el, click) {
  if (items.input) itemOf(items.input.el);
  items.input = el && { el, click };
}

/** A row made of plain boxes: one of several alike, each with the same button. @param {Element} el */
function repeatedBox(el) {
  if (el.localName !== 'button') return null;
  for (let box = el.parentElement, i = 0; box && i < 3; box = box.parentElement, i++) {
    const twin = box.nextElementSibling ?? box.previousElementSibling;
    if (twin?.localName !== box.localName || twin.childElementCount !== box.childElementCount || isClobbered(twin)) continue;
    if ([...twin.getElementsByTagName('button')].some((button) => button.textContent === el.textContent)) return box;
  }
  return null;
}
