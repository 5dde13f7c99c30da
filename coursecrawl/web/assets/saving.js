// Keeps the server's draft of a class page in step with the editor, and says so when it cannot.
const byId = (id) => document.getElementById(id);

class Refused extends Error {}

// Answers with the response if it is a success or a conflict. Otherwise throws what to tell the user.
async function ask(path, body) {
  const words = byId("failure").dataset;
  const headers = { Accept: "application/json", "X-CSRFToken": document.querySelector("[name=csrf_token]").value };
  const isFile = body instanceof FormData;
  if (body && !isFile) [headers["Content-Type"], body] = ["application/json", JSON.stringify(body)];
  const stop = new AbortController();
  if (!isFile) setTimeout(() => stop.abort(), 20_000);
  const request = { method: body ? "POST" : "GET", headers, body, redirect: "manual", signal: stop.signal };
  const response = await fetch(path, request).catch(() => null);
  if (!response || response.status >= 500) throw new Error(words.offline);
  if (response.ok || response.status === 409) return response;
  if (response.type === "opaqueredirect") throw new Refused(words.expired);
  // A token ends with its session, which a GET tells from other refusals.
  if (body) await ask("draft");
  const answer = await response.json().catch(() => ({}));
  throw new Refused(answer.error ?? `${response.status} ${response.statusText}`);
}

function tell(id, message) {
  byId(id).textContent = message;
  byId(id).hidden = !message;
}

class Draft {
  // `read` gives the content as it is on the screen.
  constructor(read) {
    this.read = read;
    this.versionField = document.querySelector("[name=version]");
    // Not the field's own value, which a browser may carry over a reload.
    this.version = byId("bar").dataset.version;
    this.saved = JSON.stringify(read());
    this.queue = Promise.resolve();
    this.storageKey = `${location.pathname} ${byId("bar").dataset.account}`;

    byId("keep-mine").addEventListener("click", () => {
      [this.version, this.saved, byId("conflict").hidden] = [this.theirs, null, true];
      this.save();
    });
    byId("take-theirs").addEventListener("click", () => this.reload());
    addEventListener("beforeunload", (event) => this.isDirty && event.preventDefault());
    // A phone may close a hidden tab without warning; and another tab may have added a resource meanwhile.
    document.addEventListener("visibilitychange", () => (document.hidden ? this.save() : this.catchUp()));
    addEventListener("pageshow", (event) => event.persisted && this.catchUp());
  }

  get version() {
    return Number(this.versionField.value);
  }

  set version(version) {
    this.versionField.value = version;
  }

  get isDirty() {
    return JSON.stringify(this.read()) !== this.saved;
  }

  // What this tab could not save before it was reloaded.
  get leftOver() {
    return JSON.parse(sessionStorage.getItem(this.storageKey));
  }

  changed() {
    this.remember();
    if (byId("conflict").hidden && byId("failure").hidden) this.show("saving");
    this.saveIn(600);
  }

  // One save at a time, since each needs the version that the last one made. Resolves to whether all is saved.
  save() {
    return (this.queue = this.queue.then(() => this.send()));
  }

  saveIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), milliseconds);
  }

  async send() {
    if (!byId("conflict").hidden) return false;
    try {
      while (this.isDirty) {
        const content = this.read();
        // Until the answer comes, the server may hold either content.
        this.saved = null;
        const response = await ask("draft", { ...content, version: this.version });
        const { version } = await response.json();
        if (!response.ok) {
          [this.theirs, byId("conflict").hidden] = [version, false];
          return this.end("unsaved");
        }
        [this.version, this.saved] = [version, JSON.stringify(content)];
        this.remember();
      }
      return this.end("saved");
    } catch (error) {
      if (!(error instanceof Refused)) this.saveIn(3000);
      return this.end("unsaved", error.message);
    }
  }

  end(state, failure = "") {
    this.show(state);
    tell("failure", failure);
    return state === "saved";
  }

  show(state) {
    byId("status").textContent = byId("status").dataset[state];
  }

  remember() {
    if (this.isDirty) sessionStorage.setItem(this.storageKey, JSON.stringify({ ...this.read(), version: this.version }));
    else sessionStorage.removeItem(this.storageKey);
  }

  async catchUp() {
    const answer = await ask("draft").then((response) => response.json(), () => null);
    if (answer?.version > this.version && !this.isDirty) this.reload();
  }

  reload() {
    this.saved = JSON.stringify(this.read());
    this.remember();
    location.reload();
  }
}
