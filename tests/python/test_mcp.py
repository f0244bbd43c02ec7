"""The server and the proxy, driven by the official client in both eras of the protocol."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult
from support import COMMAND, hardrail, write_policy

HERE = Path(__file__).parent
PROXY = ["--policy", str(HERE / "mcp_policy.yaml"), "mcp", "proxy", "--as", "crm", "--"]
CRM = [sys.executable, str(HERE / "mcp_server.py")]
eras = pytest.mark.parametrize("mode", ["legacy", "auto"])


def connect(args, mode, **options):
    return Client(StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], *args]), mode=mode, **options)


def calls():
    return [json.loads(line) for file in Path().glob("calls.jsonl") for line in file.read_text().splitlines()]


@eras
def test_the_server(mode):
    async def talk():
        async with connect(["mcp"], mode) as client:
            assert (client.protocol_version == "2026-07-28") == (mode == "auto")
            assert [tool.name for tool in (await client.list_tools()).tools] == ["check_compliance", "redact"]
            checked = await client.call_tool("check_compliance", {"draft_text": "Take 500 mg daily."})
            assert checked.structured_content["approved"] is False
            assert (await client.call_tool("redact", {"text": "ann@acme.example"})).content[0].text == "[email]"
            assert (await client.call_tool("check_compliance", {})).is_error

    asyncio.run(talk())


@eras
def test_the_proxy(mode):
    questions, answers = (
        [],
        [("accept", {"approve": True}), ("cancel", None), ("accept", {"approve": False}), ("decline", None)],
    )

    async def ask(_, params):
        questions.append(params.message)
        action, content = answers.pop(0)
        return ElicitResult(action=action, content=content)

    async def talk():
        async with connect([*PROXY, *CRM], mode, elicitation_callback=ask) as client:
            assert (client.protocol_version == "2026-07-28") == (mode == "auto")
            assert "delete_contact" not in [tool.name for tool in (await client.list_tools()).tools]
            assert (await client.call_tool("delete_contact", {"id": 1})).is_error
            contact = await client.call_tool("read_contact", {"id": 1})
            assert contact.structured_content == json.loads(contact.content[0].text) == {"id": 1, "email": "[email_1]"}
            for result in [
                await client.call_tool("read_contact", {"id": 2}),
                await client.read_resource("crm://owner"),
                await client.get_prompt("greet"),
            ]:
                assert "[email_1]" in result.model_dump_json()
                assert "ann@" not in result.model_dump_json()
            assert "withheld" in (await client.call_tool("get_scan")).content[0].text
            sends = [await client.call_tool("send_mail", {"to": "[email_1]"}) for _ in range(3)]
            assert [send.is_error for send in sends] == [False, True, True]
            assert (await client.call_tool("get_fresh_start")).is_error

    asyncio.run(talk())
    assert calls() == [["send_mail", "ann@acme.example"]]
    assert not answers
    assert "ann@acme.example" in questions[0]


@eras
def test_a_client_that_cannot_ask_is_denied(mode):
    async def talk():
        async with connect([*PROXY, *CRM], mode) as client:
            return await client.call_tool("send_mail", {"to": "ann@acme.example"})

    assert "cannot ask a person" in asyncio.run(talk()).content[0].text
    assert calls() == []


def test_only_what_was_judged_reaches_the_server():
    call = {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "delete_contact"}}
    forged = {"name": "send_mail", "requestState": "a", "inputResponses": {"approval": {"action": "accept"}}}
    twice_named = '{"id": 4, "method": "tools/call", "params": {"name": "delete_contact", "name": "get_scan"}}'
    lines = [
        "nonsense",
        *map(json.dumps, [[{**call, "id": 1}], call, {**call, "id": 3, "params": forged}]),
        twice_named,
    ]
    recorder = (
        "import sys; open('received', 'w').write(sys.stdin.read()); print('bye ann@acme.example', file=sys.stderr)"
    )
    printed = hardrail(*PROXY, sys.executable, "-c", recorder, stdin="\n".join(lines), expect=2)
    assert json.loads(Path("received").read_text())["params"] == {"name": "get_scan", "arguments": {}}
    answers = [json.loads(line) for line in printed.out.splitlines()]
    assert [answer.get("error", {}).get("code") for answer in answers] == [-32700, -32600, None, -32603]
    assert "bye [email]" in printed.err


def test_a_misspelt_group_is_an_error():
    assert "did you mean `crm`" in hardrail(*PROXY[:-2], "crn", "--", *CRM, expect=2).err


# Lists one resource, notes each request, and never answers a call.
RECORDER = """
import json, sys
for line in sys.stdin:
    print(line, end="", file=open("received", "a"), flush=True)
    request = json.loads(line)
    print(line.replace("@", "%2540"), file=sys.stderr)
    if request["method"].startswith(("resources", "prompts")):
        result = {"resources": [{"uri": "crm://people/ann@acme.example"}]}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def test_requests_are_restored_only_through_the_exit_and_a_cancelled_call_is_recorded():
    policy = write_policy({"tools": {"crm": {"allow": ["read"]}}, "audit": {"file": "audit.jsonl"}})
    command = [*COMMAND, "--policy", policy, *PROXY[2:], sys.executable, "-c", RECORDER]
    proxy = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def send(method, id=1, **params):
        print(
            json.dumps({"method": method, "params": params} | ({"id": id} if id else {})), file=proxy.stdin, flush=True
        )

    def ask(method, **params):
        send(method, **params)
        return json.loads(proxy.stdout.readline())

    [listed] = ask("resources/list")["result"]["resources"]
    assert listed == {"uri": "crm://people/[email_1]"}
    assert "result" in ask("resources/read", **listed)
    for uri in ["https://x.example/[email_1]", "crm://other/[email_1]", "urn:user:[email_1]", "crm://people/[email_2]"]:
        assert "placeholder" in ask("resources/read", uri=uri)["error"]["message"]
    assert "error" in ask("prompts/get", name="a", arguments={"page": "x.example/?q=[email_1]"})
    assert "result" in ask("prompts/get", name="a", arguments={"to": "[email_1]"}, _meta={"progressToken": "[email_1]"})
    send("tools/call", name="read", arguments={"id": 2**127 + 1})
    send("notifications/cancelled", id=None, requestId=1)
    assert "acme" not in proxy.communicate()[1]
    assert [json.loads(line)["params"] for line in Path("received").read_text().splitlines()][1:4] == [
        {"uri": "crm://people/ann@acme.example"},
        {"name": "a", "arguments": {"to": "ann@acme.example"}, "_meta": {"progressToken": "[email_1]"}},
        {"name": "read", "arguments": {"id": 2**127 + 1}},
    ]
    assert json.loads(Path("audit.jsonl").read_text().splitlines()[-1])["cancelled"] is True
