// The lines of a snapshot as they are written: nodes, and runs of text between them.

const CELL = '\x1f';
// A run of text is broken at about this length, so that a walk can stop within a long one.
const LONG_RUN = 2000;
// Lines written past the budget. The last lines of a walk that stopped can differ from a full one's.
const SPARE_LINES = 4;

/** @typedef {{depth: number, head: string, name: string, tail: string, acts: boolean, el: Element | null}} Line */

class Outline {
  /** @type {Line[]} */
  lines = [];
  size = 0;
  spare = SPARE_LINES;
  full = false;
  depth = 0;
  /** Text that has no line yet. */
  run = '';
  /** Whether the run ends in a space. */
  spaced = true;
  /** The element that holds the end of the run. @type {Element | null} */
  holder = null;
  /** The row that the run will name. @type {Line | null} */
  row = null;
  /** The last name written, which the text next to it need not repeat. */
  said = '';

  /** @param {number} budget @param {boolean} keepsText */
  constructor(budget, keepsText) {
    this.budget = budget;
    this.keepsText = keepsText;
  }

  /** @param {string} text @param {Element} holder @param {boolean} verbatim */
  write(text, holder, verbatim) {
    if (!verbatim && this.spaced && text[0] === ' ') text = text.slice(1);
    if (!text) return;
    this.run += text;
    this.holder = holder;
    this.spaced = text[text.length - 1] === ' ';
    while (this.run.length > LONG_RUN && !this.full) {
      const head = this.run.slice(0, LONG_RUN);
      let end = Math.max(head.lastIndexOf('\n'), head.lastIndexOf(' ')) + 1;
      if (end < LONG_RUN / 2) end = head.isWellFormed() ? LONG_RUN : LONG_RUN - 1;
      const rest = this.run.slice(end);
      this.run = head.slice(0, end);
      this.flush();
      this.run = rest;
      this.spaced = text[text.length - 1] === ' ';
    }
  }

  space() {
    if (!this.spaced) this.run += ' ';
    this.spaced = true;
  }

  endCell() {
    this.run += CELL;
    this.spaced = true;
  }

  /** Ends the run. @param {string} [next] the name that follows it */
  flush(next) {
    const row = this.row;
    this.row = null;
    this.spaced = true;
    if (!this.run) return;
    let text = withoutGlyphs(this.run);
    this.run = '';
    if (text.includes(CELL)) {
      const cells = text.split(CELL).map((cell) => cell.trim());
      if (!cells.at(-1)) cells.pop();
      if (!row && !cells[0]) cells.shift();
      text = cells.some(Boolean) ? cells.join(' | ') : '';
    }
    text = text.trim();
    if (!text) return;
    if (row) {
      row.name = text;
      if (this.keepsText) this.count(text.length);
    } else if (this.keepsText && text !== next && text !== this.said) {
      this.lines.push({ depth: this.depth, head: '', name: text, tail: '', acts: false, el: this.holder });
      this.count(this.depth + text.length + 3);
    }
    this.said = '';
  }

  /** Adds a node, which later lines go under until close. @param {string} role @param {string} name @param {Element} el */
  open(role, name, el) {
    this.flush(FIELD_ROLES.has(role) || CHECK_ROLES.has(role) ? name : undefined);
    const line = { depth: this.depth++, head: role, name, tail: '', acts: false, el };
    this.lines.push(line);
    this.said = '';
    return line;
  }

  /** Ends a node, and counts it unless it was removed. @param {Line | null} line */
  close(line) {
    this.flush();
    this.depth--;
    this.said = '';
    if (line) this.count(line.depth + line.head.length + line.tail.length + (line.head === 'row' ? 0 : line.name.length) + 1);
  }

  /** Never more than the lines' true length, so that a full outline does fill the page. @param {number} size */
  count(size) {
    this.size += size;
    if (this.size > this.budget && --this.spare < 0) this.full = true;
  }

  /** Removes the lines from an index on. @param {number} index */
  cut(index) {
    for (const line of this.lines.splice(index)) this.size -= line.depth + line.head.length + line.name.length + line.tail.length + 3;
  }

  /** @param {number} indent */
  toString(indent) {
    return this.lines.map(({ depth, head, name, tail }) => {
      const quoted = name ? quote(name) : '';
      return ' '.repeat(indent + depth) + head + (head && name ? ' ' : '') + quoted + tail;
    }).join('\n');
  }
}
