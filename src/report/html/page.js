// Sorts and filters the grid, and shows what lies behind a cell. Text enters the page only as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const details = JSON.parse(byId("details").textContent);
const grid = byId("grid");
const headings = [...grid.tHead.rows[0].cells];
const caseHeadings = headings.filter((heading) => heading.classList.contains("case"));
const chips = [...document.querySelectorAll("button[data-verdict]")];
const page = Number(grid.dataset.page);
const rows = [...grid.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });

let order = rows;
let room = page;

function refresh() {
  const wanted = byId("search").value.trim().toLowerCase();
  const verdicts = chips.filter((chip) => chip.ariaPressed === "true").map((chip) => chip.dataset.verdict);
  let found = 0;
  for (const row of order) {
    const matches =
      row.cells[0].textContent.toLowerCase().includes(wanted) &&
      (verdicts.length === 0 || verdicts.includes(row.dataset.verdict));
    row.hidden = !matches || ++found > room;
  }
  const shown = Math.min(found, room);
  byId("shown").textContent = shown < rows.length ? `Showing ${shown} of ${rows.length}` : "";
  byId("more").hidden = found <= room;
}

// What a row is sorted by under a heading: null if it has nothing there. Failures come before passes.
function sortKey(row, heading) {
  const cell = row.cells[heading.cellIndex];
  if (!cell?.textContent || cell.classList.contains("why")) return null;
  if (heading.classList.contains("number")) return Number(cell.dataset.key ?? cell.textContent);
  return cell.className === "AC" ? "Z" : cell.textContent;
}

function sortBy(heading, descending) {
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b)) * (descending ? -1 : 1);
  order = rows
    .map((row) => [sortKey(row, heading), row])
    .sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : compare(a, b)))
    .map(([, row]) => row);
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";
  for (const row of order) grid.tBodies[0].append(row);
  refresh();
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// A title and its text, or nothing if there is no text. `tones` gives a class to lines by their first character.
function exhibit(title, text, tones = {}) {
  if (!text) return [];
  const lines = text.replace(/\n$/, "").split("\n");
  const spans = lines.map((line) => element("span", tones[line[0]] ?? "", line));
  return [element("h3", "", title), element("pre", "", ...spans)];
}

const cellAt = (row, column) => row.cells[caseHeadings[column].cellIndex];

// The row's cases again as buttons, so that each can be reached from the keyboard.
function strip(row, detail, current) {
  const buttons = detail.cells.flatMap((run, column) => {
    if (!run) return [];
    const cell = cellAt(row, column);
    const button = element("button", cell.className, cell.textContent);
    button.title = button.ariaLabel = `${caseHeadings[column].textContent}: ${cell.className}`;
    if (column === current) button.ariaCurrent = "true";
    button.addEventListener("click", () => show(row, column));
    return [button];
  });
  return element("div", "strip", ...buttons);
}

function evidence(row, detail, column) {
  const [used, message, input, diff, stderr] = detail.cells[column].map((place) => details.texts[place]);
  const verdict = cellAt(row, column).className;
  return [
    strip(row, detail, column),
    element("h2", "", element("b", verdict, verdict), " ", caseHeadings[column].textContent),
    element("p", "faint", used),
    ...exhibit("Message", message),
    ...exhibit("Difference (- expected, + printed)", diff, { "-": "AC", "+": "WA" }),
    ...exhibit("Standard error", stderr),
    ...exhibit("Input", input),
  ];
}

function show(row, clicked) {
  const detail = details.rows[rows.indexOf(row)];
  const column = detail.cells[clicked] ? clicked : (detail.culprit ?? detail.cells.findIndex(Boolean));
  const verdict = row.dataset.verdict;
  byId("detail-name").textContent = row.cells[0].textContent;
  byId("detail-body").replaceChildren(
    element("p", "", element("b", verdict, verdict), " ", detail.conclusion),
    ...detail.notes.map((note) => element("p", "note", note)),
    ...exhibit("Why it did not run", details.texts[detail.message]),
    ...(column < 0 ? [] : evidence(row, detail, column)),
  );
  if (!byId("detail").open) byId("detail").showModal();
  document.querySelector(".strip [aria-current]")?.focus();
}

grid.addEventListener("click", ({ target }) => {
  const cell = target.closest("td, th");
  if (cell?.closest("tbody")) show(cell.parentElement, caseHeadings.indexOf(headings[cell.cellIndex]));
  else if (cell?.textContent) sortBy(cell, cell.ariaSort === "ascending");
});

byId("hardest").addEventListener("click", ({ target }) => {
  const heading = caseHeadings[target.dataset.column];
  if (!heading) return;
  sortBy(heading, false);
  heading.scrollIntoView({ block: "center", inline: "center" });
});

for (const chip of chips) {
  chip.addEventListener("click", () => {
    chip.ariaPressed = String(chip.ariaPressed !== "true");
    refresh();
  });
}

byId("more").addEventListener("click", () => {
  room += page;
  refresh();
});
byId("search").addEventListener("input", refresh);
byId("detail").addEventListener("click", ({ target }) => target === byId("detail") && target.close());
refresh();
