// Each of `files` is a pair: its name, which in a folder is its path there, and the file.
async function takeFiles(zone, finding) {
  const [copying, refusal] = [find(".copying", zone), find(".refusal", zone)];
  refusal.textContent = "";
  try {
    const files = (await finding).filter(([name]) => !/\/\./.test(name));
    if (!files.length) return;
    const size = files.reduce((sum, [, file]) => sum + file.size, 0);
    if (size > Number(document.body.dataset.limit)) throw new Error(document.body.dataset.tooLarge);
    if (files.length > 1 && !find("[type=file][multiple]", zone)) throw new Error("Give one file here.");
    const ids = [];
    for (const [name, file] of files) {
      copying.textContent = `Copying ${file.name}…`;
      await file.slice(0, 1).arrayBuffer().catch(() => {
        throw new Error(`${file.name} cannot be read. Close it in other programs, and give it again.`);
      });
      const query = new URLSearchParams({ name, batch: ids[0] ?? "" });
      ids.push((await ask(`${document.body.dataset.uploads}&${query}`, { method: "POST", body: file })).id);
    }
    if (zone.dataset.then) {
      copying.textContent = "Opening…";
      location.assign((await post(`${zone.dataset.then}&batch=${ids[0]}`)).go);
    } else {
      setValues({ [zone.dataset.drop]: ids });
    }
  } catch (error) {
    refusal.textContent = error.message;
    refusal.scrollIntoView({ block: "nearest" });
  }
  copying.textContent = "";
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    for (const inner of some) found.push(...(await filesIn(inner)));
  }
  return found;
}

async function dropped(items) {
  const given = [...items].filter((item) => item.kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  return (await Promise.all(given.map(([entry, file]) => (entry?.isDirectory ? filesIn(entry) : [[file.name, file]])))).flat();
}

// A drop that misses would make the browser leave the page, so it goes to the first place for a file.
const zoneOf = (event) => event.target.closest?.("[data-drop]") ?? find("[data-drop]");
const lightUp = (zone) => findAll("[data-drop]").forEach((each) => each.classList.toggle("over", each === zone));
const hasFiles = (event) => event.dataTransfer.types.includes("Files");

addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  lightUp(zoneOf(event));
});
addEventListener("dragleave", () => lightUp(null));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  lightUp(null);
  if (zoneOf(event)) takeFiles(zoneOf(event), dropped(event.dataTransfer.items));
});
addEventListener("change", async ({ target }) => {
  if (target.type !== "file") return;
  await takeFiles(target.closest("[data-drop]"), [...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
  target.value = ""; // so that a corrected file of the same name counts as a change
});
