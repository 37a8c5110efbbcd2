// The report's list, and the viewer of one case. Pictures are loaded when their case is opened and
// dropped when it is closed.

/**
 * @typedef {object} Packed Pixels of `stride` bytes: 1 for flags, 4 for RGBA8, 16 for floats.
 * @property {number} stride
 * @property {string} data Base 64 of zlib of byte planes, each byte less the one before it.
 *
 * @typedef {{x: number, y: number}} Point
 *
 * @typedef {object} Pictures What a script in pixref-pictures/ leaves on its element.
 * @property {number} left Of the part that was kept.
 * @property {number} top
 * @property {number} width
 * @property {number} height
 * @property {boolean} cropped
 * @property {boolean} bounded The values are exact, and a missing `lo` or `hi` equals `expected`.
 * @property {Point | null} worst
 * @property {Record<string, Packed>} layers
 *
 * @typedef {Uint8Array | Float32Array} Layer
 */

const UNDECIDED = 1;
const UNBOUNDED = 2;
const MOST_SCALE = 96;

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 */
function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @param {Packed} packed */
async function unpack({ stride, data }) {
  const compressed = new Blob([Uint8Array.fromBase64(data)]).stream();
  const planes = await new Response(compressed.pipeThrough(new DecompressionStream("deflate"))).bytes();
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < stride; plane++) {
    for (let to = plane, sum = 0; to < bytes.length; to += stride) {
      bytes[to] = sum = (sum + planes[from++]) & 255;
    }
  }
  return stride === 16 ? new Float32Array(bytes.buffer) : bytes;
}

/** @param {string} source */
async function load(source) {
  /** @type {HTMLScriptElement & {pictures?: Pictures}} */
  const script = Object.assign(document.createElement("script"), { src: source });
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    document.head.append(script);
  });
  script.remove();
  if (!script.pictures) throw new Error(`${source} is missing; keep the report's folder whole`);
  /** @type {Record<string, Layer>} */
  const layers = {};
  for (const [name, packed] of Object.entries(script.pictures.layers)) {
    layers[name] = await unpack(packed);
  }
  if (script.pictures.bounded) {
    layers.lo ??= layers.expected;
    layers.hi ??= layers.expected;
  }
  return { pictures: script.pictures, layers };
}

/** What to multiply a layer's values by to get 8-bit steps. @param {Layer} layer */
const stepsPerUnit = (layer) => (layer instanceof Float32Array ? 255 : 1);

/** The pixels of one case, and the pictures that are made from them. */
class Evidence {
  /**
   * @param {Pictures} pictures
   * @param {Record<string, Layer>} layers
   */
  constructor(pictures, layers) {
    this.pictures = pictures;
    this.layers = layers;
    this.excess = new Float32Array(pictures.width * pictures.height);
    this.outside = 0;
    this.largest = 0;
    this.undecided = 0;
    this.unbounded = 0;
    for (let pixel = 0; pixel < this.excess.length; pixel++) {
      let excess = 0;
      for (let channel = 0; channel < 4; channel++) {
        excess = Math.max(excess, this.excessAt(pixel, channel));
      }
      this.excess[pixel] = excess;
      if (excess > 0) this.outside++;
      if (excess < Infinity) this.largest = Math.max(this.largest, excess);
      if (layers.flags[pixel] & UNBOUNDED) this.unbounded++;
      else if (layers.flags[pixel] & UNDECIDED) this.undecided++;
    }
  }

  /**
   * How far a value lies outside its bounds, in 8-bit steps.
   * @param {number} pixel
   * @param {number} channel
   */
  excessAt(pixel, channel) {
    const { actual, lo, hi, flags } = this.layers;
    if (!lo || flags[pixel] & UNBOUNDED) return 0;
    const i = 4 * pixel + channel;
    const excess = Math.max(lo[i] - actual[i], actual[i] - hi[i], 0) * stepsPerUnit(actual);
    return Number.isNaN(excess) ? Infinity : excess;
  }

  /**
   * @param {string} view A layer's name, "error" or "undecided".
   * @param {number} channel -1 for colour.
   * @param {number} gain
   */
  paint(view, channel, gain) {
    const { width, height } = this.pictures;
    const image = new ImageData(width, height);
    const out = image.data.fill(255);
    const marked = view === "error" || view === "undecided";
    const layer = this.layers[marked ? "expected" : view];
    const scale = stepsPerUnit(layer) * gain;
    for (let pixel = 0, i = 0; i < out.length; pixel++, i += 4) {
      for (let c = 0; c < 3; c++) out[i + c] = layer[i + (channel < 0 ? c : channel)] * scale;
      if (marked) {
        out[i] = out[i + 1] = out[i + 2] = (out[i] + 2 * out[i + 1] + out[i + 2]) / 14;
        const mark = this.mark(view, pixel);
        if (mark) out.set(mark, i);
      } else if (Number.isNaN(layer[i] + layer[i + 1] + layer[i + 2] + layer[i + 3])) {
        out.set([255, 0, 255], i);
      }
    }
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return canvas;
  }

  /**
   * Errors run from dark red, just outside, to yellow at the largest.
   * @param {string} view
   * @param {number} pixel
   */
  mark(view, pixel) {
    if (view === "undecided") {
      const flags = this.layers.flags[pixel];
      return flags & UNBOUNDED ? [150, 150, 160] : flags & UNDECIDED ? [60, 190, 255] : null;
    }
    const excess = this.excess[pixel];
    if (excess === Infinity) return [255, 0, 255];
    const heat = Math.cbrt(excess / this.largest);
    return excess > 0 ? [150 + 210 * heat, 240 * heat ** 2, 40] : null;
  }
}

/** Panels that share one zoom, one centre and one chosen pixel. */
class Viewer {
  /**
   * @param {HTMLElement} root
   * @param {Evidence} evidence
   */
  constructor(root, evidence) {
    this.root = root;
    this.evidence = evidence;
    this.pictures = evidence.pictures;
    /** @type {Map<string, OffscreenCanvas>} */
    this.painted = new Map();
    this.zoom = 1;
    this.centre = { x: this.pictures.width / 2, y: this.pictures.height / 2 };
    this.pixel = this.pictures.worst ?? { x: Math.floor(this.centre.x), y: Math.floor(this.centre.y) };
    this.showsActual = false;
    this.blinking = 0;

    if (!evidence.layers.input) find(root, '[data-view="input"]', HTMLElement).remove();
    find(root, '[data-zoom="worst"]', HTMLButtonElement).disabled = !this.pictures.worst;
    this.describe();
    this.canvases = [...root.querySelectorAll("canvas")];
    for (const canvas of this.canvases) this.listen(canvas);
    for (const button of root.querySelectorAll("button")) button.onclick = () => this.press(button);
    root.oninput = ({ target }) => {
      if (target !== this.control("swipe")) this.painted.clear();
      this.draw();
    };
    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(root);
    this.choose(this.pixel);
  }

  close() {
    clearInterval(this.blinking);
    this.resizing.disconnect();
    this.root.remove();
  }

  /** @param {string} name */
  control(name) {
    return /** @type {HTMLInputElement} */ (find(this.root, `[name="${name}"]`, HTMLElement));
  }

  /**
   * @param {string} view
   * @param {string} text
   */
  caption(view, text) {
    find(this.root, `[data-view="${view}"] figcaption`, HTMLElement).textContent = text;
  }

  describe() {
    const { outside, largest, undecided, unbounded } = this.evidence;
    const { left, top, width, height, cropped, bounded } = this.pictures;
    const count = (/** @type {number} */ n) => `${n.toLocaleString("en")} pixel${n === 1 ? "" : "s"}`;
    const size = largest > 0 ? `, up to ${Number(largest.toPrecision(3))}/255` : "";
    this.caption("error", outside > 0 ? `Error: ${count(outside)}${size}` : "Error: none");
    const ignored = unbounded > 0 ? `; ${count(unbounded)} not judged, in grey` : "";
    this.caption("undecided", `Undecided: ${undecided > 0 ? count(undecided) : "none"}${ignored}`);
    find(this.root, ".values .hint", HTMLElement).textContent = [
      bounded ? "Errors run from dark red to yellow. Magenta is NaN." : "A pass is kept in 8 bits.",
      cropped ? `Only ${width}×${height} pixels from (${left}, ${top}) were kept.` : "",
    ].join(" ");
  }

  /** CSS pixels for each of the picture's. @param {HTMLCanvasElement} canvas */
  scale(canvas) {
    const { width, height } = this.pictures;
    return this.zoom * Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {MouseEvent} event
   */
  under(canvas, event) {
    const scale = this.scale(canvas);
    return {
      x: this.centre.x + (event.offsetX - canvas.clientWidth / 2) / scale,
      y: this.centre.y + (event.offsetY - canvas.clientHeight / 2) / scale,
    };
  }

  /**
   * Keeps `anchor` where it is on the screen.
   * @param {number} factor
   * @param {Point} anchor
   */
  zoomBy(factor, anchor) {
    const scale = Math.max(...this.canvases.map((canvas) => this.scale(canvas)));
    const change = Math.max(Math.min(factor, Math.max(MOST_SCALE / scale, 1)), 1 / this.zoom);
    this.zoom *= change;
    this.centre.x = anchor.x + (this.centre.x - anchor.x) / change;
    this.centre.y = anchor.y + (this.centre.y - anchor.y) / change;
  }

  /** @param {HTMLButtonElement} button */
  press(button) {
    const { mode, zoom } = button.dataset;
    const middle = (/** @type {Point} */ { x, y }) => ({ x: x + 0.5, y: y + 0.5 });
    if (mode) this.setMode(mode);
    if (zoom === "in" || zoom === "out") this.zoomBy(zoom === "in" ? 2 : 0.5, this.centre);
    if (zoom === "fit") {
      this.zoom = 1;
      this.centre = { x: this.pictures.width / 2, y: this.pictures.height / 2 };
    }
    if (zoom === "worst" && this.pictures.worst) {
      this.pixel = this.pictures.worst;
      this.centre = middle(this.pixel);
      this.zoomBy(24 / Math.max(...this.canvases.map((canvas) => this.scale(canvas))), this.centre);
    }
    this.choose(this.pixel);
  }

  /** @param {string} mode */
  setMode(mode) {
    this.root.dataset.mode = mode;
    for (const button of this.root.querySelectorAll("button")) {
      if (button.dataset.mode) button.ariaPressed = String(button.dataset.mode === mode);
    }
    clearInterval(this.blinking);
    if (mode !== "blink") return;
    this.blinking = window.setInterval(() => {
      this.showsActual = !this.showsActual;
      this.draw();
    }, 500);
  }

  /** @param {HTMLCanvasElement} canvas */
  listen(canvas) {
    /** @type {Point | null} */
    let held = null;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.choose((held = this.under(canvas, event)));
    };
    canvas.onlostpointercapture = () => (held = null);
    canvas.onpointermove = (event) => {
      const point = this.under(canvas, event);
      if (held) this.centre = { x: this.centre.x + held.x - point.x, y: this.centre.y + held.y - point.y };
      this.choose(held ?? point);
    };
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(2 ** (-event.deltaY / 150), this.under(canvas, event));
      this.draw();
    };
    canvas.onkeydown = (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!step) return;
      event.preventDefault();
      this.choose({ x: this.pixel.x + step[0], y: this.pixel.y + step[1] });
    };
  }

  /** Shows the values of the pixel nearest to a point. @param {Point} point */
  choose(point) {
    const { left, top, width, height } = this.pictures;
    const { layers } = this.evidence;
    const x = Math.max(0, Math.min(Math.floor(point.x), width - 1));
    const y = Math.max(0, Math.min(Math.floor(point.y), height - 1));
    const pixel = y * width + x;
    this.pixel = { x, y };
    const flags = layers.flags[pixel];
    const state = flags & UNBOUNDED ? ", not judged" : flags & UNDECIDED ? ", undecided" : "";
    find(this.root, "caption", HTMLElement).textContent = `Pixel (${left + x}, ${top + y})${state}`;

    const body = find(this.root, "tbody", HTMLTableSectionElement);
    body.replaceChildren();
    const labels = { input: "Input", expected: "Expected", actual: "Actual", lo: "At least", hi: "At most" };
    for (const [name, label] of Object.entries(labels)) {
      if (!layers[name]) continue;
      const row = body.insertRow();
      row.append(Object.assign(document.createElement("th"), { textContent: label }));
      for (let channel = 0; channel < 4; channel++) {
        const cell = row.insertCell();
        cell.textContent = String(Number(layers[name][4 * pixel + channel].toPrecision(6)));
        if (name === "actual" && this.evidence.excessAt(pixel, channel) > 0) cell.className = "outside";
      }
    }
    this.draw();
  }

  /** @param {string} view */
  picture(view) {
    const channel = Number(this.control("channel").value);
    const gain = 2 ** Number(this.control("exposure").value);
    const picture = this.painted.get(view) ?? this.evidence.paint(view, channel, gain);
    this.painted.set(view, picture);
    return picture;
  }

  draw() {
    const blinks = this.root.dataset.mode === "blink";
    this.caption("both", !blinks ? "Expected | Actual" : this.showsActual ? "Actual" : "Expected");
    const split = blinks ? Number(!this.showsActual) : Number(this.control("swipe").value) / 100;
    for (const canvas of this.canvases) {
      if (canvas.clientWidth > 0) this.drawPanel(canvas, split);
    }
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} split The share of the shared panel, from the left, that shows `expected`.
   */
  drawPanel(canvas, split) {
    const width = (canvas.width = Math.round(canvas.clientWidth * devicePixelRatio));
    const height = (canvas.height = Math.round(canvas.clientHeight * devicePixelRatio));
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const scale = this.scale(canvas) * devicePixelRatio;
    const left = width / 2 - this.centre.x * scale;
    const top = height / 2 - this.centre.y * scale;
    context.imageSmoothingEnabled = scale < 1;
    const show = (/** @type {string} */ view) =>
      context.drawImage(this.picture(view), left, top, this.pictures.width * scale, this.pictures.height * scale);

    const view = canvas.parentElement?.dataset.view ?? "";
    show(view === "both" ? "actual" : view);
    if (view === "both") {
      context.save();
      context.rect(0, 0, split * width, height);
      context.clip();
      show("expected");
      context.restore();
      context.fillStyle = "white";
      if (split > 0 && split < 1) context.fillRect(split * width - 1, 0, 2, height);
    }
    const side = Math.max(scale, 7);
    const x = left + (this.pixel.x + 0.5) * scale - side / 2;
    const y = top + (this.pixel.y + 0.5) * scale - side / 2;
    for (const [colour, gap] of Object.entries({ black: 2, white: 1 })) {
      context.strokeStyle = colour;
      context.strokeRect(x - gap, y - gap, side + 2 * gap, side + 2 * gap);
    }
  }
}

/** @param {HTMLDetailsElement} details */
function prepareCase(details) {
  const code = find(details, "code", HTMLElement);
  find(details, ".reproduce button", HTMLButtonElement).onclick = () => {
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(code.textContent);
  };
  const source = details.dataset.pictures;
  if (!source) return;
  /** @type {Viewer | undefined} */
  let viewer;
  details.ontoggle = async () => {
    viewer?.close();
    viewer = undefined;
    if (!details.open) return;
    try {
      const { pictures, layers } = await load(source);
      if (!details.open || viewer) return;
      const template = find(document, "#viewer", HTMLTemplateElement);
      const root = find(document.importNode(template.content, true), ".viewer", HTMLElement);
      details.append(root);
      viewer = new Viewer(root, new Evidence(pictures, layers));
    } catch (error) {
      find(details, "pre", HTMLElement).append(`\n${error}`);
    }
  };
}

const cases = [...document.querySelectorAll("details")];
cases.forEach(prepareCase);
if (cases.length === 1 || cases[0]?.matches(':not([data-verdict="pass"])')) cases[0].open = true;

const filters = find(document, "#filters", HTMLFormElement);
filters.onsubmit = (event) => event.preventDefault();
filters.oninput = () => {
  const wanted = find(filters, '[type="search"]', HTMLInputElement).value.trim().toLowerCase();
  const boxes = [...filters.querySelectorAll("input")];
  const verdicts = boxes.filter((box) => box.checked).map((box) => box.value);
  for (const details of cases) {
    const text = find(details, "summary", HTMLElement).textContent.toLowerCase();
    details.hidden = !verdicts.includes(details.dataset.verdict ?? "") || !text.includes(wanted);
  }
  find(document, "#nothing", HTMLElement).hidden = cases.some((details) => !details.hidden);
};
