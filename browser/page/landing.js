// A click's verdict and settling are asked for along with its input, which travels by another route. They wait
// here until the page has handled the last release of the button, or Go says that all the input was taken.

const landing = {
  /** Where the pointer was aimed. @type {Point} */
  point: { x: 0, y: 0 },
  releases: 0,
  expected: Infinity,
  done: Promise.resolve(),
  open: () => {},
};

/** @param {Point} point */
function expectPointer(point) {
  Object.assign(landing, { point, releases: 0, expected: Infinity });
}

/** A release elsewhere is the person's. @param {Event} event */
function noteRelease(event) {
  const { x, y } = landing.point;
  if (!(event instanceof PointerEvent) || Math.abs(event.clientX - x) > 1 || Math.abs(event.clientY - y) > 1) return;
  // The click follows within this task.
  if (++landing.releases === landing.expected) scheduler.postTask(landing.open, { priority: 'user-blocking' });
}

function landed() {
  landing.open();
}

// A document that has gone into the history cache gets no word from Go.
addEventListener('pagehide', landed);

/** @param {{kind: string, count: number}} click @returns {Promise<string>} as for verdict */
async function clickVerdict({ kind, count }) {
  const armed = guard;
  if (landing.releases < count) {
    landing.expected = count;
    await (landing.done = new Promise((resolve) => (landing.open = resolve)));
  }
  if (guard !== armed) throw new Refusal('no_effect', 'the click was overtaken by other input; check the page');
  return verdict(kind);
}
