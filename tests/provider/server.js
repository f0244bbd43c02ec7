// A scripted model behind Chat Completions, Responses and Anthropic's Messages, on loopback. It prints its address.
//
// POST /scripts takes a list of responses and gives the script's path, under which the three APIs are served. GET on
// that path gives the bodies that it has received. A response is a text, a list of parts, or one of the faults below.
// A part is a text, {text, cite}, {reasoning}, {call, args}, or in Messages a {note} on why it stopped.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

import { chat } from "./chat.js";
import { Refusal } from "./common.js";
import { messages } from "./messages.js";
import { responses } from "./responses.js";

const FORMATS = { "chat/completions": chat, responses, messages };
const scripts = [];

function json(response, status, body) {
  response.writeHead(status, { "content-type": "application/json", "x-request-id": "req_1" });
  response.end(JSON.stringify(body, null, 2));
}

async function answer(script, format, request, response) {
  const number = ++script.answered;
  const step = script.steps[number - 1];
  if (step === undefined) throw new Refusal("the script has no more responses");
  if (step.status) return json(response, step.status, { error: { message: "scripted" } });
  const parts = [step.cut ?? step].flat().map((part) => (typeof part === "string" ? { text: part } : part));
  const whole = format.whole(script, request, parts, number);
  if (!request.stream) return json(response, 200, whole);
  response.writeHead(200, { "content-type": "text/event-stream" });
  const events = [...format.events(whole, request)];
  for (const event of step.cut ? events.slice(0, -4) : events) {
    const data = typeof event === "string" ? event : JSON.stringify(event);
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
  }
  response.end();
}

const server = createServer(async (incoming, response) => {
  const body = await text(incoming);
  // A test's client may outlive its event loop.
  response.shouldKeepAlive = false;
  const [, name, path] = /^\/(\w+)(?:\/v1)?\/?([^?]*)/.exec(incoming.url);
  if (name === "scripts") {
    const script = { steps: JSON.parse(body), answered: 0, received: [], memory: new Map() };
    return json(response, 200, `/${scripts.push(script) - 1}`);
  }
  const script = scripts[name];
  if (!path) return json(response, 200, script.received);
  script.received.push(body);
  const format = FORMATS[path];
  if (!format) return json(response, 200, { object: "list", data: [], input_tokens: 1 });
  try {
    const request = JSON.parse(body);
    format.validate(script, request);
    await answer(script, format, request, response);
  } catch (error) {
    const message = error instanceof Refusal ? error.message : error.stack;
    json(response, 400, { type: "error", error: { type: "invalid_request_error", message } });
  }
});

server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
// It ends with whoever started it.
process.stdin.on("end", () => process.exit()).resume();
