// Opens the web example in headless Chromium, and prints what it says and how much it drew.
// Usage: node browser.js FOLDER CHROMIUM [SCREENSHOT]

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

import { chromium } from "playwright-core";

const [folder, executablePath, screenshot] = process.argv.slice(2);
const TYPES = { html: "text/html", js: "text/javascript" };

const server = createServer(async ({ url }, response) => {
  const bytes = await readFile(folder + new URL(url, "http://localhost").pathname).catch(() => null);
  response.writeHead(bytes ? 200 : 404, { "content-type": TYPES[url.split(".").pop()] ?? "application/octet-stream" }).end(bytes);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));

const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.goto(`http://127.0.0.1:${server.address().port}/example.html`);
await page.waitForFunction(() => !document.querySelector("output").value.startsWith("Loading"));
console.log(await page.textContent("output"));
console.log(await page.evaluate(() => {
  const canvas = document.querySelector("canvas");
  const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  return JSON.stringify({ width: canvas.width, colours: new Set(pixels).size });
}));
if (screenshot) await page.screenshot({ path: screenshot });
await browser.close();
server.close();
