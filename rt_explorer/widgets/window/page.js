// Keeps keys and the focus inside the explorer, and tells the kernel of shortcuts and sliders.

const TEXT = "input[type=text], textarea";
const UNDOING = ["Ctrl+z", "Ctrl+Shift+z", "Ctrl+y"];
const USE_ARROWS = "select, .noUi-handle, .rt-takes-arrows";
const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const REMEMBERED_STEP = "rt-explorer:step";
// Enough to keep a drag flowing, and few enough that a busy kernel does not fall behind.
const MOST_UNANSWERED = 4;

function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const ctrl = ctrlKey || metaKey ? "Ctrl+" : "";
  return ctrl + (shiftKey ? "Shift+" : "") + (key.length === 1 ? key.toLowerCase() : key);
}

// A box sends its text when it loses the focus. That has to come before what a key asks for.
function sendText(box) {
  box.blur();
  box.focus();
}

// Whether the focused control has a use of its own for this key.
function keepsKey(target, key, name, hasNewText) {
  if (!target.matches(TEXT)) return key in ARROWS && target.matches(USE_ARROWS);
  return UNDOING.includes(name) ? hasNewText : !name.startsWith("Ctrl+") && name !== "Escape";
}

// The number by which the kernel knows the slider that this element is part of, if there is one.
function sliderNumber(element) {
  const digits = element.closest(".rt-track")?.className.match(/rt-track-(\d+)/)?.[1];
  return digits && Number(digits);
}

// Sends the places that a handle passes. While too many are unanswered, only the last one waits.
function reportDrag(model, track, slider) {
  let [unanswered, waiting] = [0, null];
  const send = (most = MOST_UNANSWERED) => {
    if (waiting === null || unanswered >= most) return;
    model.send({ slider, place: waiting }, { iopub: { status: hear } });
    [unanswered, waiting] = [unanswered + 1, null];
  };
  const hear = ({ content }) => {
    if (content.execution_state !== "idle") return;
    unanswered--;
    send();
  };
  track.off(".rt");
  track.on("slide.rt", () => {
    waiting = track.get(true);
    send();
  });
  track.on("change.rt", () => send(Infinity));
}

function render({ model, el }) {
  const listening = new AbortController();
  const explorer = () => el.closest(".rt-explorer");
  const isInside = (node) => node instanceof Node && explorer()?.contains(node);
  const dialog = () => explorer().querySelector(".rt-dialog:not(.rt-hidden)");
  // Under Voila the explorer is the whole page, so a clicker works wherever the focus is.
  const isWholePage = () => explorer() && document.body.dataset.voila;
  // Events are taken on their way down, before JupyterLab, the canvas or a slider sees them.
  const on = (type, listener) =>
    addEventListener(type, listener, { capture: true, signal: listening.signal });
  const inside = (type, listener) => on(type, (event) => isInside(event.target) && listener(event));
  const take = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const holdFocus = () => {
    explorer().tabIndex = -1;
    explorer().focus({ preventScroll: true });
  };

  // What the focused box held before the user began to type; null until then.
  let textBefore = null;
  inside("beforeinput", ({ target, inputType }) => {
    const isEnter = inputType === "insertLineBreak" && target.matches("input");
    if (!isEnter) textBefore ??= target.value;
  });
  inside("focusout", () => (textBefore = null));

  on("keydown", (event) => {
    const { target, key } = event;
    if (!key || !(isInside(target) || isWholePage())) return;
    const name = nameOf(event);
    const isOurs = model.get("shortcuts").includes(name) && !event.altKey;
    // An explorer with no file of its own, as in a lesson, leaves Ctrl+S to the notebook.
    target.toggleAttribute("data-lm-suppress-shortcuts", isOurs || name !== "Ctrl+s");
    const isKept = keepsKey(target, key, name, textBefore !== null);
    if (name in ARROWS && sliderNumber(target) !== undefined) {
      take(event); // A slider's own jump, a tenth of its length, is left for Shift.
      model.send({ slider: sliderNumber(target), nudge: ARROWS[name] });
    } else if (name in ARROWS && target.matches(".rt-actions select")) {
      take(event); // Or the first arrow would choose an item, and run it.
      target.showPicker?.();
    } else if (name === "Escape" && textBefore !== null && target.matches(".rt-number input")) {
      take(event);
      [target.value, textBefore] = [textBefore, null];
    } else if (isOurs && !isKept) {
      take(event);
      if (target.matches(TEXT)) sendText(target);
      model.send({ key: name });
    } else if (key === "Enter" && target.matches("input[type=text]")) {
      sendText(target);
    } else if (target.matches("canvas") && !isKept) {
      event.stopPropagation(); // ipycanvas would swallow even Tab.
    }
  });

  let isHeld = false;
  inside("pointerdown", ({ target }) => {
    isHeld = true;
    model.send({ pointer: "down" });
    const [track, slider] = [target.closest(".noUi-target")?.noUiSlider, sliderNumber(target)];
    if (track && slider !== undefined) reportDrag(model, track, slider);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    on(type, () => {
      if (isHeld) model.send({ pointer: "up" });
      isHeld = false;
    });
  }

  // A slider does not take the focus, nor does a button in Safari, so the notebook would keep it.
  inside("mousedown", ({ target }) => {
    const control = target.closest(".noUi-target")?.querySelector(".noUi-handle");
    if (control) control.focus({ preventScroll: true });
    else if (!isInside(document.activeElement)) holdFocus();
    explorer().tabIndex = -1;
  });

  // A switch repeats its label as its tooltip, which would hide that of its row.
  inside("pointerover", ({ target }) => {
    if (target.closest(".rt-switch")) target.removeAttribute("title");
  });

  inside("click", (event) => {
    const { target } = event;
    if (event.detail > 1 && target.closest(".rt-once, .rt-dialog button")) take(event);
    else if (target.matches(".rt-copy")) {
      // Where the page is not served securely there is no clipboard, and the code is left selected.
      getSelection().selectAllChildren(target.nextSibling);
      const copied = navigator.clipboard?.writeText(target.nextSibling.textContent);
      copied?.then(() => (target.textContent = "Copied"));
    }
  });

  // A dialog's first field is animated, which is how the page hears that it has come into view.
  const focusDialog = () => {
    const shown = [...dialog().querySelectorAll(".rt-first")].find((each) => each.offsetParent);
    const first = shown?.querySelector("input") ?? shown;
    first?.focus();
    first?.select?.();
  };
  inside("animationstart", ({ target }) => target.matches(".rt-first") && focusDialog());
  inside("focusin", ({ target }) => {
    if (dialog() && !dialog().contains(target)) focusDialog();
  });

  // What is typed replaces a number or a bookmark's name. A second click places the caret.
  let isFirstClick = false;
  inside("focusin", ({ target }) => {
    isFirstClick = target.matches(".rt-number input, .rt-edit-name input");
    if (isFirstClick) target.select();
  });
  inside("click", ({ target }) => {
    if (isFirstClick && target === document.activeElement) target.select();
    isFirstClick = false;
  });

  // When the focused control is hidden or disabled, the focus would fall out to the page.
  inside("focusout", ({ target, relatedTarget }) => {
    const isHidden = !target.offsetParent || getComputedStyle(target).visibility === "hidden";
    if (!relatedTarget && (target.disabled || isHidden)) holdFocus();
  });

  // Voila starts a new kernel on a reload, so the page remembers a presentation's place.
  if (document.body.dataset.voila) {
    const step = sessionStorage.getItem(REMEMBERED_STEP);
    const isReload = performance.getEntriesByType("navigation")[0].type === "reload";
    if (step && isReload) model.send({ step: Number(step) });
    on("pagehide", () => {
      const steps = explorer().querySelector(".rt-steps select");
      if (steps) sessionStorage.setItem(REMEMBERED_STEP, steps.selectedIndex);
    });
  }
  return () => listening.abort();
}

export default { render };
