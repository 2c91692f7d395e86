// Choosing an element in one document. Every frame has its own picker.

/** @type {Record<string, (el: Element) => Element | null | undefined>} */
const WALKS = {
  ArrowUp: (el) => kit.parentOf(el),
  ArrowDown: (el) => [...(kit.shadowOf(el)?.children ?? own(el, 'children'))].find(isPickable),
  ArrowLeft: (el) => nextPickable(el, 'previousElementSibling'),
  ArrowRight: (el) => nextPickable(el, 'nextElementSibling'),
};

/** @param {Element} el */
function isPickable(el) {
  return !kit.isOurs(el) && own(el, 'checkVisibility')();
}

/** @param {Element} el @param {'previousElementSibling' | 'nextElementSibling'} way @returns {Element | null} */
function nextPickable(el, way) {
  const next = own(el, way);
  return !next || isPickable(next) ? next : nextPickable(next, way);
}

/** A box that follows an element. */
class Outline {
  /** @type {Element | null} */
  el = null;
  #tag = make('span', { className: 'tag' });
  #frame = 0;

  /** @param {Layer} layer @param {string} kind */
  constructor(layer, kind) {
    this.box = make('div', { className: `outline ${kind}`, hidden: true }, this.#tag);
    layer.stage.prepend(this.box);
  }

  /** @param {Element | null} el */
  follow(el) {
    this.el = el;
    cancelAnimationFrame(this.#frame);
    this.box.hidden = !el || !own(el, 'isConnected');
    if (!el || this.box.hidden) return;
    const { x, y, width, height } = own(el, 'getBoundingClientRect')();
    Object.assign(this.box.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    this.box.classList.toggle('high', y < 26);
    this.#tag.textContent = `${own(el, 'localName')}  ${Math.round(width)} × ${Math.round(height)}`;
    this.#frame = requestAnimationFrame(() => this.follow(el));
  }
}

class Picker {
  on = false;
  /** What the pointer went down on. @type {Element | null} */
  pressed = null;
  #ref = '';
  /** A frame that was hidden when picking began has no picker, so Go is told when one comes into view. */
  #frames = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) kit.send({ type: 'frame' });
  });

  /** @param {Layer} layer @param {() => void} onEscape */
  constructor(layer, onEscape) {
    this.layer = layer;
    this.onEscape = onEscape;
    this.hovered = new Outline(layer, 'hovered');
    this.picked = new Outline(layer, 'picked');
  }

  /** @param {boolean} on */
  turn(on) {
    this.on = on;
    if (on) return document.querySelectorAll('iframe').forEach((frame) => this.#frames.observe(frame));
    this.#frames.disconnect();
    this.pressed = null;
    this.hovered.follow(null);
  }

  /** Drops the outline, unless it is of this ref. @param {string} [ref] */
  keepOnly(ref) {
    if (ref !== this.#ref) this.picked.follow(null);
  }

  /** @param {Element | null} el */
  pick(el) {
    if (!el || kit.isOurs(el)) return;
    const element = describe(el, this.layer.root);
    this.#ref = element.ref;
    this.hovered.follow(null);
    this.picked.follow(el);
    kit.send({ type: 'picked', element });
  }

  widen() {
    this.pick(this.picked.el && kit.parentOf(this.picked.el));
  }

  /** Takes the person's input in place of the page. @param {Event} event */
  handle(event) {
    if (event instanceof KeyboardEvent) return this.#key(event);
    if (event.type === 'focusin') return this.hovered.follow(focusedElement());
    if (!/^(pointer|mouse|touch|drag)|click$|^contextmenu$/.test(event.type)) return;
    event.stopImmediatePropagation();
    // Touches keep their default, which is to scroll.
    if (!event.type.startsWith('touch')) event.preventDefault();
    if (event instanceof PointerEvent) this.#point(event);
  }

  /** @param {PointerEvent} event */
  #point(event) {
    const { type, clientX, clientY } = event;
    if (type === 'pointermove' && !this.pressed) {
      const el = this.#at(clientX, clientY);
      this.hovered.follow(el === this.picked.el ? null : el);
    } else if (type === 'pointerout' && !event.relatedTarget) {
      this.hovered.follow(null);
    } else if (type === 'pointerdown' && event.button === 0) {
      this.pressed = this.#at(clientX, clientY);
      // The click then lands on the layer, even for a listener that hears it before we can stop it.
      this.layer.stage.setPointerCapture(event.pointerId);
    } else if (type === 'pointerup' || type === 'pointercancel') {
      if (type === 'pointerup') this.pick(this.pressed);
      this.pressed = null;
    }
  }

  /** A drawing is meant as a whole, not by its strokes. @param {number} x @param {number} y */
  #at(x, y) {
    const el = kit.elementAt(x, y);
    return el instanceof SVGGeometryElement && el.ownerSVGElement && el.ownerSVGElement.clientWidth <= 64 ? el.ownerSVGElement : el;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key } = event;
    if (!Object.hasOwn(WALKS, key) && !['Enter', ' ', 'Escape'].includes(key)) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    if (event.type !== 'keydown') return;
    if (key === 'Escape') return this.onEscape();
    if (!Object.hasOwn(WALKS, key)) return event.repeat ? undefined : this.pick(this.hovered.el ?? focusedElement());
    const next = WALKS[key](this.hovered.el ?? focusedElement() ?? document.body);
    if (!next) return;
    own(next, 'scrollIntoView')({ block: 'nearest', inline: 'nearest' });
    this.hovered.follow(next);
  }
}

/** The page's focused element, if it has one. */
function focusedElement() {
  let el = document.activeElement;
  for (let inner; el && !kit.isOurs(el) && (inner = kit.shadowOf(el)?.activeElement);) el = inner;
  return el === document.body || kit.isOurs(el) ? null : el;
}
