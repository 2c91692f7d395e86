// The person's input is taken at the window, before the page's shortcuts, focus traps and
// click-outside handlers. What the page's scripts or the agent send is never acted on.

const INPUT = ('pointerdown pointerup pointermove pointerout pointercancel mousedown mouseup click dblclick auxclick contextmenu dragstart ' +
  'touchstart touchend keydown keypress keyup beforeinput input textInput compositionstart compositionupdate compositionend ' +
  'copy cut paste focus blur focusin focusout').split(' ');

/** @param {Layer} layer @param {Picker} picker @param {Toolbar | null} toolbar */
function routeInput(layer, picker, toolbar) {
  const route = (/** @type {Event} */ event) => {
    if (!event.isTrusted || kit.acting() || event.target === window) return;
    const target = picker.pressed && event instanceof MouseEvent ? null : toolbar?.targetOf(event);
    if (toolbar && target) {
      event.stopImmediatePropagation();
      if (event.type === 'pointermove') picker.hovered.follow(null);
      toolbar.handle(event, target, picker.onEscape);
    } else if (event instanceof FocusEvent && event.relatedTarget === layer.root.host && /blur|out/.test(event.type)) {
      // A menu that closes on blur, or a trap that pulls the focus back, is not told that it left for us.
      event.stopImmediatePropagation();
    } else if (picker.on) {
      picker.handle(event);
    }
  };
  for (const type of INPUT) addEventListener(type, route, { capture: true, passive: type.startsWith('touch'), signal: layer.signal });
}
