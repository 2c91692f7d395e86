/** From the DevTools console API, which a script has when it is evaluated with includeCommandLineAPI. */
declare function getEventListeners(
  target: EventTarget,
): Record<string, { listener: Function; type: string; useCapture: boolean; passive: boolean; once: boolean }[]>;

/** The probe's event name, which package browser puts in the page scripts' scope. */
declare const CHANNEL: string;
