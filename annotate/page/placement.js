// Where the toolbar is. It hangs from its top right corner, so it stays put as it opens and closes.

const MARGIN = 8;
/** @type {Record<string, [number, number]>} */
const NUDGES = { ArrowLeft: [-24, 0], ArrowRight: [24, 0], ArrowUp: [0, -24], ArrowDown: [0, 24] };

class Placement {
  #right = 16;
  #top = 16;
  /** The pointer's offset from the corner during a drag. @type {{x: number, y: number} | null} */
  grip = null;

  /** @param {HTMLElement} panel @param {Layer} layer */
  constructor(panel, layer) {
    this.panel = panel;
    this.stage = layer.stage;
    const sizes = new ResizeObserver(() => this.#place());
    sizes.observe(panel);
    sizes.observe(layer.stage);
    layer.signal.addEventListener('abort', () => sizes.disconnect());
  }

  /** The wanted place is kept, so that the toolbar returns to it when there is room again. */
  #place() {
    const fit = (/** @type {number} */ wanted, /** @type {number} */ room) => `${Math.max(MARGIN, Math.min(wanted, room - MARGIN))}px`;
    this.panel.style.right = fit(this.#right, this.stage.offsetWidth - this.panel.offsetWidth);
    this.panel.style.top = fit(this.#top, this.stage.offsetHeight - this.panel.offsetHeight);
  }

  /** @param {number} x @param {number} y the top right corner */
  #moveTo(x, y) {
    this.#right = this.stage.offsetWidth - x;
    this.#top = y;
    this.#place();
  }

  /** @param {PointerEvent} event */
  grab(event) {
    const { right, top } = this.panel.getBoundingClientRect();
    this.grip = { x: event.clientX - right, y: event.clientY - top };
    this.panel.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    if (!this.grip) return;
    if (event.type === 'pointermove') this.#moveTo(event.clientX - this.grip.x, event.clientY - this.grip.y);
    if (event.type === 'pointerup' || event.type === 'pointercancel') this.grip = null;
  }

  /** @param {KeyboardEvent} event */
  nudge(event) {
    if (!Object.hasOwn(NUDGES, event.key)) return;
    event.preventDefault();
    const { right, top } = this.panel.getBoundingClientRect();
    const [x, y] = NUDGES[event.key];
    this.#moveTo(right + x, top + y);
  }
}
