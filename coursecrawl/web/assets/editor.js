// The editor of a class page. The blocks on the screen are the content; saving.js sends it to the server.
const blocks = byId("blocks");
const title = document.querySelector("[name=title]");
const deleted = [];
let current = null;

function readBlock(block) {
  const data = JSON.parse(block.dataset.block);
  for (const field of block.querySelectorAll("[name]")) data[field.name] = field.value;
  return data;
}

const draft = new Draft(() => ({ title: title.value, blocks: [...blocks.children].map(readBlock) }));

function fitText() {
  const scrolled = scrollY;
  for (const field of document.querySelectorAll("#sheet textarea")) {
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight}px`;
  }
  if (scrollY !== scrolled) scrollTo(0, scrolled);
}

function changed() {
  fitText();
  draft.changed();
}

function select(block) {
  current?.classList.remove("current");
  current = block;
  current?.classList.add("current");
}

// A new block goes below the one that was last touched.
function insert(block) {
  if (current) current.after(block);
  else blocks.append(block);
  select(block);
  changed();
  block.scrollIntoView({ block: "nearest" });
}

async function rendered(data) {
  const holder = document.createElement("template");
  holder.innerHTML = await (await ask("blocks", { title: "", blocks: data })).text();
  return [...holder.content.children];
}

// Runs what needs the server, and shows why if it fails.
async function attempt(action) {
  tell("refusal", "");
  document.body.classList.add("busy");
  try {
    await action();
  } catch (error) {
    byId("finder").close();
    tell("refusal", error.message);
  }
  document.body.classList.remove("busy");
}

// Changing, moving and deleting

const actions = {
  // The neighbour is the one that moves, so that the focus stays.
  up: (block) => block.previousElementSibling && block.after(block.previousElementSibling),
  down: (block) => block.nextElementSibling && block.before(block.nextElementSibling),
  delete(block) {
    deleted.push([block, [...blocks.children].indexOf(block)]);
    select(block.previousElementSibling);
    block.remove();
    byId("undo").hidden = false;
  },
};

byId("undo").addEventListener("click", () => {
  const [block, place] = deleted.pop();
  blocks.insertBefore(block, blocks.children[place] ?? null);
  byId("undo").hidden = !deleted.length;
  changed();
  block.focus();
});

byId("sheet").addEventListener("input", changed);
byId("sheet").addEventListener("focusin", (event) => select(event.target.closest(".block")));
byId("sheet").addEventListener("keydown", (event) => {
  // Enter also picks a word in a Chinese input method.
  if (event.key === "Enter" && !event.isComposing && event.target.matches(".line")) event.preventDefault();
});

blocks.addEventListener("click", (event) => {
  const block = event.target.closest(".block");
  if (event.target.closest("a")) event.preventDefault();
  select(block);
  if (!event.target.dataset.do) return;
  actions[event.target.dataset.do](block);
  changed();
  event.target.scrollIntoView({ block: "nearest" });
});

blocks.addEventListener("change", (event) => {
  if (event.target.name !== "count") return;
  const block = event.target.closest(".block");
  attempt(async () => {
    const [fresh] = await rendered([readBlock(block)]);
    block.querySelector(".still").replaceWith(fresh.querySelector(".still"));
  });
});

// Adding

for (const button of document.querySelectorAll("[data-add]")) {
  button.addEventListener("click", () => {
    insert(byId(`new-${button.dataset.add}`).content.firstElementChild.cloneNode(true));
    current.querySelector("textarea").focus();
  });
}

let uploads = Promise.resolve();
byId("add-picture").addEventListener("click", () => byId("files").click());
byId("files").addEventListener("change", (event) => {
  const files = [...event.target.files];
  event.target.value = "";
  const upload = async () => {
    for (const file of files) {
      const form = new FormData();
      form.append("picture", file);
      insert(...(await rendered([await (await ask("pictures", form)).json()])));
    }
  };
  uploads = uploads.then(() => attempt(upload));
});

const searchForm = byId("finder").querySelector(".search");
let searches = 0;

function find() {
  const search = ++searches;
  attempt(async () => {
    const html = await (await ask(`found?${new URLSearchParams(new FormData(searchForm))}`)).text();
    if (search !== searches) return;
    byId("found").innerHTML = html;
    for (const link of byId("found").querySelectorAll("a")) link.target = "_blank";
    const onPage = draft.read().blocks.map((block) => block.uid);
    for (const button of byId("found").querySelectorAll("[data-done]")) {
      if (onPage.includes(JSON.parse(button.dataset.offer).uid)) markAdded(button);
    }
  });
}

function markAdded(button) {
  button.disabled = true;
  button.textContent = button.dataset.done;
}

byId("add-resource").addEventListener("click", () => {
  byId("finder").showModal();
  find();
});
searchForm.addEventListener("submit", (event) => {
  event.preventDefault();
  find();
});
byId("found").addEventListener("click", ({ target: button }) => {
  if (!button.dataset.offer) return;
  button.disabled = true;
  attempt(async () => {
    insert(...(await rendered([JSON.parse(button.dataset.offer)])));
    if (button.dataset.done) markAdded(button);
    else byId("finder").close();
  });
});

// Leaving: the preview and the published page show what is on the screen.

async function leave(event, go) {
  event.preventDefault();
  await uploads;
  if (await draft.save()) go();
}

byId("preview").addEventListener("click", (event) => leave(event, () => location.assign(byId("preview").href)));
draft.versionField.form.addEventListener("submit", (event) => leave(event, () => draft.versionField.form.submit()));

// Starting

addEventListener("resize", fitText);
fitText();
const leftOver = draft.leftOver;
if (leftOver) {
  attempt(async () => {
    // The texts are put in here, since one of them may be what the server refused.
    const restored = await rendered(leftOver.blocks.map((block) => ({ ...block, text: "" })));
    restored.forEach((block, place) => {
      for (const field of block.querySelectorAll("textarea")) field.value = leftOver.blocks[place].text;
    });
    blocks.replaceChildren(...restored);
    [title.value, draft.version] = [leftOver.title, leftOver.version];
    if (!draft.isDirty) return draft.reload();
    changed();
  });
} else if (!title.value) title.focus();
