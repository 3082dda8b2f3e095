// Without this script every alternative is shown, one after the other.
// What is chosen is kept with the page's entry in the history, so Back and Reload restore it.
const all = (root, selector) => [...root.querySelectorAll(selector)];
const menus = all(document, ".choice > label select");
const chosen = () => new Map(history.state ?? []);
const place = (menu, name) => [...menu.options].findIndex((option) => option.textContent === name);

function show(menu) {
  const choice = menu.closest(".choice");
  all(choice, ":scope > .panel").forEach((panel, at) => (panel.hidden = at !== menu.selectedIndex));
  choice.classList.add("live");
  const text = choice.parentNode.querySelector(":scope.marked > .text");
  if (!text) return;
  for (const part of [choice, text]) part.classList.toggle("picking", menu.selectedIndex > 0);
  const lit = all(text, ".picked");
  lit.forEach((mark) => mark.classList.remove("picked"));
  const picked = all(text, `.pick-${menu.selectedIndex}`);
  picked.forEach((mark) => mark.classList.add("picked"));
  if (picked.length || lit.length) text.scrollTop = picked.length ? picked[0].offsetTop - 60 : 0;
}

function restore() {
  const state = chosen();
  for (const menu of menus) {
    menu.selectedIndex = Math.max(place(menu, state.get(menu.dataset.label)), 0);
    show(menu);
  }
}

function choose(menu, name, how) {
  history[how]([...chosen().set(menu.dataset.label, name)], "");
  restore();
}

function link(anchor, follow) {
  anchor.addEventListener("click", (event) => {
    event.preventDefault();
    follow().scrollIntoView();
  });
}

for (const menu of menus) {
  menu.addEventListener("change", () => choose(menu, menu.selectedOptions[0].textContent, "replaceState"));
  // A table's row that begins with an alternative's name leads to it. The name may have ": 12%" after it.
  const choice = menu.closest(".choice");
  if (!choice.matches(".every, .marked > *")) continue;
  const names = new Map(
    [...menu.options].flatMap(({ textContent: name }) => [[name.replace(/: [^:]*$/, ""), name], [name, name]]),
  );
  const around = choice.parentNode.closest(".panel, details, main");
  for (const cell of all(around, "td:first-child > bdi")) {
    if (!names.has(cell.textContent) || choice.contains(cell)) continue;
    const anchor = Object.assign(document.createElement("a"), { href: "#" });
    cell.replaceWith(anchor);
    anchor.append(cell);
    link(anchor, () => (choose(menu, names.get(cell.textContent), "pushState"), choice));
  }
}
for (const anchor of all(document, "nav a")) {
  link(anchor, () => (history.pushState(history.state, ""), document.querySelector(anchor.hash)));
}
addEventListener("popstate", restore);
addEventListener("pageshow", restore);
restore();

all(document, ".printing button").forEach((button) => button.addEventListener("click", () => print()));
let opened = [];
addEventListener("beforeprint", () => {
  opened = all(document, "details.printed:not([open])");
  opened.forEach((fold) => (fold.open = true));
});
addEventListener("afterprint", () => opened.forEach((fold) => (fold.open = false)));
