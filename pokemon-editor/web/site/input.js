// Turns keys, the mouse and touches into the events of `src/host.rs`.

/** The names of the punctuation keys: what each types on the US layout. */
const SYMBOLS = {
  Backquote: "`", Backslash: "\\", BracketLeft: "[", BracketRight: "]", Comma: ",", Equal: "=", Minus: "-",
  Period: ".", Quote: "'", Semicolon: ";", Slash: "/",
  NumpadAdd: "+", NumpadComma: ",", NumpadDecimal: ".", NumpadDivide: "/", NumpadMultiply: "*", NumpadSubtract: "-",
};
/** The `keyCode` of a key press that an IME has consumed. */
const IME_KEY_CODE = 229;

/** An IME works only in a focused text field. This one is visible only while it holds uncommitted text. */
const textField = Object.assign(document.createElement("input"), { id: "text", disabled: true, ariaLabel: "Name" });

/** Enables the IME while the game takes text. On a touch screen, focus would open a keyboard over the game. */
export function setImeAllowed(isAllowed) {
  const isEnabled = isAllowed && !document.body.classList.contains("touch");
  if (!isEnabled && !textField.disabled) {
    textField.value = "";
    textField.blur();
  }
  textField.disabled = !isEnabled;
  if (isEnabled && document.activeElement === document.body && document.hasFocus()) textField.focus();
}

/** Returns a list that fills with events. */
export function listen(canvas) {
  const events = [];
  const setButton = (button, down) => events.push({ button: [button, down] });
  listenToKeys(events);
  listenToTextField(canvas, events);
  listenToPointer(canvas, events, setButton);
  listenToCross(document.querySelector("#cross"), setButton);
  document.querySelectorAll("[data-button]").forEach((button) => listenToButton(button, setButton));
  addEventListener("blur", () => events.push("blur"));
  addEventListener("contextmenu", (event) => event.preventDefault());

  const showPad = (isShown) => document.body.classList.toggle("touch", isShown);
  showPad(matchMedia("(pointer: coarse)").matches);
  addEventListener("pointerdown", (event) => event.pointerType === "touch" && showPad(true));
  return events;
}

const isCharacter = (key) => [...key].length === 1 || key === "Dead";

/** A key that types is named by its position on the US layout. Any other key is named by its function. */
function getKeyName({ key, code }) {
  if (!isCharacter(key)) return key.replace("Arrow", "");
  return SYMBOLS[code] ?? (code.replace(/^(Key|Digit|Numpad)/, "") || key.toUpperCase());
}

function listenToKeys(events) {
  // The name under which each `code` went down. Its `key` can change before it is released.
  const held = new Map();
  const release = (code) => {
    if (held.has(code)) events.push({ key: [held.get(code), false] });
    held.delete(code);
  };
  addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
    // Shortcuts and function keys stay the browser's. So does Shift+Tab, as a way out of the game.
    const isBrowsers = event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.key);
    if (isBrowsers || (event.shiftKey && event.key === "Tab")) return;
    const typesInField = event.target === textField && isCharacter(event.key) && !event.repeat;
    if (!typesInField) event.preventDefault();
    if (event.repeat) return;
    release(event.code);
    held.set(event.code, getKeyName(event));
    events.push({ key: [held.get(event.code), true] });
    if (!typesInField && [...event.key].length === 1) events.push({ text: event.key });
  });
  addEventListener("keyup", (event) => {
    // Windows sends one keyup for both Shift keys, and macOS sends none for a key released while Cmd is down.
    for (const [code, name] of held) {
      const isUp = name === "Shift" ? !event.shiftKey : code === event.code || event.key === "Meta";
      if (isUp) release(code);
    }
  });
}

function listenToTextField(canvas, events) {
  const commitText = (event) => {
    if (event.isComposing || textField.value === "") return;
    events.push({ text: textField.value });
    textField.value = "";
  };
  Object.assign(textField, { placeholder: " ", autocomplete: "off", spellcheck: false });
  for (const type of ["input", "compositionend"]) textField.addEventListener(type, commitText);
  canvas.after(textField);
}

function listenToPointer(canvas, events, setButton) {
  const point = (event) => {
    const scale = canvas.width / canvas.clientWidth;
    events.push({ pointer: [event.offsetX, event.offsetY].map((offset) => Math.floor(offset * scale)) });
  };
  canvas.addEventListener("pointermove", point);
  // A finger leaves as it lifts, which may be before any tick has seen where it was.
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && events.push({ pointer: null }));
  whileHeld(canvas, (event, down) => {
    if (down) point(event);
    setButton("click", down && event.button === 0);
    setButton("cancel", down && event.button === 2);
  });
}

/** A thumb can slide from one arm of the cross to another without lifting. */
function listenToCross(cross, setButton) {
  const steer = (event, down) => {
    const { left, top, width, height } = cross.getBoundingClientRect();
    const [x, y] = [event.clientX - left - width / 2, event.clientY - top - height / 2];
    const way = Math.abs(x) > Math.abs(y) ? (x < 0 ? "left" : "right") : y < 0 ? "up" : "down";
    for (const arm of cross.children) {
      setButton(arm.dataset.way, arm.classList.toggle("down", down && arm.dataset.way === way));
    }
  };
  whileHeld(cross, steer);
  cross.addEventListener("pointermove", (event) => cross.hasPointerCapture(event.pointerId) && steer(event, true));
}

/** A button that has `aria-pressed` stays down until it is pressed again. */
function listenToButton(button, setButton) {
  whileHeld(button, (_, down) => {
    if (!button.hasAttribute("aria-pressed")) return setButton(button.dataset.button, button.classList.toggle("down", down));
    if (down) button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
    setButton(button.dataset.button, button.getAttribute("aria-pressed") === "true");
  });
}

function whileHeld(element, change) {
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    change(event, true);
  });
  for (const end of ["pointerup", "pointercancel"]) element.addEventListener(end, (event) => change(event, false));
}
