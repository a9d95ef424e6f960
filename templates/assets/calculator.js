// Hands each event of the form to the engine and shows its reply. Nothing is
// computed or formatted here. A classic script, since modules fail under file://.
"use strict";

(async () => {
  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const form = /** @type {HTMLFormElement} */ (byId("inputs"));
  const status = byId("status");
  const { version = "", wasm = "", script = "", runtime = "", data = "" } = form.dataset;
  const missing = () => new Error("its engine file is missing or out of date. Reload the page");

  /** @param {string} src */
  const loadScript = (src) =>
    new Promise((onload, fail) => {
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror: () => fail(missing()) }));
    });

  async function compile() {
    if (location.protocol === "file:") {
      await loadScript(script);
      const text = atob(ctxcostEngine);
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      return WebAssembly.compile(bytes);
    }
    const response = await fetch(wasm);
    if (!response.ok) throw missing();
    // Streaming refuses any other type.
    if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
    return WebAssembly.compile(await response.arrayBuffer());
  }

  async function start() {
    if (typeof WebAssembly === "undefined") throw new Error("this browser has WebAssembly turned off");
    const [module] = await Promise.all([compile().catch(() => Promise.reject(missing())), loadScript(runtime), loadScript(data)]);
    const go = new Go();
    void go.run(await WebAssembly.instantiate(module, go.importObject));
    const engine = ctxcostStart(version, JSON.stringify(ctxcostData));
    if (typeof engine === "string") throw new Error(engine);
    return engine;
  }

  const sections = [...byId("details").children];

  /**
   * Replaces a section's parts. An open fold stays open.
   * @param {Element} section
   * @param {ReturnType<Engine["section"]>} drawn
   */
  function showSection(section, { html, error }) {
    if (html === undefined) return section.lastElementChild?.replaceChildren(`This cannot be drawn: ${error}.`);
    const wanted = Object.assign(document.createElement("div"), { innerHTML: html });
    wanted.querySelector("details")?.toggleAttribute("open", section.querySelector("details[open]") !== null);
    wanted.querySelectorAll("section > *").forEach((part, i) => part.isEqualNode(section.children[i]) || section.children[i].replaceWith(part));
  }

  /** @type {Record<string, string>} */
  const shown = {};

  /**
   * @param {Reply} reply
   * @param {EventTarget | null} source the control in use, which is left as typed
   */
  function show(reply, source) {
    for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("input, select, textarea"))) {
      const value = reply.values[control.name];
      if (control === source || value === undefined) continue;
      if (control.type === "checkbox") control.checked = value.split(",").includes(control.value);
      else if (control.value !== value) control.value = value;
    }
    for (const message of /** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll("[data-error]"))) {
      const name = message.dataset.error ?? "";
      const error = reply.errors[name] ?? "";
      if (message.textContent === error) continue;
      message.textContent = error;
      byId(name).ariaInvalid = String(error !== "");
      if (error) message.closest("details")?.setAttribute("open", "");
    }
    byId("results").classList.toggle("stale", Object.keys(reply.errors).length > 0);
    for (const [id, html] of Object.entries(reply.html)) {
      if (shown[id] === html) continue;
      shown[id] = html;
      byId(id).innerHTML = html;
    }
  }

  /** @param {Engine} engine */
  function connect(engine) {
    let link = "";
    let lost = "";
    let timer = 0;
    const remember = () => history.replaceState(null, "", link ? `#${link}` : location.pathname + location.search);

    // While the reader types or drags, sections out of sight wait for a pause, or until they come into sight.
    /** @type {Set<Element>} */
    let outdated = new Set();
    /** @type {Set<Element>} */
    const inSight = new Set();
    /** @param {Iterable<Element>} wanted */
    const redraw = (wanted) => {
      for (const section of wanted) if (outdated.delete(section)) showSection(section, engine.section(sections.indexOf(section)));
      byId("details").ariaBusy = String(outdated.size > 0);
    };
    const watcher = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) inSight[isIntersecting ? "add" : "delete"](target);
      redraw(inSight);
    });
    for (const section of sections) watcher.observe(section);
    addEventListener("beforeprint", () => redraw(sections));

    /** @type {(name: string, value: string, event?: Event) => void} */
    const send = (name, value, event) => {
      const reply = engine.send(name, value);
      show(reply, event?.target ?? null);
      outdated = new Set(sections);
      redraw(event?.type === "input" ? inSight : sections);
      ({ link, lost } = reply);
      status.textContent = "";
      clearTimeout(timer);
      if (name === "link") return;
      // The address waits too, as Safari limits how often it may change.
      timer = setTimeout(() => {
        redraw(sections);
        remember();
      }, 200);
    };

    /** @type {Record<string, () => unknown>} */
    const actions = {
      async copy() {
        remember();
        try {
          await navigator.clipboard.writeText(location.href);
          status.textContent = `Link copied. ${lost}`.trim();
        } catch {
          status.textContent = `Copy the link from the address bar. ${lost}`.trim();
        }
      },
      csv() {
        const href = URL.createObjectURL(new Blob([engine.csv()], { type: "text/csv" }));
        Object.assign(document.createElement("a"), { href, download: "ctxcost.csv" }).click();
      },
      print: () => print(),
    };

    /** @param {Event} event */
    const edited = (event) => {
      const { name, value, type } = /** @type {HTMLInputElement} */ (event.target);
      send(name, type === "checkbox" ? new FormData(form).getAll(name).join(",") : value, event);
    };
    form.addEventListener("input", edited);
    form.addEventListener("change", edited); // some tools and older browsers send only this for a select
    form.addEventListener("submit", (event) => event.preventDefault());
    document.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLButtonElement && target.name)) return;
      if (target.name in actions) actions[target.name]();
      else send(target.name, target.value);
    });
    // A fragment without values only points at a part of the page.
    addEventListener("hashchange", () => /^$|=/.test(location.hash) && send("link", location.hash));
    send("link", location.hash);
    for (const controls of document.querySelectorAll("fieldset")) controls.disabled = false;
  }

  try {
    status.textContent = "Starting the calculator. These figures are the report’s.";
    connect(await start());
    form.dataset.state = "ready";
  } catch (error) {
    status.textContent = `The calculator cannot run: ${error instanceof Error ? error.message : error}. These figures are the report’s.`;
    form.dataset.state = "failed";
  }
})();
