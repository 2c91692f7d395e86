// The walk: one pass over what is rendered, deciding what is shown. nodes.js writes the lines.

const MAX_DEPTH = 1000;
// An element with more descendants than this that listens for clicks does so on their behalf.
const LARGE = 200;

// What an element inherits from those around it.
const QUIET = 1; // its text is in a name already
const FADED = 2; // opacity 0: only controls, which still work, are shown
const CLIPPED = 4; // inside a box of no size
const ESCAPABLE = 8; // and that box does not clip what is positioned absolutely
const POINTER = 16; // the pointer cursor is inherited
const SCANNED = 32; // the probe has looked at this subtree
const IN_ROW = 64;
const IN_SCROLLER = 128;
const STYLED = 256; // a style here or above may mask text
const IN_CONTROL = 512;
const INVISIBLE = 1024; // visibility: hidden, which a child can undo
const IN_LABEL = 2048;
const UNUSUAL = 4096; // not inherited
const UNSEEN = FADED | CLIPPED | INVISIBLE;

const SKIPPED_TAGS = new Set([...UNSPOKEN_TAGS, ...words('reins-layer head symbol clipPath mask pattern marker datalist col colgroup')]);

class Walker {
  /** @type {Set<Element>} */
  listening;
  /** Elements that a rule or an attribute may set apart; see Styles. @type {Set<Element>} */
  unusual = new Set();
  /** Elements that are written already. @type {Set<Element>} */
  done = new Set();
  /** Elements that could hold a closed shadow root. @type {Element[]} */
  hosts = [];
  /** The area to keep to, when only what is in view is wanted. @type {DOMRect | null} */
  view = null;
  /** @type {Set<Element> | null} */
  strays = null;
  /** Rows still covered, by column, by cells above. @type {number[]} */
  spans = [];
  /** The nearest box around that cuts off its sides. @type {{el: Element, nesting: number} | null} */
  strip = null;
  column = 0;
  nesting = 0;
  tooDeep = false;
  /** Whether long lists of options are written whole. */
  allOptions = false;
  /** Where the labels of refs go if the agent may never see this walk. @type {Labels | null} */
  unshown = null;
  /** Whether plain text includes what is in fields. */
  values = true;
  /** The element that the walk started from. @type {Element | null} */
  start = null;
  focused = focusedElement();
  styles = stylesOf(document);

  /** @param {string} mode @param {number} budget */
  constructor(mode, budget) {
    this.plain = mode === 'text';
    this.listening = new Set(this.plain ? [] : toldListening.values());
    this.namer = new Namer(this.styles, this.listening);
    this.out = new Outline(budget, mode !== 'interactive');
  }

  /** @param {Element} el */
  root(el) {
    const scope = el.getRootNode();
    if (scope instanceof ShadowRoot) this.namer.styles = this.styles = stylesOf(scope, this.styles);
    this.start = el;
    const outer = items.current;
    items.current ??= new Map();
    try {
      this.visit(el, STYLED * Number(!!climb(parentOf(el), (up) => this.styles.masks(up))) | IN_SCROLLER * Number(el !== document.documentElement));
    } finally {
      items.current = outer;
    }
    this.out.flush();
    this.done.add(el);
  }

  /** @param {Element} el @param {number} flags */
  visit(el, flags) {
    const tag = el.localName;
    if (SKIPPED_TAGS.has(tag) || (this.done.size && this.done.has(el))) return;
    const style = styleOf(el);
    const display = style.display;
    if (display === 'none' || display === '') return;
    const inline = display === 'inline' || display === 'contents';
    if (tag === 'br') return this.boundary(flags, false);
    const view = this.view;
    if (view && !inline && this.isOutOfView(el, view)) return;

    if (!(flags & SCANNED)) flags |= this.scan(el);
    flags = this.sight(el, style, inline, flags);
    if (flags < 0) return;
    let scrolls = false;
    const strip = this.strip;
    if (!inline && style.overflow !== 'visible' && el !== document.body && el !== document.documentElement) {
      if (tag !== 'textarea' && isCollapsed(el) && !isEditorProxy(el)) flags |= CLIPPED | (style.position === 'static' ? ESCAPABLE : 0);
      scrolls = /auto|scroll/.test(style.overflowY) && el.scrollHeight > el.clientHeight + 8;
      flags |= IN_SCROLLER;
      this.strip = /hidden|clip/.test(style.overflowX) ? { el, nesting: this.nesting } : null;
      if (view) this.view = intersect(style.position === 'fixed' ? viewport() : view, el.getBoundingClientRect());
    }

    const breaks = !inline && !display.startsWith('inline') && display !== 'table-cell' && !display.startsWith('ruby');
    if (!inline) this.boundary(flags, !breaks);
    if (++this.nesting > MAX_DEPTH) this.tooDeep = true;
    else writeElement(this, el, tag, style, flags, scrolls);
    this.nesting--;
    if (!inline) this.boundary(flags, !breaks);
    this.view = view;
    this.strip = strip;
  }

  /**
   * Finds the listeners and the unusual elements of a whole subtree at once, which is far cheaper than
   * asking each element. A subtree too large for the budget is scanned in pieces, as the walk reaches them.
   * @param {Element} el
   */
  scan(el) {
    const unusual = this.styles.unusual;
    if (el.matches(unusual)) this.unusual.add(el);
    if (el.firstElementChild) {
      if (exceeds(el, this.view ? LARGE : Math.max(LARGE, Math.min(this.out.budget / 40, 1e6)))) return 0;
      for (const inner of el.querySelectorAll(unusual)) this.unusual.add(inner);
    }
    if (!this.plain) findListeners(el, this.listening);
    return SCANNED;
  }

  /**
   * Updates the flags for how an element is drawn, or returns -1 if nothing in it can be seen.
   * @param {Element} el @param {CSSStyleDeclaration} style @param {boolean} inline @param {number} flags
   */
  sight(el, style, inline, flags) {
    flags = style.visibility === 'visible' ? flags & ~INVISIBLE : flags | INVISIBLE;
    if (style.opacity === '0' && !isRevealing(el, style)) flags |= FADED;
    flags = this.unusual.has(el) ? flags | UNUSUAL : flags & ~UNUSUAL;
    const masks = (flags & UNUSUAL) !== 0 && this.styles.masks(el);
    if (masks) flags |= STYLED | (style.filter.includes('opacity(0)') ? FADED : 0);
    if (masks && isDisplaced(style) && isOutOfReach(el, style, (flags & IN_SCROLLER) !== 0)) return -1;
    // What is positioned is never inline.
    if (inline) return flags;
    const position = style.position;
    if (position === 'absolute' || position === 'fixed') {
      if (isOutOfReach(el, style, (flags & IN_SCROLLER) !== 0)) return -1;
      if (position === 'fixed' || flags & ESCAPABLE) flags &= ~(CLIPPED | ESCAPABLE);
    } else if (position !== 'static') {
      flags &= ~ESCAPABLE;
    }
    if (this.strip && this.nesting - this.strip.nesting < 3 && position !== 'fixed' && isHiddenSlide(el, this.strip.el)) return -1;
    return masks && style.contentVisibility === 'hidden' ? -1 : flags;
  }

  /** @param {Element} el @param {DOMRect} view */
  isOutOfView(el, view) {
    if (this.strays?.has(el)) return false;
    const box = el.getBoundingClientRect();
    // Content can overflow its box, downwards and to the right.
    const away = box.top >= view.bottom || box.left >= view.right ||
      (box.bottom <= view.top && box.top + el.scrollHeight <= view.top) || (box.right <= view.left && box.left + el.scrollWidth <= view.left);
    if (!away || !box.width || !box.height) return false;
    if (this.strays) return true;
    // With no index of what is positioned, look for it here.
    return ![el, ...el.querySelectorAll('*')].some((inner) => {
      if (!/fixed|absolute/.test(getComputedStyle(inner).position)) return false;
      const shown = intersect(inner.getBoundingClientRect(), viewport());
      return shown.width && shown.height;
    });
  }

  /** The edge of a box: a new line, or a space within a line or a row. @param {number} flags @param {boolean} soft */
  boundary(flags, soft) {
    if (soft || flags & IN_ROW) this.out.space();
    else this.out.flush();
  }

  /** Visits what an element renders. @param {Element} el @param {string} tag @param {CSSStyleDeclaration} style @param {number} flags */
  content(el, tag, style, flags) {
    const styles = this.styles;
    const hostable = HOST_TAGS.has(tag) || tag.includes('-');
    const shadow = hostable ? shadowOf(el) : null;
    if (shadow) this.namer.styles = this.styles = stylesOf(shadow, styles);
    else if (hostable) this.hosts.push(el);
    const assigned = tag === 'slot' ? /** @type {HTMLSlotElement} */ (el).assignedNodes?.() : null;
    if (shadow || assigned?.length) flags &= ~SCANNED;

    const first = el.firstElementChild;
    const generates = flags & UNUSUAL && this.reads(flags) && styles.generates(el);
    if (generates) this.decoration(el, '::before');
    if (tag === 'details' && !el.hasAttribute('open')) this.children(el, [...el.querySelectorAll(':scope>summary')].slice(0, 1), style, flags);
    else if (shadow || assigned?.length) this.children(el, assigned?.length ? assigned : (shadow ?? el).firstChild, style, flags);
    else if (first) this.children(el, ((!(flags & SCANNED) || this.unusual.has(first)) && !isClobbered(first) && placedChildren(el, first)) || el.firstChild, style, flags);
    else if (this.reads(flags) && !(flags & STYLED && isTextMasked(el, style))) this.text(el.textContent ?? '', el, style);
    if (generates) this.decoration(el, '::after');
    if (shadow) this.namer.styles = this.styles = styles;
  }

  /** Whether text is wanted here. @param {number} flags */
  reads(flags) {
    return !(flags & (QUIET | UNSEEN)) && (this.out.keepsText || (flags & IN_ROW) !== 0);
  }

  /** @param {Element} el @param {Node[] | Node | null} nodes a list, or the first of some siblings @param {CSSStyleDeclaration} style @param {number} flags */
  children(el, nodes, style, flags) {
    const list = Array.isArray(nodes) ? nodes : null;
    let reads = this.reads(flags);
    let unchecked = (flags & STYLED) !== 0;
    /** @type {Node | null | undefined} */
    let child = list ? list[0] : /** @type {Node | null} */ (nodes);
    for (let i = 1; child && !this.out.full; i++) {
      /** @type {number} */
      const type = child.nodeType;
      /** @type {boolean} */
      const clobbered = type !== 3 && isClobbered(child);
      if (type === 3) {
        if (reads && unchecked) reads = !isTextMasked(el, style);
        if (reads) this.text(/** @type {Text} */ (child).data, el, style);
        unchecked = false;
      } else if (clobbered) {
        const own = getComputedStyle(/** @type {Element} */ (child));
        if (own.display !== 'none') this.children(el, intrinsic(child, 'firstChild'), own, flags & ~SCANNED);
      } else if (type === 1) {
        this.visit(/** @type {Element} */ (child), flags);
      }
      child = list ? list[i] : clobbered ? intrinsic(child, 'nextSibling') : child.nextSibling;
    }
  }

  /** @param {string} text @param {Element} el @param {CSSStyleDeclaration} style */
  text(text, el, style) {
    // Most text has no white space to collapse and no control character.
    if (/[^ -~\u00a1-\u167f\u2030-\u205e\u3001-\ufefe]| {2}/.test(text)) {
      if (!this.out.run && !/\S/.test(text)) return;
      const verbatim = style.whiteSpaceCollapse !== 'collapse';
      return this.out.write(text.replace(verbatim ? /[^\n\t -~\u00a1-\uffff]/g : /(?:\s|[^ -~\u00a1-\uffff])+/g, ' '), el, verbatim);
    }
    this.out.write(text, el, false);
  }

  /** Generated text, unless it is a lone ornament. @param {Element} el @param {string} pseudo */
  decoration(el, pseudo) {
    const text = generated(el, pseudo, false);
    if (this.out.run || /[\p{L}\p{N}]/u.test(text)) this.out.write(text.replace(/\s+/g, ' '), el, false);
  }
}

/** The visible text of an element, at least to a length. @param {Element} el @param {number} [budget] @param {boolean} [values] */
function textOf(el, budget = Infinity, values = true) {
  const walker = new Walker('text', budget);
  walker.values = values;
  walker.root(el);
  return walker.out.lines.map((line) => line.name).join('\n');
}
