"""The boards' JavaScript and CSS.

The script handles typing and tapping without waiting for the kernel. It patches only the DOM nodes that changed, which
keeps the focus, and lets a screen reader announce each new message. The CSS sets every colour, so it suits any theme.
"""

SCRIPT = """
const view = this.parentNode.querySelector('.bc-view');
const one = (selector, root = view) => root?.querySelector(selector);
const all = (selector, root = view) => [...root.querySelectorAll(selector)];
const player = Math.random().toString(36).slice(2);
let tab, outbox, mail, moves = [], count = 0, last = {}, clicked = {}, sent = '', silence, wantsAdvice;
const panel = () => one(`[data-board=${tab}]`);
const box = () => all('.bc-box', panel()).find(each => each.offsetParent);
// On a touch screen, that would bring up a keyboard over the keypad.
const reachBox = event => event.pointerType == 'touch' || box()?.focus({preventScroll: true});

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
  if (JSON.parse(letter.dataset.heard)[player] == count) {
    clearTimeout(silence);
    silence = sent = view.previousSibling.textContent = '';
  }
  redraw(view, letter.content.cloneNode(true));
  if (wantsAdvice && !silence && box() && !box().value) box().value = one('[data-fill]', panel())?.dataset.fill ?? '';
  wantsAdvice &&= silence;
  paint();
  if (count && hadFocus) one('.bc-bad', panel())?.scrollIntoView({block: 'nearest'});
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
  silence ||= setTimeout(() => view.previousSibling.textContent = view.previousSibling.dataset.words, 5000);
};

const act = (control, byKey) => {
  const now = performance.now(), form = control.form, entry = one('.bc-box', form);
  const isEmptyEnter = entry && !entry.value && byKey && last.byKey;
  const isRepeat = (last.control == control || isEmptyEnter) && now - last.time < 900;
  last = {control, time: now, byKey};
  if (isRepeat || (entry && !entry.value.trim() && !byKey)) return;
  send(control, form ? Object.fromEntries(new FormData(form)) : {});
  if (entry) sent = entry.value;
  if (form?.dataset.clears) form.reset();
  if (entry && sent && tab == 'guess' && !view.dataset.isPlaying) {
    view.dataset.isPlaying = true;
    all('.bc-help').forEach(help => help.open = false);
  }
};

view.onclick = event => {
  const control = event.target.closest('button, input, summary'), {x, y, timeStamp} = event;
  // By the second click of a double click, the answer to the first may have moved another control under the pointer.
  const isSecond = event.detail && timeStamp - clicked.timeStamp < 500 && Math.hypot(x - clicked.x, y - clicked.y) < 9;
  if (isSecond) return event.preventDefault(), reachBox(event);
  if (!event.target.closest('button, label, select, input, textarea, summary') && !`${getSelection()}`) reachBox(event);
  if (!control?.matches('button')) return;
  const data = control.dataset, entry = box();
  if (data.do) clicked = {x, y, timeStamp};
  if ('type' in data || 'erase' in data || 'fill' in data) {
    const symbols = [...entry.value];
    const longer = symbols.length < entry.dataset.length ? entry.value + data.type : entry.value;
    wantsAdvice = data.fill && silence;  // The advice at hand is for the turn before.
    entry.value = wantsAdvice ? '' : data.fill ?? ('erase' in data ? symbols.slice(0, -1).join('') : longer);
    last = {};
    sent = '';
  }
  if (data.tab) { tab = data.tab; sent = ''; }
  if (data.copy) {
    one('textarea', panel()).select();
    control.textContent = document.execCommand('copy') ? 'Copied' : 'Press Ctrl+C';
  }
  if (data.do && !data.fill && !control.form?.contains(entry) && entry && panel().contains(control)) entry.value = '';
  if (data.do) act(control, !event.detail);
  paint();
  if (!data.copy && !(data.tab && !event.detail)) reachBox(event);
  if (data.fill && entry == document.activeElement) entry.select();  // Typing then replaces the advice.
};

view.onkeydown = event => {
  const target = event.target;
  event.stopPropagation();  // Or a notebook would move to another cell.
  clicked = {};  // Two clicks with a key between them are no double click.
  if (event.key == 'Enter' && (target.matches('input') || target.tabIndex < 0) && !event.isComposing) {
    event.preventDefault();
    const control = one('button[data-do]', target.form);
    if (target.type == 'checkbox') target.click();
    else if (control && !event.repeat) act(control, true), reachBox(event);
    paint();
  } else if (/^[^ ]$|Backspace/.test(event.key) && !event.ctrlKey && !event.metaKey) {
    const choice = target.type == 'radio' && one(`[name=${target.name}][value="${+event.key}"]`, target.form);
    if (choice) choice.click(), choice.focus();
    else if (target.matches('button, summary, [type=checkbox]')) box()?.focus();
  }
};
view.oninput = () => { last = {}; sent = ''; paint(); };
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
  if (isOwnPage) setTimeout(() => view.contains(document.activeElement) || reachBox({}), 300);
};
start(2400);
"""
STYLE = """
.bc{--ink:#f6f2e7;--soft:#b4cbc0;--well:#0e241e;--key:#2c574a;--gold:#ffd166;--mint:#7fe3b0;color-scheme:dark;
box-sizing:border-box;width:100%;max-width:440px;margin:0 auto!important;padding:min(14px,3vw);border-radius:20px;
background:#16352c;color:var(--ink);border:1px solid #3b6557}
.bc.bc *{font-family:system-ui,sans-serif;box-sizing:border-box}
.bc.bc :is([hidden],.bc-mail,.bc-outbox,.bc-alarm:empty){display:none!important}
.bc.bc .widget-html{margin:0;overflow:visible;min-width:0}
.bc.bc .widget-html-content{font-size:15px;line-height:1.4;color:var(--ink);min-width:0;overflow-wrap:break-word}
.bc-view,.bc-stack{display:flex;flex-direction:column;gap:10px;margin:0}.bc.bc p{margin:0}
.bc-side{display:flex;gap:6px;align-items:center}.bc-wrap{flex-wrap:wrap;justify-content:center}
.bc.bc button,.bc-pick span{flex:1 1 0;min-width:0;min-height:44px;padding:2px 4px;border:0;border-radius:10px;
background:var(--key);color:var(--ink);font-size:15px;font-weight:600;line-height:1.15;cursor:pointer;
touch-action:manipulation}
.bc.bc button:hover{filter:brightness(1.15)}
.bc.bc :focus-visible,.bc-pick :focus-visible+span{outline:3px solid #fff!important;outline-offset:1px}
.bc.bc .bc-main{background:var(--gold);color:#2b2100}
.bc.bc .bc-quiet{background:none;box-shadow:inset 0 0 0 1px #4d7a6b;font-size:14px}
.bc.bc [aria-pressed=true],.bc-pick :checked+span{background:var(--ink);color:#16352c}
.bc.bc [data-type]{flex:1 0 40px;max-width:32%;font-size:20px}.bc.bc .bc-five [data-type]{flex-basis:17%;max-width:20%}
.bc.bc .bc-out,.bc-notes .bc-pick :checked+span{background:none;color:var(--soft);text-decoration:line-through 3px}
.bc-pick{position:relative;display:flex;flex:1 0 40px;max-width:72px;margin:0}
.bc-pick span{display:grid;place-items:center}
.bc.bc .bc-pick input{position:absolute;inset:0;width:100%;height:100%;margin:0;opacity:0;cursor:pointer}
.bc.bc :is(input[type=text],select,textarea){min-height:44px;width:100%;min-width:0;flex:2 1 0;padding:0 10px;
font-size:16px;border:1px solid #4d7a6b;border-radius:10px;background:var(--well);color:var(--ink);appearance:auto}
.bc.bc summary{display:list-item;padding:8px 0;cursor:pointer;font-weight:600}
.bc.bc ::placeholder{color:var(--soft)}
.bc-alarm{margin-bottom:10px;padding:8px 12px;border-radius:10px;background:#ffe1db;color:#6b1607}
.bc-top{display:flex;align-items:baseline;justify-content:space-between;gap:4px 12px;flex-wrap:wrap}
.bc-legend{display:flex;flex-wrap:wrap;gap:2px 12px;font-size:13px}
.bc.bc h2{margin:0;font-size:22px;font-weight:800;color:inherit}.bc-soft{color:var(--soft);font-size:14px}
.bc-rows{display:flex;flex-direction:column;gap:5px;background:var(--well);border-radius:14px;padding:10px}
.bc-row{display:flex;align-items:center;gap:8px}.bc-row>small{width:18px;flex:none;color:var(--soft);text-align:right}
.bc-code{display:flex;gap:4px;flex:1;min-width:0}
.bc-tile{flex:0 1 54px;min-width:0;height:40px;display:grid;place-items:center;border-radius:9px;font-size:21px;
font-weight:700;background:var(--ink);color:#16352c}
.bc-empty .bc-tile,.bc-now .bc-tile{background:none;color:var(--ink);box-shadow:inset 0 0 0 1px #3b6557}
.bc-now .bc-tile{box-shadow:inset 0 0 0 2px var(--gold)}.bc-won .bc-tile{background:var(--mint)}
.bc-pegs{display:flex;flex-wrap:wrap;gap:3px;flex:none;max-width:113px;padding-left:8px;border-left:1px solid #3b6557}
.bc-long .bc-pegs{width:84px}.bc-long .bc-tile{font-size:min(16px,3.6vw)}.bc-long .bc-code{gap:2px}
.bc-peg{display:inline-grid;place-items:center;width:23px;height:23px;font-size:13px;font-weight:800;border-radius:50%}
.bc-B{background:var(--mint);color:#06281a}.bc-C{background:var(--gold);color:#2b2100;border-radius:5px}
.bc-X{color:var(--soft);box-shadow:inset 0 0 0 1px #4d7a6b}
.bc-say{min-height:42px;display:flex;align-items:center;padding:6px 12px;border-radius:10px;background:#1f463a}
.bc-bad{background:#ffe1db;color:#6b1607}.bc-good{background:var(--mint);color:#06281a;font-weight:700}
@media (prefers-reduced-motion:no-preference){.bc-won .bc-tile{animation:bc-hop .5s}
.bc-won .bc-tile:nth-child(even){animation-delay:.12s}}
@keyframes bc-hop{40%{transform:translateY(-9px)}}
"""
