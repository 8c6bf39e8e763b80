"""The boards' JavaScript, which handles typing and tapping without waiting for the kernel.

It patches only the DOM nodes that changed, which keeps the focus, and lets a screen reader announce each new message.
"""

SCRIPT = """
const view = this.parentNode.querySelector('.bc-view');
const one = (selector, root = view) => root?.querySelector(selector);
const all = (selector, root = view) => [...root.querySelectorAll(selector)];
const player = Math.random().toString(36).slice(2);
let tab, outbox, mail, moves = [], count = 0, last = {}, clicked = {}, sent = '', silence, isLate, wantsAdvice, advice;
const panel = () => one(`[data-board=${tab}]`);
const box = () => all('.bc-box', panel()).find(each => each.offsetParent);
const input = () => all('.bc-box, [name=bulls]:checked', panel()).find(each => each.offsetParent);
// On a touch screen, that would bring up a keyboard over the keypad.
const reachInput = event => event.pointerType == 'touch' || input()?.focus({preventScroll: true});
// On some touch screens, a tap focuses nothing.
const isWatched = () => view.contains(document.activeElement) || document.activeElement == document.body;
// Where they don't all fit on the screen, the later ones win.
const showTurn = () => {
  const row = all(':scope > .bc-rows .bc-pegs', panel()).at(-1)?.parentNode;
  [input()?.form, row, one('.bc-say', panel())].forEach(each => each?.scrollIntoView({block: 'nearest'}));
};
// The next key or tap replaces the advice.
const advise = () => {
  box().value = advice = one('[data-fill]', panel())?.dataset.fill ?? '';
  if (box() == document.activeElement) box().select();
};

const redraw = (old, fresh) => {
  const nodes = [...fresh.childNodes];
  nodes.forEach((node, place) => {
    const have = old.childNodes[place];
    if (!have) old.append(node);
    else if (have.nodeName != node.nodeName || have.dataset?.key != node.dataset?.key) have.replaceWith(node);
    else if (!node.attributes) { if (have.data != node.data) have.data = node.data; }
    else {
      for (const {name} of [...have.attributes, ...node.attributes]) {
        const value = node.getAttribute(name);
        if (name == 'open' || value === have.getAttribute(name)) continue;
        value === null ? have.removeAttribute(name) : have.setAttribute(name, value);
      }
      redraw(have, node);
    }
  });
  while (old.childNodes.length > nodes.length) old.lastChild.remove();
};

const paint = () => {
  tab ??= one('[data-board]').dataset.board;
  all('[data-tab]').forEach(each => each.setAttribute('aria-pressed', each.dataset.tab == tab));
  all('[data-for]').forEach(each => each.hidden = !each.dataset.for.includes(tab));
  const message = one('.bc-say', panel());
  if (isLate && message.textContent != view.dataset.silence) {
    Object.assign(message, {className: 'bc-say bc-bad', textContent: view.dataset.silence});
  }
  const typed = [...(box()?.value || sent).toUpperCase().replace(/[ ,\\ufe0f]/g, '')];
  const tiles = all('.bc-typing .bc-tile', panel());
  tiles.forEach((tile, place) => {
    tile.textContent = typed[tiles.length] && !tiles[place + 1] ? '…' : typed[place] ?? '';
  });
  const crossed = all('.bc-notes :checked', panel()).map(each => each.value);
  all('[data-type]', panel()).forEach(key => {
    key.ariaDescription = key.classList.toggle('bc-out', crossed.includes(key.dataset.type)) ? 'crossed out' : null;
  });
};

const receive = () => {
  const letter = one('template', mail), focused = document.activeElement, hadFocus = view.contains(focused);
  if (!letter) return;
  const isAnswer = silence && JSON.parse(letter.dataset.heard)[player] == count;
  if (isAnswer) {
    clearTimeout(silence);
    silence = isLate = sent = '';
  }
  redraw(view, letter.content.cloneNode(true));
  if (wantsAdvice && !silence && box() && !box().value) advise();
  wantsAdvice &&= silence;
  paint();
  if (isAnswer && isWatched() && moves.at(-1).board != 'app') showTurn();
  if (hadFocus && !focused.offsetParent) {
    const choices = [...all(`[name="${focused.name}"]`), box(), ...all(':checked, button', panel())];
    choices.find(each => each?.offsetParent)?.focus({preventScroll: true});
  }
};

// The kernel may get only the latest of several quick changes, so each one carries the moves before it too.
const send = (control, fields) => {
  const board = control.closest('[data-board]')?.dataset ?? {board: 'app', seen: ''};
  const today = new Date().toLocaleDateString('sv');
  const move = {number: ++count, board: board.board, seen: board.seen, verb: control.dataset.do};
  moves = [...moves.slice(-49), {...move, fields: {...fields, today}}];
  outbox.value = JSON.stringify({player, moves});
  outbox.dispatchEvent(new Event('input', {bubbles: true}));
  silence ||= setTimeout(() => {
    isLate = true;
    paint();
    if (isWatched()) showTurn();
  }, 5000);
};

const act = (control, byKey) => {
  const now = performance.now(), form = control.form, entry = one('.bc-box', form);
  // A bounce is timed from the last press that acted, so steady pressing gets through.
  const isSecondEnter = byKey && last.byKey && !entry?.value;
  const isBounce = now - last.time < (isSecondEnter ? 900 : last.control == control ? 500 : 0);
  if (isBounce || (entry && !entry.value.trim() && !byKey)) return;
  last = {control, time: now, byKey};
  send(control, form ? Object.fromEntries(new FormData(form)) : {});
  if (entry) sent = entry.value;
  if (form?.dataset.clears) form.reset();
  if (entry && sent && tab == 'guess' && !view.dataset.isPlaying) {
    view.dataset.isPlaying = true;
    all('.bc-help').forEach(help => help.open = false);
    showTurn();
  }
};

view.onclick = event => {
  const control = event.target.closest('button, input, summary'), {x, y, timeStamp} = event;
  // By the second click of a double click, the answer to the first may have moved another control under the pointer.
  const isSecond = event.detail && timeStamp - clicked.timeStamp < 500 && Math.hypot(x - clicked.x, y - clicked.y) < 9;
  if (isSecond) return event.preventDefault(), reachInput(event);
  if (!control && !event.target.closest('label, select, textarea') && !`${getSelection()}`) reachInput(event);
  if (!control?.matches('button')) return;
  const data = control.dataset, entry = box();
  if (data.do) clicked = {x, y, timeStamp};
  if ('type' in data || 'erase' in data || 'fill' in data) {
    const symbols = data.fill || (data.type && entry.value == advice) ? [] : [...entry.value];
    if ('erase' in data) symbols.pop();
    else if (data.type && symbols.length < entry.dataset.length) symbols.push(data.type);
    entry.value = symbols.join('');
    wantsAdvice = data.fill && silence;  // The advice at hand is for the turn before.
    last = {};
    sent = advice = '';
  }
  if (data.tab) { tab = data.tab; sent = ''; paint(); }
  if (data.copy) {
    one('textarea', panel()).select();
    control.textContent = document.execCommand('copy') ? 'Copied' : 'Press Ctrl+C';
  }
  if (data.do && !data.fill && !control.form?.contains(entry) && entry && panel().contains(control)) entry.value = '';
  if (data.do) act(control, !event.detail);
  if (!data.copy && !(data.tab && !event.detail)) reachInput(event);
  if (data.fill && !wantsAdvice) advise();
  paint();
};

view.onkeydown = event => {
  const target = event.target;
  event.stopPropagation();  // Or a notebook would move to another cell.
  clicked = {};  // Two clicks with a key between them are no double click.
  if (event.key != 'Enter') last = {};
  if (event.key == 'Enter' && (target.matches('input') || target.tabIndex < 0) && !event.isComposing) {
    event.preventDefault();
    const control = one('button[data-do]', target.form);
    if (target.type == 'checkbox') target.click();
    else if (control && !event.repeat) act(control, true), reachInput(event);
    paint();
  } else if (/^[^ ]$|Backspace/.test(event.key) && !event.ctrlKey && !event.metaKey) {
    if (target.matches('button, summary, select, [type=checkbox]')) input()?.focus();
    const {type, name, form} = document.activeElement;
    const choice = type == 'radio' && one(`[name=${name}][value="${+event.key}"]`, form);
    if (choice) choice.click(), choice.focus();
  }
};
view.oninput = () => { last = {}; sent = advice = ''; paint(); };
view.onsubmit = event => event.preventDefault();
view.onchange = ({target}) => {
  if (target.dataset.do) send(target, {value: target.type == 'checkbox' && !target.checked ? '' : target.value});
};

const start = tries => {
  const card = view.closest('.bc');
  outbox = one('.bc-outbox input', card);
  mail = one('.bc-mail', card);
  if (!outbox || !mail) return tries && setTimeout(start, 25, tries - 1);
  new MutationObserver(receive).observe(mail, {childList: true, subtree: true});
  receive();
  const isOwnPage = document.body.dataset.voila && matchMedia('(pointer: fine)').matches;
  if (isOwnPage) setTimeout(() => view.contains(document.activeElement) || reachInput({}), 300);
};
start(2400);
"""
