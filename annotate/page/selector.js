// Selectors. Each is checked against the element's own document or shadow root.

/** Attributes that name an element. None of them can hold what was typed. */
const NAMING = ['data-testid', 'data-test', 'data-cy', 'name'];

/** A form's fields hide its properties of the same name. @template {keyof Element} K @param {Element} el @param {K} name @returns {Element[K]} */
function own(el, name) {
  const value = Reflect.get(Element.prototype, name, el);
  return typeof value === 'function' ? /** @type {Element[K]} */ (value.bind(el)) : value;
}

/** Whether a name looks written by a person, and so may survive the next build. @param {string} name */
function isStable(name) {
  return /^[\p{L}_][\p{L}\d_-]{0,59}$/u.test(name) && !/\d{4}|^(css|sc|svelte|jsx)-|^_r_/.test(name);
}

/** The ways to name an element among its siblings, best first. The last always does. @param {Element} el */
function stepsFor(el) {
  const tag = CSS.escape(own(el, 'localName'));
  const steps = isStable(own(el, 'id')) ? [`#${CSS.escape(own(el, 'id'))}`] : [];
  for (const name of NAMING) {
    const value = own(el, 'getAttribute')(name);
    if (value && /^[\w.:[\]-]{1,60}$/.test(value)) steps.push(`${tag}[${name}="${value}"]`);
  }
  const classes = [...own(el, 'classList')].filter(isStable).slice(0, 4);
  steps.push(...classes.map((name) => `${tag}.${CSS.escape(name)}`), tag);
  let ofType = 1;
  let position = 1;
  for (let other = own(el, 'previousElementSibling'); other; other = own(other, 'previousElementSibling'), position++) {
    if (own(other, 'localName') === own(el, 'localName')) ofType++;
  }
  return [...steps, `${tag}:nth-of-type(${ofType})`, `:nth-child(${position})`];
}

/** @param {Element} el @returns {string} */
function selectorFor(el) {
  const root = /** @type {Document | ShadowRoot} */ (own(el, 'getRootNode')());
  const isUnique = (/** @type {string} */ selector) => {
    const found = root.querySelectorAll(selector);
    return found.length === 1 && found[0] === el;
  };
  let path = '';
  for (let at = /** @type {Element | null} */ (el); at; at = own(at, 'parentElement')) {
    const here = at;
    const parent = own(here, 'parentElement');
    const peers = [...(parent ? own(parent, 'children') : root.children)];
    const step = stepsFor(here).find((way) => peers.every((peer) => own(peer, 'matches')(way) === (peer === here)));
    path = path ? `${step} > ${path}` : String(step);
    if (isUnique(path)) return path;
  }
  const anchored = root instanceof ShadowRoot ? `:host > ${path}` : path.replace(/^[^ ]+/, ':root');
  return isUnique(anchored) ? anchored : '';
}

/** The selectors of the shadow hosts around an element, outermost first. @param {Element} el @returns {string[]} */
function hostsOf(el) {
  const root = own(el, 'getRootNode')();
  return root instanceof ShadowRoot ? [...hostsOf(root.host), selectorFor(root.host) || root.host.localName] : [];
}
