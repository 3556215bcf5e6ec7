// Switching variant, opening what a link points at, sorting, and downloads from a file's page.
// Without this, every variant shows.
"use strict";
{
  const switcher = document.getElementById("variants");
  const buttons = [...(switcher?.querySelectorAll("button") ?? [])];
  let current = null;

  function choose(variant, remember = true) {
    current = variant;
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === variant);
    for (const run of document.querySelectorAll("[data-variant]")) {
      run.hidden = variant !== "all" && run.dataset.variant !== variant;
    }
    for (const link of document.querySelectorAll("[data-rows]")) {
      const rows = link.dataset.rows.split(" ");
      link.hash = rows.find((row) => row.split("-")[2] === variant) ?? rows[0];
    }
    if (remember) {
      const address = new URL(location.href);
      address.searchParams.set("variant", variant);
      // A link to a row would bring its own variant back on reload.
      if (document.getElementById(address.hash.slice(1))?.closest("[hidden]")) address.hash = "";
      history.replaceState(null, "", address);
    }
  }

  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    const variant = target?.closest("[data-variant]")?.dataset.variant;
    if (switcher && variant && current !== "all" && current !== variant) choose(variant);
    target?.closest("details")?.setAttribute("open", "");
    return target;
  }

  function follow() {
    const asked = new URLSearchParams(location.search).get("variant");
    if (switcher) choose(buttons.some((button) => button.value === asked) ? asked : "1", false);
    reveal(location.hash)?.scrollIntoView();
  }

  if (switcher) switcher.hidden = false;
  for (const button of buttons) button.addEventListener("click", () => choose(button.value));
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link && link.hash === location.hash) reveal(link.hash);
  });
  // Unlike hashchange, this also comes when a step back changes the variant.
  addEventListener("popstate", follow);
  follow();
}

{
  const buttons = document.querySelectorAll("[data-sort]");
  const { compare } = new Intl.Collator("en", { numeric: true });

  function sort(button) {
    const heading = button.parentElement;
    const reverse = { ascending: "descending", descending: "ascending" };
    const order = reverse[heading.getAttribute("aria-sort")] ?? button.dataset.sort;
    for (const other of buttons) other.parentElement.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const sign = order === "ascending" ? 1 : -1;
    const body = document.getElementById("checks");
    body.append(...[...body.rows].sort((one, other) => sign * compare(text(one), text(other))));
  }

  for (const button of buttons) button.addEventListener("click", () => sort(button));
}

// From a file's page, a browser shows the files beside it instead of saving them. A case's
// downloads.js calls this with their contents.
function offerDownloads(files) {
  for (const link of document.querySelectorAll("a[download]")) {
    const name = link.getAttribute("href");
    link.download ||= name;
    link.href = `data:application/octet-stream;base64,${files[name]}`;
  }
}
if (location.protocol === "file:" && document.querySelector("a[download]")) {
  document.head.append(Object.assign(document.createElement("script"), { src: "downloads.js" }));
}
