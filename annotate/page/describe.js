// What an annotation says about its element.

const DESIGN = ('display position color background-color background-image font-family font-size font-weight font-style line-height ' +
  'letter-spacing text-align text-transform text-decoration-line margin padding border-radius box-shadow opacity gap flex-direction ' +
  'justify-content align-items grid-template-columns overflow z-index transform').split(' ');
const SIDES = ['border-top', 'border-right', 'border-bottom', 'border-left'];

/** The styles that differ from those of a bare element of the same kind. @param {Element} el @param {ShadowRoot} root where the page's rules do not reach */
function stylesOf(el, root) {
  const tag = own(el, 'localName');
  // Making a custom element would run the page's constructor.
  const bare = document.createElementNS(own(el, 'namespaceURI'), /^[a-z][a-zA-Z\d]*$/.test(tag) ? tag : 'span');
  if (el instanceof HTMLInputElement) bare.setAttribute('type', el.type);
  const bench = make('div', { className: 'bench' }, bare);
  root.append(bench);
  const [actual, plain] = [getComputedStyle(el), getComputedStyle(bare)];
  // A border of no width still takes the text's colour.
  const read = (/** @type {CSSStyleDeclaration} */ style, /** @type {string} */ name) => style.getPropertyValue(name).replace(/^0px none .*/, 'none');
  const names = [...DESIGN, ...(actual.border ? ['border'] : SIDES)].filter((name) => read(actual, name) !== read(plain, name));
  const styles = Object.fromEntries(names.map((name) => [name, read(actual, name).slice(0, 500).toWellFormed()]));
  bench.remove();
  return styles;
}

/** @param {Element} el @param {ShadowRoot} root */
function describe(el, root) {
  const { x, y, width, height } = own(el, 'getBoundingClientRect')();
  return {
    ref: kit.ref(el),
    tag: own(el, 'localName').slice(0, 200),
    selector: selectorFor(el),
    shadow: hostsOf(el).join(' >> '),
    text: kit.textOf(el, 1000),
    rect: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
    styles: stylesOf(el, root),
  };
}
