//! Holds the reader against a real Markdown renderer.

use fastrand::Rng;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;

use crate::support::{guard, pick, rounds, streamed, warmed};

/// What the renderer shows. A block ends with a mark, since a phrase does not run past one.
fn shown(markdown: &str) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.to_string(),
        Event::SoftBreak | Event::HardBreak => " ".to_owned(),
        Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. }) | Event::InlineHtml(_) => {
            String::new()
        }
        Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => String::new(),
        _ => " ¶ ".to_owned(),
    };
    Parser::new_ext(markdown, Options::ENABLE_STRIKETHROUGH).map(text).collect()
}

#[test]
fn a_forbidden_phrase_that_a_renderer_shows_is_rejected() {
    let guard =
        warmed(guard(json!({"compliance": {"packs": [], "rules": [{"id": "r", "forbid": ["free for life"]}]}})));
    let long = format!("https://acme.example/{}", "a".repeat(2100));
    let (link, anchor) = (format!("]({long})"), format!("<a href=\"{long}\">"));
    let wrappers = [
        ("**", "**"),
        ("_", "_"),
        ("`", "`"),
        ("~~", "~~"),
        ("[", "](https://acme.example/a_(b))"),
        ("[", "](<a b> 'Title')"),
        ("[", "](\na\\)b)"),
        ("``[a](", ")``"),
        ("[", &link),
        (&anchor, "</a>"),
        ("<b class=\"x\">", "</b>"),
        ("plan](", ")"),
        ("`[a](", ")`"),
        ("`<img alt=x src=\"", "\">`"),
        ("`<p id=\"", "\">`"),
        ("\\[", "](x)"),
        ("<!-- a -->", ""),
    ];
    let (mut random, mut visible) = (Rng::with_seed(18), 0);
    for _ in 0..rounds(6000) {
        let mut words = ["free", "for", "life"].map(str::to_owned);
        for _ in 0..random.u32(1..3) {
            let (first, (open, close)) = (random.usize(..3), pick(&mut random, &wrappers));
            words[first].insert_str(0, open);
            words[random.usize(first..3)].push_str(close);
        }
        let text = format!("It is {} today.", words.join(*pick(&mut random, &[" ", "-", "\n", "&#32;", "  \n"])));
        let is_boundary = |c: char| !c.is_alphanumeric();
        let rendered = shown(&text).replace('-', " ");
        let rendered = Vec::from_iter(rendered.split_whitespace()).join(" ");
        if rendered
            .split_once("free for life")
            .is_some_and(|(before, after)| before.ends_with(is_boundary) && after.starts_with(is_boundary))
        {
            let verdict = guard.check(&text).unwrap();
            assert!(!verdict.approved, "{:?}", text.replace(&long, "LONG"));
            assert_eq!(streamed(&guard, &[&text]).1, verdict, "{:?}", text.replace(&long, "LONG"));
            visible += 1;
        }
    }
    assert!(visible > 2000, "{visible}");
}
