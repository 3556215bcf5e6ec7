// Search and filters over CASES, kept in the address. Only one page of rows is ever in the document.
"use strict";
{
  const PAGE = 100;
  const FACETS = ["family", "group", "verdict"];
  const $ = (id) => document.getElementById(id);
  const form = $("filters");
  const fields = ["q", ...FACETS].map((name) => form.elements[name]);
  const number = (count) => count.toLocaleString("en");
  const QUOTES = /["'`‘’“”„«»]/g;
  const fold = (text) => (
    text.normalize("NFKD").replace(QUOTES, "").replace(/\p{Diacritic}/gu, stripped).toLowerCase()
  );
  // A word is found inside longer ones, so a singular finds most plurals without a rule.
  const NUMBERS = [
    [/(..[^s])s$/, "$1"], [/(s|x|z|ch|sh)es$/, "$1"], [/(..)ies$/, "$1y"], [/(.[^aeiou])y$/, "$1ies"],
    [/(..)ices$/, "$1ix"], [/(..)ices$/, "$1ex"], [/(..)[ie]x$/, "$1ices"],
  ];
  const forms = (word) => [...new Set([word, ...NUMBERS.map((rule) => word.replace(...rule))])];
  // ^ is a diacritic too, but people search for it.
  const stripped = (mark) => (mark < "\x80" ? mark : "");
  const cases = CASES.map(([folder, id, title, family, group, verdict, symptom]) => (
    { folder, id, title, family, group, verdict, symptom, text: null }
  ));
  const filters = () => (
    new URLSearchParams(fields.filter((field) => field.value).map(({ name, value }) => [name, value]))
  );
  let page = 1;

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  // What stands between backticks is code.
  const prose = (text) => (
    text.split(/`([^`\n]+)`/).map((piece, at) => (at % 2 ? element("code", "", piece) : piece))
  );

  function row(listing) {
    const link = element(
      "a", "",
      element("span", "id", listing.id),
      element(
        "span", "what",
        element("b", "", ...prose(listing.title)), element("span", "quiet", ...prose(listing.symptom)),
      ),
      element("span", "family", listing.family),
      element("span", `badge ${listing.verdict}`, listing.verdict),
    );
    link.href = `case/${listing.folder}/index.html`;
    return element("li", "", link);
  }

  function searched() {
    const words = fold(form.elements.q.value).split(/\s+/).filter(Boolean).map(forms);
    return !words.length ? cases : cases.filter((listing) => {
      listing.text ??= fold([listing.id, listing.title, listing.symptom, listing.family, listing.group].join(" "));
      return words.every((word) => word.some((form) => listing.text.includes(form)));
    });
  }

  function within(found, facets) {
    const chosen = facets.map((name) => [name, form.elements[name].value]).filter(([, v]) => v);
    return found.filter((listing) => chosen.every(([name, value]) => listing[name] === value));
  }

  function tally(found, name) {
    const counts = new Map();
    for (const listing of found) counts.set(listing[name], (counts.get(listing[name]) ?? 0) + 1);
    return (value) => number(counts.get(value) ?? 0);
  }

  // An option counts the cases that choosing it would leave.
  function countOptions(found) {
    for (const name of FACETS) {
      const count = tally(within(found, FACETS.filter((other) => other !== name)), name);
      for (const option of [...form.elements[name].options].slice(1)) {
        const text = `${option.value} (${count(option.value)})`;
        if (option.textContent !== text) option.textContent = text;
      }
    }
  }

  function countFigures(found) {
    const [all, ...verdicts] = $("figures").children;
    all.querySelector("dd").textContent = number(found.length);
    all.querySelector("dt").textContent = found.length === 1 ? "case" : "cases";
    const count = tally(found, "verdict");
    for (const figure of verdicts) {
      const { verdict } = figure.dataset;
      const search = filters();
      search.set("verdict", verdict);
      Object.assign(figure.querySelector("a"), { textContent: count(verdict), search });
    }
  }

  function show() {
    const matching = searched();
    const found = within(matching, FACETS);
    countOptions(matching);
    countFigures(found);
    const pages = Math.max(1, Math.ceil(found.length / PAGE));
    page = Math.min(Math.max(page, 1), pages);
    const filtered = fields.some((field) => field.value);
    const all = `${number(cases.length)} ${cases.length === 1 ? "case" : "cases"}`;
    $("count").textContent = filtered ? `${number(found.length)} of ${all}` : all;
    $("clear").hidden = !filtered;
    $("cases").replaceChildren(...found.slice((page - 1) * PAGE, page * PAGE).map(row));
    if (!found.length) $("cases").append(element("li", "empty", "No case matches."));
    $("pages").hidden = pages === 1;
    $("page").textContent = `Page ${number(page)} of ${number(pages)}`;
    $("previous").disabled = page === 1;
    $("next").disabled = page === pages;
  }

  function update(wanted) {
    page = wanted;
    show();
    const query = filters();
    if (page > 1) query.set("page", page);
    const address = new URL(location.href);
    address.search = query;
    history.replaceState(null, "", address);
  }

  function turn(step) {
    update(page + step);
    $("count").focus();
  }

  const query = new URLSearchParams(location.search);
  for (const name of FACETS) {
    // A value that this site lacks is offered too, so that an old link finds nothing, not all.
    const values = [...new Set([query.get(name), ...cases.map((listing) => listing[name])])].filter(Boolean);
    const options = document.createDocumentFragment();
    for (const value of values.sort(new Intl.Collator("en", { numeric: true }).compare)) {
      options.append(new Option(value, value));
    }
    form.elements[name].append(options);
  }
  for (const field of fields) field.value = query.get(field.name) ?? "";
  page = parseInt(query.get("page"), 10) || 1;
  form.hidden = false;
  show();

  form.elements.q.addEventListener("input", () => update(1));
  for (const name of FACETS) form.elements[name].addEventListener("change", () => update(1));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    $("cases").querySelector("a")?.focus();
  });
  $("clear").addEventListener("click", () => {
    form.reset();
    update(1);
    form.elements.q.focus();
  });
  $("previous").addEventListener("click", () => turn(-1));
  $("next").addEventListener("click", () => turn(1));
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.closest("input, select")) {
      event.preventDefault();
      form.elements.q.focus();
    }
  });
}
