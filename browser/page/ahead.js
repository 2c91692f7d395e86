// Fills that Go asks for before their turn. Each starts only straight after one that went through, so a
// failure, a dialog or a navigation leaves the rest for Go to decide on.

// A dialog blocks the page for longer than this.
const AHEAD_MS = 50;

/** Resolves, once the last fill has ended, to whether the next may start now. @type {Promise<() => boolean>} */
let lastFill = Promise.resolve(() => false);

/** A fill waits for those that were sent with it, so that all run in one task and the page is drawn once. */
const gathering = { missing: 0, complete: () => {} };

/**
 * @template T
 * @param {() => Promise<T>} work a fill, or the end of one
 * @param {(result: T) => boolean} isFilled
 * @param {{ahead?: boolean, followers?: number}} place
 */
function inTurn(work, isFilled, { ahead, followers }) {
  let until = 0;
  let url = '';
  const run = () => {
    [until, url] = [performance.now() + AHEAD_MS, location.href];
    return work();
  };
  let result;
  if (ahead) {
    result = lastFill.then((may) => (may() ? run() : null));
    if (--gathering.missing === 0) gathering.complete();
  } else if (followers) {
    result = new Promise((complete) => Object.assign(gathering, { missing: followers, complete })).then(run);
  } else {
    result = run();
  }
  lastFill = result.then((value) => value !== null && isFilled(value), () => false)
    .then((filled) => () => filled && performance.now() < until && url === location.href && !watching.leaving);
  return result;
}

/** @param {{ref: number, value: string, ahead?: boolean, followers?: number}} request */
async function fillInTurn(request) {
  return (await inTurn(() => prepareFill(request), (plan) => plan.how === 'done', request)) ?? { how: 'later' };
}

function readBackInTurn() {
  return inTurn(readBack, () => true, {});
}
