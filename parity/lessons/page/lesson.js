// The controls of a lesson. pixref drew every frame beforehand; this only chooses which to show.

const FRAME_MILLISECONDS = 700;
const PLAY_MILLISECONDS = 3500;

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Element} parent
 * @param {Name} name
 */
function first(parent, name) {
  const element = parent.querySelector(name);
  if (!element) throw new Error(`a figure has no ${name}`);
  return element;
}

/** @param {Element} widget */
function framesOf(widget) {
  return [...widget.querySelectorAll(":scope > .frame")];
}

/**
 * @param {Element[]} frames
 * @param {number} chosen
 */
function show(frames, chosen) {
  frames.forEach((frame, index) => frame.classList.toggle("current", index === chosen));
}

/** @param {Element} slider */
function connectSlider(slider) {
  const frames = framesOf(slider);
  const input = first(slider, "input");
  const button = first(slider, "button");
  const output = first(slider, "output");
  let timer = 0;

  const update = () => {
    show(frames, input.valueAsNumber);
    output.value = frames[input.valueAsNumber].getAttribute("data-label") ?? "";
    input.setAttribute("aria-valuetext", output.value);
  };
  const advance = () => {
    input.valueAsNumber = (input.valueAsNumber + 1) % frames.length;
    update();
  };
  /** @param {boolean} playing */
  const play = (playing) => {
    window.clearInterval(timer);
    const pause = Math.min(FRAME_MILLISECONDS, PLAY_MILLISECONDS / frames.length);
    timer = playing ? window.setInterval(advance, pause) : 0;
    button.textContent = playing ? "Pause" : "Play";
    button.setAttribute("aria-pressed", String(playing));
  };

  input.addEventListener("input", () => {
    play(false);
    update();
  });
  button.addEventListener("click", () => play(timer === 0));
  update();
}

/** @param {Element} tabs */
function connectTabs(tabs) {
  const buttons = [...tabs.querySelectorAll(":scope > .controls > button")];
  buttons.forEach((button, index) =>
    button.addEventListener("click", () => {
      show(framesOf(tabs), index);
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
    }),
  );
}

/** @param {Element} swipe */
function connectSwipe(swipe) {
  const input = first(swipe, "input");
  const picture = first(swipe, "div");
  input.addEventListener("input", () => picture.style.setProperty("--split", `${input.value}%`));
}

// A picture that appears several times is stored once.
for (const image of document.images) {
  const original = image.dataset.same && document.getElementById(image.dataset.same);
  if (original instanceof HTMLImageElement) image.src = original.src;
}
document.querySelectorAll(".slider").forEach(connectSlider);
document.querySelectorAll(".tabs").forEach(connectTabs);
document.querySelectorAll(".swipe").forEach(connectSwipe);
