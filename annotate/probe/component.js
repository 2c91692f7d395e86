// Finds the component that rendered an element. It runs in the page's own world, where frameworks keep
// their development data, and so has no more rights than the page.

/** @typedef {{file?: string, line?: number}} Place */
/** @typedef {Place & {framework: string, name?: string}} Component */

/** @param {any} el @returns {Promise<Component | null>} */
async function componentOf(el) {
  for (let depth = 0; el && depth < 100; el = el.parentNode ?? el.host, depth++) {
    const found = svelteComponent(el) ?? vueComponent(el) ?? await reactComponent(el);
    if (found) return { ...found, name: String(found.name ?? '').slice(0, 500), file: String(found.file ?? '').slice(0, 1000) };
  }
  return null;
}

/** @param {string | undefined} file */
function stemOf(file) {
  return file?.match(/([^/\\]+)\.\w+$/)?.[1];
}

/** @param {any} el @returns {Component | undefined} */
function svelteComponent(el) {
  const place = el.__svelte_meta?.loc;
  // Before version 5, Svelte counts lines from 0 and also gives a character offset.
  return place && { framework: 'svelte', name: stemOf(place.file), file: place.file, line: place.line + ('char' in place ? 1 : 0) };
}

/** @param {any} el @returns {Component | undefined} */
function vueComponent(el) {
  // Slot content belongs to the component that wrote it, not the one that shows it.
  const type = (el.__vnode?.ctx ?? el.__vueParentComponent)?.type;
  return type && { framework: 'vue', name: type.name ?? type.__name ?? stemOf(type.__file), file: type.__file };
}

/** Prefers the application's own component to the library's that it uses. @param {any} el @returns {Promise<Component | undefined>} */
async function reactComponent(el) {
  const key = Object.keys(el).find((name) => name.startsWith('__reactFiber$'));
  /** @type {Map<string, Promise<any>>} */
  const maps = new Map();
  let nearest;
  for (let fiber = key && el[key], depth = 0; fiber?._debugOwner && depth < 10; fiber = fiber._debugOwner, depth++) {
    const type = fiber._debugOwner.type ?? fiber._debugOwner;
    const source = fiber._debugSource;
    /** @type {Place} */
    const place = source ? { file: source.fileName, line: source.lineNumber } : await placeInStack(fiber._debugStack?.stack, maps);
    const found = { framework: 'react', name: type.displayName || type.name || type.render?.displayName || type.render?.name, ...place };
    if (place.file && !place.file.includes('node_modules')) return found;
    nearest ??= found;
  }
  return nearest;
}

/**
 * React 19 keeps only a stack, whose second frame is the JSX in the served script.
 * @param {string | undefined} stack @param {Map<string, Promise<any>>} maps by script @returns {Promise<Place>}
 */
async function placeInStack(stack, maps) {
  const frame = stack?.split('\n')[2]?.match(/([a-z][\w+-]*:\/\/.+):(\d+):(\d+)\)?$/);
  if (!frame) return {};
  const [, script, line, column] = frame;
  if (!maps.has(script)) maps.set(script, sourceMapOf(script).catch(() => null));
  const map = await maps.get(script);
  const place = map && original(map, Number(line) - 1, Number(column) - 1);
  // Without a map the line would be that of compiled code, so only the file is given.
  const url = place ? new URL(place.file, map.base) : new URL(script);
  return { file: decodeURI(url.pathname).replace(/^\/(\([\w-]+\)\/)?/, url.protocol === 'file:' ? '/' : ''), line: place?.line };
}

/** Asks only the page's own origin, which already served the script. @param {string} script */
async function sourceMapOf(script) {
  const options = /** @type {RequestInit} */ ({ mode: 'same-origin', signal: AbortSignal.timeout(3000) });
  const code = await (await fetch(script, options)).text();
  const address = code.slice(code.lastIndexOf('//# sourceMappingURL=')).match(/^\/\/# sourceMappingURL=(\S+)/)?.[1];
  if (!address) return null;
  if (address.startsWith('data:')) {
    const bytes = Uint8Array.from(atob(address.slice(address.indexOf(',') + 1)), (c) => c.charCodeAt(0));
    return { ...JSON.parse(new TextDecoder().decode(bytes)), base: script };
  }
  const base = new URL(address, script).href;
  return { ...await (await fetch(base, options)).json(), base };
}

/** Looks up a place, counted from 0, in a source map. @param {any} map @param {number} line @param {number} column @returns {Required<Place> | undefined} */
function original(map, line, column) {
  if (map.sections) {
    const section = map.sections.findLast((/** @type {any} */ { offset }) => offset.line < line || (offset.line === line && offset.column <= column));
    return section && original(section.map, line - section.offset.line, column - (section.offset.line === line ? section.offset.column : 0));
  }
  let found;
  let source = 0;
  let sourceLine = 0;
  for (const [index, segments] of map.mappings.split(';', line + 1).entries()) {
    let at = 0;
    for (const segment of segments.split(',')) {
      const [columns = 0, sources, lines] = quantities(segment);
      at += columns;
      if (sources === undefined) continue;
      source += sources;
      sourceLine += lines;
      if (index === line && at <= column) found = { file: map.sources[source], line: sourceLine + 1 };
    }
  }
  return found;
}

/** Decodes base64 variable-length quantities. @param {string} segment */
function quantities(segment) {
  const all = [];
  let value = 0;
  let shift = 0;
  for (const character of segment) {
    const digit = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/'.indexOf(character);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    all.push(value & 1 ? -(value >>> 1) : value >>> 1);
    value = shift = 0;
  }
  return all;
}
