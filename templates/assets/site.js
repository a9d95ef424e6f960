// Sorts and filters tables, and unfolds a page for print. Pages are whole without it.
"use strict";

for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll("table[data-sortable]"))) {
  const headers = [...table.rows[0].cells];
  headers.forEach((header, column) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: header.textContent });
    header.replaceChildren(button);
    button.addEventListener("click", () => {
      const numeric = header.classList.contains("n");
      const descending = header.ariaSort ? header.ariaSort === "ascending" : numeric;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = descending ? "descending" : "ascending";
      sortRows(table.tBodies[0], column, numeric, descending ? -1 : 1);
    });
  });
}

/**
 * Cells without a number go last in either direction.
 * @param {HTMLTableSectionElement} body
 * @param {number} column
 * @param {boolean} numeric
 * @param {1 | -1} direction
 */
function sortRows(body, column, numeric, direction) {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const rows = [...body.rows].map((row) => {
    const { dataset, textContent } = row.cells[column];
    return { row, key: (numeric ? dataset.n : textContent) ?? "" };
  });
  rows.sort((a, b) => Number(!a.key) - Number(!b.key) || direction * (numeric ? Number(a.key) - Number(b.key) : compare(a.key, b.key)));
  body.replaceChildren(...rows.map(({ row }) => row));
}

for (const filter of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input.filter"))) {
  filter.disabled = false;
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const row of /** @type {NodeListOf<HTMLTableRowElement>} */ (document.querySelectorAll(".listing tbody tr"))) {
      row.hidden = !row.cells[0].textContent?.toLowerCase().includes(wanted);
    }
  });
}

addEventListener("beforeprint", () => {
  const folds = [...document.querySelectorAll("details:not([open], .figures, form *)")];
  for (const fold of folds) fold.toggleAttribute("open");
  addEventListener("afterprint", () => folds.forEach((fold) => fold.toggleAttribute("open")), { once: true });
});
