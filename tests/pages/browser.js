// What the tests of the HTML pages share: the program, a scratch folder and Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/**
 * Runs build/pixref in `folder`.
 * @param {string} folder
 * @param {...string} words
 */
export function pixref(folder, ...words) {
  const program = join(import.meta.dirname, "../../build/pixref");
  const outcome = spawnSync(program, words, { cwd: folder, encoding: "utf8" });
  assert.ifError(outcome.error);
  return outcome;
}

/** A new folder, removed after the file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "pixref-test-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** The Chromium on PATH, closed after the file's tests. */
export async function launch() {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH");
  // Chromium's sandbox refuses to start as root.
  const chromiumSandbox = process.getuid?.() !== 0;
  const browser = await chromium.launch({ executablePath, chromiumSandbox });
  after(() => browser.close());
  return browser;
}

/**
 * Opens a file with the network off. `problems` gathers script errors and failed requests.
 * @param {import("playwright-core").Browser} browser
 * @param {string} file
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function openPage(browser, file, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("requestfailed", (request) => problems.push(`failed to load ${request.url()}`));
  page.on("console", (message) => {
    if (message.type() === "error") problems.push(message.text());
  });
  await page.goto(pathToFileURL(file).href);
  return { page, problems };
}
