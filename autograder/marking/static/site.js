// Saves forms and shows the next page. Pages are swapped in place, since a browser drops keys while it loads one.

import { dropCommentDraft, dropMarkDraft, hasNewComment, hasNewMark, setUpDrafts } from "./drafts.js";
import { holdingKeys, isBusy } from "./keys.js";

const NO_ANSWER = "The site does not answer. Start it again with autograder mark, then try again here.";
const markForm = () => document.getElementById("mark");

// Returns the next page's address, once the server has said that the form is on disk.
async function post(form, body) {
  const request = { method: "POST", body, headers: { Accept: "application/json" } };
  const answer = await fetch(form.getAttribute("action"), request)
    .then((response) => response.json())
    .catch(() => ({ error: NO_ANSWER }));
  if (!answer.next) throw new Error(`Not saved. ${answer.error}`);
  return answer.next;
}

async function show(address, savedForm) {
  const response = await fetch(address).catch(() => {
    throw new Error(`${savedForm ? "Saved, but the next page is missing. " : ""}${NO_ANSWER}`);
  });
  const next = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error((next.querySelector("main .ag") ?? next.body).textContent);
  const isSamePage = response.url === location.href;
  const [top, typed] = isSamePage ? [scrollY, typedOutside(savedForm)] : [0, new Map()];
  document.title = next.title;
  document.body.replaceChildren(...next.body.children);
  for (const field of textFields()) field.value = typed.get(nameOf(field)) ?? field.value;
  if (markForm()) setUpDrafts(markForm());
  history[isSamePage ? "replaceState" : "pushState"](null, "", response.url);
  scrollTo(0, top);
}

// Saving one form must not empty the others on its page.
const textFields = () => [...document.querySelectorAll("form:not(#mark) :is(textarea, input:not([type]))")];
const nameOf = (field) => [...field.form.querySelectorAll("[type=hidden]")].map((each) => each.value) + field.name;

function typedOutside(form) {
  const changed = textFields().filter((field) => field.form !== form && field.value !== field.defaultValue);
  return new Map(changed.map((field) => [nameOf(field), field.value]));
}

async function save(form, button) {
  const next = await post(form, new FormData(form, button));
  if (form === markForm()) {
    dropCommentDraft(form);
    dropMarkDraft(form);
  }
  await show(next, form);
}

// A comment is saved on the way out. Ticks and a score stay a draft, since the mark may be half made.
async function leaveFor(link) {
  const form = markForm();
  if (form && hasNewComment(form)) {
    const body = new FormData(form);
    body.set("only-comment", "1");
    await post(form, body);
    dropCommentDraft(form);
  }
  await show(link.href);
  if (form && hasNewMark(form)) document.getElementById("notice").append(" The mark that you began is not saved yet.");
}

addEventListener("submit", (event) => {
  if (!("save" in event.target.dataset)) return;
  event.preventDefault();
  holdingKeys(() => save(event.target, event.submitter));
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const names = event.target.closest("#names");
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (link && isPlain && link.matches("[data-key], [data-swap], .top a")) {
    event.preventDefault();
    holdingKeys(() => leaveFor(link));
  } else if (names && !isBusy()) {
    document.cookie = `hides-names=${names.dataset.hides}; path=/; max-age=31536000; samesite=lax`;
    holdingKeys(() => show(location.href));
  }
});

addEventListener("popstate", () => location.reload());
addEventListener("beforeunload", (event) => isBusy() && event.preventDefault());

setInterval(() => {
  const held = document.querySelector("[data-still-open]")?.dataset;
  const body = held && new URLSearchParams({ form_token: held.formToken });
  if (held) fetch(held.stillOpen, { method: "POST", body }).catch(() => {});
}, 20_000);

// The cookie holds the token from here on, so it need not stay on the screen.
if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", location.pathname);
if (markForm()) setUpDrafts(markForm());
