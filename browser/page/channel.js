// Asks the probe in the page's own world what an isolated world cannot see. Events cross between
// worlds at once, so this costs no round trip. CHANNEL is the probe's random event name.

/** The probe's event name within each closed shadow root. @type {WeakMap<Node, string>} */
const closedChannels = new WeakMap();
let hasClosedRoots = false;
let answer = '';

/** @param {Event} event */
function takeAnswer(event) {
  answer = String(/** @type {CustomEvent} */ (event).detail);
}

/** Reports whether the probe is there: document.open() removes its listeners, and ours. */
function connectProbe() {
  addEventListener(`${CHANNEL}!`, takeAnswer);
  return ask(window, 'ping') !== '';
}

/** @param {Window | Element} target @param {string} question */
function ask(target, question) {
  let channel;
  if (hasClosedRoots && target instanceof Element) {
    for (let root = target.getRootNode(); root instanceof ShadowRoot && !channel; root = root.host.getRootNode()) channel = closedChannels.get(root);
  }
  answer = '';
  target.dispatchEvent(new CustomEvent(channel ?? CHANNEL, { detail: question, composed: true }));
  return answer;
}

/** Adds the elements from el down that listen for the pointer. @param {Element} el @param {Set<Element>} listening */
function findListeners(el, listening) {
  const offsets = ask(el, 'listeners');
  if (!offsets) return;
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_ELEMENT);
  let at = 0;
  for (const offset of offsets.split(',')) {
    while (at < Number(offset) && walker.nextNode()) at++;
    listening.add(/** @type {Element} */ (walker.currentNode));
  }
}

/** The elements that Go has found to listen, where the probe cannot. @type {Map<number, Element>} */
const toldListening = new Map();

/** @param {[number[], number[], ...unknown[]]} args the ids that no longer listen; those that now do, and their nodes */
function tellListening([gone, added, ...nodes]) {
  for (const id of gone) toldListening.delete(id);
  nodes.forEach((el, i) => el instanceof Element && toldListening.set(added[i], el));
}

/** Whether an element has more than some number of descendants, without counting them all. @param {Element} el @param {number} count */
function exceeds(el, count) {
  return el.getElementsByTagName('*').item(count) !== null;
}
