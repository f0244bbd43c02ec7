import { cited, demand, pieces } from "./common.js";

export const chat = {
  validate(_, { messages }) {
    let open = [];
    for (const message of [...messages, { role: "end", content: "" }]) {
      if (message.role === "tool") {
        demand(open.includes(message.tool_call_id), "a tool message must answer a preceding message with tool_calls");
        open = open.filter((id) => id !== message.tool_call_id);
        continue;
      }
      demand(!open.length, `the tool calls ${open} have no answer`);
      demand(message.tool_calls?.length !== 0, "tool_calls must not be empty");
      demand(message.tool_calls || message.content != null, "a message needs content");
      open = message.tool_calls?.map(({ id }) => id) ?? [];
    }
  },

  whole(_, { model }, parts, number) {
    const texts = parts.filter((part) => part.text !== undefined);
    const content = texts.map(({ text }) => text).join("");
    const cites = texts.filter(({ cite }) => cite);
    const calls = parts
      .filter(({ call }) => call)
      .map(({ call, args }, index) => ({
        id: `call_${number}_${index}`,
        type: "function",
        function: { name: call, arguments: JSON.stringify(args) },
      }));
    const message = {
      role: "assistant",
      content: content || null,
      refusal: null,
      annotations: cites.map(({ cite }) => ({ type: "url_citation", url_citation: cited({ text: content, cite }) })),
      reasoning_content: parts.find(({ reasoning }) => reasoning)?.reasoning,
      tool_calls: calls.length ? calls : undefined,
    };
    return {
      id: `chatcmpl-${number}`,
      object: "chat.completion",
      created: 1,
      model,
      choices: [{ index: 0, message, logprobs: null, finish_reason: calls.length ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 },
    };
  },

  *events({ choices: [{ message, finish_reason }], usage, ...envelope }, request) {
    const head = { ...envelope, object: "chat.completion.chunk" };
    const chunk = (delta, finish_reason = null) => ({ ...head, choices: [{ index: 0, delta, finish_reason }] });
    yield chunk({ role: "assistant", content: "", refusal: null });
    for (const piece of pieces(message.reasoning_content ?? "")) yield chunk({ reasoning_content: piece });
    for (const content of pieces(message.content ?? "")) yield chunk({ content });
    if (message.annotations.length) yield chunk({ annotations: message.annotations });
    for (const [index, call] of (message.tool_calls ?? []).entries()) {
      yield chunk({ tool_calls: [{ index, ...call, function: { ...call.function, arguments: "" } }] });
      for (const piece of pieces(call.function.arguments))
        yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
    yield chunk({}, finish_reason);
    if (request.stream_options?.include_usage) yield { ...head, choices: [], usage };
    yield "[DONE]";
  },
};
