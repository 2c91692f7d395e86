// Runs in the page's own world, and answers the isolated world about listeners and timers. It defines
// no global, and nothing that it says is trusted beyond marking an element as clickable.
(function (/** @type {string} */ channel, /** @type {{types: string[], delegating: number}} */ pointer) {
  // An extension's debugger does not offer this function; Go then finds the listeners.
  const offered = typeof getEventListeners === 'function';
  const listenersOf = offered ? getEventListeners : () => ({});
  const NATIVE = /^(a|button|input|select|textarea|label|summary)$/;
  const TIMER_CHAIN = 4;
  // A watch that nobody ends gives the page its own functions back.
  const WATCH_MS = 30000;

  /** @param {Element} el */
  function listens(el) {
    const listeners = listenersOf(el);
    for (const first in listeners) {
      return !!first && pointer.types.some((type) => type in listeners) && Object.keys(listeners).length < pointer.delegating &&
        !(NATIVE.test(el.localName) && el.matches('[href],:not(a,label)'));
    }
    return false;
  }

  /** @param {EventTarget} target */
  function awaitsText(target) {
    const listeners = listenersOf(target);
    return 'beforeinput' in listeners || 'textInput' in listeners;
  }

  /** The offsets, in document order, of the elements that listen. @param {Element} root */
  function scan(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    const offsets = [];
    /** @type {Node | null} */
    let el = root;
    for (let at = 0; el; at++, el = walker.nextNode()) if (listens(/** @type {Element} */ (el))) offsets.push(at);
    return offsets.join(',');
  }

  /** The delays of the timers that were set since the input and have yet to fire. @type {Map<unknown, number>} */
  const timers = new Map();
  /** The source of callbacks that set themselves again: a clock or a poll, which no input started. @type {Set<string>} */
  const loops = new Set();
  /** The source of the callback that is running, or INPUT if an input event began its chain. */
  let running = '';
  const INPUT = 'input';
  let chain = 0;
  /** @type {(() => void) | null} */
  let restore = null;

  /** @param {unknown} id */
  function forget(id) {
    if (timers.delete(id)) dispatchEvent(new Event(`${channel}?`));
  }

  function watch() {
    if (restore) return;
    const { setTimeout: set, clearTimeout: clear } = window;
    const setProxy = new Proxy(set, {
      apply(target, self, args) {
        const [callback, delay] = args;
        if (!restore || chain >= TIMER_CHAIN || typeof callback !== 'function') return Reflect.apply(target, self, args);
        const source = `${delay} ${Function.prototype.toString.call(callback)}`;
        const byInput = chain ? running === INPUT : window.event instanceof UIEvent;
        if (chain && source === running && loops.size < 100) loops.add(source);
        if (!byInput && loops.has(source)) return Reflect.apply(target, self, args);
        const link = chain + 1;
        const id = Reflect.apply(target, self, [(/** @type {unknown[]} */ ...rest) => {
          chain = link;
          running = byInput ? INPUT : source;
          try {
            callback.apply(window, rest);
          } finally {
            chain = 0;
            forget(id);
          }
        }, ...args.slice(1)]);
        timers.set(id, Number(delay) || 0);
        return id;
      },
    });
    const clearProxy = new Proxy(clear, {
      apply(target, self, args) {
        forget(args[0]);
        return Reflect.apply(target, self, args);
      },
    });
    Object.assign(window, { setTimeout: setProxy, clearTimeout: clearProxy });
    const expiry = set(() => restore?.(), WATCH_MS);
    restore = () => {
      restore = null;
      timers.clear();
      clear(expiry);
      if (window.setTimeout === setProxy) window.setTimeout = set;
      if (window.clearTimeout === clearProxy) window.clearTimeout = clear;
    };
  }

  /** @param {Event} event */
  function reply(event) {
    const question = /** @type {CustomEvent} */ (event).detail;
    let answer = 'ok';
    if (question === 'listeners') answer = offered ? scan(/** @type {Element} */ (event.composedPath()[0])) : '';
    else if (question === 'announced') answer = !offered || event.composedPath().some(awaitsText) ? 'yes' : 'no';
    else if (question === 'timers') answer = [...timers.values()].join(',');
    else if (question === 'watch') watch();
    else if (question === 'unwatch') restore?.();
    if (answer) dispatchEvent(new CustomEvent(`${channel}!`, { detail: answer }));
  }

  addEventListener(channel, reply, true);
  return (/** @type {ShadowRoot} */ root, /** @type {string} */ name) => root.addEventListener(name, reply, true);
})
