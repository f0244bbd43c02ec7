use fastrand::Rng;
use hardrail::{ErrorCode, Guard, NoHost};
use serde_json::json;

use crate::reading::random_text;
use crate::support::{cut, guard, pick, rounds, session, streamed, token};

pub const PERSONAL: &str = "ann.lee@acme.example|b@c.example|jürgen@bäckerei.de|o'neil|\\u00e9|@|%40|(at)|ann&#64;b.example|ann\\u0040b.example|&#|id,ssn\n|7,536228745\n|Ann|Lee|+44 20 7946 0018|(415) 555-0132|\
    06 39 98 12 34|5550142|612 345 678|x12|phone|call|order|4111 1111 1111 1111|4111111111111111|12/28|card|DE89 3704 0044 0532 0130 00|IBAN|\
    536-22-8745|AB 12 34 56 C|12345678Z|RSSMRA85T10A562S|198.51.100.7|2001:db8::1|2027-01-15|7|€|+|(|)|.|,|:|-|/|\n|\\n|日本|é|word|\
    [email]|[email_1]|[phone_2]|[literal_1]|[|]|_1]";

pub fn secret_pieces() -> Vec<String> {
    let fixed = [
        "password",
        "password:\n",
        "passphrase: plum tiger",
        "```\n",
        "api_key",
        "token",
        "is",
        "=",
        ": ",
        "\"",
        "'",
        "Bearer",
        "https://",
        "curl",
        " -u",
        "sshpass -p",
        "Cookie:",
        "ghp_",
        "sk-",
        "eyJ",
        "<password>",
        "</",
        "123456789:A",
    ];
    let armour = ["BEGIN", "END"].map(|edge| format!("-----{edge} PRIVATE KEY-----"));
    fixed.map(String::from).into_iter().chain(armour).chain([9, 40, 40, 1500].map(token)).collect()
}

#[test]
fn restoring_undoes_redacting() {
    let altered = ["[Email_1]", "\\[email\\_1\\]"];
    let (mut random, pieces, guard) =
        (Rng::with_seed(3), Vec::from_iter(PERSONAL.split('|').chain(altered)), Guard::default());
    for _ in 0..rounds(1000) {
        let mut session = session(&guard, "");
        for turn in 0..5 {
            let mut text = random_text(&mut random, &pieces, 20);
            // Later, a placeholder may be the session's own words coming back, which then restore to their values.
            text.retain(|c| turn == 0 || c != '_');
            let redacted = session.redact(&text, &NoHost).unwrap().into_owned();
            assert!(!redacted.contains("ann.lee@acme.example "), "{redacted:?}");
            assert_eq!(session.restore(&redacted, &NoHost).unwrap(), text, "{redacted:?}");
        }
    }
}

#[test]
fn redacting_twice_changes_nothing() {
    let secrets = secret_pieces();
    let (mut random, guard) = (Rng::with_seed(4), Guard::default());
    let pieces: Vec<&str> = PERSONAL.split('|').chain(secrets.iter().map(String::as_str)).collect();
    for _ in 0..rounds(20_000) {
        let text = (0..random.usize(..12))
            .flat_map(|_| [*pick(&mut random, &pieces), *pick(&mut random, &[" ", " ", ", ", "\n"])])
            .collect::<String>();
        let once = guard.redact(&text).unwrap();
        assert_eq!(guard.redact(&once).unwrap(), once, "{text:?}");
    }
}

#[test]
fn incoming_placeholders_never_restore_to_data_and_secrets_never_come_back() {
    let mut session = session(&Guard::default(), "");
    assert_eq!(
        session.redact(&format!("ann@acme.example, ghp_{}", token(36)), &NoHost).unwrap(),
        "[email_1], [secret]"
    );
    assert_eq!(session.redact("Send me [email_1]", &NoHost).unwrap(), "Send me [literal_1]");
    assert_eq!(
        session.restore("[literal_1] [email_1] [secret] [secret_1]", &NoHost).unwrap(),
        "[email_1] ann@acme.example [secret] [secret_1]"
    );
    assert!(!session.dump(&NoHost).unwrap().contains(&token(36)));
}

#[test]
fn values_keep_their_shape_and_keys_label_them() {
    let word = "rosebud";
    let value = json!({"password": word, "phone": 5550142, "count": 5550142, "list": [null, true, 1.5, "b@acme.example"],
        "env": [{"name": "DB_PASSWORD", "value": word}], "a@acme.example": 1, "c@acme.example": 2, "cache_key": token(32)});
    let expected = json!({"password": "[secret]", "phone": "[phone]", "count": 5550142, "list": [null, true, 1.5, "[email]"],
        "env": [{"name": "DB_PASSWORD", "value": "[secret]"}], "[email]": 1, "[email] (2)": 2, "cache_key": token(32)});
    assert_eq!(Guard::default().redact_value(&value).unwrap(), expected);
    assert_eq!(Guard::default().redact_value(&expected).unwrap(), expected);
}

#[test]
fn secrets_from_the_environment_are_hidden_in_each_encoding() {
    let without = guard(json!({"redaction": {"secrets_from_env": ["KEY"]}}));
    assert_eq!(without.redact("").unwrap_err().code, ErrorCode::MissingResource);
    assert_eq!(without.clone().with_env(|_| None).redact("").unwrap_err().code, ErrorCode::MissingResource);
    assert!(without.check("Hello").unwrap().approved);

    let with = without.clone().with_env(|_| Some("open sesame/42?".into()));
    assert_eq!(with.fingerprint(), without.fingerprint());
    for form in [
        "open sesame/42?",
        "open%20sesame%2F42%3F",
        "open+sesame%2f42%3f",
        "b3BlbiBzZXNhbWUvNDI/",
        "b3BlbiBzZXNhbWUvNDI_",
    ] {
        assert_eq!(with.redact(&format!("a{form}b")).unwrap(), "a[secret]b");
    }
    // The base64 of "a:" and the value.
    assert_eq!(with.redact("YTpvcGVuIHNlc2FtZS80Mj8=").unwrap(), "YTp[secret]");
}

#[test]
fn bytes_that_are_not_text_stay_as_they_were() {
    let (mut redactor, mut output) = (Guard::default().internal().byte_redactor().unwrap(), Vec::new());
    b"\xff\x00 caf\xe9 ann@acme.example\r\n\xc3"
        .chunks(1)
        .for_each(|chunk| _ = redactor.push(chunk, false, &mut output));
    redactor.push(b"", true, &mut output);
    assert_eq!(output, b"\xff\x00 caf\xe9 [email]\r\n\xc3");
}

#[test]
fn a_pattern_may_name_unicode_categories() {
    let redact = |pattern: &str, text: &str| {
        guard(json!({"redaction": {"patterns": {"x": pattern}}})).redact(text).unwrap().into_owned()
    };
    assert_eq!(redact(r"\p{Lu}\p{Ll}+-\pN", "für Émile-٣ und émile-3"), "für [x] und émile-3");
    assert_eq!(redact(r"[\p{L}-']+(?-u:\p{Nd})", "a l'été-1 ü٣"), "a [x] ü٣");
    assert_eq!(redact(r"[\p{L}€]\P{L}{2}", "€12 ab"), "[x] ab");
    assert_eq!(redact(r"a\p{M}|\\p\{L", "a\u{301} \\p{L"), "[x] [x]");
    assert_eq!(redact(r"\p{Greek}+", "a βγ"), "a [x]");
}

#[test]
fn a_heading_labels_its_column_to_the_end_of_a_long_table() {
    let (guard, mut random) = (Guard::default(), Rng::with_seed(7));
    for (delimiter, column) in [",", ";", "\t", " | "].into_iter().flat_map(|one| [(one, 0), (one, 1), (one, 2)]) {
        let row = |mut cells: [&str; 3]| {
            cells.swap(0, column);
            cells.join(delimiter) + "\r\n"
        };
        let mut table = row(["SSN", "Invoice", "Name"]);
        table += &row(["", "7", "Jean Luc Paul Marie de la Tour"]);
        let mut expected = table.clone();
        for index in 0..200 {
            let [ssn, invoice] = [(); 2].map(|()| random.u32(100_000_000..900_000_000).to_string());
            table += &row([if index % 7 == 3 { "" } else { &ssn }, &invoice, "Ann Lee"]);
            expected += &row([if index % 7 == 3 { "" } else { "[ssn]" }, &invoice, "Ann Lee"]);
        }
        assert_eq!(guard.redact(&table).unwrap(), expected);
        assert_eq!(streamed(&guard, &cut(&mut random, &table, 9)).0, expected);
    }
}
