async function follow(steps) {
  try {
    const answer = await ask(steps.dataset.address);
    if (answer.go) return location.replace(answer.go);
    patchWith(steps, answer.html);
    say("");
  } catch (error) {
    say(error.message);
  }
  setTimeout(follow, 500, steps);
}

function showTab() {
  const tabs = findAll("[data-tab]");
  const shown = tabs.find((tab) => tab.dataset.tab === location.hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.hidden = tab !== shown;
    find(`.tabs [href="${tab.dataset.tab}"]`).ariaCurrent = String(tab === shown);
  }
}

if (find("#steps")) follow(find("#steps"));
addEventListener("hashchange", showTab);
showTab();

for (const button of findAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent).catch(({ message }) => say(message));
    button.textContent = "Copied";
  });
}
