// No new control takes a tap that was meant for something else. One that has just appeared, moved or changed its
// meaning rests for a moment, and one that turns up under a tapping finger rests until the finger does.

const CONTROLS = ":is(a, button, summary, select, label):not([data-eager])";
const NEW_FOR_MS = 350;
const FINGER_STAYS_MS = 700;
const MOVED_PX = 24;

/** @type {{x: number, y: number, meant: string | null, until: number}[]} */
let fingers = [];
/** @type {WeakMap<Element, number>} */
const newUntil = new WeakMap();
let timer = 0;

addEventListener(
  "pointerdown",
  ({ clientX: x, clientY: y, target }) => {
    // A tap that came too soon for a new control was still meant for it, so the next one counts.
    // One that lies hidden behind a bar or a question was not.
    const layer = (target instanceof Element && target.closest("dialog, .action-bar")) || document;
    const tooSoon = controls(layer).find(
      (each) => each.hasAttribute("data-resting") && covers(each, x, y) && !held(each),
    );
    const control = tooSoon ?? (target instanceof Element && target.closest(CONTROLS));
    fingers.push({ x, y, meant: control ? meaning(control) : null, until: performance.now() + FINGER_STAYS_MS });
    rest();
  },
  { capture: true },
);
addEventListener("pointercancel", () => fingers.pop()); // it was the start of a scroll

/** @param {() => void} changeThePage */
export function mindingFingers(changeThePage) {
  const look = (/** @type {Element} */ control) => ({ meant: meaning(control), box: control.getBoundingClientRect() });
  const before = new Map(controls().map((control) => [control, look(control)]));
  changeThePage();
  for (const control of controls()) {
    const [was, is] = [before.get(control), look(control)];
    const same = was?.meant === is.meant && Math.hypot(was.box.x - is.box.x, was.box.y - is.box.y) < MOVED_PX;
    if (!same) newUntil.set(control, performance.now() + NEW_FOR_MS);
  }
  rest();
}

/**
 * Whether a finger that has just tapped another control is still at this press's place. A key has no place.
 * @param {Event} press
 */
export function isSecondHalfOfATap(press) {
  if (press instanceof KeyboardEvent) return false;
  const now = performance.now();
  const lingers = (/** @type {Element} */ control) =>
    fingers.some(({ x, y, meant, until }) => meant && until > now && covers(control, x, y));
  return press.target instanceof Element && lingers(press.target);
}

/** Whether the last tap was in the upper half of the screen. */
export function fingerIsHigh() {
  return (fingers.at(-1)?.y ?? innerHeight) < innerHeight / 2;
}

function rest() {
  const now = performance.now();
  fingers = fingers.filter(({ until }) => until > now);
  const resting = controls().map((control) => ({
    control,
    rests: (newUntil.get(control) ?? 0) > now || held(control),
  }));
  for (const { control, rests } of resting) control.toggleAttribute("data-resting", rests);
  clearTimeout(timer);
  if (resting.some(({ rests }) => rests)) timer = setTimeout(rest, 50);
}

/**
 * Whether it lies under a finger that was meant for something else.
 * @param {Element} control
 */
function held(control) {
  return fingers.some(({ x, y, meant }) => covers(control, x, y) && meant !== meaning(control));
}

/**
 * @param {Element} control
 * @param {number} x
 * @param {number} y
 */
function covers(control, x, y) {
  const { left, right, top, bottom } = control.getBoundingClientRect();
  return left < x && x < right && top < y && y < bottom;
}

/** @param {ParentNode} [within] */
function controls(within = document) {
  return [...within.querySelectorAll(CONTROLS)];
}

/** @param {Element} control */
function meaning(control) {
  return control.getAttribute("aria-label") ?? control.textContent;
}
