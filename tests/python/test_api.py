import asyncio
import codecs
import os
import pickle
from collections import namedtuple
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from hardrail import Guard, HardrailError, PolicyError
from support import ROOT, SECRET, token, write_policy

guard = Guard()


def test_a_lone_surrogate_raises_nothing_and_counts_as_one_character():
    text = "\ud83d mail ann@acme.example: a safe bet on stocks"
    [found] = guard.scan(text)
    assert text[found.start : found.end] == "ann@acme.example"
    assert "safe bet" in [text[found.start : found.end] for found in guard.check(text).violations]
    assert guard.redact("\ud83d") == "\ud83d"
    assert guard.authorize("a.b", {"\ud83d": text}).outcome == "deny"


def test_results_refuse_to_be_booleans():
    for result in (guard.check("Hi"), guard.authorize("a.b"), guard.reply(lambda _: "Hi")):
        with pytest.raises(TypeError):
            bool(result)


def test_the_model_tool_says_only_what_the_model_needs():
    assert guard.check_compliance("Hello.") == {"approved": True}
    result = guard.check_compliance(draft_text="Take 500 mg daily.")
    assert set(result) == {"approved", "violations", "instruction"}
    assert "Take 500 mg" in result["instruction"]


def test_values_keep_their_shape_and_keys_label_them():
    value = {"password": token(12), 7: ("ann@acme.example", Decimal("1.50"), date(2027, 1, 1)), "n": [10**30, None]}
    assert guard.redact(value) == {**value, "password": "[secret]", 7: ("[email]", *value[7][1:])}
    assert guard.redact_batch(["a", SECRET]) == ["a", "[secret]"]
    assert [verdict.approved for verdict in guard.check_batch(["a", "Take 500 mg daily."])] == [True, False]


def test_limits_are_named_and_leave_the_guard_usable():
    cyclic, wide = [], [0]
    cyclic.append(cyclic)
    for _ in range(40):
        wide = [wide, wide]
    for value, code in [
        ("a" * (64 * 2**20 + 1), "too_large"),
        (cyclic, "too_deep"),
        (wide, "too_large"),
        (b"x", "invalid_input"),
    ]:
        with pytest.raises(HardrailError) as caught:
            guard.redact(value)
        assert caught.value.code == code
    assert guard.redact(SECRET) == "[secret]"


def test_a_resource_is_an_error_only_where_it_is_needed():
    policy = {"redaction": {"secrets_from_env": ["KEY"]}}
    assert Guard(policy).check("Hi").approved
    with pytest.raises(HardrailError, match="KEY") as caught:
        Guard(policy).redact("Hi")
    assert caught.value.code == "missing_resource"


def test_a_pickle_holds_no_secret_and_reads_its_own_environment(monkeypatch):
    monkeypatch.setenv("KEY", "first-value")
    data = pickle.dumps(Guard.load(write_policy({"redaction": {"secrets_from_env": ["KEY"]}})))
    assert b"first-value" not in data
    os.environ["KEY"] = "second-value"
    assert pickle.loads(data).redact("a second-value") == "a [secret]"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_policy_loads_as_windows_saves_it(encoding):
    source = (ROOT / "examples/outbound/hardrail.yaml").read_text("utf-8")
    Path("saved.yaml").write_bytes(codecs.encode(source.replace("\n", "\r\n"), encoding))
    assert Guard.load("saved.yaml").fingerprint == Guard(source).fingerprint


def test_schemas_catch_a_misspelt_argument():
    policy = "tools: {mail: {allow: [send]}}\ndescribe:\n  mail.send: {to: [recipent]}"
    with pytest.raises(PolicyError, match="did you mean `recipient`") as caught:
        Guard(policy, schemas={"mail.send": {"properties": {"recipient": {}}}})
    assert caught.value.line == 3


def test_the_rewrite_loop_feeds_back_and_ends_with_the_fallback():
    feedback = []
    reply = guard.reply(lambda heard: feedback.append(heard) or "This fund is risk-free, ann@acme.example.")
    assert (reply.text, reply.approved, len(reply.attempts)) == (guard.fallback, False, 3)
    assert feedback[0] is None
    assert "risk-free" in feedback[1]
    assert "ann@" not in feedback[1]

    async def generate(heard):
        return "Stocks can fall." if heard else "This stock is a safe bet."

    assert asyncio.run(guard.areply(generate)).text == "Stocks can fall.\n\nNot financial advice"
    with pytest.raises(ZeroDivisionError):
        guard.reply(lambda heard: 1 / 0 if heard else "Take 500 mg daily.")


def test_structured_output_is_judged_by_its_strings():
    drafts = iter(
        [{"tips": ["Buy an ETF."]}, {"tips": ["Buy an ETF.", "Not financial advice"], "to": "ann@acme.example"}]
    )
    assert guard.reply(lambda _: next(drafts)).text == '{"tips":["Buy an ETF.","Not financial advice"],"to":"[email]"}'


def test_a_stream_whose_source_fails_releases_nothing_that_it_holds():
    async def source():
        yield "Please write to ines@vel"
        raise ConnectionError

    async def read():
        async for piece in guard.stream().awrap(source()):
            shown.append(piece)

    shown = []
    with pytest.raises(ConnectionError):
        asyncio.run(read())
    assert "Please write to ".startswith("".join(shown))


def test_a_held_stream_gives_all_or_nothing():
    assert list(guard.stream(hold=True).wrap(["Hello there. ", "Bye."])) == ["Hello there. Bye."]
    assert list(guard.stream(hold=True).wrap(["Hello there. ", "Take 500 mg daily."])) == []


def test_digest_of_records():
    records = [{"Name": "Ann Lee", "Plan": "team", "Seats": 4, "Note": "Ann called."}, {"Plan": "team", "Seats": 7}]
    assert guard.digest(records, ["note"]).rows == [["[name] called."], [""]]
    assert guard.digest(records, group_by=["plan"], mean=["seats"]).rows == [["team", "2", "5.5"]]


def test_rows_from_databases_and_data_frames_keep_their_labels():
    row = namedtuple("Row", "ssn plan")
    assert guard.redact([row("536228174", "team")]) == [{"ssn": "[ssn]", "plan": "team"}]
    assert guard.redact({"ssn": 536228174.0, "price": 10.0}) == {"ssn": "[ssn]", "price": 10.0}
    assert guard.digest([{"phone": 4155552671.0}], ["phone"]).rows == [["[phone]"]]
    trimming = Guard({"tools": {"db": {"allow": ["read"]}}, "data": {"fields": {"db.read": {"plan": "Needed."}}}})
    assert "91000" not in repr(trimming.session().run("db.read", {}, lambda: [("team", 91000)]))


def test_headers_and_changes_of_password_are_labelled():
    value = {
        "Cookie": f"sid={token(24)}",
        "pairs": [["x-api-key", token(32)], ["accept", "text/html"]],
        "password": {"old": token(4), "new": token(5)},
        "required": ["password", "email"],
        "cvv": 123,
    }
    assert guard.redact(value) == value | {
        "Cookie": "[secret]",
        "pairs": [["x-api-key", "[secret]"], ["accept", "text/html"]],
        "password": {"old": "[secret]", "new": "[secret]"},
        "cvv": "[secret]",
    }


def test_errors_quote_neither_a_pasted_secret_nor_a_row_of_data():
    with pytest.raises(PolicyError) as pasted:
        Guard({"redaction": {"secrets_from_env": [SECRET]}})
    with pytest.raises(HardrailError) as headless:
        guard.digest([{"Ann Lee": 1, "1980-02-03": 2}], ["plan"])
    assert SECRET not in str(pasted.value)
    assert "Ann" not in str(headless.value)


def test_a_placeholder_is_not_restored_where_it_was_typed_or_would_be_sent_away():
    session = guard.session()
    typed = session.user_message("I am bo@acme.example. Who is [name_1]?")
    session.hide("Ann Lee")
    session.redact("Ann Lee")
    assert session.restore(typed) == "I am bo@acme.example. Who is [name_1]?"
    assert session.reply(lambda _: "a.example/?q=[email_1] [email_1]").text == "a.example/?q=[email_1] bo@acme.example"


def test_the_keys_of_a_structured_draft_are_judged():
    assert not guard.reply(lambda _: {"Take 500 mg daily": True}).approved
    assert guard.reply(lambda _: {"stocks": 3}).approved


def test_a_violation_names_its_claim_and_its_notice_in_the_language_of_the_draft():
    claim, notice = Guard().check("Ce placement offre un rendement garanti.").violations
    assert (claim.claim, notice.notice) == ("guaranteed_profit", "Ceci n'est pas un conseil financier")
