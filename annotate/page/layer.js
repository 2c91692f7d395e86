// The layer that holds a document's outlines and toolbar.

/**
 * Builds an element without markup, which a page's Trusted Types policy could refuse.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {NoInfer<Partial<HTMLElementTagNameMap[T]>>} properties @param {(Node | string)[]} children @returns {HTMLElementTagNameMap[T]}
 */
function make(tag, properties, ...children) {
  const el = /** @type {HTMLElementTagNameMap[T]} */ (document.createElementNS('http://www.w3.org/1999/xhtml', tag));
  el.append(...children);
  return Object.assign(el, properties);
}

/** @param {string} outline path data on a grid of 16 */
function icon(outline) {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('class', 'icon');
  svg.setAttribute('viewBox', '0 0 16 16');
  path.setAttribute('d', outline);
  svg.append(path);
  return svg;
}

/** Stays above the page's dialogs and popovers, and comes back if the page removes it. */
class Layer {
  root = kit.layer();
  stage = make('div', { className: 'stage', lang: LANGUAGE });
  #ended = new AbortController();
  signal = this.#ended.signal;
  #watcher = new MutationObserver(() => {
    // Waiting for a frame keeps a page that removes it at once from locking up.
    if (!this.root.host.isConnected) requestAnimationFrame(() => this.root.host.isConnected || this.raise());
  });

  constructor() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(settings.css);
    this.root.adoptedStyleSheets = [sheet];
    this.root.append(this.stage);
    const options = { capture: true, signal: this.signal };
    addEventListener('toggle', ({ target }) => {
      if (target instanceof HTMLElement && (target.popover || target instanceof HTMLDialogElement) && !kit.isOurs(target) && !this.root.activeElement) this.raise();
    }, options);
    // A dialog in a shadow root shows itself only by taking the focus.
    addEventListener('focusin', (event) => {
      const modal = event.composedPath().find((node) => node instanceof HTMLDialogElement && node.matches(':modal'));
      if (modal instanceof Node && !modal.contains(this.root.host)) this.raise();
    }, options);
    this.raise();
  }

  /** @param {Element} [within] */
  raise(within) {
    if (this.signal.aborted) return;
    kit.raise(this.root, within);
    const { host } = this.root;
    this.stage.style.zoom = String(1 / host.currentCSSZoom);
    this.#watcher.disconnect();
    const nested = host.parentNode !== document.documentElement;
    for (const scope of [document.documentElement, host.getRootNode()]) this.#watcher.observe(scope, { childList: true, subtree: nested });
  }

  remove() {
    this.#ended.abort();
    this.#watcher.disconnect();
    kit.remove(this.root);
  }
}
