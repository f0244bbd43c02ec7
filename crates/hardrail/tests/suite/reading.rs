//! The checker sees through respellings, and its candidate pass loses nothing.

use fastrand::Rng;
use hardrail::Guard;
use serde_json::json;

use crate::support::{guard, pick, rounds, streamed, warmed};

fn respell_letter(random: &mut Rng, letter: char) -> String {
    let offset = u32::from(letter) - u32::from('a');
    let look_alike = "aаcсeеiіoоpрsѕxхyу".chars().skip_while(|&c| c != letter).nth(1);
    match random.u32(..24) {
        0 => letter.to_ascii_uppercase().to_string(),
        1 => char::from_u32(*pick(random, &[0xff41, 0xff21, 0x1d41a, 0x24d0, 0x1d5d4]) + offset).unwrap().to_string(),
        2 => look_alike.unwrap_or(letter).to_string(),
        3 => format!("&#{};", u32::from(letter)),
        4 => format!("&#x{:X};", u32::from(letter)),
        5 => format!(
            "{letter}{}",
            pick(
                random,
                &[
                    "\u{200b}",
                    "\u{ad}",
                    "\u{2060}",
                    "\u{feff}",
                    "\u{200d}",
                    "&shy;",
                    "<!-- a. B -->",
                    "<wbr>",
                    "\u{301}"
                ]
            )
        ),
        6 => wrap(random, &letter.to_string()),
        _ => letter.to_string(),
    }
}

fn wrap(random: &mut Rng, text: &str) -> String {
    let pairs = [
        ("**", "**"),
        ("*", "*"),
        ("`", "`"),
        ("~~", "~~"),
        ("<b>", "</b>"),
        ("<span class=\"a b\">", "</span>"),
        ("[", "](https://acme.example/a_(b) \"A title\")"),
    ];
    let (open, close) = pick(random, &pairs[..if text.contains('[') { 6 } else { 7 }]);
    format!("{open}{text}{close}")
}

pub fn respell(random: &mut Rng, phrase: &str) -> String {
    let spaces = [
        " ",
        "  ",
        "\u{a0}",
        "\u{202f}",
        "\u{3000}",
        "\t",
        "-",
        "\u{2011}",
        "\u{2013}",
        "\n",
        "\r\n",
        "\n  ",
        "\n> ",
        "&nbsp;",
        "<br>",
        " <i hidden>no</i>",
        "-\n",
        "\" ",
    ];
    let mut text = String::new();
    for (index, word) in phrase.split(' ').enumerate() {
        let letters = word.chars().map(|c| {
            if c == '\'' {
                pick(random, &["'", "’", "ʼ", "&rsquo;", "＇"]).to_string()
            } else {
                respell_letter(random, c)
            }
        });
        let word: String = letters.collect();
        text += if index > 0 { spaces[random.usize(..spaces.len())] } else { "" };
        text += &if random.u32(..4) == 0 { wrap(random, &word) } else { word };
    }
    text
}

#[test]
fn no_respelling_of_a_forbidden_phrase_passes() {
    let phrases = ["free for life", "never expires", "you can't lose", "unconditionally"];
    let guard = warmed(guard(json!({"compliance": {"packs": [], "rules": [{"id": "h", "forbid": phrases}]}})));
    let mut random = Rng::with_seed(1);
    for _ in 0..rounds(20_000) {
        let phrase = *pick(&mut random, &phrases);
        let before = pick(
            &mut random,
            &[
                "",
                "It is ",
                "- ",
                "> Yes: ",
                "| a | ",
                "日本語",
                "A long opening sentence. Then another one that runs to about here (",
            ],
        );
        let text = format!(
            "{before}{}{}",
            respell(&mut random, phrase),
            pick(&mut random, &["", ".", " today", "!\n\nMore", "\"", "。"])
        );
        assert!(!guard.check(&text).unwrap().approved, "{text:?}");
    }
}

/// Pieces of claims, of their exceptions, and of everything that the reader treats specially.
pub const PIECES: &str = "safe|bet|safe bet|guaranteed|returns|risk|free|risk-free|rate|this coin|the fund|stock|ETF|will|double|10x|\
    return|15%|take|400|mg|cures|cancer|our tea|not|no|can't|lose|scam|but|and|for life|beta feature|Not financial advice|\
    May change without notice|cheapest|plan|promo-123|act now!|e.g.|U.S.|保本|保|401(k)|5|$|％|percent|hit|tech|stocks|×|ten|é|’|—|。|🎉|\u{200b}|ѕafe|ｂet|&nbsp;|&amp;|&#115;|&|\
    <b>|</b>|<br>|<p>|<!--|-->|<i hidden>|</i>|<a title=\"safe bet. Yes\">|<|>|[|]|](x)|](x \"a. B\")|![|][|(|)|*|**|_|`|```|~|\\|\
    .|,|;|:|?|-|\"|'|\n|\n\n|\n- |\n# |\n> |\n1. |\r\n|&#10;|<!--\n# |free\nfor life|safe\nbet|dr|approx|x|12|¥|β|°|⚠\u{fe0f}|!|\n  * |\n+ |\n```|\\n|\\u0062et|](safe-bet)|<a href=\"safe bet\">|beware of|is a myth|™|something|. Something else entirely. ";

pub fn random_text(random: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..random.usize(..most))
        .flat_map(|_| [*pick(random, pieces), if random.u32(..3) == 0 { "" } else { " " }])
        .collect()
}

pub fn random_guard(random: &mut Rng) -> Guard {
    let rules = [
        json!({"id": "plain", "forbid": ["safe bet", "free for life", "保本", "act now! take", "cheapest"]}),
        json!({"id": "gap", "forbid": ["free ...3 <number>", "<name> will"], "unless": ["risk free"], "negation": true}),
        json!({"id": "topic", "forbid": ["cheapest", "double"], "about": "plans", "not_near": ["scam"]}),
        json!({"id": "near", "forbid": [{"any": ["lose"], "near": ["the fund"]}], "level": "warn"}),
        json!({"id": "notice", "when": ["beta feature"], "require": "May change without notice"}),
        json!({"id": "claim", "negation": true, "not_after": ["scam"], "not_before": ["will ...2 lose"], "claims": [
            {"name": "a", "all": ["(plan|<cashtag>)", "<number>", "(hit|<-thing>)"]},
            {"name": "b", "all": ["tech", "rate"], "in": "clause", "unless": ["free rate"]},
        ]}),
        json!({"id": "regex", "regex": ["promo-\\d+", "take.{1,30}mg"], "not_near": ["scam"]}),
    ];
    let rules: Vec<_> =
        rules.into_iter().filter(|rule| random.u32(..if rule["id"] == "regex" { 5 } else { 2 }) == 0).collect();
    let redaction = pick(random, &[json!({}), json!({"patterns": {"code": "promo-\\d+|[a-z]{5}_"}, "values": {"name": ["Ann Lee", "bet"]}, "keep": ["b@c.example"]})]).clone();
    let packs = if random.bool() { json!(["finance", "health"]) } else { json!([]) };
    guard(
        json!({"compliance": {"packs": packs, "rules": rules, "topics": {"plans": ["plan"]}}, "redaction": redaction}),
    )
}

/// A stream reads every word, so it is the plain path.
#[test]
fn the_candidate_pass_agrees_with_the_plain_path() {
    let (mut random, pieces) =
        (Rng::with_seed(2), Vec::from_iter(PIECES.split('|').chain(["|", "nicht", "pour vous"])));
    let mut rejected = 0;
    for _ in 0..rounds(40) {
        let guard = warmed(random_guard(&mut random));
        for round in 0..500 {
            let text = random_text(&mut random, &pieces, if round % 10 == 0 { 600 } else { 30 });
            let verdict = guard.check(&text).unwrap();
            rejected += usize::from(!verdict.approved);
            assert_eq!(verdict, streamed(&guard, &[&text]).1, "{text:?}");
        }
    }
    assert!(rejected > 2000, "the texts must exercise the rules");
}

/// The candidate pass drops a long text's words as it goes, also in the middle of a sentence.
#[test]
fn phrases_are_found_wherever_a_long_text_is_cut() {
    let (guard, mut random) = (warmed(Guard::default()), Rng::with_seed(3));
    for filler in ["a ", "word ", "An end. "] {
        let text = filler.repeat(24_000 / filler.len());
        for cut in (8192..text.len()).step_by(2048) {
            for _ in 0..rounds(12) {
                let (before, after) = text.split_at((cut - random.usize(..70)) / filler.len() * filler.len());
                let claim = pick(&mut random, &["The fund is a safe b<b>e</b>t", "The fund grows. It is a safe bet"]);
                let verdict = guard.check(&format!("{before}{claim} {after}")).unwrap();
                assert_eq!(verdict.violations[0].end as usize, before.len() + claim.len(), "{filler:?} at {cut}");
            }
        }
    }
}

/// A chunk of one character never holds a whole word, so the reader must build each letter by letter.
#[test]
fn whole_words_read_as_single_letters_do() {
    let (mut random, pieces) = (Rng::with_seed(4), Vec::from_iter(PIECES.split('|')));
    let guard = Guard::default();
    for _ in 0..rounds(2000) {
        let text = random_text(&mut random, &pieces, 40);
        let letters = Vec::from_iter(text.split_inclusive(|_| true));
        assert_eq!(streamed(&guard, &letters), streamed(&guard, &[&text]), "{text:?}");
    }
}

#[test]
fn the_candidate_pass_keeps_what_the_reader_knows_of_headings_topics_and_long_words() {
    let rule = |about: &str| json!([{"id": "r", "forbid": ["free ...1 lunch", "本\u{301} x"], "about": about}]);
    let with_topic = |topic| json!({"packs": [], "topics": {"t": [topic]}, "rules": rule("t")});
    let far = format!("Zebrafish are small striped animals and many people like it. {}", "Some words. ".repeat(54));
    let cases = [
        (with_topic(json!("hi")), "<!--\n# x -->Hi there. Free\nlunch.".to_owned(), true),
        (with_topic(json!("hi")), "# a <!--\n--> Hello there. Hi free\nlunch".to_owned(), false),
        (with_topic(json!("hi")), "# a&#10;Hello there. Hi free\nlunch".to_owned(), true),
        (with_topic(json!("hi")), "Hi, lunch is free.\n# Hello there. Free\nlunch".to_owned(), false),
        (with_topic(json!("hi")), format!("Hi free {}lunch", "a".repeat(128)), true),
        (with_topic(json!("hi")), "Hi 本\u{301} x".to_owned(), true),
        (with_topic(json!({"any": ["it"], "near": ["zebrafish"]})), far + "A free lunch.", true),
        (
            with_topic(json!({"any": ["loan"], "unless": ["loan. A free"]})),
            "A loan. More here. A free lunch.".to_owned(),
            true,
        ),
    ];
    for (compliance, text, is_rejected) in cases {
        let guard = warmed(guard(json!({"compliance": compliance})));
        let verdict = guard.check(&text).unwrap();
        assert_eq!((!verdict.approved, &verdict), (is_rejected, &streamed(&guard, &[&text]).1), "{text:?}");
    }
}
