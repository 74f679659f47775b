"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Pointing at an element lights up every lane that holds it.
const inputOf = (cell) => cell.dataset.input ?? cell.parentNode.dataset.input;
function follow(cell) {
  const cells = all(".cells i", cell.closest("section"));
  const isElement = !cell.classList.contains("blank");
  for (const other of cells) {
    const same = isElement && other.textContent === cell.textContent && inputOf(other) === inputOf(cell);
    other.classList.toggle("followed", same);
  }
}
document.addEventListener("mouseover", ({ target }) => {
  if (!target.matches(".cells i")) return;
  const lane = [...target.parentNode.children].indexOf(target);
  target.title = `lane ${lane}` + (target.matches(".blank") ? "" : `: ${inputOf(target)}[${target.textContent}]`);
  follow(target);
});
for (const box of all(".fit")) {
  box.addEventListener("change", () => box.closest("section").classList.toggle("fitted", box.checked));
}
for (const cell of all(".marked")) {
  const lanes = cell.closest(".lanes");
  lanes.scrollLeft = cell.getBoundingClientRect().left - lanes.getBoundingClientRect().left - lanes.clientWidth * 0.7;
}
const failing = all(".marked:not(.blank)").pop();
if (failing) follow(failing);

// A row stays if it holds every word typed. The page's fragment gives the first words, so a filter can be linked to.
for (const input of all(".filter")) {
  const rows = all("tbody tr", input.parentNode).map((row) => {
    return { row, text: all("td", row).map((cell) => cell.textContent.toLowerCase()).join(" ") };
  });
  const apply = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const { row, text } of rows) row.hidden = !words.every((word) => text.includes(word));
    input.nextElementSibling.textContent = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length}`;
  };
  input.value = new URLSearchParams(location.hash.slice(1)).get("filter") ?? "";
  input.addEventListener("input", apply);
  apply();
}
