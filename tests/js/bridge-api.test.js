import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { GM, SCREEN } from "../../vtt_module/ui/core/viewers.js";
import { BridgeApi, isRelayable } from "../../vtt_module/ui/net/bridge-api.js";
import { parseLink } from "../../vtt_module/ui/net/http.js";

async function pathOf(call) {
  let seen;
  await call(new BridgeApi(async (method, path) => (seen = `${method} ${path}`)));
  return seen;
}

test("the shared screen is named in a query, and the GM is not", async () => {
  assert.equal(await pathOf((api) => api.encounter("e", GM).view()), "GET /api/encounters/e");
  assert.equal(await pathOf((api) => api.encounter("e", SCREEN).view()), "GET /api/encounters/e?as=");
  assert.equal(
    await pathOf((api) => api.encounter("e", "A&B").journal(7)),
    "GET /api/encounters/e/journal?before=7&as=A%26B",
  );
});

test("a name stays one part of a path", async () => {
  const path = await pathOf((api) => api.saveToLibrary("template", "Us/them?", {}));
  assert.equal(path, "PUT /api/library/template/Us%2Fthem%3F");
});

test("a relay forwards a panel's routes and no others", () => {
  for (const path of ["/api/games", "/api/encounters/e/journal", "/api/library/template/Our%20party"]) {
    assert.ok(isRelayable(path), path);
  }
  for (const path of ["/api/keys", "/api/tables", "/api/encounters/../keys"])
    assert.ok(!isRelayable(path), path);
});

test("a pasted link gives its address and key, and other text gives nothing", () => {
  const { address, key, table } = parseLink(" https://example.test/turnline/#key=abc&table=t\n");
  assert.deepEqual([address, key, table], ["https://example.test/turnline", "abc", "t"]);
  for (const text of ["", "abc", "http://example.test/", "ftp://example.test/#key=abc"]) {
    assert.equal(parseLink(text), null);
  }
});

test("only the bridge client spells out a path", () => {
  const root = new URL("../../vtt_module/", import.meta.url);
  const scripts = readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".js"));
  const spelling = scripts.filter((name) => readFileSync(new URL(name, root), "utf8").includes("/api/"));
  assert.deepEqual(
    spelling.map((name) => name.replace("\\", "/")),
    ["ui/net/bridge-api.js"],
  );
});

test("a template whose name a browser would take for a folder is refused, and not sent", async () => {
  const sent = [];
  const api = new BridgeApi(async (_method, path) => sent.push(path));
  await assert.rejects(api.saveToLibrary("template", "..", {}), { code: "invalid" });
  await api.saveToLibrary("template", "...", {});
  assert.deepEqual(sent, ["/api/library/template/..."]);
});
