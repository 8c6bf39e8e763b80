"use strict";

const alertBox = document.getElementById("alert");
const markForm = document.getElementById("mark");
let isSaving = false;

// The cookie holds the token from here on, so it need not stay on the screen.
if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", location.pathname);

// The page moves on only once the server has said that the form is on disk.
async function save(form, button) {
  if (isSaving) return;
  setSaving(true);
  let problem = "The site does not answer. Start it again with autograder mark, then try again here.";
  try {
    const request = { method: "POST", body: new FormData(form, button), headers: { Accept: "application/json" } };
    const answer = await (await fetch(form.getAttribute("action"), request)).json();
    if (answer.next) {
      if (form.dataset.draft) localStorage.removeItem(form.dataset.draft);
      location.assign(answer.next);
      return;
    }
    problem = answer.error;
  } catch {}
  alertBox.textContent = `Not saved. ${problem}`;
  alertBox.hidden = false;
  setSaving(false);
}

function setSaving(value) {
  isSaving = value;
  document.body.classList.toggle("saving", value);
}

addEventListener("pageshow", () => setSaving(false));

addEventListener("submit", (event) => {
  if (!("save" in event.target.dataset)) return;
  event.preventDefault();
  save(event.target, event.submitter);
});

function activate(element) {
  element.closest("details")?.setAttribute("open", "");
  if (element.matches("textarea")) {
    element.focus();
    element.selectionStart = element.value.length;
  } else if (element.matches("input:not([type=checkbox])")) {
    element.focus();
    element.select();
  } else {
    element.click();
  }
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const target = event.target;
  if (target.matches("textarea, input:not([type=checkbox])")) {
    const leaves = event.key === "Escape" || (target.matches("textarea") && event.key === "Enter" && !event.shiftKey);
    if (leaves) {
      event.preventDefault();
      target.blur();
    }
    return;
  }
  if (event.key === "Enter" && target.matches("a, button, summary")) return;
  // By the key's place, since some layouts need Shift to type a digit.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  const name = digit ?? (event.key.length === 1 ? event.key.toLowerCase() : event.key);
  const element = document.querySelector(`[data-${digit && event.shiftKey ? "shift-" : ""}key="${CSS.escape(name)}"]`);
  if (!element) return;
  event.preventDefault();
  // A key that is held down must not mark answers that nobody has read.
  if (!event.repeat && !isSaving) activate(element);
});

if (markForm) {
  const comment = markForm.elements.comment;
  const earlier = [...document.querySelectorAll("#earlier li")];
  const draft = localStorage.getItem(markForm.dataset.draft);
  if (draft !== null && comment.value && draft !== comment.value) {
    alertBox.textContent = `The box has your draft. Saving it replaces this comment: ${comment.value}`;
    alertBox.hidden = false;
  }
  comment.value = draft ?? comment.value;

  const offerEarlier = () => {
    const words = comment.value.toLowerCase().split(/\s+/);
    const fits = earlier.filter((line) => words.every((word) => line.textContent.toLowerCase().includes(word)));
    for (const line of earlier) line.hidden = !fits.slice(0, 5).includes(line);
  };
  const keepDraft = () => localStorage.setItem(markForm.dataset.draft, comment.value);
  comment.addEventListener("focus", offerEarlier);
  comment.addEventListener("input", offerEarlier);
  comment.addEventListener("input", keepDraft);
  for (const line of earlier) {
    line.addEventListener("click", () => {
      comment.value = line.textContent;
      keepDraft();
      document.activeElement.blur();
      for (const other of earlier) other.hidden = true;
    });
  }

  const names = document.getElementById("names");
  names.addEventListener("click", () => {
    document.cookie = `hides-names=${names.dataset.hides}; path=/; max-age=31536000; samesite=lax`;
    location.reload();
  });
}

const held = document.querySelector("[data-still-open]");
if (held) {
  const body = new URLSearchParams({ form_token: held.dataset.formToken });
  setInterval(() => fetch(held.dataset.stillOpen, { method: "POST", body }).catch(() => {}), 20_000);
}
