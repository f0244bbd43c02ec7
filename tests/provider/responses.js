import { cited, demand, pieces } from "./common.js";

/** What the model reads: the stored history, and then the request's own items. */
function context({ memory }, { input, previous_response_id, conversation }) {
  demand(!previous_response_id || memory.has(previous_response_id), "there is no such previous response");
  const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
  const resolved = items.map((item) => (item.type === "item_reference" ? memory.get(item.id)?.item : item));
  demand(resolved.every(Boolean), "an item is not found");
  return [...(memory.get(previous_response_id ?? conversation?.id ?? conversation) ?? []), ...resolved];
}

function itemOf(part, name, isLast) {
  if (part.reasoning)
    return {
      id: `rs_${name}`,
      type: "reasoning",
      summary: [{ type: "summary_text", text: part.reasoning }],
      encrypted_content: `sealed${name}`,
    };
  if (part.call === "shell")
    return { id: `sh_${name}`, type: "shell_call", status: "completed", call_id: `call_${name}`, action: part.args };
  if (part.call)
    return {
      id: `fc_${name}`,
      type: "function_call",
      status: "completed",
      call_id: `call_${name}`,
      name: part.call,
      arguments: JSON.stringify(part.args),
    };
  const annotations = part.cite ? [{ type: "url_citation", ...cited(part) }] : [];
  return {
    id: `msg_${name}`,
    type: "message",
    status: "completed",
    role: "assistant",
    phase: isLast ? "final_answer" : "commentary",
    content: [{ type: "output_text", text: part.text, annotations, logprobs: [] }],
  };
}

function* itemEvents(item, output_index) {
  const place = { item_id: item.id, output_index };
  const added = (empty) => ["output_item.added", { output_index, item: { ...item, ...empty } }];
  if (item.type === "message") {
    const [[part], at] = [item.content, { ...place, content_index: 0 }];
    yield added({ status: "in_progress", content: [] });
    yield ["content_part.added", { ...at, part: { ...part, text: "", annotations: [] } }];
    for (const delta of pieces(part.text)) yield ["output_text.delta", { ...at, delta, logprobs: [] }];
    for (const annotation of part.annotations)
      yield ["output_text.annotation.added", { ...at, annotation_index: 0, annotation }];
    yield ["output_text.done", { ...at, text: part.text, logprobs: [] }];
    yield ["content_part.done", { ...at, part }];
  } else if (item.type === "reasoning") {
    const [[part], at] = [item.summary, { ...place, summary_index: 0 }];
    yield added({ summary: [] });
    yield ["reasoning_summary_part.added", { ...at, part: { ...part, text: "" } }];
    for (const delta of pieces(part.text)) yield ["reasoning_summary_text.delta", { ...at, delta }];
    yield ["reasoning_summary_text.done", { ...at, text: part.text }];
    yield ["reasoning_summary_part.done", { ...at, part }];
  } else if (item.type === "function_call") {
    yield added({ status: "in_progress", arguments: "" });
    for (const delta of pieces(item.arguments)) yield ["function_call_arguments.delta", { ...place, delta }];
    yield ["function_call_arguments.done", { ...place, name: item.name, arguments: item.arguments }];
  } else yield added({});
  yield ["output_item.done", { output_index, item }];
}

export const responses = {
  validate(script, request) {
    const items = context(script, request);
    const ids = items.map(({ id }) => id).filter(Boolean);
    demand(new Set(ids).size === ids.length, "an item is there twice");
    const has = (type, id) => items.some((item) => item.type === type && item.call_id === id);
    for (const [index, { id, type = "", call_id }] of items.entries()) {
      const { next, reasoning } = script.memory.get(id) ?? {};
      // A call may come back by its call_id alone.
      const following = items[index + 1]?.id ?? items[index + 1]?.call_id?.replace("call", "fc");
      demand(type !== "reasoning" || next === following, `${id} came without its required following item`);
      demand(!reasoning || reasoning === items[index - 1]?.id, `${id} came without its required reasoning item`);
      demand(!type.endsWith("_call") || has(`${type}_output`, call_id), `no tool output is found for ${call_id}`);
      demand(!type.endsWith("_output") || has(type.slice(0, -7), call_id), `no tool call is found for ${call_id}`);
    }
  },

  whole(script, request, parts, number) {
    const output = parts.map((part, index) => itemOf(part, `${number}_${index}`, index === parts.length - 1));
    for (const [index, item] of output.entries()) {
      const before = output[index - 1];
      script.memory.set(item.id, {
        item,
        next: output[index + 1]?.id,
        reasoning: before?.type === "reasoning" && before.id,
      });
    }
    const [id, { conversation }] = [`resp_${number}`, request];
    script.memory.set(conversation?.id ?? conversation ?? id, [...context(script, request), ...output]);
    return {
      id,
      object: "response",
      created_at: 1,
      status: "completed",
      error: null,
      incomplete_details: null,
      instructions: request.instructions ?? null,
      model: request.model,
      output,
      parallel_tool_calls: true,
      tool_choice: "auto",
      tools: [],
      usage: {
        input_tokens: 10,
        input_tokens_details: { cached_tokens: 0, cache_write_tokens: 0 },
        output_tokens: 1,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: 11,
      },
    };
  },

  events(whole) {
    const response = { ...whole, status: "in_progress", output: [], usage: null };
    const events = [
      ["created", { response }],
      ["in_progress", { response }],
      ...whole.output.flatMap((item, index) => [...itemEvents(item, index)]),
      ["completed", { response: whole }],
    ];
    return events.map(([name, fields], sequence_number) => ({ type: `response.${name}`, sequence_number, ...fields }));
  },
};
