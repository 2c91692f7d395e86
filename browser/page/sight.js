// What a person can see: the ways in which a rendered element still shows nothing.

/** @param {Element} el */
function isAnimating(el) {
  return el.getAnimations().some((animation) => animation.playState === 'running');
}

/**
 * Whether an element of opacity 0 is about to show: it is fading in, or waits to be scrolled to.
 * @param {Element} el @param {CSSStyleDeclaration} style
 */
function isRevealing(el, style) {
  if (isAnimating(el)) return true;
  return parseFloat(style.transitionDuration) > 0 && /opacity|all/.test(style.transitionProperty) &&
    style.pointerEvents !== 'none' && style.position !== 'absolute' && el.getBoundingClientRect().top >= innerHeight;
}

/**
 * Whether an element is clipped or scaled to nothing, or lies where no scrolling reaches.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {boolean} inScroller whether it may be merely scrolled away
 */
function isOutOfReach(el, style, inScroller) {
  if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^(inset\((50|100)%\)|circle\(0)/.test(style.clipPath)) return true;
  const box = el.getBoundingClientRect();
  const html = /** @type {HTMLElement} */ (el);
  if (!box.width || !box.height) return html.offsetWidth > 0 && html.offsetHeight > 0 && !isAnimating(el);
  if (style.position === 'fixed' && !html.offsetParent) {
    return (box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight) && !isAnimating(el);
  }
  if (html.offsetLeft < -999 && box.right <= 0) return true;
  return !inScroller && (box.bottom + scrollY <= 0 || (box.right + scrollX <= 0 && style.direction === 'ltr'));
}

/** @param {CSSStyleDeclaration} style */
function isDisplaced(style) {
  return style.transform !== 'none' || style.clipPath !== 'none' || style.scale !== 'none' || style.translate !== 'none' ||
    (style.position === 'relative' && Math.min(parseFloat(style.left), parseFloat(style.top)) < -99) || parseFloat(style.marginLeft) < -99;
}

/** Whether an element is a carousel's slide that is not on show. @param {Element} el @param {Element} strip */
function isHiddenSlide(el, strip) {
  if (!el.previousElementSibling && !el.nextElementSibling) return false;
  const box = el.getBoundingClientRect();
  const shown = strip.getBoundingClientRect();
  return box.width > shown.width / 2 && (box.left >= shown.right - 1 || box.right <= shown.left + 1) && !isAnimating(el);
}

/** Whether an element clips its content to nothing. @param {Element} el */
function isCollapsed(el) {
  if (el.clientHeight > 1 && el.clientWidth > 1) return false;
  return el !== document.body && el !== document.documentElement && !isAnimating(el);
}

/** Whether the text directly in an element is drawn so that it cannot be read. @param {Element} el @param {CSSStyleDeclaration} style */
function isTextMasked(el, style) {
  if (parseFloat(style.fontSize) < 1 || parseFloat(style.textIndent) < -999) return true;
  return /^rgba\(.*, 0\)$|\/ 0\)$/.test(style.color) && style.textShadow === 'none' && !climb(el, (up) => styleOf(up).backgroundClip === 'text');
}

/** Whether a person can see an element, or the label that stands for it. @param {Element} el @returns {boolean} */
function isVisible(el) {
  if (el instanceof HTMLAreaElement) return !!imageOf(el);
  if (isLabelOperated(el) && labelsOf(el).some(isVisible)) return true;
  if (getComputedStyle(el).display === 'contents') {
    return [...childrenOf(el)].some((child) => (child instanceof Element ? isVisible(child) : !!child.textContent?.trim()));
  }
  if (!el.checkVisibility({ visibilityProperty: true })) return false;
  const box = el.getBoundingClientRect();
  if (!(box.width && box.height) && !textOf(el, 1)) return false;
  const operable = CONTROL_ROLES.has(roleOf(el, el.localName)) && getComputedStyle(el).pointerEvents !== 'none';
  let escaped = false;
  return !climb(el, (up) => {
    const style = getComputedStyle(up);
    if (style.opacity === '0' && !operable && !isRevealing(up, style)) return true;
    const boxed = style.display !== 'inline' && style.display !== 'contents';
    if (!escaped && boxed && up.localName !== 'textarea' && style.overflow !== 'visible' && isCollapsed(up)) return true;
    const positioned = style.position === 'absolute' || style.position === 'fixed';
    escaped ||= positioned;
    return (positioned || isDisplaced(style)) && isOutOfReach(up, style, true);
  });
}

/** The visible image that uses an area's map. @param {HTMLAreaElement} area */
function imageOf(area) {
  const name = area.closest('map')?.name;
  return [...rootOf(area).querySelectorAll('img')].find((image) => image.useMap === `#${name}` && image.checkVisibility());
}

const DIALOGS = 'dialog,[role=dialog],[role=alertdialog]';

/** The open modal dialogs, topmost first. */
function openModals() {
  const found = [...document.getElementsByTagName('dialog'), ...document.querySelectorAll('[aria-modal=true]')].filter(isModal);
  // One in a shadow root, or one that does not declare itself, shows by holding the focus or the middle of the view.
  const isDialog = (/** @type {Element} */ el) => el.matches(DIALOGS);
  const holding = climb(focusedElement(), isDialog);
  const central = climb(elementAt(innerWidth / 2, innerHeight / 2), isDialog);
  if (holding && isModal(holding)) found.push(holding);
  if (central && (isModal(central) || climb(central, (el) => getComputedStyle(el).position === 'fixed'))) found.push(central);
  return [...new Set(found.reverse())].filter(isVisible);
}

/** The elements that must be looked at although their parents are out of view, or null if any may be. @param {Styles} styles */
function strays(styles) {
  const selector = styles.positioned();
  if (selector === '*') return null;
  /** @type {Set<Element>} */
  const found = new Set();
  const view = viewport();
  for (const el of document.querySelectorAll(selector)) {
    const shown = intersect(el.getBoundingClientRect(), view);
    if (shown.width && shown.height) climb(el, (up) => found.has(up) || !found.add(up));
  }
  return found;
}
