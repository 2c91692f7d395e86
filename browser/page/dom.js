// The flat tree: the DOM as it is rendered, through shadow roots and slots.

/** Closed shadow roots that Go has handed over. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** @param {Element} el */
function shadowOf(el) {
  return el.shadowRoot ?? closedRoots.get(el) ?? null;
}

/** A node's true property, whatever a form's fields are called. @param {Node} node @param {string} name */
function intrinsic(node, name) {
  return Reflect.get(Node.prototype, name, node);
}

const RELIED_ON = ('nodeType localName parentNode parentElement firstChild nextSibling childNodes firstElementChild textContent shadowRoot ' +
  'getAttribute hasAttribute hasAttributes matches closest contains querySelector querySelectorAll getElementsByTagName getRootNode ' +
  'dispatchEvent getAnimations getBoundingClientRect checkVisibility').split(' ');

/** A field's name hides its form's property of that name. Such a form is looked through, not at. @param {unknown} node */
function isClobbered(node) {
  return node instanceof HTMLFormElement && RELIED_ON.some((name) => Object.hasOwn(node, name));
}

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const parent = intrinsic(node, 'parentNode');
  if (isClobbered(parent)) return parentOf(parent);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  if (!root) return parent;
  return [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** @param {Element | null} el @param {(el: Element) => unknown} test */
function climb(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** @param {Element} outer @param {Element | null} inner */
function encloses(outer, inner) {
  return climb(inner, (el) => el === outer) !== null;
}

/** @param {Element} el @returns {Iterable<Node>} */
function childrenOf(el) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  return assigned.length ? assigned : (shadowOf(el) ?? el).childNodes;
}

/** @param {Node} node */
function rootOf(node) {
  return /** @type {Document | ShadowRoot} */ (node.getRootNode());
}

function focusedElement() {
  let el = document.activeElement;
  for (let inner; el && (inner = shadowOf(el)?.activeElement);) el = inner;
  return el;
}

/** @param {number} x @param {number} y */
function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  if (isOurs(el)) el = document.elementsFromPoint(x, y).find((hit) => !isOurs(hit)) ?? null;
  for (let root; el && (root = shadowOf(el));) {
    let inner = root.elementFromPoint(x, y);
    // Slotted text is reported as its host; the element that shows it is next in the stack.
    if (inner === el) inner = root.elementsFromPoint(x, y).find((hit) => hit.getRootNode() === root) ?? null;
    if (!inner || inner === el) break;
    if (inner.getRootNode() !== root) return inner;
    el = inner;
  }
  return el;
}

/** The matches under a scope and in the shadow roots there, in document order. @param {Document | ShadowRoot | Element} scope @param {string} selector @returns {Element[]} */
function queryDeep(scope, selector) {
  const light = new Set(scope.querySelectorAll(selector));
  const found = [];
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
  for (let node = scope instanceof Element ? scope : walker.nextNode(); node; node = walker.nextNode()) {
    const el = /** @type {Element} */ (node);
    if (isOurs(el)) continue;
    if (light.has(el)) found.push(el);
    const root = shadowOf(el);
    if (root instanceof ShadowRoot) for (const inner of queryDeep(root, selector)) found.push(inner);
  }
  return found;
}

/** @param {Element} el */
function isFrame(el) {
  return el instanceof HTMLIFrameElement || el.localName === 'frame' || (el instanceof HTMLObjectElement && !!el.contentWindow);
}

/** @param {Element} el @returns {el is HTMLElement} */
function isEditor(el) {
  return el instanceof HTMLElement && el.isContentEditable && !el.parentElement?.isContentEditable;
}

/** Inputs that pages hide behind a styled label. @param {unknown} el @returns {el is HTMLInputElement} */
function isLabelOperated(el) {
  return el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio' || el.type === 'file');
}

/** @param {Element} el @returns {HTMLLabelElement[]} */
function labelsOf(el) {
  const { labels } = /** @type {HTMLInputElement} */ (el);
  return labels instanceof NodeList ? [...labels] : [];
}

/** The size of the viewport, scroll bars included. */
function viewport() {
  return new DOMRect(0, 0, innerWidth, innerHeight);
}

/** @param {DOMRect} a @param {DOMRect} b */
function intersect(a, b) {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  return new DOMRect(left, top, Math.max(0, Math.min(a.right, b.right) - left), Math.max(0, Math.min(a.bottom, b.bottom) - top));
}
