// Each SDK on its real client, behind the interface that tests/python/drivers.py describes.
import Anthropic from "@anthropic-ai/sdk";
import * as six from "ai6";
import { createAnthropic as anthropicSix } from "ai6-anthropic";
import { createOpenAI as openaiSix } from "ai6-openai";
import * as seven from "ai7";
import { createAnthropic as anthropicSeven } from "ai7-anthropic";
import { createOpenAI as openaiSeven } from "ai7-openai";
import { guardedFetch, NotAllowed } from "hardrail";
import { guarded as guardedSettings } from "hardrail/ai-sdk";
import { guarded as guardedAnthropic } from "hardrail/anthropic";
import { guarded as guardedOpenAI } from "hardrail/openai";
import OpenAI from "openai";
import { z } from "zod";

globalThis.AI_SDK_LOG_WARNINGS = false;

export const FORMATS = ["chat", "responses", "messages"];
const SYSTEM = "Be brief.";

class Driver {
  ran = [];
  shown = [];
  pieces = [];
  state = [];

  /** With no session, it runs bare. */
  constructor(session, url, format = "responses", streams = false) {
    Object.assign(this, { session, url, format, streams });
    const tool = (name, shape, result) => [
      name,
      {
        inputSchema: z.object(shape),
        execute: (args) => this.ran.push([name, Object.values(args)[0]]) && result(args),
      },
    ];
    this.tools = Object.fromEntries([
      tool("read_contact", { id: z.number() }, () => ({ email: "bo@acme.example", phone: "5550142", salary: 91234 })),
      tool("delete_contact", { id: z.number() }, () => "Deleted."),
      tool("read_clock", { zone: z.string() }, ({ zone }) => ({ hour: 12, zone })),
      tool("send_mail", { to: z.email(), body: z.string() }, ({ to }) => `Sent to ${to}`),
    ]);
    const execute = ({ input }) => this.loop([{ role: "user", content: input }]);
    this.tools.ask_helper = { inputSchema: z.object({ input: z.string() }), execute };
  }

  run(prompt) {
    this.state.push({ role: "user", content: prompt });
    return this.resume();
  }

  async resume() {
    try {
      return await this.loop(this.state);
    } catch (error) {
      if (error instanceof NotAllowed || error.cause instanceof NotAllowed) return null;
      throw error;
    }
  }
}

export class Sdk extends Driver {
  async loop(history) {
    const [Client, guarded] = this.format === "messages" ? [Anthropic, guardedAnthropic] : [OpenAI, guardedOpenAI];
    const bare = new Client({ baseURL: this.url, apiKey: "none", maxRetries: 0 });
    for (;;) {
      const [text, calls, answer] = await this[this.format](this.session ? guarded(bare, this.session) : bare, history);
      if (!calls.length) return text;
      const results = [];
      for (const [id, name, args] of calls) results.push([id, JSON.stringify(await this.tools[name].execute(args))]);
      history.push(...answer(results));
    }
  }

  async request(resource, final, request) {
    let response;
    if (this.streams) {
      const stream = resource.stream(request);
      for (const name of ["text", "content"]) stream.on(name, (piece) => this.pieces.push(piece));
      stream.on("response.output_text.delta", ({ delta }) => this.pieces.push(delta));
      for await (const event of stream) this.shown.push(event);
      response = await stream[final]();
    } else response = await resource.create(request);
    this.shown.push(response);
    return response;
  }

  async chat(client, history) {
    const tools = Object.keys(this.tools).map((name) => ({ type: "function", function: { name } }));
    const request = { model: "gpt-6", messages: [{ role: "system", content: SYSTEM }, ...history], tools };
    const { content, tool_calls } = (await this.request(client.chat.completions, "finalChatCompletion", request))
      .choices[0].message;
    history.push({ role: "assistant", content, tool_calls });
    const calls = (tool_calls ?? []).map(({ id, function: { name, arguments: args } }) => [id, name, JSON.parse(args)]);
    return [content, calls, (all) => all.map(([tool_call_id, content]) => ({ role: "tool", tool_call_id, content }))];
  }

  async responses(client, history) {
    const tools = Object.keys(this.tools).map((name) => ({ type: "function", name }));
    const request = { model: "gpt-6", instructions: SYSTEM, input: history, tools };
    const { output } = await this.request(client.responses, "finalResponse", request);
    history.push(...output);
    const calls = output
      .filter(({ name }) => name)
      .map((call) => [call.call_id, call.name, JSON.parse(call.arguments)]);
    const text = output.flatMap(({ content }) => content ?? []).map(({ text }) => text);
    return [
      text.join(""),
      calls,
      (all) => all.map(([call_id, output]) => ({ type: "function_call_output", call_id, output })),
    ];
  }

  async messages(client, history) {
    const tools = Object.keys(this.tools).map((name) => ({ name, input_schema: { type: "object" } }));
    const request = { model: "claude-scripted", max_tokens: 99, system: SYSTEM, messages: history, tools };
    const { content } = await this.request(client.messages, "finalMessage", request);
    history.push({ role: "assistant", content });
    const calls = content.filter(({ name }) => name).map(({ id, name, input }) => [id, name, input]);
    const result = ([tool_use_id, content]) => ({ type: "tool_result", tool_use_id, content });
    return [
      content.map(({ text }) => text ?? "").join(""),
      calls,
      (all) => [{ role: "user", content: all.map(result) }],
    ];
  }
}

export class AiSeven extends Driver {
  ai = seven;
  providers = [openaiSeven, anthropicSeven];
  options = {};

  model(fetch) {
    const [openai, anthropic] = this.providers.map((create) => create({ baseURL: this.url, apiKey: "none", fetch }));
    return this.format === "messages" ? anthropic("claude-scripted") : openai[this.format]("gpt-6");
  }

  bare(more) {
    const stopWhen = this.ai.stepCountIs(9);
    return { model: this.model(), tools: this.tools, system: SYSTEM, stopWhen, maxRetries: 0, ...more };
  }

  settings(more) {
    return this.session ? guardedSettings(this.session, this.bare(more), this.options) : this.bare(more);
  }

  /** As a browser answers. */
  resume(approved) {
    const request = this.state.flatMap(({ content }) => content).findLast((part) => part.approvalId);
    const content = [{ type: "tool-approval-response", approvalId: request?.approvalId, approved }];
    if (request && approved !== undefined) this.state.push({ role: "tool", content });
    return super.resume();
  }

  async loop(messages) {
    const settings = this.settings({ messages: [...messages], onError() {} });
    const result = await (this.streams ? this.ai.streamText : this.ai.generateText)(settings);
    for await (const part of this.streams ? result.fullStream : []) {
      if (part.type === "error") throw part.error;
      // A step repeats the request that was sent.
      this.shown.push({ ...part, request: undefined });
      if (part.type === "text-delta") this.pieces.push(part.text);
    }
    messages.push(...((await result.responseMessages) ?? (await result.response).messages));
    const steps = await result.steps;
    this.shown.push(steps.map(({ content, response, providerMetadata }) => [content, response, providerMetadata]));
    return steps.at(-1).content.some(({ type }) => type === "tool-approval-request") ? null : steps.at(-1).text;
  }
}

export class AiSix extends AiSeven {
  ai = six;
  providers = [openaiSix, anthropicSix];
}

/** The AI SDK as any client that takes a `fetch`. */
export class Fetch extends AiSeven {
  settings(more) {
    return { ...this.bare(more), model: this.model(this.session && guardedFetch(this.session)) };
  }
}

export const DRIVERS = { Sdk, AiSix, AiSeven, Fetch };
