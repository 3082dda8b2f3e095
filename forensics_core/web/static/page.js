// The server draws every page. This sends changes, one at a time, and patches in the answer, so
// that the focus, the ticks and what is being typed all stay.
const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const parse = (html) => new DOMParser().parseFromString(html, "text/html").querySelector("main");
let queue = Promise.resolve();
let timer;
let unsent = 0; // Changes that the server has yet to hear of, and so must not overrule.

// Nothing may move under the pointer in the middle of a click.
let released;
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 600);
  });
});

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const before = old.defaultValue;
  // A fold opens when the server newly asks for it. Otherwise it stays as the user left it.
  const asked = fresh.hasAttribute("open") && (!old.asked || fresh.querySelector("#fault"));
  if (old.matches("details")) old.asked = fresh.open;
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name === "open" ? asked : old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const named = new Map([...old.children].filter((e) => e.id).map((e) => [e.id, e]));
  const wanted = new Set([...fresh.children].map((e) => e.id));
  for (const [id, element] of named) if (!wanted.has(id)) element.remove();
  const value = fresh.value;
  let at = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const like = at && !at.id && at.nodeName === child.nodeName;
    const twin = child.id ? named.get(child.id) : like && at;
    // Moving an element would take its focus, so what stands before it goes instead.
    while (twin && at && at !== twin && !at.id) [at] = [at.nextSibling, at.remove()];
    if (twin && twin === at) at = at.nextSibling;
    else old.insertBefore(twin || child, at);
    if (twin) patch(twin, child);
  }
  while (at) [at] = [at.nextSibling, at.remove()];
  if ("sends" in old.dataset && !unsent) {
    if (old.type === "radio") old.checked = fresh.hasAttribute("checked");
    else if (old.value !== value && (old.matches("select") || old !== document.activeElement)) {
      old.value = value;
    }
  } else if (old.closest("#filters") && old.matches("input") && old.defaultValue !== before) {
    old.value = value;
  }
}

async function visit(address, body) {
  const response = await fetch(address, body && { method: "POST", body });
  if (response.status === 403) throw new TypeError("The server was started again.");
  const fresh = parse(await response.text());
  const url = new URL(response.url);
  if (url.pathname !== location.pathname) {
    queue = new Promise(() => {});
    return body ? location.assign(url) : location.replace(url);
  }
  await released;
  patch(main, fresh);
  if (body) byId("fault")?.focus();
}

function inTurn(work) {
  clearTimeout(timer);
  queue = queue
    .then(work)
    .then(() => false, (error) => (console.warn(error), true))
    .then((lost) => {
      byId("offline").hidden = !lost;
      watch();
    });
  return queue;
}

const refresh = () => inTurn(() => visit(location.href));

function watch() {
  clearTimeout(timer);
  if ("busy" in main.dataset && byId("offline").hidden) timer = setTimeout(refresh, 500);
}

function send(fields) {
  return inTurn(() => {
    const body = new URLSearchParams(fields);
    if (byId("revision")) body.set("revision", byId("revision").value);
    return visit(location.href, body);
  });
}

async function show(address) {
  history.replaceState(null, "", address);
  tick(false);
  await refresh();
  byId("table").open = true;
}

function tick(on) {
  for (const box of document.querySelectorAll("#bulk [type=checkbox]")) box.checked = on;
}

// The body is a line of names and sizes, and then the files.
function upload(listing) {
  return inTurn(async () => {
    const bar = byId("sending").querySelector("progress");
    byId("sending").hidden = false;
    bar.removeAttribute("value");
    try {
      const files = await Promise.resolve(listing).catch(() => null);
      const head = JSON.stringify(files?.map(([name, file]) => [name, file.size]));
      const start = { method: "POST", body: "" };
      const place = byId("revision") ? location.href : (await fetch(location.href, start)).url;
      const status = await new Promise((resolve) => {
        const request = new XMLHttpRequest();
        request.open("POST", new URL("uploads", place));
        request.upload.onprogress = (sent) => (bar.value = sent.loaded / sent.total);
        request.onloadend = () => resolve(request.status);
        request.send(new Blob([head, "\n", ...(files ?? []).map(([, file]) => file)]));
      });
      // A file that the browser cannot open stops the request. The server then says so.
      if (!status && !parse(await (await fetch(place)).text()).querySelector("#add #fault")) {
        await fetch(new URL("uploads", place), start);
      }
      await visit(place);
      byId("fault")?.focus();
    } finally {
      byId("sending").hidden = true;
    }
  });
}

async function filesOf(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...to) => entry.file(...to))]];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((...to) => reader.readEntries(...to))).length; ) {
    found.push(...(await Promise.all(some.map(filesOf))));
  }
  return found.flat();
}

addEventListener("dragover", (event) => {
  if (!byId("drop") || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  if (!byId("drop") || !items.length) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  const lists = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesOf(entry) : [[file.name, file]];
  });
  upload(Promise.all(lists).then((all) => all.flat()));
});

addEventListener("change", async ({ target }) => {
  if (target.type === "file") {
    const files = [...target.files].map((file) => [file.webkitRelativePath || file.name, file]);
    target.value = "";
    upload(files);
  } else if (target.dataset.sends) {
    unsent += 1;
    const fields = [...new URLSearchParams(target.dataset.sends), ["value", target.value]];
    inTurn(() => (unsent -= 1));
    send(fields);
  } else if (target.form?.matches("[data-saves]")) {
    send([...new FormData(target.form), ["do", "settings"]]);
  } else if (target.id === "every") {
    tick(target.checked);
  } else if (target.name === "text" && target.type === "checkbox") {
    byId("every").checked = false;
  }
});

// Enter in a text's own field saves that field, and does not press the table's first button.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("#texts input")) return;
  event.preventDefault();
  if (event.target.dataset.sends) event.target.dispatchEvent(new Event("change", { bubbles: true }));
});

addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (form.method === "dialog" || submitter?.formMethod === "dialog") return;
  event.preventDefault();
  const fields = new FormData(form, submitter);
  form.closest("dialog")?.close();
  if (form.id === "pasted") {
    const name = fields.get("name").trim().replace(/[\\/:]/g, "-").replace(/(\.txt)?$/, ".txt");
    upload([[name, new Blob([fields.get("text")])]]);
    form.reset();
  } else if (form.id === "filters") {
    show(`?${new URLSearchParams(fields)}`);
  } else if (!form.sending && (!form.dataset.confirm || confirm(form.dataset.confirm))) {
    form.sending = true;
    await send(fields);
    form.sending = false;
  }
});

let lastTicked;
addEventListener("click", async (event) => {
  const target = event.target.closest("a, button, #texts [type=checkbox]");
  if (!target || event.ctrlKey || event.metaKey) return;
  if (target.dataset.opens) {
    const opened = byId(target.dataset.opens);
    opened.showModal ? opened.showModal() : opened.click();
  } else if ("stays" in target.dataset) {
    event.preventDefault();
    await show(target.href);
    byId("table").scrollIntoView();
    byId("table").firstElementChild.focus();
  } else if ("reads" in target.dataset) {
    event.preventDefault();
    inTurn(async () => {
      const page = parse(await (await fetch(target.href)).text());
      byId("reader").lastElementChild.replaceChildren(...page.children);
      byId("reader").showModal();
    });
  } else if (target.type === "checkbox") {
    const boxes = [...document.querySelectorAll("#texts [type=checkbox]")];
    const ends = [boxes.indexOf(lastTicked), boxes.indexOf(target)].sort((a, b) => a - b);
    if (event.shiftKey && ends[0] >= 0) {
      for (const box of boxes.slice(ends[0], ends[1] + 1)) box.checked = target.checked;
    }
    lastTicked = target;
  }
});

// Another tab may have changed the case.
addEventListener("focus", refresh);
addEventListener("pageshow", (event) => event.persisted && location.reload());
for (const fold of document.querySelectorAll("details")) fold.asked = fold.open;
byId("fault")?.focus();
watch();
