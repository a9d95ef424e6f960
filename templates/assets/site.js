// Sorts, shortens and filters tables, and unfolds a page for print. Pages are whole without it.
"use strict";

for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll("table[data-sortable]"))) {
  const headers = [...table.rows[0].cells];
  headers.forEach((header, column) => {
    const button = element("button", { type: "button", textContent: header.textContent });
    header.replaceChildren(button);
    button.addEventListener("click", () => {
      const numeric = header.classList.contains("n");
      const descending = header.ariaSort ? header.ariaSort === "ascending" : numeric;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = descending ? "descending" : "ascending";
      sortRows(table.tBodies[0], column, numeric, descending ? -1 : 1);
      shorten();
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

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

const longTables = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-rows]"))].map((box) => {
  const table = { box, most: Number(box.dataset.rows), button: element("button", { type: "button", className: "more" }) };
  box.firstElementChild?.after(table.button);
  table.button.addEventListener("click", () => {
    const first = box.querySelector(".beyond a");
    table.most = Infinity;
    shorten();
    /** @type {HTMLElement} */ (first ?? box.firstElementChild).focus({ preventScroll: true });
  });
  return table;
});

/** Keeps each long table to its first rows until the reader asks for the rest. */
function shorten() {
  for (const { box, most, button } of longTables) {
    const rows = box.querySelectorAll("tbody tr:not([hidden])");
    rows.forEach((row, i) => row.classList.toggle("beyond", i >= most));
    button.hidden = rows.length <= most;
    button.textContent = `Show ${rows.length - most} more`;
  }
}
shorten();

const filter = document.getElementById("filter");
if (filter instanceof HTMLInputElement) {
  const { names = "", root = "" } = filter.dataset;
  const elsewhere = /** @type {HTMLElement} */ (document.getElementById("elsewhere"));
  const wanted = () => filter.value.trim().toLowerCase();

  /** Links to the matches that the table in view lacks: those of another kind, or past its last row. */
  const listElsewhere = () => {
    const most = 30;
    if (!wanted()) return elsewhere.replaceChildren();
    if (!window.ctxcostNames) return elsewhere.replaceChildren("Only the rows of this page are searched.");
    const listing = [...document.querySelectorAll(".listing")].find((box) => box.clientHeight > 0);
    const here = new Set([...(listing?.querySelectorAll("tbody tr:not([hidden]) a") ?? [])].map((link) => link.getAttribute("href")));
    const others = window.ctxcostNames.filter(([label, path]) => label.toLowerCase().includes(wanted()) && !here.has(root + path));
    if (others.length === 0) return elsewhere.replaceChildren(here.size > 0 ? "" : "No partition has that in its name.");
    others.sort(([a], [b]) => a.length - b.length); // so that a name typed in full is never cut off
    const count = others.length.toLocaleString("en") + (others.length > most ? `, of which the closest ${most}` : "");
    const links = others.slice(0, most).map(([textContent, path]) => element("a", { textContent, href: root + path }));
    elsewhere.replaceChildren(element("p", { textContent: `Matches outside this table: ${count}` }), ...links);
  };

  filter.disabled = false;
  filter.addEventListener("input", () => document.head.append(element("script", { src: names, onload: listElsewhere })), { once: true });
  filter.addEventListener("input", () => {
    for (const row of /** @type {NodeListOf<HTMLTableRowElement>} */ (document.querySelectorAll(".listing tbody tr"))) {
      row.hidden = !row.cells[0].textContent?.toLowerCase().includes(wanted());
    }
    shorten();
    listElsewhere();
  });
  document.querySelector(".tabs")?.addEventListener("change", listElsewhere);
}

addEventListener("beforeprint", () => {
  const folds = [...document.querySelectorAll("details:not([open], .figures, form *)")];
  for (const fold of folds) fold.toggleAttribute("open");
  addEventListener("afterprint", () => folds.forEach((fold) => fold.toggleAttribute("open")), { once: true });
});
