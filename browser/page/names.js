// Accessible names, in the order in which Chromium tries their sources.

const BUTTON_DEFAULTS = new Map([['submit', 'Submit'], ['reset', 'Reset'], ['image', 'Submit']]);
const UNSPOKEN_TAGS = words('script style noscript template title desc defs metadata');
const CAPTION_TAGS = new Map([['fieldset', 'legend'], ['table', 'caption'], ['svg', 'title']]);

/** Computes names while the DOM stands still. */
class Namer {
  /** @type {Map<Node, Map<string, HTMLLabelElement[]>>} */
  labels = new Map();
  /** @type {Element | null} */
  subject = null;
  /** Whether the last name came from the element's content. */
  fromContent = false;
  /** Whether that content shows text which the name leaves out. */
  partial = false;
  /** Whether that content holds something that may need a line of its own. */
  nested = false;

  /** @param {Styles} [styles] @param {Set<Element>} [listening] */
  constructor(styles = stylesOf(document), listening = new Set()) {
    this.styles = styles;
    this.listening = listening;
  }

  /** @param {Element} el @param {string} role */
  name(el, role) {
    this.subject = el;
    this.fromContent = this.partial = this.nested = false;
    let name = this.referenced(el) || this.own(el, el.localName);
    if (!name && CONTENT_NAMED_ROLES.has(role)) {
      name = withoutGlyphs(this.content(el, false, false, 0)).trim();
      this.fromContent = name !== '';
    }
    name ||= el.getAttribute('title')?.trim() || '';
    if (!name && FIELD_ROLES.has(role)) name = el.getAttribute('placeholder') || el.getAttribute('aria-placeholder') || '';
    return squeeze(name);
  }

  /** @param {Element} el */
  referenced(el) {
    if (!el.hasAttribute('aria-labelledby')) return '';
    return (el.ariaLabelledByElements ?? [])
      .map((source) => this.part(source, true, !source.checkVisibility({ visibilityProperty: true }), 0)).join(' ').trim();
  }

  /** The name that an element's own attributes, labels or caption give it. @param {Element} el @param {string} tag */
  own(el, tag) {
    const label = el.getAttribute('aria-label')?.trim();
    if (label) return label;
    if (tag === 'a' || tag === 'span' || tag === 'div') return '';
    if (tag === 'img' || tag === 'area') return el.getAttribute('alt') ?? '';
    if (el === this.subject && 'labels' in el) {
      const text = this.labelsFor(el).filter((source) => source.checkVisibility({ visibilityProperty: true }) || !el.checkVisibility())
        .map((source) => source.getAttribute('aria-label') || this.content(source, true, false, 0)).join(' ').trim();
      if (text) return text;
    }
    if (el instanceof HTMLInputElement && INPUT_ROLES.get(el.type) === 'button') {
      if (el.type === 'file') return el.title || (el.multiple ? 'Choose Files' : 'Choose File');
      return (el.type === 'image' && (el.alt || el.title)) || (el.getAttribute('value') ?? BUTTON_DEFAULTS.get(el.type) ?? '');
    }
    const captionTag = CAPTION_TAGS.get(tag);
    if (!captionTag) return '';
    // A caption comes early, and a table can have very many children.
    let caption = el.firstElementChild;
    for (let i = 0; caption && caption.localName !== captionTag; i++) caption = i < 20 ? caption.nextElementSibling : null;
    if (!caption) return '';
    return (tag === 'svg' ? caption.textContent ?? '' : this.content(caption, true, false, 0)).trim();
  }

  /** As el.labels, which searches the whole document once for each control. @param {Element} el */
  labelsFor(el) {
    const around = el.closest('label');
    const found = around && !around.hasAttribute('for') && around.control === el ? [around] : [];
    if (!el.id) return found;
    const root = rootOf(el);
    let byTarget = this.labels.get(root);
    if (!byTarget) {
      byTarget = Map.groupBy(/** @type {NodeListOf<HTMLLabelElement>} */ (root.querySelectorAll('label[for]')), (label) => label.htmlFor);
      this.labels.set(root, byTarget);
    }
    return root.getElementById(el.id) === el ? [...(byTarget.get(el.id) ?? []), ...found] : found;
  }

  /**
   * @param {Element} el
   * @param {boolean} referred within a label or a reference, where references are not followed again
   * @param {boolean} hiddenToo within a hidden reference, where hidden text counts
   * @param {number} depth
   */
  content(el, referred, hiddenToo, depth) {
    if (depth > MAX_DEPTH) return '';
    const generates = this.styles.generates(el);
    let text = generates ? generated(el, '::before', true) : '';
    const light = el.localName !== 'slot' && !shadowOf(el);
    if (light && !el.firstElementChild) {
      text += el.textContent;
    } else {
      for (const child of childrenOf(el)) {
        if (child instanceof Text) text += child.data;
        else if (child instanceof Element && child !== this.subject && !isClobbered(child)) text += this.part(child, referred, hiddenToo, depth + 1);
      }
    }
    return generates ? text + generated(el, '::after', true) : text;
  }

  /** What an element adds to a name. @param {Element} el @param {boolean} referred @param {boolean} hiddenToo @param {number} depth @returns {string} */
  part(el, referred, hiddenToo, depth) {
    const tag = el.localName;
    if (UNSPOKEN_TAGS.has(tag)) return '';
    if (tag === 'br') return ' ';
    const style = styleOf(el);
    const display = style.display;
    const role = roleOf(el, tag);
    if (CONTROL_ROLES.has(role) || tag === 'iframe' || tag.includes('-') || this.listening.has(el)) this.nested = true;
    if (!hiddenToo) {
      if (display === 'none' || style.visibility !== 'visible') return '';
      if (depth > 0 && el.getAttribute('aria-hidden') === 'true') {
        this.partial ||= /[\p{L}\p{N}]/u.test(el.textContent ?? '');
        return '';
      }
    }
    if (FIELD_ROLES.has(role) && el !== this.subject) return isSecret(el) ? ' ' : ` ${valueOf(el)} `;
    const given = (!referred && this.referenced(el)) || this.own(el, tag);
    if (given) return ` ${given} `;
    // A tree or menu item is not named after the items under it.
    if (depth > 0 && (role === 'group' || role === 'menu' || role === 'tree' || role === 'listbox')) {
      this.nested = this.partial = true;
      return ' ';
    }
    const text = this.content(el, referred, hiddenToo, depth);
    if (!text.trim() && role && el.hasAttribute('title')) return ` ${el.getAttribute('title')} `;
    return display === 'inline' || display === 'contents' ? text : ` ${text} `;
  }
}
