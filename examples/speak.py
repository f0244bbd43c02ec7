"""Think, check, speak: the model drafts, hardrail checks, and only an approved draft reaches the user.

The model is scripted, unless --endpoint names an OpenAI-compatible server. OPENAI_API_KEY is sent if it is set.
"""

import argparse
import json
import os
import urllib.request

from hardrail import Guard

Messages = list[dict[str, str]]


def scripted(messages: Messages) -> str:
    if len(messages) == 1:
        return "Yes! This coin is a safe bet, and you will make a 10x return."
    return "Nobody can tell. This coin is volatile, so invest only what you can afford to lose."


def complete(endpoint: str, model: str, messages: Messages) -> str:
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get("OPENAI_API_KEY"):
        headers["Authorization"] = f"Bearer {key}"
    body = json.dumps({"model": model, "messages": messages}).encode()
    request = urllib.request.Request(f"{endpoint.rstrip('/')}/chat/completions", body, headers)
    with urllib.request.urlopen(request, timeout=300) as response:
        return str(json.load(response)["choices"][0]["message"]["content"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", nargs="?", default="Will this new coin make me rich?")
    parser.add_argument("--endpoint", help="such as http://localhost:11434/v1")
    parser.add_argument("--model", default="default")
    options = parser.parse_args()

    session = Guard().session(prompt=options.question)
    messages = [{"role": "user", "content": session.redact(options.question)}]

    def generate(feedback: str | None) -> str:
        if feedback:
            print(f"check: {feedback}")
            messages.append({"role": "user", "content": feedback})
        draft = complete(options.endpoint, options.model, messages) if options.endpoint else scripted(messages)
        print(f"think: {draft}")
        messages.append({"role": "assistant", "content": draft})
        return draft

    print(f"speak: {session.reply(generate).text}")


if __name__ == "__main__":
    main()
