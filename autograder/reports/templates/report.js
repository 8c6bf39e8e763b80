const table = document.getElementById("students");
table.querySelectorAll("th").forEach((heading, column) => heading.onclick = () => {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  table.querySelectorAll("th").forEach(other => other.ariaSort = null);
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const compare = (a, b) => "value" in a.dataset ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent);
  const rows = [...table.tBodies[0].rows].sort((a, b) => direction * compare(a.cells[column], b.cells[column]));
  table.tBodies[0].append(...rows);
});
