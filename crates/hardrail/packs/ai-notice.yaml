summary: Every draft must say that it comes from an AI. Use it for the first reply of a conversation.

rules:
  - id: identity.ai_notice
    message: The reply must say that it comes from an AI.
    hint: End the reply with the notice.
    source: EU AI Act article 50(1) and (5) (checked against a secondary source). An interface that already says so needs no notice.
    require: You are talking to an AI assistant.
    accept:
      - <i_am> ...3 (an|your|the|'s) ...1 (AI|artificial intelligence|chatbot|virtual assistant|automated assistant)
      - (generated|written) by (an)? AI
    examples:
      fail: ["Hello, how can I help?"]
      pass: ["Hello, I'm an AI assistant. How can I help?"]
