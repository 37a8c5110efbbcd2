import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, openPage, pixref, scratchFolder } from "./browser.js";

const browser = await launch();
const folder = scratchFolder();

/**
 * @param {string} name
 * @param {string} body
 */
function writeShader(name, body) {
  const head = "#version 330\nuniform sampler2D tex; in vec2 uv; out vec4 o;\n";
  writeFileSync(join(folder, name), `${head}void main() { vec4 c = texture(tex, uv); ${body} }\n`);
}

const HOSTILE = `<img src=x onerror="throw 1"></script>{{cases}} & 'é' ]]>`;
writeShader("right.frag", "o = vec4(1 - c.rgb, c.a);");
writeShader("broken.frag", "o = typo;");
// In a picture 32 high, row 21 from the bottom is row 10 from the top.
writeShader("flat.frag", "o = vec4(0.25, 0.5, 0.75, 1);");
writeShader("spot.frag", "o = vec4(0.25, gl_FragCoord.xy == vec2(40.5, 21.5) ? 2 : 0.5, 0.75, 1);");
writeShader("swapped.frag", "o = vec4(0.75, 0.5, 0.25, 1);");
writeFileSync(
  join(folder, "pixref.toml"),
  `version = 1
   defaults = { size = "64x32", inputs = "@noise" }
   case = [
     { name = "right", shader = "right.frag", against = "invert" },
     { name = ${JSON.stringify(HOSTILE)}, shader = "broken.frag", against = "invert" },
     { name = "spot", shader = "spot.frag", same_as = "flat.frag" },
     { name = "swapped", shader = "swapped.frag", same_as = "flat.frag" },
   ]`,
);
const run = pixref(folder, "test", "--report", "my report", "--junit", "out/results.xml");
assert.equal(run.status, 2, run.stdout + run.stderr);
const report = join(folder, "my report/index.html");

/**
 * The colour in the middle of a panel's height, at a share of its width.
 * @param {import("playwright-core").Locator} scope
 * @param {string} view
 */
function colourOf(scope, view, share = 0.25) {
  return scope.locator(`[data-view="${view}"] canvas`).evaluate((element, at) => {
    const canvas = /** @type {HTMLCanvasElement} */ (element);
    const pixel = canvas.getContext("2d")?.getImageData(canvas.width * at, canvas.height / 2, 1, 1);
    return [...(pixel?.data ?? [])].slice(0, 3).join();
  }, share);
}

test("failures come first, with their cause and command, and names stay text", async () => {
  const { page, problems } = await openPage(browser, report);
  assert.deepEqual(await page.locator("summary b").allTextContents(), ["spot", "swapped", HOSTILE, "right"]);
  assert.equal(await page.locator("h1").textContent(), "1 of 4 passed");
  assert.match((await page.locator(".headline").nth(1).textContent()) ?? "", /order BGR/i);
  assert.equal(await page.locator("code").first().textContent(), "pixref test pixref.toml --case spot");
  await page.locator(".viewer").waitFor();
  assert.deepEqual(problems, []);
});

test("it shows exact values, and zooms to the worst pixel", async () => {
  const { page, problems } = await openPage(browser, report);
  const spot = page.locator("details").first();
  const actual = spot.locator("tr", { hasText: "Actual" }).locator("td");
  assert.equal(await spot.locator("caption").textContent(), "Pixel (40, 10)");
  assert.deepEqual(await actual.allTextContents(), ["0.25", "2", "0.75", "1"]);
  assert.deepEqual(await spot.locator("td.outside").allTextContents(), ["2"]);
  assert.match((await spot.locator('[data-view="error"] figcaption').textContent()) ?? "", /1 pixel,/);

  await spot.getByText("Worst pixel").click();
  assert.equal(await colourOf(spot, "actual", 0.5), "64,255,191");
  assert.equal(await colourOf(spot, "expected", 0.5), "64,128,191");
  assert.equal(await colourOf(spot, "error", 0.5), "255,240,40");

  const canvas = spot.locator('[data-view="actual"] canvas');
  const box = await canvas.boundingBox();
  assert.ok(box);
  await canvas.hover({ position: { x: box.width / 2 - 24, y: box.height / 2 } });
  assert.equal(await spot.locator("caption").textContent(), "Pixel (39, 10)");
  assert.deepEqual(await actual.allTextContents(), ["0.25", "0.5", "0.75", "1"]);
  await canvas.press("ArrowDown");
  assert.equal(await spot.locator("caption").textContent(), "Pixel (39, 11)");
  assert.deepEqual(problems, []);
});

test("it swipes, blinks and shows one channel", async () => {
  const { page } = await openPage(browser, report);
  const swapped = page.locator("details").nth(1);
  await swapped.locator("summary").click();
  await swapped.getByText("Swipe").click();
  assert.equal(await colourOf(swapped, "both", 0.25), "64,128,191");
  assert.equal(await colourOf(swapped, "both", 0.75), "191,128,64");
  await swapped.getByLabel("Swipe position").fill("90");
  assert.equal(await colourOf(swapped, "both", 0.75), "64,128,191");

  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await swapped.getByText("Blink").dispatchEvent("click");
  assert.equal(await colourOf(swapped, "both"), "64,128,191");
  await page.clock.runFor(600);
  assert.equal(await colourOf(swapped, "both"), "191,128,64");
  await swapped.getByLabel("Channel").selectOption("Blue", { force: true });
  assert.equal(await colourOf(swapped, "both"), "64,64,64");
});

test("the JUnit file is well-formed, and nothing unjudged counts as passed", async () => {
  const { page } = await openPage(browser, report);
  const found = await page.evaluate(
    (text) => {
      const xml = new DOMParser().parseFromString(text, "application/xml");
      const totals = ["tests", "failures", "errors"].map((name) => xml.documentElement.getAttribute(name));
      const cases = [...xml.querySelectorAll("testcase")];
      return [totals, ...cases.map((one) => [one.getAttribute("name"), one.firstElementChild?.tagName])];
    },
    readFileSync(join(folder, "out/results.xml"), "utf8"),
  );
  assert.deepEqual(found, [
    ["4", "2", "1"],
    ["right", "system-out"],
    [HOSTILE, "error"],
    ["spot", "failure"],
    ["swapped", "failure"],
  ]);
});

test("1,000 cases filter, and load only the pictures that are opened", async () => {
  for (const effect of ["invert", "sepia"]) {
    assert.equal(pixref(folder, "render", effect, "@noise", "--size", "8x8", "-o", `${effect}.png`).status, 0);
  }
  const [same, other] = ["invert.png", "sepia.png"].map((name) => readFileSync(join(folder, name)));
  for (const side of ["a", "b"]) {
    mkdirSync(join(folder, side));
    for (let i = 0; i < 1000; i++) {
      writeFileSync(join(folder, side, `${i}.png`), side === "b" && i % 100 === 7 ? other : same);
    }
  }
  // A name that is not UTF-8.
  writeFileSync(Buffer.concat([Buffer.from(join(folder, "a/")), Buffer.from("\xe9.png", "latin1")]), same);
  assert.equal(pixref(folder, "diff", "a", "b", "--report", "many").status, 1);

  const { page, problems } = await openPage(browser, join(folder, "many/index.html"));
  const shown = page.locator("details:not([hidden]) summary b");
  assert.equal(await shown.count(), 1001);
  await page.locator(".viewer").waitFor();
  assert.equal(await page.locator(".viewer").count(), 1);
  await page.getByLabel("990 pass").uncheck();
  assert.equal(await shown.count(), 11);
  assert.equal(await shown.last().textContent(), "?.png");
  await page.getByRole("searchbox").fill("907");
  assert.deepEqual(await shown.allTextContents(), ["907.png"]);
  assert.deepEqual(problems, []);

  rmSync(join(folder, "many/pixref-pictures"), { recursive: true });
  await shown.click();
  await page.getByText("keep the report's folder whole").waitFor();
});
