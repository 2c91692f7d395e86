// An index of the style sheets. Some style questions cost too much to put to every element; the rules
// say which few elements they can concern. A sheet that cannot be read concerns them all.

/** @typedef {{generating: string[], positioned: string[], masking: string[]}} SheetFacts */

// Declarations that can hide an element or its text without undisplaying it.
const MASKING = new RegExp('(^|; )(' + [
  'color: (transparent|var|rgba\\([^)]*, 0\\)|[^;]*/ 0\\))', 'font(-size)?: (0(px)?[ ;/]|var)', 'text-indent: -', 'content-visibility: h',
  '(transform|scale|translate|clip-path): (?!none)', 'filter: [^;]*opacity', '(left|top|inset|margin(-left|-top)?): [^;]*-\\d{3}',
].join('|') + ')');
// Matching this many selectors costs more than asking every element.
const MANY_SELECTORS = 150;

/** @type {WeakMap<CSSStyleSheet, {rules: number, first: CSSRule, facts: SheetFacts}>} */
const sheetFacts = new WeakMap();

/** @type {WeakMap<Element, CSSStyleDeclaration>} */
const liveStyles = new WeakMap();

/** An element's computed style. The object is live, and making one costs as much as reading it. @param {Element} el */
function styleOf(el) {
  let style = liveStyles.get(el);
  if (!style) liveStyles.set(el, (style = getComputedStyle(el)));
  return style;
}

class Styles {
  /** @param {SheetFacts[]} sheets */
  constructor(sheets) {
    this.sheets = sheets;
    const generating = sheets.flatMap((facts) => facts.generating);
    const masking = [...sheets.flatMap((facts) => facts.masking), '[style],[hidden],font'];
    this.generating = anyOf(generating);
    this.masking = anyOf(masking, MANY_SELECTORS);
    /** Matches what generates or masks, and what an attribute gives a role. */
    this.unusual = anyOf([...generating, ...masking, '[role],[contenteditable],[draggable]'], MANY_SELECTORS);
  }

  /** Whether el may be hidden, or hide its text, by one of the MASKING declarations. @param {Element} el */
  masks(el) {
    return this.masking === '*' || el.matches(this.masking);
  }

  /** Whether el may have text in ::before or ::after. @param {Element} el */
  generates(el) {
    return this.generating === '*' || (this.generating !== '' && el.matches(this.generating));
  }

  /** A selector for all that may be drawn away from its parent, or '*'. */
  positioned() {
    return anyOf([...this.sheets.flatMap((facts) => facts.positioned), '[style*=position]', 'dialog', '[popover]']);
  }
}

/** @param {string[]} selectors @param {number} [most] */
function anyOf(selectors, most = Infinity) {
  const distinct = new Set(selectors);
  if (distinct.has('*') || distinct.size > most) return '*';
  return distinct.size ? `:is(${[...distinct].join(',')})` : '';
}

/** @param {Document | ShadowRoot} root @param {Styles} [outer] the styles around a shadow root, which slotted nodes keep */
function stylesOf(root, outer) {
  const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].map(factsOf);
  if (!outer) return new Styles(sheets);
  const telling = sheets.filter((facts) => facts.masking.length || facts.generating.length);
  return telling.length ? new Styles([...outer.sheets, ...telling]) : outer;
}

/** @param {CSSStyleSheet} sheet @returns {SheetFacts} */
function factsOf(sheet) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return { generating: ['*'], positioned: ['*'], masking: ['*'] };
  }
  const known = sheetFacts.get(sheet);
  if (known?.rules === rules.length && known.first === rules[0]) return known.facts;
  /** @type {SheetFacts} */
  const facts = { generating: [], positioned: [], masking: [] };
  if (indexRules(rules, facts, false)) sheetFacts.set(sheet, { rules: rules.length, first: rules[0], facts });
  return facts;
}

/**
 * @param {CSSRuleList} rules @param {SheetFacts} facts @param {boolean} relative whether selectors depend on an outer rule
 * @returns {boolean} whether every imported sheet had loaded
 */
function indexRules(rules, facts, relative) {
  let complete = true;
  for (const rule of rules) {
    if (rule instanceof CSSImportRule) {
      const imported = rule.styleSheet && factsOf(rule.styleSheet);
      facts.generating.push(...imported?.generating ?? []);
      facts.positioned.push(...imported?.positioned ?? []);
      facts.masking.push(...imported?.masking ?? []);
      complete &&= !!imported;
    } else if ('style' in rule && !(rule instanceof CSSFontFaceRule)) {
      const { style, selectorText } = /** @type {CSSStyleRule} */ (rule);
      const selector = relative || !selectorText ? '*' : selectorText;
      if (/"[^"\s\ue000-\uf8ff]|" +[^"]|attr\(|var\(/.test(style.content)) facts.generating.push(selector.replace(/::(before|after)/g, ':where(*)'));
      if (/fixed|absolute|var/.test(style.position)) facts.positioned.push(selector);
      if (MASKING.test(style.cssText)) facts.masking.push(selector);
    }
    const inner = /** @type {CSSGroupingRule} */ (rule).cssRules;
    if (inner?.length && !(rule instanceof CSSKeyframesRule)) indexRules(inner, facts, relative || rule instanceof CSSStyleRule || 'start' in rule);
  }
  return complete;
}

/** The text of a pseudo-element. @param {Element} el @param {string} pseudo @param {boolean} spoken prefer its alternative text */
function generated(el, pseudo, spoken) {
  const style = getComputedStyle(el, pseudo);
  const content = style.content;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible' || (!spoken && style.opacity === '0')) return '';
  const sides = [''];
  for (const [token, string] of content.matchAll(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    if (token === '/') sides.push('');
    else sides[sides.length - 1] += (string ?? '').replace(/\\([0-9a-f]{1,6} ?|.)/g, (_, escape) => (/^[0-9a-f]/.test(escape) ? ' ' : escape));
  }
  const text = withoutGlyphs(sides[spoken ? sides.length - 1 : 0]);
  return style.display === 'inline' ? text : ` ${text} `;
}
