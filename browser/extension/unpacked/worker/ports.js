// Package extension puts the first port here when it writes this file out.
const FIRST = 43187;

/** Where Reins processes listen. Each takes the first that is free. */
export const PORTS = Array.from({ length: 32 }, (_, i) => FIRST + i);
