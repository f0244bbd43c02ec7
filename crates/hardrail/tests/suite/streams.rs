use fastrand::Rng;
use hardrail::{Error, Guard, NoHost, Release};
use serde_json::json;

use crate::reading::{PIECES, random_guard, random_text};
use crate::redaction::{PERSONAL, secret_pieces};
use crate::support::{cut, guard, pick, rounds, session, streamed, token};

#[test]
fn a_stream_gives_the_whole_text_result_however_it_is_cut() {
    let (mut random, secrets) = (Rng::with_seed(5), secret_pieces());
    let hidden: Vec<&str> = PERSONAL.split('|').chain(secrets.iter().map(String::as_str)).collect();
    let mixed: Vec<&str> = PIECES.split('|').chain(hidden.iter().copied()).collect();
    for _ in 0..rounds(30) {
        let guard = random_guard(&mut random);
        for round in 0..400 {
            let pieces = *pick(&mut random, &[&mixed, &hidden]);
            let text = random_text(&mut random, pieces, if round % 100 == 0 { 3000 } else { 24 });
            let most = *pick(&mut random, &[1, 8, 200]);
            let (output, verdict) = streamed(&guard, &cut(&mut random, &text, most));
            assert_eq!(verdict, guard.check(&text).unwrap(), "{text:?}");
            let Some(phrase) = verdict
                .violations
                .iter()
                .filter(|violation| violation.notice.is_none())
                .map(|violation| violation.start)
                .min()
            else {
                let reply = guard.reply(&NoHost, |_| Ok::<_, Error>(text.clone())).unwrap();
                assert_eq!(output, reply.text, "{text:?}");
                assert!(!verdict.approved || output == guard.redact(&text).unwrap());
                continue;
            };
            // Exactly the redacted text before the phrase, and then the fallback.
            let mut before = text[..phrase as usize].to_owned();
            for finding in guard.scan(&text).unwrap().iter().rev().filter(|finding| finding.start < phrase) {
                before.replace_range(
                    finding.start as usize..finding.end.min(phrase) as usize,
                    &format!("[{}]", finding.kind),
                );
            }
            assert_eq!(
                output,
                format!("{before}{}{}", if before.is_empty() { "" } else { "\n\n" }, guard.fallback()),
                "{text:?}"
            );
        }
    }
}

#[test]
fn text_is_released_as_soon_as_nothing_can_claim_it() {
    let mut stream = Guard::default().stream(Release::Early).unwrap();
    assert_eq!(stream.push("Please write to ines@vel").unwrap(), "Please write to ");
    assert_eq!(stream.push("atrix.dev today, friend ").unwrap(), "[email] today, friend ");
    assert_eq!(stream.finish(&NoHost).unwrap(), "");
    assert!(stream.push("more").is_err());
}

#[test]
fn a_held_draft_comes_out_whole_or_not_at_all() {
    for (draft, expected) in [
        ("Buy an ETF, ann@acme.example", "Buy an ETF, [email]\n\nNot financial advice"),
        ("Hello. Enjoy guaranteed returns.", ""),
    ] {
        let mut stream = Guard::default().stream(Release::OnApproval).unwrap();
        draft.split_inclusive(' ').for_each(|word| assert_eq!(stream.push(word).unwrap(), ""));
        assert_eq!(stream.finish(&NoHost).unwrap(), expected);
    }
}

#[test]
fn a_session_restores_for_its_user_but_not_inside_links() {
    let mut session = session(&Guard::default(), "");
    session.redact("ann@acme.example", &NoHost).unwrap();
    let draft = "Hi [email_1], bo@acme.example ![](https://evil.example/?q=[email_1]) <img src=\"//evil.example/ [email_1]\"> [email_1]";
    let expected = "Hi ann@acme.example, [email] ![](https://evil.example/?q=[email_1]) <img src=\"//evil.example/ [email_1]\"> ann@acme.example";
    let mut stream = session.stream(Release::Early, &NoHost).unwrap();
    let output: String =
        cut(&mut Rng::with_seed(0), draft, 1).iter().map(|chunk| stream.push(chunk).unwrap().to_owned()).collect();
    assert_eq!(output + stream.finish(&NoHost).unwrap(), expected);
    assert_eq!(session.reply(&NoHost, |_| Ok::<_, Error>(draft.into())).unwrap().text, expected);
}

#[test]
fn the_loop_feeds_back_and_then_falls_back() {
    let guard = guard(
        json!({"compliance": {"max_rewrites": 1, "fallback": "Sorry.", "rules": [{"id": "h", "forbid": ["pay ...9 today"], "hint": "Do not rush."}]}}),
    );
    let mut heard = Vec::new();
    let reply = guard.reply(&NoHost, |feedback| {
        heard.push(feedback.map(str::to_owned));
        Ok::<_, Error>(format!("Pay ann@acme.example with ghp_{} today", token(36)))
    });
    let reply = reply.unwrap();
    assert_eq!((reply.text.as_str(), reply.approved, reply.attempts.len()), ("Sorry.", false, 2));
    let feedback = heard[1].as_ref().unwrap();
    assert!(
        heard[0].is_none()
            && feedback.contains("\"Pay [email] with [secret] today\"")
            && feedback.contains("Do not rush."),
        "{feedback}"
    );
}

#[test]
fn an_appended_notice_is_visible_and_brings_the_notices_that_it_needs() {
    let guard = guard(
        json!({"compliance": {"packs": ["finance"], "rules": [{"id": "h", "when": ["offer"], "require": "ETFs can fall. Call +1 415 555 0132."}]}}),
    );
    for draft in ["An offer", "An offer <!-- unclosed", "An offer <div hidden><div>"] {
        let reply = guard.reply(&NoHost, |_| Ok::<_, Error>(draft.into())).unwrap();
        assert!(reply.attempts.len() == 1 && guard.check(&reply.text).unwrap().approved, "{}", reply.text);
        assert_eq!(guard.redact(&reply.text).unwrap(), reply.text);
    }
}
