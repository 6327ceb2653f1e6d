// The form for a solution: its editor, its draft, and the choice between a file and typed code.

/** @typedef {{ code: string, language: string, input: string }} Draft */

const NONCE_BYTES = 24;
/** The library's mode for each extension. */
const MODES = { c: "c", cpp: "cpp", cs: "csharp", go: "go", java: "java", js: "javascript", kt: "kotlin", pas: "pascal", rb: "ruby", rs: "rust" };

/**
 * A draft stays in the browser, so that an ended session cannot lose it. It is locked with a key that
 * only its owner's page is given, so that the next person at the computer cannot read it.
 * @param {any} library @param {HTMLFormElement} form
 */
function draftsOf(library, form) {
  const name = `draft-${form.dataset.draft}`;
  const key = Uint8Array.from(form.dataset.key?.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  return {
    /** @returns {Draft | undefined} */
    load() {
      try {
        const bytes = Uint8Array.from(atob(localStorage.getItem(name) ?? ""), (letter) => letter.charCodeAt(0));
        const cipher = library.xchacha20poly1305(key, bytes.slice(0, NONCE_BYTES));
        return JSON.parse(new TextDecoder().decode(cipher.decrypt(bytes.slice(NONCE_BYTES))));
      } catch {
        return undefined;
      }
    },
    /** Returns whether the browser kept it. @param {Draft} draft */
    save(draft) {
      const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
      const locked = library.xchacha20poly1305(key, nonce).encrypt(new TextEncoder().encode(JSON.stringify(draft)));
      try {
        localStorage.setItem(name, btoa(Array.from([...nonce, ...locked], (byte) => String.fromCharCode(byte)).join("")));
        return true;
      } catch {
        return false;
      }
    },
  };
}

/** Puts an editor in the place of a text area. @param {any} library @param {HTMLTextAreaElement} area @param {() => void} changed */
function editorFor(library, area, changed) {
  const { EditorView, keymap } = library;
  const mode = new library.Compartment();
  const view = new EditorView({
    doc: area.value,
    extensions: [
      EditorView.cspNonce.of(area.form?.dataset.nonce),
      EditorView.contentAttributes.of({ "aria-labelledby": "code-label", autocapitalize: "none", autocorrect: "off" }),
      EditorView.updateListener.of((/** @type {any} */ update) => {
        if (!update.docChanged) return;
        area.value = update.state.doc.toString();
        changed();
      }),
      keymap.of([library.indentWithTab, ...library.defaultKeymap, ...library.historyKeymap]),
      library.lineNumbers(),
      library.history(),
      library.highlightSpecialChars(),
      library.indentOnInput(),
      library.indentUnit.of("    "),
      library.bracketMatching(),
      library.syntaxHighlighting(library.classHighlighter),
      mode.of([]),
    ],
  });
  const hadFocus = document.activeElement === area;
  area.after(view.dom);
  area.hidden = true;
  if (hadFocus) view.focus();
  document.getElementById("code-label")?.addEventListener("click", () => view.focus());
  return {
    /** @param {string} text */
    set: (text) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } }),
    /** @param {string} extension */
    highlightAs(extension) {
      const parser = library[/** @type {Record<string, string>} */ (MODES)[extension]];
      const language = extension === "py" ? library.pythonLanguage : parser ? library.StreamLanguage.define(parser) : [];
      view.dispatch({ effects: mode.reconfigure(language) });
    },
  };
}

/** @param {HTMLFormElement} form */
async function setUpSolution(form) {
  const named = (/** @type {string} */ name) => /** @type {any} */ (form.elements.namedItem(name));
  /** @type {[HTMLTextAreaElement, HTMLSelectElement, HTMLInputElement, HTMLTextAreaElement | null]} */
  const [code, language, files, input] = [named("code"), named("language"), named("files"), named("input")];
  const help = /** @type {HTMLElement} */ (document.getElementById("editor-help"));
  /** @type {Record<string, string>} */
  const starters = JSON.parse(form.dataset.starters ?? "{}");
  const hasFiles = () => Boolean(files.files?.length);
  const offered = [...language.options].map((option) => option.value).filter(Boolean);
  const usual = offered.length === 1 ? offered[0] : (offered.find((id) => id === language.dataset.usual) ?? "");
  /** The language of the typed code, which a file does not take over. */
  let typedIn = usual;

  // A chosen file is what is sent, and the draft stays for later.
  form.addEventListener("formdata", ({ formData }) => {
    if (!hasFiles()) return;
    formData.delete("code");
    if (language.value) formData.set("language_for_files", "yes");
  });
  files.addEventListener("change", () => {
    language.value = hasFiles() ? "" : typedIn;
    form.classList.toggle("has-files", hasFiles());
  });
  form.addEventListener("sent", () => document.addEventListener("swapped", showTrial));

  const library = await import(`/assets/libraries.js?${document.documentElement.dataset.version}`);
  const drafts = draftsOf(library, form);
  const draft = drafts.load();
  if (draft && offered.includes(draft.language)) typedIn = draft.language;
  if (!hasFiles()) typedIn = language.value ||= typedIn;
  const typedMeanwhile = code.value;
  code.value ||= draft?.code || (starters[typedIn] ?? "");
  if (input) input.value ||= draft?.input ?? "";
  if (input?.value) input.closest("details")?.toggleAttribute("open", true);

  const save = () => {
    const kept = drafts.save({ code: code.value, language: typedIn, input: input?.value ?? "" });
    help.textContent = kept ? "Kept as a draft. Esc and then Tab leaves the editor." : "This browser cannot keep a draft.";
  };
  const highlight = () => editor.highlightAs([...language.options].find((it) => it.value === typedIn)?.dataset.extension ?? "");
  const editor = editorFor(library, code, () => {
    files.value = "";
    form.classList.remove("has-files");
    language.value = typedIn;
    save();
  });
  help.textContent = "Tab indents. Esc and then Tab leaves the editor.";
  highlight();
  if (typedMeanwhile) save();
  input?.addEventListener("input", save);
  language.addEventListener("change", () => {
    if (hasFiles()) return;
    const isUntouched = code.value === (starters[typedIn] ?? "");
    typedIn = language.value;
    if (isUntouched) editor.set(starters[typedIn] ?? "");
    highlight();
    save();
  });
}

/** Brings a trial run on to the screen, until its result has come. */
function showTrial() {
  const trial = document.getElementById("trial");
  trial?.scrollIntoView({ block: "nearest" });
  if (trial?.querySelector("h3") && !trial.querySelector("h3 .pending")) document.removeEventListener("swapped", showTrial);
}

all("#solution").forEach((form) => setUpSolution(/** @type {HTMLFormElement} */ (form)));
