// The comment box.

// Drafts are sent this often, to outlast a reload and to keep the tab from going idle.
const DRAFT_INTERVAL = 400;
const ANSWER_DEADLINE = 60_000;

class Composer {
  /** What the person wrote. A page can edit a focused box with execCommand, so its value is not trusted. */
  draft = '';
  hasElement = false;
  #typing = false;
  #draftTimer = 0;
  #answerTimer = 0;

  name = make('span', { className: 'name' });
  text = make('span', { className: 'text' });
  widen = make('button', { className: 'tool widen', title: WORDS.widen, ariaLabel: WORDS.widen }, icon('M8 13V3M4 7l4-4 4 4'));
  subject = make('div', { className: 'subject' }, this.name, this.text, this.widen);
  box = make('textarea', { className: 'comment', placeholder: WORDS.placeholder, ariaLabel: WORDS.comment, maxLength: settings.maxComment, rows: 3 });
  problem = make('div', { className: 'problem', role: 'alert' });
  crop = make('input', { className: 'crop', type: 'checkbox' });
  cancel = make('button', { className: 'button cancel' }, WORDS.cancel);
  add = make('button', { className: 'button primary add' }, WORDS.add);
  view = make('div', { className: 'composer', hidden: true }, this.subject, this.box, make('div', { className: 'keys' }, WORDS.keys), this.problem,
    make('div', { className: 'actions' }, make('label', { className: 'option' }, this.crop, WORDS.crop), this.cancel, this.add));

  /** @param {{name: string, text: string}} label */
  label({ name, text }) {
    this.name.textContent = name;
    this.text.textContent = text;
  }

  /** @param {boolean} hasElement */
  show(hasElement) {
    this.hasElement = hasElement;
    this.subject.hidden = !hasElement;
    this.view.hidden = !hasElement && !this.draft;
    this.problem.textContent = hasElement ? '' : WORDS.unpicked;
    if (this.box.value !== this.draft) this.box.value = this.draft;
  }

  /** Only real input is announced by beforeinput. @param {Event} event */
  edit(event) {
    if (event.type === 'input' && this.#typing) {
      this.draft = this.box.value;
      this.#draftTimer ||= setTimeout(() => this.sendDraft(), DRAFT_INTERVAL);
    } else if (this.box.value !== this.draft) {
      this.box.value = this.draft;
    }
    this.#typing = event.type === 'beforeinput' && !event.defaultPrevented;
    // Backspace in an empty box is announced, but no input follows.
    if (this.#typing) setTimeout(() => { this.#typing = false; });
  }

  /** Sends a change that is still waiting. */
  sendDraft() {
    if (!this.#draftTimer) return;
    clearTimeout(this.#draftTimer);
    this.#draftTimer = 0;
    kit.send({ type: 'draft', comment: this.draft.toWellFormed() });
  }

  submit() {
    if (this.box.readOnly) return;
    if (!this.hasElement) return this.fail('unpicked');
    if (!this.draft.trim()) return this.fail('empty');
    this.sendDraft();
    this.#wait(true);
    kit.send({ type: 'add', comment: this.draft.toWellFormed(), crop: this.crop.checked });
  }

  /** @param {string} reason a key of WORDS, or the destination's own message */
  fail(reason) {
    this.#wait(false);
    this.problem.textContent = Object.hasOwn(WORDS, reason) ? WORDS[/** @type {keyof typeof WORDS} */ (reason)] :
      WORDS.failed.replace('#', () => reason.replace(/[.。]?$/, '.'));
  }

  clear() {
    clearTimeout(this.#draftTimer);
    this.#draftTimer = 0;
    this.draft = '';
    this.#wait(false);
    this.show(false);
  }

  /** @param {boolean} waiting */
  #wait(waiting) {
    this.box.readOnly = waiting;
    this.add.ariaDisabled = String(waiting);
    this.add.textContent = waiting ? WORDS.adding : WORDS.add;
    this.problem.textContent = '';
    clearTimeout(this.#answerTimer);
    if (waiting) this.#answerTimer = setTimeout(() => this.fail('silent'), ANSWER_DEADLINE);
  }
}
