// Switching variant, and opening what a link points at. Without this, every variant shows.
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
  addEventListener("hashchange", follow);
  follow();
}
