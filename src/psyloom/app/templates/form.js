const form = find("[data-live]");
const pending = { values: {}, action: "", wantsRun: false, isChanged: false, isSending: false, timer: 0 };
let sent = new Map(); // what the server knows of each control
let stamp = "";
let lastTicked = null;

function valueOf(control) {
  if (control.matches("div")) return findAll(":checked", control).map((box) => box.value);
  if (control.type === "checkbox") return control.checked;
  return control.value === control.dataset.found ? null : control.value;
}

const readForm = () => new Map(findAll("[data-key]", form).map((one) => [one.dataset.key, JSON.stringify(valueOf(one))]));

// Only what was touched here is sent, so whatever the form does not show stays as it is.
function changesTo(now) {
  const changes = { values: Object.assign(Object.create(null), pending.values), action: pending.action, stamp };
  for (const [key, value] of now) {
    if (sent.get(key) === value) continue;
    const path = JSON.parse(key);
    const holder = path.slice(0, -1).reduce((above, name) => (above[name] ??= Object.create(null)), changes);
    holder[path.at(-1)] = JSON.parse(value);
  }
  return changes;
}

// One request at a time. An answer is shown only if nothing was typed while it was under way.
async function send() {
  if (pending.isSending) return;
  pending.isSending = true;
  clearTimeout(pending.timer);
  form.ariaBusy = "true";
  try {
    let answer, wasBehind = false;
    do {
      const now = readForm();
      const changes = changesTo(now);
      Object.assign(pending, { isChanged: false, action: "" });
      answer = await post(form.dataset.live + (pending.wantsRun && !wasBehind ? "&run=1" : ""), changes);
      sent = now;
      for (const name in changes.values) if (pending.values[name] === changes.values[name]) delete pending.values[name];
      if (answer.go) return location.assign(answer.go);
      stamp = answer.stamp;
      wasBehind ||= answer.is_behind;
    } while (pending.isChanged);
    patchWith(form, answer.html);
    sent = readForm();
    findAll(".all", form).forEach((box) => { box.indeterminate = "partly" in box.dataset; });
    const behind = "This study was changed in another tab. Those changes are now shown here, beside yours.";
    say(answer.trouble || (wasBehind ? behind + (pending.wantsRun ? " Check them, and run again." : "") : ""));
    if (pending.wantsRun || (find("#failure") && !form.contains(document.activeElement))) find("#messages")?.focus();
  } catch (error) {
    pending.isChanged = true;
    say(error.message);
  } finally {
    pending.isSending = pending.wantsRun = false;
  }
  form.ariaBusy = "false";
}

function noteChange(delay = 0) {
  pending.isChanged = true;
  form.ariaBusy = "true";
  clearTimeout(pending.timer);
  pending.timer = setTimeout(send, delay);
}

function setValues(values) {
  Object.assign(pending.values, values);
  noteChange();
}

// A file that is still on its way has not been shown yet, and the run would take the one before it.
function requestRun() {
  if (find(".copying:not(:empty)") || Object.keys(pending.values).length) return;
  pending.wantsRun = true;
  noteChange();
}

function reveal(control) {
  for (let fold = control.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  control.focus();
  control.scrollIntoView({ block: control.offsetHeight > 400 ? "start" : "center" });
}

form?.addEventListener("input", ({ target }) => {
  if (target.type === "file") return;
  if (target.matches(".all")) {
    findAll(".one", target.parentElement).forEach((box) => { box.checked = target.checked; });
    if (target.checked) find("details", target.parentElement).open = true;
  }
  noteChange(target.matches("[type=text], textarea") ? 600 : 0);
});

form?.addEventListener("submit", (event) => event.preventDefault());

form?.addEventListener("keydown", (event) => {
  const isName = form.id === "names" && event.target.matches("[type=text]");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey || isName)) requestRun();
});

form?.addEventListener("click", (event) => {
  const target = event.target.closest("button") ?? event.target;
  if (target.matches(".one")) {
    const boxes = findAll(".one", target.closest("table"));
    const ends = [boxes.indexOf(lastTicked), boxes.indexOf(target)].sort((a, b) => a - b);
    if (event.shiftKey && ends[0] >= 0) boxes.slice(ends[0], ends[1] + 1).forEach((box) => { box.checked = target.checked; });
    lastTicked = target;
  } else if (target.id === "run") {
    requestRun();
  } else if (target.dataset.action) {
    if (target.id === "drop-edits") find("#undo").focus();
    pending.action = target.dataset.action;
    noteChange();
  } else if (target.dataset.sets) {
    const zone = target.closest("[data-drop]");
    (zone ? find("[type=file]", zone) : find("#messages")).focus();
    setValues(JSON.parse(target.dataset.sets));
  } else if (target.matches(".links a")) {
    event.preventDefault();
    const control = document.getElementById(target.hash.slice(1));
    if (control) reveal(control);
  }
});

if (form) {
  send();
  // Coming back shows what another tab did meanwhile. Leaving sends the last letters.
  addEventListener("visibilitychange", () => (document.hidden && !pending.isChanged) || send());
  addEventListener("pagehide", () => pending.isChanged && post(form.dataset.live, changesTo(readForm()), { keepalive: true }));
}
// The browser may bring back a form as it was left, halfway through starting a run.
addEventListener("pageshow", (event) => event.persisted && location.reload());
