import { createHash } from "node:crypto";

import { demand, pieces, SOURCE } from "./common.js";

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));

/** Neighbours with one role are one turn. */
function turnsOf(messages) {
  const turns = [];
  for (const { role, content } of messages) {
    if (turns.at(-1)?.role !== role) turns.push({ role, blocks: [] });
    turns.at(-1).blocks.push(...blocksOf(content));
  }
  return turns;
}

const essence = ({ type, text, thinking, id, input, tool_use_id, content }) => [
  [type, text, thinking, id, input, tool_use_id],
  blocksOf(content).map(essence),
];

/** Binds thinking to its words, and to the system prompt, the tools and the messages before it. */
function sign({ system, tools }, turns, thinking) {
  // Left out, so that a guarded conversation has the signatures of a bare one.
  const own = tools?.filter(({ name }) => name !== "check_compliance");
  const prefix = [
    blocksOf(system).map(essence),
    own?.length ? own : [],
    turns.map(({ blocks }) => blocks.map(essence)),
  ];
  return createHash("sha256")
    .update(JSON.stringify([prefix, thinking]))
    .digest("base64");
}

const idsOf = (turn, type) =>
  (turn?.blocks ?? []).filter((block) => block.type === type).map((block) => block.id ?? block.tool_use_id);

/** The request, with what its thread holds. */
function completed(memory, request) {
  const held = memory.get(request.thread?.previous_message_id);
  return { ...held, ...request, messages: [...(held?.messages ?? []), ...request.messages] };
}

export const messages = {
  validate({ memory }, given) {
    const request = completed(memory, given);
    const turns = turnsOf(request.messages);
    demand(turns[0].role === "user", "the first message must be the user's");
    demand(
      request.messages.every(({ content }) => content.length),
      "a message must have content",
    );
    for (const [index, turn] of turns.entries()) {
      const [calls, results] = [idsOf(turn, "tool_use"), idsOf(turns[index + 1], "tool_result")];
      demand(calls.toSorted().join() === results.toSorted().join(), `the calls ${calls} have the results ${results}`);
      const hadThinking = calls.some((id) => memory.get(id));
      demand(!hadThinking || turn.blocks[0].type === "thinking", "a turn with tool_use must keep its thinking");
      for (const block of turn.blocks) {
        demand(block.type !== "text" || block.text, "a text block must not be empty");
        const isSigned = () => block.signature === sign(request, turns.slice(0, index), block.thinking);
        demand(block.type !== "thinking" || isSigned(), "thinking is changed, or bound to a different conversation");
      }
    }
  },

  whole({ memory }, given, parts, number) {
    const request = completed(memory, given);
    const note = parts.find(({ note }) => note)?.note;
    const content = parts
      .filter(({ note }) => !note)
      .map(({ text, cite, reasoning, call, args }, index) => {
        if (reasoning)
          return {
            type: "thinking",
            thinking: reasoning,
            signature: sign(request, turnsOf(request.messages), reasoning),
          };
        const id = `toolu_${number}_${index}`;
        memory.set(id, parts[0].reasoning);
        if (call) return { type: "tool_use", id, name: call, input: args };
        const citation = { type: "web_search_result_location", cited_text: cite, encrypted_index: "sealed", ...SOURCE };
        return { type: "text", text, ...(cite && { citations: [citation] }) };
      });
    memory.set(`msg_${number}`, { ...request, messages: [...request.messages, { role: "assistant", content }] });
    return {
      id: `msg_${number}`,
      type: "message",
      role: "assistant",
      model: request.model,
      content,
      stop_reason: parts.some(({ call }) => call) ? "tool_use" : "end_turn",
      stop_sequence: null,
      stop_details: note ? { type: "refusal", explanation: note } : null,
      usage: { input_tokens: 10, output_tokens: 1 },
    };
  },

  *events({ content, stop_reason, stop_details, ...envelope }) {
    yield { type: "message_start", message: { ...envelope, content: [], stop_reason: null } };
    yield { type: "ping" };
    for (const [index, block] of content.entries()) {
      const delta = (name, key, value) => ({ type: "content_block_delta", index, delta: { type: name, [key]: value } });
      const empty = { text: { text: "" }, thinking: { thinking: "", signature: "" }, tool_use: { input: {} } };
      const start = { ...block, ...empty[block.type], ...(block.citations && { citations: [] }) };
      yield { type: "content_block_start", index, content_block: start };
      for (const citation of block.citations ?? []) yield delta("citations_delta", "citation", citation);
      for (const piece of pieces(block.text ?? "")) yield delta("text_delta", "text", piece);
      for (const piece of pieces(block.thinking ?? "")) yield delta("thinking_delta", "thinking", piece);
      if (block.signature) yield delta("signature_delta", "signature", block.signature);
      for (const piece of pieces(JSON.stringify(block.input) ?? ""))
        yield delta("input_json_delta", "partial_json", piece);
      yield { type: "content_block_stop", index };
    }
    yield {
      type: "message_delta",
      delta: { stop_reason, stop_details, stop_sequence: null },
      usage: { output_tokens: 1 },
    };
    yield { type: "message_stop" };
  },
};
