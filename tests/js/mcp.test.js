// The package's command, driven by both lines of the official client. The server behind the proxy is the Python tests'.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

import { COMMAND, TESTS, temporaryFolder } from "./support.js";

const CRM = [join(TESTS, "../.tools/tests/bin/python"), join(TESTS, "python/mcp_server.py")];
const PROXY = ["--policy", join(TESTS, "python/mcp_policy.yaml"), "mcp", "proxy", "--as", "crm", "--", ...CRM];
const clients = {
  "1.x": [OldClient, OldTransport, ElicitRequestSchema, {}],
  "2.x, stateless": [
    Client,
    StdioClientTransport,
    "elicitation/create",
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  ],
};

for (const [name, [Kind, Transport, elicitation, options]] of Object.entries(clients)) {
  async function connect(args, cwd) {
    const client = new Kind(
      { name: "test", version: "1" },
      { capabilities: { elicitation: { form: {} } }, ...options },
    );
    client.setRequestHandler(elicitation, () => ({ action: "accept", content: { approve: true } }));
    await client.connect(new Transport({ command: COMMAND[0], args: [COMMAND[1], ...args], cwd, stderr: "ignore" }));
    after(() => client.close());
    return client;
  }

  test(`the server, with client ${name}`, async () => {
    const client = await connect(["mcp"]);
    assert.equal((await client.listTools()).tools.length, 2);
    const { structuredContent } = await client.callTool({
      name: "check_compliance",
      arguments: { draft_text: "Hello." },
    });
    assert.deepEqual(structuredContent, { approved: true });
  });

  test(`the proxy, with client ${name}`, async () => {
    const folder = temporaryFolder();
    const client = await connect(PROXY, folder);
    assert.ok((await client.listTools()).tools.every((tool) => tool.name !== "delete_contact"));
    assert.deepEqual((await client.callTool({ name: "read_contact", arguments: { id: 1 } })).structuredContent, {
      id: 1,
      email: "[email_1]",
    });
    assert.equal((await client.callTool({ name: "delete_contact", arguments: { id: 1 } })).isError, true);
    await client.callTool({ name: "send_mail", arguments: { to: "[email_1]" } });
    assert.deepEqual(JSON.parse(readFileSync(join(folder, "calls.jsonl"), "utf8")), ["send_mail", "ann@acme.example"]);
  });
}
