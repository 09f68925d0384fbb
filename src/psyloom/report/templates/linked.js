
// A figure's parts are found by their IDs, which are psyloom's own. Choosing one dims all that it is not joined to.
for (const figure of document.querySelectorAll(".linked")) {
  const links = JSON.parse(figure.dataset.links), parts = figure.querySelectorAll("[id^='{{ prefix }}']");
  const choices = [...parts].filter((part) => part.id in links);
  let kept = null;
  const show = (id) => {
    const lit = new Set(links[id]);
    for (const part of parts) part.classList.toggle("dimmed", Boolean(id) && !lit.has(part.id));
  };
  const keep = (id) => {
    kept = id === kept ? null : id;
    for (const choice of choices) choice.setAttribute("aria-pressed", choice.id === kept);
    show(kept);
  };
  for (const choice of choices) {
    choice.setAttribute("role", "button");
    choice.setAttribute("tabindex", 0);
    choice.setAttribute("aria-label", figure.querySelector(`#${choice.id}-text`).textContent.trim());
    choice.addEventListener("pointerenter", () => show(kept ?? choice.id));
    choice.addEventListener("pointerleave", () => show(kept));
  }
  const chosen = (event) => event.target.closest("[role=button]")?.id ?? null;
  figure.addEventListener("click", (event) => keep(chosen(event)));
  figure.addEventListener("keydown", (event) => {
    if (!["Enter", " ", "Escape"].includes(event.key)) return;
    event.preventDefault();
    keep(event.key === "Escape" ? null : chosen(event));
  });
  keep(null);
}
