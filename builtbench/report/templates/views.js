"use strict";
// Of each group of `.view` siblings, one is shown: the one that the address points into.

function showViews() {
  const target = document.getElementById(location.hash.slice(1));
  const groups = new Set([...document.querySelectorAll(".view")].map((view) => view.parentNode));
  let turnedPage = null;
  for (const group of groups) {
    const views = [...group.children].filter((child) => child.matches(".view"));
    const before = views.find((view) => !view.hidden);
    const wanted = views.find((view) => view.contains(target)) ?? (target ? before : views[0]);
    for (const view of views) view.hidden = view !== wanted;
    if (wanted !== before && wanted.matches(".page")) turnedPage = wanted;
  }
  for (const link of document.querySelectorAll("nav a, .matrix a")) {
    if (document.getElementById(link.hash.slice(1)).hidden) link.removeAttribute("aria-current");
    else link.setAttribute("aria-current", "true");
  }
  document.title = `${document.querySelector(".page:not([hidden]) h1").textContent} · BuiltBench`;
  return { target, turnedPage };
}

addEventListener("hashchange", () => {
  const { target, turnedPage } = showViews();
  if (turnedPage) {
    const heading = turnedPage.querySelector("h1");
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  if (target && !target.matches(".view")) target.scrollIntoView();
});
showViews();
