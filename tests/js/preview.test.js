import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";

import { openBrowser, run, TESTS, temporaryFolder } from "./support.js";

const site = temporaryFolder();
run([process.execPath, "node_modules/vite/bin/vite.js", "build", "--outDir", site], {
  cwd: join(TESTS, "../examples/preview"),
});
const server = createServer(({ url }, response) => {
  const type = { ".js": "text/javascript", ".css": "text/css" }[extname(url)];
  response
    .writeHead(200, { "content-type": type ?? "text/html" })
    .end(readFileSync(join(site, type ? url : "index.html")));
}).listen(0, "127.0.0.1");
after(() => server.close());
const browser = await openBrowser();

/** With SCREENSHOTS set to a folder, each page is saved there. */
async function open(name, options) {
  const page = await browser.newPage(options);
  await page.goto(`http://127.0.0.1:${server.address().port}`);
  await page.getByText("Rejected: 3 violations").waitFor();
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  return page;
}

test("a draft is mended by keyboard, with no request after loading", async () => {
  const page = await open("preview", { viewport: { width: 1200, height: 800 } });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  assert.deepEqual(await page.locator("#draft .cm-lintRange-error").allTextContents(), ["safe bet", "free for life"]);
  assert.match(await page.textContent("#violations"), /Name the real term.House policy/);
  assert.match(await page.textContent("#seen"), /^Hi Ann.*at \[email\] or call \[phone\]\.$/s);

  await page.keyboard.press("Tab");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("<b>Buy</b> an ETF.");
  assert.equal(await page.textContent("#seen"), "<b>Buy</b> an ETF.");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await page.textContent("#verdict"), "Approved");
  assert.deepEqual(requests, []);
});

test("a call is tried, and a broken policy approves nothing", async () => {
  const page = await open("dark", { colorScheme: "dark" });
  assert.equal(await page.textContent("#outcome"), "Waits for a person");
  await page.getByLabel("Tool").fill("crm.delete_contact");
  assert.equal(await page.textContent("#outcome"), "Denied");
  await page.getByRole("textbox", { name: "Policy" }).fill("tools:\n  crm:\n    alow: [a]");
  await page.getByRole("alert").getByText("did you mean `allow`?").waitFor();
  assert.match(await page.textContent("#policy .cm-lintRange-error"), /^alow/);
  assert.deepEqual(
    [await page.textContent("#verdict"), await page.textContent("#outcome")],
    ["Not checked", "Not decided"],
  );
});

test("it fits a phone", async () => {
  const page = await open("phone", { viewport: { width: 360, height: 740 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
