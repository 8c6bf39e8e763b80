// What is in the marking form and not yet saved. It is kept in the browser, and labelled as a draft.

const boxesOf = (form) => [...form.querySelectorAll("[name=item]")];
const markKey = (form) => `${form.dataset.draft} mark`;
const entered = (form) => [form.elements.score.value, boxesOf(form).filter((box) => box.checked).map((box) => box.value)];
const saved = (form) => [
  form.elements.score.defaultValue,
  boxesOf(form).filter((box) => box.defaultChecked).map((box) => box.value),
];

export const hasNewMark = (form) => JSON.stringify(entered(form)) !== JSON.stringify(saved(form));
export const hasNewComment = ({ elements: { comment } }) => comment.value.trim() !== comment.defaultValue.trim();
export const dropCommentDraft = (form) => localStorage.removeItem(form.dataset.draft);
export const dropMarkDraft = (form) => localStorage.removeItem(markKey(form));

function keepDraft(form) {
  if (hasNewComment(form)) localStorage.setItem(form.dataset.draft, form.elements.comment.value);
  else dropCommentDraft(form);
  if (hasNewMark(form)) localStorage.setItem(markKey(form), JSON.stringify([saved(form), entered(form)]));
  else dropMarkDraft(form);
  document.getElementById("draft").hidden = !hasNewComment(form) && !hasNewMark(form);
}

export function setUpDrafts(form) {
  const { comment, score } = form.elements;
  comment.value = localStorage.getItem(form.dataset.draft) ?? comment.value;
  document.getElementById("replaced").hidden = !comment.defaultValue || !hasNewComment(form);
  const [before, draft] = JSON.parse(localStorage.getItem(markKey(form))) ?? [];
  if (JSON.stringify(before) === JSON.stringify(saved(form))) { // Otherwise it has been marked since.
    score.value = draft[0];
    for (const box of boxesOf(form)) box.checked = draft[1].includes(box.value);
  }
  keepDraft(form);
  form.addEventListener("input", () => keepDraft(form));
  offerEarlierComments(form);
}

function offerEarlierComments(form) {
  const comment = form.elements.comment;
  const earlier = [...form.querySelectorAll("#earlier li")];
  const offer = () => {
    const words = comment.value.toLowerCase().split(/\s+/);
    const fits = earlier.filter((line) => words.every((word) => line.textContent.toLowerCase().includes(word)));
    for (const line of earlier) line.hidden = !fits.slice(0, 5).includes(line);
  };
  comment.addEventListener("focus", offer);
  comment.addEventListener("input", offer);
  for (const line of earlier) {
    line.addEventListener("click", () => {
      comment.value = line.textContent;
      keepDraft(form);
      document.activeElement.blur();
      for (const other of earlier) other.hidden = true;
    });
  }
}
