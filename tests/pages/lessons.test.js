import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, openPage, pixref, scratchFolder } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

const folder = scratchFolder();
const written = pixref(folder, "explain", "--all", "-o", ".");
assert.equal(written.status, 0, written.stderr);
const files = readdirSync(folder);
const browser = await launch();
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/**
 * Uses every control, and lists what goes wrong: a frame that does not show, a picture that does
 * not load, or anything that makes the page scroll sideways. It runs in the page.
 * @param {number} width
 */
async function exercise(width) {
  const faults = [];
  const checkWidth = (/** @type {string} */ where) => {
    if (document.documentElement.scrollWidth > width) faults.push(`too wide at ${where}`);
  };
  for (const details of document.querySelectorAll("details")) details.open = true;
  for (const widget of document.querySelectorAll(".tabs, .slider")) {
    const frames = [...widget.querySelectorAll(":scope > .frame")];
    const buttons = widget.querySelector(".controls")?.querySelectorAll("button") ?? [];
    const input = widget.querySelector(".controls")?.querySelector("input");
    // A slider may be on a sheet that is not showing.
    const sheet = widget.closest(".frame");
    if (sheet?.parentElement) {
      const place = [...sheet.parentElement.children].indexOf(sheet) - 1;
      sheet.parentElement.querySelectorAll("button")[place].click();
    }
    for (const [index, frame] of frames.entries()) {
      if (input) {
        input.valueAsNumber = index;
        input.dispatchEvent(new Event("input"));
      } else {
        buttons[index].click();
      }
      const where = frame.getAttribute("data-label") ?? `sheet ${index}`;
      const showing = frames.filter((other) => other.checkVisibility());
      if (showing.length !== 1 || showing[0] !== frame) faults.push(`${where} does not show`);
      if (index === 0 || index === frames.length - 1) checkWidth(where);
    }
  }
  checkWidth("the end");
  for (const image of document.images) {
    if (!image.complete) await image.decode();
    if (image.naturalWidth === 0) faults.push(`${image.alt} did not load`);
  }
  return faults;
}

for (const file of files) {
  test(`${file} works on a phone, with no error and no request`, async () => {
    const { page, problems } = await openPage(browser, join(folder, file), PHONE);
    assert.deepEqual(await page.evaluate(exercise, PHONE.viewport.width), []);
    const addresses = await page.evaluate(() =>
      [...document.querySelectorAll("[src], [href]")]
        .map((element) => element.getAttribute("src") ?? element.getAttribute("href") ?? "")
        .filter((address) => !address.startsWith("data:"))
        .filter((address) => !(address.startsWith("#") && document.querySelector(address))),
    );
    for (const address of addresses) assert.ok(files.includes(address), address);
    assert.equal(await page.evaluate(() => performance.getEntriesByType("resource").length), 0);
    assert.deepEqual(problems, []);
    await page.close();
  });
}

/**
 * Presses Tab until the focus is on an element that matches.
 * @param {Page} page
 * @param {string} selector
 */
async function tabTo(page, selector) {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press("Tab");
    if (await page.evaluate((wanted) => document.activeElement?.matches(wanted), selector)) return;
  }
  assert.fail(`Tab never reaches ${selector}`);
}

test("a lesson can be used by keyboard alone", async () => {
  const { page, problems } = await openPage(browser, join(folder, "gaussian-blur.html"));
  const clip = () => page.locator(".before").evaluate((layer) => getComputedStyle(layer).clipPath);
  const halved = await clip();
  await tabTo(page, ".swipe input");
  await page.keyboard.press("End");
  assert.notEqual(await clip(), halved);

  await tabTo(page, '.stepper .tabs > .controls > [aria-pressed="false"]');
  await page.keyboard.press("Enter");
  const trace = page.locator(".stepper .trace:visible");
  const before = await trace.innerText();
  assert.match(before, /fetch horizontal/);
  await tabTo(page, ".stepper input");
  await page.keyboard.press("ArrowRight");
  assert.notEqual(await trace.innerText(), before);

  await tabTo(page, "summary");
  await page.keyboard.press("Enter");
  assert.ok(await page.getByText("highest allowed").isVisible());

  const sigma = page.locator(".slider", { has: page.getByLabel("sigma", { exact: true }) });
  const picture = () => sigma.locator("img:visible").getAttribute("src");
  const first = await picture();
  await tabTo(page, 'input[aria-label="sigma"]');
  await page.keyboard.press("ArrowRight");
  assert.equal(await sigma.locator("output").innerText(), "3");
  assert.notEqual(await picture(), first);
  assert.deepEqual(problems, []);
});

test("Play moves the mesh until Pause is pressed", async () => {
  const { page } = await openPage(browser, join(folder, "vertex-snap.html"));
  await page.clock.install();
  const button = page.getByRole("button", { name: "Play rotation" });
  const slider = page.getByRole("slider", { name: "rotation" });
  await button.click();
  await page.clock.runFor(500);
  await button.click();
  const paused = await slider.inputValue();
  assert.notEqual(paused, "0");
  await page.clock.runFor(500);
  assert.equal(await slider.inputValue(), paused);
});

test("the index leads into the course, and each lesson to the next", async () => {
  const { page } = await openPage(browser, join(folder, "index.html"));
  assert.equal(await page.locator(".cards a").count(), files.length - 1);
  await page.locator(".cards a").first().click();
  await page.locator("a.next").first().click();
  await page.waitForURL(/invert\.html$/);
  await page.locator("a.up").first().click();
  await page.waitForURL(/index\.html$/);
});
