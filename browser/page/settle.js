// Waiting for what an input started within this frame. Go waits for requests and navigations.

// Timers that an input sets are awaited up to the first delay; up to the second while the page shows no
// result yet, or after text, which is often debounced. Longer ones are mostly timeouts and toasts.
const SHORT_TIMER = 360;
const LONG_TIMER = 1100;
const NOTABLE_TIMER = 5000;
const LONG_ANIMATION = 700;
const INTERIM = /(…|\.\.\.)\s*$|\b(loading|saving|sending|please wait)\b|加载中/i;

const watching = {
  on: false,
  /** How many have ended. */
  batches: 0,
  /** Whether content has changed, and whether the last change looked like a progress message. */
  changed: false,
  interim: false,
  typed: false,
  download: false,
  /** Whether the page has begun to navigate. */
  leaving: false,
  scrolling: false,
  url: '',
  /** The id of our last animation frame request. Ids are shared with the page, so a gap shows that it made one. */
  frame: 0,
  /** @type {Set<Animation>} */
  animations: new Set(),
  /** @type {Set<Document | ShadowRoot>} */
  roots: new Set(),
  observer: new MutationObserver((records) => {
    const content = records.slice(-50).filter((record) => record.type !== 'attributes' && ![...record.addedNodes, ...record.removedNodes].some(isOurs));
    if (content.length) {
      watching.changed = true;
      watching.interim = content.some((record) => [...record.addedNodes, ...(record.type === 'characterData' ? [record.target] : [])]
        .slice(0, 5).some((added) => INTERIM.test(added.textContent?.slice(0, 80) ?? '')));
    }
  }),
};

const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };

/** Never call this before input: the browser draws one frame at once after a rest, and the input needs that one. */
function frameId() {
  const id = requestAnimationFrame(() => {});
  cancelAnimationFrame(id);
  return id;
}

// A window's first listener for these, too, makes the browser draw. With one always there, a watch adds none.
for (const type of ['scroll', 'pointerdown']) addEventListener(type, () => {}, { passive: true });

const FIRST_EVENTS = ['pointerdown', 'keydown', 'input'];

/** Frames that the page asked for before the input began are not the input's. */
function noteFrame() {
  watching.frame = frameId();
  for (const type of FIRST_EVENTS) removeEventListener(type, noteFrame, true);
}

/** Starts noting what input causes. @param {Element | null} [el] its target */
function watch(el) {
  if (!watching.on) {
    connectProbe();
    ask(window, 'watch');
    watching.on = true;
    Reflect.get(window, 'navigation')?.addEventListener('navigate', noteNavigation);
    addEventListener('submit', noteNavigation, true);
    for (const type of EFFECTS) addEventListener(type, noteEffect, true);
    for (const type of FIRST_EVENTS) addEventListener(type, noteFrame, true);
  }
  Object.assign(watching, { changed: false, interim: false, typed: false, scrolling: false, url: location.href });
  observe(document);
  for (let root = el?.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) observe(root);
}

/** @param {Document | ShadowRoot} root */
function observe(root) {
  if (watching.roots.has(root)) return;
  watching.roots.add(root);
  watching.observer.observe(root, EVERYTHING);
  for (const animation of root.getAnimations()) watching.animations.add(animation);
}

function unwatch() {
  disarm();
  noteInput(null, false);
  undoHalfSet();
  filled.length = 0;
  ask(window, 'unwatch');
  watching.observer.disconnect();
  for (const type of FIRST_EVENTS) removeEventListener(type, noteFrame, true);
  for (const type of EFFECTS) removeEventListener(type, noteEffect, true);
  Reflect.get(window, 'navigation')?.removeEventListener('navigate', noteNavigation);
  removeEventListener('submit', noteNavigation, true);
  watching.on = watching.leaving = false;
  watching.batches++;
  watching.animations.clear();
  watching.roots.clear();
}

/** @param {Promise<unknown>} promise @param {number} ms */
async function within(promise, ms) {
  let timer;
  await Promise.race([promise, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  clearTimeout(timer);
}

/** Resolves once the page has run the tasks that it has queued. */
function drained() {
  return within(scheduler.postTask(() => {}, { priority: 'background' }), 100);
}

/** Resolves after the next frame. A frame that is out of view may draw none. */
async function painted() {
  await within(new Promise(requestAnimationFrame), 250);
  await drained();
}

/** Whether an animation will end soon, and moves or fades something. @param {Animation} animation */
function isTransient(animation) {
  const effect = animation.effect;
  if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
  if (!(Number(effect.getComputedTiming().endTime) - Number(animation.currentTime) <= LONG_ANIMATION)) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => /^(opacity|visibility|transform|translate|scale|left|top|right|bottom|gridTemplateRows)$|[hH]eight|^width/.test(key)));
}

/** New animations that bring content in or take it away: not a ripple, nor a label that floats within its field. */
function revealing() {
  const roots = new Set(watching.roots);
  for (let root = focusedElement()?.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) roots.add(root);
  return [...roots].flatMap((root) => root.getAnimations()).filter((animation) => {
    if (watching.animations.has(animation) || !isTransient(animation)) return false;
    const target = /** @type {KeyframeEffect} */ (animation.effect).target;
    return target && !target.closest('label,legend,button,a') && (target.textContent?.trim() || target.querySelector('slot,input,iframe'));
  });
}

/** @param {Animation[]} animations @param {number} ms */
function finished(animations, ms) {
  return within(Promise.allSettled(animations.map((animation) => animation.finished)), ms);
}

function inTransition() {
  return CSS.supports('selector(:active-view-transition)') && document.documentElement.matches(':active-view-transition');
}

/** Whether the page has scrolled since the last look, or is about to, or is in a view transition. */
function isMoving() {
  const { scrolling, url } = watching;
  Object.assign(watching, { scrolling: false, url: location.href });
  return scrolling || inTransition() || (url !== location.href && styleOf(document.documentElement).scrollBehavior === 'smooth');
}

/** @param {Event} event */
function noteEffect(event) {
  if (event.type === 'input') watching.typed = event instanceof InputEvent;
  else if (event.target === document || event.type === 'scrollend') watching.scrolling = event.type === 'scroll';
}

/** The browser announces a link's download only once the response has begun. @param {Event} event */
function noteNavigation(event) {
  watching.leaving = true;
  watching.download ||= typeof Reflect.get(event, 'downloadRequest') === 'string';
}

const EFFECTS = ['input', 'scroll', 'scrollend'];

/**
 * Waits until the page has nothing more to do about the input.
 * @param {{ms: number, frame: boolean}} options the bound; whether a frame must pass, as after scrolling
 * @returns {Promise<string>} what the page is still busy with, or ''
 */
async function settle({ ms, frame }) {
  await landing.done;
  const deadline = performance.now() + ms;
  const left = () => deadline - performance.now();
  if (document.readyState === 'loading') {
    await within(new Promise((resolve) => addEventListener('DOMContentLoaded', resolve, { once: true })), ms);
    if (document.readyState === 'loading') return 'the rest of its document';
  }
  // A page that animates without end asks for frames for ever.
  for (let frames = 0; ;) {
    await drained();
    if (!watching.on && !frame) return '';
    if (watching.download) {
      watching.download = false;
      return 'a download';
    }
    const id = frameId();
    const asked = watching.on && id > watching.frame + 1;
    watching.frame = id;
    if ((frame || asked) && frames++ < 3) {
      frame = false;
      watching.frame++;
      await painted();
      continue;
    }
    if (isMoving()) {
      if (left() <= 0) return 'an animation';
      await redrawn();
      continue;
    }
    const timers = ask(window, 'timers').split(',').filter(Boolean).map(Number);
    const pending = !watching.changed || watching.interim;
    const awaited = timers.some((delay) => delay <= (pending || watching.typed ? LONG_TIMER : SHORT_TIMER));
    const animations = awaited ? [] : revealing();
    if (!awaited && !animations.length) return pending && timers.some((delay) => watching.interim || delay <= NOTABLE_TIMER) ? 'a timer' : '';
    if (left() <= 0) return awaited ? 'a timer' : 'an animation';
    if (awaited) await within(new Promise((resolve) => addEventListener(`${CHANNEL}?`, resolve, { once: true })), Math.min(left(), LONG_TIMER));
    else await finished(animations, left());
    for (const animation of animations) watching.animations.add(animation);
    frame = animations.length > 0;
    frames = Math.min(frames, 2);
  }
}

/** Resolves when the document changes, or after a time, since styles and frames can change unseen. @param {number} ms */
async function changed(ms) {
  /** @type {MutationObserver | undefined} */
  let observer;
  await within(new Promise((resolve) => (observer = new MutationObserver(resolve)).observe(document, EVERYTHING)), ms);
  observer?.disconnect();
  await drained();
}

/** @type {Promise<void> | null} */
let drawn = null;

/** The browser drops input to a document until it has drawn it, which in a hidden tab it may not have. */
function firstFrame() {
  return (drawn ??= performance.getEntriesByName('first-contentful-paint').length ? Promise.resolve() : redrawn());
}

/** Resolves once a change has reached the screen, where other processes learn of it. */
function redrawn() {
  return painted().then(painted);
}
