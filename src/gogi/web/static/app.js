// Shows the page that the URL's fragment names, as in #search?text=dog.
import { createAuditPage } from "./audit_page.js";
import { fetchJson } from "./client.js";
import { createEditPage, createHierarchyPage, createSearchPage, createSensePage } from "./dictionary_pages.js";
import { createElement, createError } from "./elements.js";
import { getLanguage, getMessage, toggleLanguage } from "./messages.js";
import { createDisambiguatePage, createPlacePage } from "./model_pages.js";

const PAGES = new Map([
  ["search", createSearchPage],
  ["hierarchy", createHierarchyPage],
  ["edit", createEditPage],
  ["place", createPlacePage],
  ["disambiguate", createDisambiguatePage],
  ["audit", createAuditPage],
]);
let pageController;

function renderHeader(currentPage) {
  const links = [...PAGES.keys()].map((name) => createElement("a", { href: `#${name}`, "aria-current": name === currentPage && "page" }, getMessage(name)));
  const reportLink = createElement("a", { href: "report", target: "_blank" }, getMessage("report"));
  function switchLanguage() {
    toggleLanguage();
    renderPage();
  }
  const languageButton = createElement("button", { click: switchLanguage }, getMessage("otherLanguage"));
  document.querySelector("header").replaceChildren(createElement("strong", {}, "gogi"), createElement("nav", {}, links, reportLink), languageButton);
}

async function renderPage() {
  pageController?.abort();
  const { signal } = (pageController = new AbortController());
  const [, requestedPage, query] = location.hash.match(/^#?([^?]*)(.*)$/);
  const isSense = requestedPage === "sense";
  const page = isSense ? "hierarchy" : PAGES.has(requestedPage) ? requestedPage : "search";
  document.documentElement.lang = getLanguage();
  document.title = `${getMessage(page)} · gogi`;
  renderHeader(page);
  const createPage = (run) => (isSense ? createSensePage : PAGES.get(page))(new URLSearchParams(query), run, signal);
  const content = await fetchJson("run").then(createPage).catch(createError);
  if (signal.aborted) return;
  const main = document.querySelector("main");
  main.replaceChildren(createElement("div", {}, !isSense && createElement("h1", {}, getMessage(page)), content));
  scrollTo(0, 0);
  const input = main.querySelector("input[required]");
  input?.focus();
  input?.setSelectionRange(input.value.length, input.value.length);
}

history.replaceState(null, "", location.pathname + location.hash); // the token is in a cookie by now
addEventListener("hashchange", renderPage);
renderPage();
