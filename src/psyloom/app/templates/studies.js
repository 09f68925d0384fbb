// A name is saved with every letter, in the order of the letters.
for (const input of findAll("[data-saves]")) {
  let saving = Promise.resolve();
  const save = () => post(input.dataset.saves, input.value, { keepalive: true }).then(({ trouble }) => say(trouble), ({ message }) => say(message));
  input.addEventListener("input", () => { saving = saving.then(save); });
  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  input.addEventListener("change", save);
}

for (const line of findAll("[data-sends]")) {
  line.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const { go } = await post(event.submitter?.dataset.to ?? line.dataset.sends, find("input", line).value);
      location.assign(go);
    } catch (error) {
      find(".refusal", line).textContent = error.message;
    }
  });
}
