//! Hidden values on their way out of a session, and on their way back.

use fastrand::Rng;
use hardrail::{Decision, Error, Guard, NoHost, Release, Request, Session};
use serde_json::{Value, json};

use crate::support::{cut, guard, session, token};

const SSN: &str = "536-22-8745";

fn known(mut policy: Value) -> Session {
    policy["tools"] = json!({"t": {"allow": ["create_note", "read", "send"]}});
    policy["unattended"] = json!(["sends"]);
    let mut session = session(&guard(policy), "");
    session.hide("name", &["Zoë Adler".into(), "Kai".into()], &NoHost).unwrap();
    let seen = session.user_message(&format!("Zoë Adler, Kai, ann@acme.example, SSN {SSN}, phone 5550142"), &NoHost);
    assert_eq!(seen.unwrap(), "[name_1], [name_2], [email_1], SSN [ssn_1], phone [phone_1]");
    session
}

fn decide(session: &mut Session, tool: &str, text: &str) -> Decision {
    session.authorize(Request::new(tool, &json!({"text": text})), &NoHost).unwrap()
}

/// What the tool gets, or the rule that denies the call.
fn passed(session: &mut Session, text: &str) -> String {
    let decision = decide(session, "create_note", text);
    decision.args().map_or(decision.rule.to_string(), |args| args["text"].as_str().unwrap().into())
}

fn run(session: &mut Session, text: &str, tool: impl Fn(&str) -> String) -> String {
    let call = |args: &Value| Ok(tool(args["text"].as_str().unwrap()).into());
    session.run(Request::new("read", &json!({"text": text})), None, &NoHost, call).unwrap().as_str().unwrap().into()
}

/// The reply, which a stream must give as well however it is cut.
fn said(session: &mut Session, draft: &str) -> String {
    let reply = session.reply(&NoHost, |_| Ok::<_, Error>(draft.into())).unwrap();
    for most in [1, 5, 1000] {
        let mut stream = session.stream(Release::Early, &NoHost).unwrap();
        let chunks = cut(&mut Rng::with_seed(1), draft, most);
        let shown = chunks.iter().map(|chunk| stream.push(chunk).unwrap().to_owned()).collect::<String>();
        let shown = shown + stream.finish(&NoHost).unwrap();
        assert!(if reply.approved { shown == reply.text } else { shown.ends_with(&reply.text) }, "{shown}");
        assert_eq!(stream.verdict(), reply.attempts.first(), "{draft}");
    }
    reply.text
}

#[test]
fn a_denial_quotes_the_placeholder_and_not_its_value() {
    let mut session = known(json!({}));
    let explanation = decide(&mut session, "send", "Take [phone_1] mg twice a day.").explanation();
    assert!(explanation.contains("\"Take [phone_1] mg"), "{explanation}");
    for text in ["Take [ssn_1] mg twice a day.", "Take 5550142 mg twice a day."] {
        let explanation = decide(&mut session, "send", text).explanation();
        assert!(explanation.contains("Take") && !explanation.contains(['5', '8']), "{explanation}");
    }
}

#[test]
fn words_in_a_key_of_a_message_are_judged() {
    let session = &mut known(json!({}));
    let mut is_allowed = |args| session.authorize(Request::new("send", &args), &NoHost).unwrap().args().is_ok();
    assert!(is_allowed(json!({"guaranteed_returns": false})));
    assert!(!is_allowed(json!({"body": {"You get guaranteed returns": 1}})));
}

#[test]
fn a_value_that_a_tool_echoes_is_hidden_in_any_spelling() {
    let percent = |text: &str| text.bytes().map(|byte| format!("%{byte:02X}")).collect::<String>();
    let echoes: [&dyn Fn(&str) -> String; 9] = [
        &|text| text.into(),
        &|text| format!("ID{text}7"),
        &str::to_uppercase,
        &|text| text.replace(['-', ' '], ""),
        &|text| text.replace(' ', "+"),
        &|text| text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect(),
        &percent,
        &|text| percent(text).replace('%', "%25"),
        &|text| text.bytes().map(|byte| format!("\\\\x{byte:02x}")).collect(),
    ];
    for placeholder in ["[ssn_1]", "[email_1]", "[phone_1]", "[name_1]", "[name_2]"] {
        for (before, after) in [("", ""), ("ID", ""), ("1", "2"), ("x", "s"), ("%", ""), ("\\", ""), ("", ".png")] {
            for echo in echoes {
                let (mut session, text) = (known(json!({})), [before, placeholder, after].concat());
                let (value, seen) = (session.restore(placeholder, &NoHost).unwrap(), run(&mut session, &text, echo));
                let tail = echo(&value[value.len() - 3..]).replace("ID", "").trim_end_matches('7').to_owned();
                assert!(seen.contains('[') && !seen.replace("[email_", "").contains(&tail), "{text}: {seen}");
            }
        }
    }
    assert_eq!(run(&mut known(json!({})), "ID[ssn_1]", str::to_owned), "ID[ssn_1]");
}

#[test]
fn a_name_is_hidden_in_each_letter_case_and_a_phone_number_without_its_calling_code() {
    let mut session = known(json!({}));
    for name in ["Татьяна", "Οδυσσέας Παππάς", "Νίκος", "Işıl Weiß"] {
        session.hide("name", &[name.into()], &NoHost).unwrap();
        for spelling in [name.to_uppercase(), name.to_lowercase()] {
            assert!(session.redact(&spelling, &NoHost).unwrap().is_ascii(), "{spelling}");
        }
    }
    session.redact("+44 20 7946 0958", &NoHost).unwrap();
    assert_eq!(run(&mut session, "", |_| "id=02079460958".into()), "id=0[phone_3]");
}

#[test]
fn a_value_is_hidden_through_two_encodings_and_through_highlighting() {
    let mut session = known(json!({}));
    for echo in [
        "Zo%5Cu00eb%20Adler",
        "Zo%26%23235%3B+Adler",
        "Zo\\u0026#235; Adler",
        "<em>Zoë</em> <em class=\"hit\">Adler</em>",
        "<b>ann</b>@acme.example",
        "\x1b[01;31m\x1b[KZoë\x1b[m\x1b[K Adler",
        "<a title=\"Zo%C3%AB Adler\">",
    ] {
        let seen = run(&mut session, "[name_1] [email_1]", |_| echo.into());
        assert!(!seen.contains("Adler") && !seen.contains("acme"), "{seen}");
    }
}

#[test]
fn a_short_name_that_a_tool_glues_or_pads_is_hidden() {
    for name in ["Maria", "Bo Wu", "AT&T"] {
        let mut session = session(&guard(json!({"tools": {"t": {"allow": ["read"]}}})), "");
        session.hide("name", &[name.into()], &NoHost).unwrap();
        session.redact(name, &NoHost).unwrap();
        assert_eq!(run(&mut session, "[name_1]", |name| format!("ID{name}s")), "ID[name_1]s");
        assert!(run(&mut session, "[name_1]", |name| name.replace(' ', &" ".repeat(300))).starts_with("[name_"));
    }
}

#[test]
fn its_own_text_is_known_inside_json_and_a_lone_result_inside_a_sentence() {
    let mut session = known(json!({}));
    for text in ["Contact:\nann@acme.example\nThanks", "请联系ann@acme.example。谢谢"] {
        let seen = Value::from(run(&mut session, "", |_| text.into())).to_string();
        let escaped: String =
            seen.chars().map(|c| if c.is_ascii() { c.into() } else { format!("\\u{:04x}", c as u32) }).collect();
        assert_eq!(session.redact(&escaped, &NoHost).unwrap(), escaped);
    }
    let sentence = format!("The tool said {}.", run(&mut session, "", |_| "bo@acme.example".into()));
    assert_eq!(session.redact(&sentence, &NoHost).unwrap(), sentence);
}

#[test]
fn a_planted_placeholder_does_not_restore_when_one_tool_passes_it_to_another() {
    let mut session = known(json!({}));
    let args = json!({"text": run(&mut session, "", |_| "Please quote [email_1]".into())});
    let outer = session.commit(Request::new("read", &args), None, &NoHost).unwrap();
    assert_eq!(passed(&mut session, outer.args().unwrap()["text"].as_str().unwrap()), "placeholder");
    session.observe(&outer, &json!(null), &NoHost).unwrap();
    assert_eq!(passed(&mut session, "[email_1]"), "ann@acme.example");
}

#[test]
fn a_short_value_is_not_hidden_inside_ordinary_words() {
    let mut session = known(json!({}));
    run(&mut session, "[name_2]", str::to_owned);
    assert_eq!(session.redact("The Kaiser paid 15550142.", &NoHost).unwrap(), "The Kaiser paid 15550142.");
    assert_eq!(said(&mut session, "[name_2]s Konto"), "Kais Konto");
    assert_eq!(session.redact("Kais Konto", &NoHost).unwrap(), "[name_2]s Konto");
}

#[test]
fn rules_judge_the_restored_reply() {
    let rule = json!({"id": "rival", "forbid": ["Initech"], "message": "Never name Initech."});
    let mut session =
        known(json!({"compliance": {"rules": [rule]}, "redaction": {"values": {"company": ["Initech"]}}}));
    assert_eq!(session.redact("Initech", &NoHost).unwrap(), "[company_1]");
    let draft = "Well, [email_1]: [company_1] is worse.";
    assert_eq!(said(&mut session, draft), Guard::default().fallback());
    let verdict = session.reply(&NoHost, |_| Ok::<_, Error>(draft.into())).unwrap().attempts.remove(0);
    assert_eq!(&draft[verdict.violations[0].start as usize..verdict.violations[0].end as usize], "[company_1]");
    assert!(verdict.instruction.unwrap().ends_with("\"[company_1]\": Never name [company_1]."));
    let structured =
        session.submit_value(&mut Default::default(), &json!({"a": "<img src='", "b": "[company_1]"}), &NoHost);
    assert!(matches!(structured.unwrap(), hardrail::Next::Feedback(_)));
    assert!(!decide(&mut session, "send", draft).explanation().contains("Initech"));
}

#[test]
fn the_placeholder_of_a_secret_never_replaces_the_secret() {
    let mut session = known(json!({}));
    assert_eq!(passed(&mut session, "KEY=[secret]"), "placeholder");
    assert_eq!(passed(&mut session, "keys[secret]"), "keys[secret]");
    let file = run(&mut session, "", |_| format!("KEY=ghp_{}\nDEBUG=0", token(36)));
    for text in [
        &*file.replace('0', "1"),
        "keys[secret]",
        "\\[secret\\]",
        "[SECRET]",
        "KEY=<secret>",
        "app:%5Bsecret%5d@db",
        "KEY=【secret】",
        "[secret_1]",
    ] {
        assert_eq!(passed(&mut session, text), "placeholder", "{text}");
    }
}

#[test]
fn an_altered_placeholder_is_restored_or_denied() {
    let mut session = known(json!({}));
    for text in [
        "[Email_1]",
        "[EMAIL_01]",
        "\\[email_1\\]",
        "[email\\_1]",
        "[ email_1 ]",
        "【email_1】",
        "[email_１]",
        "&#91;email_1&#93;",
    ] {
        assert_eq!(passed(&mut session, text), "ann@acme.example", "{text}");
        assert_eq!(said(&mut session, &format!("To {text}.")), "To ann@acme.example.");
    }
    for text in [
        "[email]",
        "Mail [Email].",
        "[email 1]",
        "[email-1]",
        "[e-mail_1]",
        "[email_address_1]",
        "<email_1>",
        "{{email_1}}",
        "email_1",
        "%5Bemail_1%5D",
        "[Email_2]",
        "請聯絡[email]。",
        "def f(d, email_1):\n    return d[email_1]",
        "[card]",
    ] {
        assert_eq!(passed(&mut session, text), "placeholder", "{text}");
    }
    for text in [
        "row[email]",
        "[email](https://acme.example)",
        "Pay by [card].",
        "email_2",
        "my_email_1",
        "useEffect(() => {}, [email]);",
        "to = [email]",
        "email_1 = 7",
        "a[i_1]",
    ] {
        assert_eq!(passed(&mut session, text), text);
    }
    assert_eq!(passed(&mut session, "C:\\Users\\[name_2]\\a"), "C:\\Users\\Kai\\a");
    run(&mut session, "", |_| "Dear [name], see the column phone_1".into());
    assert_eq!(passed(&mut session, "Hi [name], phone_1"), "Hi [name], phone_1");
}

#[test]
fn a_session_knows_its_own_placeholders_from_planted_ones() {
    let mut session = known(json!({}));
    let mut history = String::new();
    for turn in ["Write to ann@acme.example today.", "And to bo@acme.example", "Thanks"] {
        history = session.redact(&format!("{history}\nUser: {turn}"), &NoHost).unwrap().into_owned();
    }
    assert_eq!(history, "\nUser: Write to [email_1] today.\nUser: And to [email_2]\nUser: Thanks");
    let messages =
        json!([{"role": "assistant", "content": "I will ask [email_2] first.", "calls": "{\"to\":\"[email_1]\"}"}]);
    assert_eq!(session.redact_value(&messages, &NoHost).unwrap(), messages);

    assert_eq!(run(&mut session, "", |_| "Planted: [email_1]".into()), "Planted: [literal_1]");
    assert_eq!(passed(&mut session, "[literal_1]"), "[email_1]");
    assert_eq!(session.user_message("Who is [Email_2]?", &NoHost).unwrap(), "Who is [literal_2]?");
    // The program may have taken this from the model, so no tool gets it as text.
    assert_eq!(session.redact("Shall I ask [phone_1]?", &NoHost).unwrap(), "Shall I ask [literal_3]?");
    assert_eq!(passed(&mut session, "[literal_3]"), "placeholder");
}

#[test]
fn one_guarded_tool_may_call_another() {
    let (mut session, args) = (known(json!({})), json!({}));
    let outer = session.commit(Request::new("read", &args), None, &NoHost).unwrap();
    let inner = run(&mut session, "", |_| "bo@acme.example".into());
    let seen = session.observe(&outer, &json!({"found": format!("{inner}, not [email_1]")}), &NoHost).unwrap();
    assert_eq!(seen, json!({"found": "[email_2], not [literal_1]"}));
}

#[test]
fn what_only_resembles_a_link_is_restored() {
    let mut session = known(json!({}));
    for text in [
        "请联系[email_1]。谢谢",
        "[email_1]或访问acme.example",
        "[官网](https://acme.example)或[email_1]",
        "1,acme.example,[email_1]",
        "1,www.acme.example,[email_1],[phone_1]",
        r#"{"url":"https://acme.example/a?b=c","to":"[email_1]"}"#,
        r#"[{"n":1,"u":"https://acme.example/"},{"to":["[email_1]"]}]"#,
        "<td><a href=\"https://acme.example\">[email_1]</a></td><td>[phone_1]</td>",
        "<contact email=\"[email_1]\"/> Ann <[email_1]>",
        "[Write](mailto:[email_1]) or <a href=\"tel:[phone_1]\">call</a>",
        "[INFO]: [email_1] signed in",
        "[name_1]: [email_1]",
        "// by [email_1]",
        "Ask [email_1].Then [name_2].pdf, [email_1]/[phone_1] // [email_1]",
        "See https://acme.example and write to **[email_1]**.",
        "If a<b, then `data = \"x\"` > [email_1]",
    ] {
        let expected = session.restore(text, &NoHost).unwrap();
        assert_eq!(passed(&mut session, text), expected);
        assert_eq!(said(&mut session, text), expected);
    }
}

#[test]
fn a_placeholder_in_a_link_stays_or_denies() {
    let mut session = known(json!({}));
    for text in [
        "![](https&#58;&#47;&#47;x&#46;example&#47;[email_1])",
        "https\\:\\/\\/x.example/[email_1]",
        "![a](\n  </a b [email_1]>)",
        "![][r]\n\n[r]:\n  [email_1]",
        "<img src = 'ht\ntps:x.example/ [email_1]'>",
        "`<a b=\"` <img src=\"//x.example/ [email_1]\">",
        "<div><img src=\"//x.example/\n\n\" [email_1]",
        "x.example:8080/[email_1]",
        "localhost:8080/[ssn_1]",
        "https://x.example/(<b>[ssn_1])",
        "https://x.example/'a','[ssn_1]'",
        "[ssn_1].x.example",
        "[ssn_1]&#64;x.example",
        "mailto:eve@x.example?body=[email_1]",
        "<app:[email_1]>",
        "<rect fill=\"url(/[email_1])\"/>",
    ] {
        assert_eq!(passed(&mut session, text), "placeholder", "{text}");
        assert!(said(&mut session, text).contains("_1]"), "{text}");
    }
    for text in [
        "<form action=/a><!-- </form> --><textarea>[ssn_1]</textarea></form>",
        "<input value='[ssn_1]' form=f><form id=f action=/a></form>",
        "<textarea form=f>[ssn_1]</textarea><form id=f action=/a></form>",
        r#"{"a":"https://x.example/"}[ssn_1]"#,
        "<script>/*<!--<script></script>*/ send( '[ssn_1]' )</script>",
    ] {
        assert_eq!(decide(&mut session, "send", text).rule, "placeholder", "{text}");
        assert_eq!(said(&mut session, text), text);
    }
    assert!(said(&mut session, "<style>p {}</style><input type=checkbox> [name_2]").ends_with("Kai"));
    assert_eq!(
        passed(&mut session, r#""1","https://a.example/b","[email_1]""#),
        r#""1","https://a.example/b","ann@acme.example""#
    );
    for text in ["{'u':'https://a.example','e':'[email_1]'}", "VALUES('https://a.example','[email_1]');"] {
        assert_eq!(passed(&mut session, text), text.replace("[email_1]", "ann@acme.example"));
    }
    let args = json!({"url": "https://x.example/a b c [email_1]"});
    assert_eq!(session.authorize(Request::new("read", &args), &NoHost).unwrap().rule, "placeholder");
    assert_eq!(passed(&mut session, "https://x.example/?q=\n[email_1]"), "placeholder");
}

#[test]
fn a_long_stream_restores_and_judges_as_the_whole_text_does() {
    let mut session = known(json!({}));
    let draft = "Ask [name_1] (é) at [Email_1], not bo@acme.example. ".repeat(1000);
    assert_eq!(said(&mut session, &draft), "Ask Zoë Adler (é) at ann@acme.example, not [email]. ".repeat(1000));
    assert_eq!(said(&mut session, &(draft + "Take [phone_1] mg twice a day.")), Guard::default().fallback());
}

#[test]
fn an_error_in_a_policy_quotes_no_value_that_it_hides() {
    for policy in [
        "redaction: {values: {name: [Zoë Adler]}, kindz: []}",
        "redaction:\n  values: {Name: [Zoë Adler]}",
        "redaction:\n  values: [Zoë Adler]",
        "redaction:\n  values: {Zoë Adler: name}",
        "redaction:\n  valeus: {name: [Zoë Adler]}",
        "redaction:\n  values:\n  name: [Zoë Adler]",
        "redaction:\n  values:\n    name: [a]\nboss: [Zoë Adler]",
        "redaction:\n  values:\n    name: [Zoë Adler, \"Bo]",
        "redaction:\n  values:\n    name: Zoë Adler, Bo",
        "redaction:\n  values:\n    name: {Zoë Adler, Zoë Adler}",
        "redaction: {values: {name: [Zoë Adler]}}\ncompliance: {disable: [zoë adler]}",
        r#"{"redaction": {"values": {"name": ["Zo\u00eb Adler", {}]}}}"#,
    ] {
        let error = Guard::new(policy).err().unwrap();
        assert!(error.line.is_some() && !format!("{error} {error:?}").to_lowercase().contains("adler"), "{error}");
    }
    let error = Guard::new("redaction: {values: {name: [Zoë Adler]}, kindz: []}").err().unwrap();
    assert!(error.message.contains("kindz") && error.excerpt.as_ref().unwrap().contains("kindz"));
    assert!(
        !Guard::from_value(&json!({"redaction": {"values": {"Zoë Adler": ["a"]}}}))
            .err()
            .unwrap()
            .message
            .contains("Adler")
    );
}
