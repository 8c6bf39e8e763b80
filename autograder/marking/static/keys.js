// The keyboard. Keys that are pressed while a page is on its way wait in a queue, and then act on that page in order.

const FIELDS = "textarea, input:not([type=checkbox], [type=file])";
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Dead", "Process", "Unidentified"];
const PAUSE_MS = 1000;

const queue = [];
let state = "ready"; // Or "busy" while a page is on its way, or "stopped" after a failure.
let lastKeyAt = 0;
let wasStoppedAtMouseDown = false;

export const isBusy = () => state === "busy";

// Holds back keys while `work` runs. If it throws, they are listed and never applied.
export async function holdingKeys(work) {
  if (isBusy()) return;
  if (state === "stopped") resume();
  const focused = document.activeElement;
  focused.blur();
  setState("busy");
  try {
    await work();
  } catch (error) {
    focused.focus();
    return stop(error.message);
  }
  setState("ready");
  while (state === "ready" && queue.length) replay(queue.shift());
}

function setState(value) {
  state = value;
  document.body.classList.toggle("saving", isBusy());
}

function stop(problem) {
  setState("stopped");
  lastKeyAt = performance.now();
  document.getElementById("problem").textContent = problem;
  document.getElementById("alert").hidden = false;
  listUnapplied();
}

function listUnapplied() {
  const typed = queue.map((press) => textOf(press) ?? `[${press.key}]`).join("");
  document.getElementById("unapplied").textContent = typed && `Not applied: ${typed}`;
}

function resume() {
  queue.length = 0;
  setState("ready");
  document.getElementById("alert").hidden = true;
}

// The text that a press would put in a field, or null. AltGr arrives as Ctrl with Alt.
function textOf(press) {
  const isCommand = press.metaKey || (press.ctrlKey && !press.altKey);
  return press.pasted ?? ([...press.key].length === 1 && !isCommand ? press.key : null);
}

// Does what a key means on this site. Returns false if it is left to the browser.
function act(press) {
  const target = document.activeElement;
  if (press.ctrlKey || press.metaKey || press.altKey) return false;
  if (target.matches(FIELDS)) {
    const leaves = press.key === "Escape" || (target.matches("textarea") && press.key === "Enter" && !press.shiftKey);
    if (leaves) target.blur();
    return leaves;
  }
  if (press.key === "Enter" && target.matches("a, button, summary, [type=file]")) return false;
  // By the key's place, since some layouts need Shift to type a digit.
  const digit = /^Digit(\d)$/.exec(press.code)?.[1];
  const name = digit ?? (press.key.length === 1 ? press.key.toLowerCase() : press.key);
  const attribute = digit && digit !== "0" && press.shiftKey ? "data-shift-key" : "data-key";
  const isCapital = press.shiftKey && /^\p{L}$/u.test(press.key) && !digit; // It opens a sentence, and is no shortcut.
  const element = !isCapital && document.querySelector(`[${attribute}="${CSS.escape(name)}"]`);
  if (element) {
    if (!press.repeat) activate(element); // A key that is held down must not mark answers that nobody has read.
    return true;
  }
  // This may be the start of a comment that has no box, whose other letters must not run as shortcuts.
  const isStray = textOf(press)?.trim() && document.querySelector("kbd");
  if (isStray) refuse(press);
  return Boolean(isStray);
}

function refuse(press) {
  queue.unshift(press);
  stop(`The key ${press.key} does nothing here.`);
}

function activate(element) {
  element.closest("details")?.setAttribute("open", "");
  if (!element.matches(FIELDS)) return element.click();
  element.focus();
  if (element.matches("textarea")) element.selectionStart = element.value.length;
  else element.select();
}

// A browser ignores key events from a script, so this does by hand what it would have done.
function replay(press) {
  if (press.isClick) return stop("You clicked before the page was ready, so that click did nothing.");
  if (act(press)) return;
  const target = document.activeElement;
  if (press.key === "Tab") moveFocus(target, press.shiftKey ? -1 : 1);
  else if (target.matches(FIELDS)) edit(target, press);
  else if (["Enter", " "].includes(press.key) && target.matches("a, button, summary, input")) target.click();
  else if (textOf(press)?.trim()) refuse(press);
}

function moveFocus(from, step) {
  const all = [...document.querySelectorAll("a[href], button, input, textarea, summary, [tabindex]")];
  const stops = all.filter((each) => each.tabIndex >= 0 && !each.disabled && each.checkVisibility());
  const next = stops.at((stops.indexOf(from) + step) % stops.length);
  next.focus();
  if (next.matches("input")) next.select();
}

function edit(field, press) {
  const text = textOf(press) ?? (press.key === "Enter" && field.matches("textarea") ? "\n" : null);
  const unit = press.ctrlKey || press.altKey ? "word" : press.metaKey ? "lineboundary" : "character";
  const [direction, distance] = {
    ArrowLeft: ["backward", unit], ArrowRight: ["forward", unit], Backspace: ["backward", unit], Delete: ["forward", unit],
    ArrowUp: ["backward", "line"], ArrowDown: ["forward", "line"],
    Home: ["backward", "lineboundary"], End: ["forward", "lineboundary"],
  }[press.key] ?? [];
  if (text !== null) {
    document.execCommand("insertText", false, text);
  } else if (press.key === "Enter") {
    field.form.querySelector("button").click();
  } else if (["Backspace", "Delete"].includes(press.key)) {
    if (field.selectionStart === field.selectionEnd) getSelection().modify("extend", direction, distance);
    if (field.selectionStart !== field.selectionEnd) document.execCommand("delete");
  } else if (direction) {
    getSelection().modify(press.shiftKey ? "extend" : "move", direction, distance);
  } else if (press.key === "a") {
    field.select();
  }
}

function hold(event, press) {
  event.preventDefault();
  queue.push(press);
  if (state === "stopped") listUnapplied();
}

addEventListener("keydown", (event) => {
  if (event.isComposing || MODIFIERS.includes(event.key)) return;
  const hasPaused = event.timeStamp - lastKeyAt > PAUSE_MS;
  lastKeyAt = event.timeStamp;
  const isEditing = /^(a|Backspace|Delete|Arrow.+|Home|End)$/.test(event.key);
  const isForBrowser = /^F\d+$/.test(event.key) || ((event.ctrlKey || event.metaKey) && !textOf(event) && !isEditing);
  if (state === "ready") {
    if (act(event)) event.preventDefault();
  } else if (state === "stopped" && event.key === "Escape" && hasPaused) {
    resume(); // Without the pause, it could be the end of a comment from somebody who has not looked up.
    document.activeElement.blur();
  } else if (!isForBrowser) {
    hold(event, event);
  }
});

addEventListener("paste", (event) => {
  if (state !== "ready") hold(event, { key: "Paste", pasted: event.clipboardData.getData("text") });
});

// A click that is lost may have been meant for a text box, and the letters after it must not run as shortcuts.
addEventListener("mousedown", (event) => {
  wasStoppedAtMouseDown = state === "stopped";
  if (isBusy() && event.detail === 1) queue.push({ key: "Click", isClick: true });
}, true);

// A click turns the keys on again, except in the list of keys, whose text can be copied.
addEventListener("click", (event) => {
  if (state === "stopped" && wasStoppedAtMouseDown && event.isTrusted && !event.target.closest("#unapplied")) resume();
}, true);
