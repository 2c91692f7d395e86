// Reads that Go asks for: a walk of this frame, and questions about single elements.

/**
 * @typedef {object} WalkOptions
 * @property {string} mode
 * @property {string} scope
 * @property {string} selector
 * @property {number} budget characters after which to stop
 * @property {number} indent
 * @property {boolean} allOptions
 * @property {{role: string, name: string} | null} find return the nodes with this role and name in place of text
 */

/** The controls that the last walk wrote. @type {Element[]} */
let lastControls = [];

/** @param {WalkOptions} options @param {Labels | null} [unshown] */
function walk({ mode, scope, selector, budget, indent, allOptions, find }, unshown = find && new Map()) {
  const probed = connectProbe();
  const walker = new Walker(find && CONTROL_ROLES.has(find.role) ? 'interactive' : mode, budget);
  Object.assign(walker, { allOptions, unshown });
  if (scope === 'viewport') {
    walker.view = viewport();
    walker.strays = strays(walker.styles);
  }
  const modals = selector ? [] : openModals();
  for (const modal of modals) walker.root(modal);
  const inModals = walker.out.lines.length;
  const roots = selector ? matches(selector).filter(isVisible) : [(scope === 'main' && mainLandmark()) || document.documentElement];
  for (const root of roots) {
    if (root && !walker.out.full && !climb(root, (up) => walker.done.has(up))) walker.root(root);
  }

  const { lines, full } = walker.out;
  hosts.met = selector && !roots.length ? allHosts() : walker.hosts;
  lastControls = scope === 'viewport' ? lines.flatMap((line) => (line.acts && line.tail && line.el ? [line.el] : [])) : [];
  /** @type {{line: number, key: number}[]} */
  const frames = [];
  lines.forEach((line, i) => line.head === 'iframe' && line.el && frames.push({ line: i, key: entryOf(line.el).number }));
  return {
    text: find ? '' : walker.out.toString(indent),
    found: find ? named(lines, inModals, find) : [],
    frames: frames.map((frame) => ({ ...frame, indent: indent + lines[frame.line].depth + 1 })),
    roots: roots.length,
    full,
    tooDeep: walker.tooDeep,
    probed,
    ...hostCount(),
    title: document.title.slice(0, 500).toWellFormed(),
    url: location.href,
    loading: document.readyState === 'loading',
  };
}

function mainLandmark() {
  const mains = [...document.querySelectorAll('main,[role=main]')].filter(isVisible);
  return mains.length === 1 ? mains[0] : null;
}

/** What is behind a modal cannot be meant while the modal has a match. @param {Line[]} lines @param {number} inModals @param {{role: string, name: string}} find */
function named(lines, inModals, { role, name }) {
  const head = role === 'text' ? '' : role;
  const test = (/** @type {Line} */ line) => (!role || line.head === head) && line.name === name;
  // With no role, it is an option that is sought, and a modal's lists open outside it.
  const inModal = lines.slice(0, role ? inModals : 0).filter(test);
  return (inModal.length ? inModal : lines.filter(test)).flatMap((line) => (line.el ? [entryOf(line.el).number] : []));
}

function allHosts() {
  const all = queryDeep(document, '*');
  return all.filter((el) => (HOST_TAGS.has(el.localName) || el.localName.includes('-')) && !shadowOf(el));
}

/** @param {{field: string, selector: string}} request */
function requireSelector({ field, selector }) {
  try {
    new DocumentFragment().querySelector(selector);
  } catch {
    throw new Refusal('invalid_argument', `${field}: ${brief(selector)} is not valid CSS; fix it, or use a ref or element`);
  }
}

/** The matches in the document and its shadow roots. An id means the document's, if it has one. @param {string} selector */
function matches(selector) {
  requireSelector({ field: 'selector', selector });
  const light = [...document.querySelectorAll(selector)];
  return light.length && /^#[\w-]+$/.test(selector) ? light : queryDeep(document, selector);
}

/** The visible matches of a selector or, if there are none, the hidden ones. @param {{selector: string, most: number}} query */
function select({ selector, most }) {
  const all = matches(selector);
  const visible = all.length > 1 ? all.filter(isVisible) : all;
  const found = visible.length ? visible : all;
  hosts.met = visible.some(isVisible) ? [] : allHosts();
  return {
    found: found.slice(0, most).map((el) => entryOf(el).number),
    count: found.length,
    ...hostCount(),
  };
}

/** @param {number} number */
function requireFrame(number) {
  const el = elementOf(number);
  if (!isFrame(el)) throw new Refusal('invalid_argument', `the selector matches ${describe(el)}, not an iframe`);
}

/**
 * An element's state. The value is compared here, so that a password does not have to leave the page.
 * @param {{ref: number, value: string | null, text: boolean}} query
 */
function state({ ref, value, text }) {
  const el = elementOf(ref);
  const field = fieldOf(el) ?? el;
  const checkable = checkableOf(el);
  const values = [valueOf(field), ...(field instanceof HTMLSelectElement ? [field.value] : [])];
  return {
    what: describe(el),
    visible: isVisible(el),
    text: text ? textOf(el).toWellFormed() : '',
    value: isSecret(field) ? 'another password' : brief(values[0]),
    hasValue: value !== null && values.includes(value),
    checked: checkable ? String(checkedOf(checkable)) : '',
    radio: !!checkable && /radio/.test(roleOf(checkable, checkable.localName)),
    checkable: checkable ? entryOf(checkable).number : 0,
  };
}

/** The one element of a kind that an element is, labels or wraps. @param {Element} el @param {(el: Element) => boolean} test */
function delegate(el, test) {
  if (test(el)) return el;
  if (el instanceof HTMLLabelElement && el.control) return test(el.control) ? el.control : null;
  const kinds = 'input,textarea,select,[contenteditable],[role]';
  const inner = queryDeep(el, kinds).filter(test);
  const shown = inner.length > 1 ? inner.filter(isVisible) : inner;
  return shown.length === 1 ? shown[0] : null;
}

/** @param {Element} el */
function fieldOf(el) {
  if (el instanceof HTMLElement && el.isContentEditable) return el;
  return delegate(el, (inner) => isEditor(inner) || isEditorProxy(inner) || inner instanceof HTMLSelectElement || (inner instanceof HTMLTextAreaElement && !isDecoy(inner)) ||
    (inner instanceof HTMLInputElement && FIELD_ROLES.has(INPUT_ROLES.get(inner.type) ?? 'textbox')));
}

/** @param {Element} el */
function checkableOf(el) {
  return delegate(el, (inner) => CHECK_ROLES.has(roleOf(inner, inner.localName)) || inner.hasAttribute('aria-pressed'));
}

/** @param {{refs: number[], fields: string[]}} query */
function extract({ refs: numbers, fields }) {
  return numbers.map(elementOf).filter(isVisible).map((el) => Object.fromEntries(fields.map((field) => {
    let value;
    if (field === 'text') {
      value = textOf(el);
    } else if (field === 'href') {
      const link = el.closest('a[href],area[href]') ?? el.querySelector('a[href]');
      value = link ? URL.parse(link.getAttribute('href') ?? '', link.baseURI)?.href ?? '' : '';
    } else {
      const input = fieldOf(el) ?? el;
      value = isSecret(input) ? '•••' : valueOf(input);
    }
    return [field, value.toWellFormed()];
  })));
}

/** The state of a box that was just clicked, even if that moved it out of its list. @param {number} ref */
function checkedNow(ref) {
  const el = node([ref]);
  return el ? String(checkedOf(el)) : 'unknown';
}
