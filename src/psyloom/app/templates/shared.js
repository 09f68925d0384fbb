const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

async function ask(address, options) {
  let response;
  try {
    response = await fetch(address, options);
  } catch {
    throw new Error("psyloom does not answer, so what you type now is not saved. If its window was closed, start it again.");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const post = (address, content, options) =>
  ask(address, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(content), ...options });

const say = (trouble) => { find("#trouble").textContent = trouble; };

// The server renders all text. Elements are patched, not replaced, so that focus and open lists survive.
function patchWith(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  patchChildren(element, template.content);
}

function patchChildren(old, wanted) {
  const news = [...wanted.childNodes];
  const ids = new Set(news.map((node) => node.id));
  [...old.children].filter((child) => child.id && !ids.has(child.id)).forEach((child) => child.remove());
  let next = old.firstChild;
  for (const node of news) {
    while (next && next.nodeType === Node.TEXT_NODE && node.nodeType !== Node.TEXT_NODE) {
      const text = next;
      next = next.nextSibling;
      text.remove();
    }
    if (next && next.nodeName === node.nodeName && next.id === node.id) {
      patch(next, node);
      next = next.nextSibling;
    } else {
      old.insertBefore(node, next);
    }
  }
  while (next) {
    const spare = next;
    next = next.nextSibling;
    spare.remove();
  }
}

function patch(old, wanted) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== wanted.data) old.data = wanted.data;
    return;
  }
  if (old.matches(".refusal, .copying")) return;
  const { value, checked } = wanted;
  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === wanted.getAttribute(name)) continue;
    if (wanted.hasAttribute(name)) old.setAttribute(name, wanted.getAttribute(name));
    else old.removeAttribute(name);
  }
  if (!old.matches("textarea")) patchChildren(old, wanted);
  if (old.type === "checkbox") old.checked = checked;
  else if (old.matches("select, textarea, [type=text]") && old.value !== value) old.value = value;
}
