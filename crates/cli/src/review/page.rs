//! The review as Markdown and as HTML. Whatever the policy says stays text in both.

use hardrail::tools::review::{Item, Review, Status};

const STATUSES: [(Status, &str, &str); 3] =
    [(Status::Done, "Done", "done"), (Status::Open, "Open", "open"), (Status::NeedsPerson, "Needs a person", "person")];

enum Block {
    Title(String),
    Note(String),
    List(&'static str, Vec<String>),
    Table(&'static str, &'static [&'static str], Vec<Vec<String>>),
}

fn blocks(review: &Review) -> Vec<Block> {
    let row = |item: &Item| {
        let status = STATUSES.iter().find(|status| status.0 == item.status).map_or("", |status| status.1);
        vec![item.name.to_owned(), status.to_owned(), item.answer.clone(), item.next_step.clone().unwrap_or_default()]
    };
    let counts = STATUSES.map(|(status, label, _)| format!("{label}: {}.", review.count(status))).join(" ");
    let mut blocks = vec![
        Block::Title(format!("Review of {}", review.agent.as_deref().unwrap_or("an unnamed agent"))),
        Block::Note(format!(
            "Reviewed on {}. Edition of the rules: {}. Owner: {}.",
            review.date,
            review.edition,
            review.owner.as_deref().unwrap_or("not stated")
        )),
        Block::Note(format!(
            "{counts} Done means that it was tried or found today. Open means that something is missing. What needs a \
             person cannot be told from the files. Trial calls go to the guard alone, and no tool is run."
        )),
        Block::Table(
            "Before the first run",
            &["Check", "Status", "Finding", "Next step"],
            review.checks.iter().map(row).collect(),
        ),
        Block::Table(
            "Personal data (GDPR)",
            &["Question", "Status", "Answer", "Next step"],
            review.questions.iter().map(row).collect(),
        ),
    ];
    let lists = [
        ("Worth a second look", Some(&review.flags)),
        ("Permissions never used, to be removed", review.unused_permissions.as_ref()),
    ];
    blocks.extend(
        lists
            .into_iter()
            .filter_map(|(title, items)| Some(Block::List(title, items.filter(|items| !items.is_empty())?.clone()))),
    );
    blocks.extend(
        review.sections.iter().map(|section| Block::Table(section.title, section.columns, section.rows.clone())),
    );
    blocks.push(Block::Note(format!(
        "Policy fingerprint: {}. This page is a starting point for counsel, not legal advice.",
        review.fingerprint
    )));
    blocks
}

fn escape_markdown(text: &str) -> String {
    let chars: Vec<char> = text.trim().chars().collect();
    let escape = |(index, &c): (usize, &char)| {
        let is_inside_word = index > 0
            && chars[index - 1].is_alphanumeric()
            && chars.get(index + 1).is_some_and(|next| next.is_alphanumeric());
        match c {
            '<' => "&lt;".to_owned(),
            '&' => "&amp;".to_owned(),
            '_' if is_inside_word => c.to_string(),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{c}"),
            '#' | '>' | '-' | '+' if index == 0 => format!("\\{c}"),
            _ if c.is_control() => " ".to_owned(),
            _ => c.to_string(),
        }
    };
    chars.iter().enumerate().map(escape).collect()
}

pub fn markdown(review: &Review) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let render = |block: Block| match block {
        Block::Title(text) => format!("# {}\n", escape_markdown(&text)),
        Block::Note(text) => escape_markdown(&text) + "\n",
        Block::List(title, items) => {
            items.iter().fold(format!("## {title}\n\n"), |list, item| list + "- " + &escape_markdown(item) + "\n")
        }
        Block::Table(title, columns, rows) => {
            let head = format!("## {title}\n\n| {} |\n{}|\n", columns.join(" | "), "|---".repeat(columns.len()));
            rows.iter().fold(head, |table, row| table + &line(row.iter().map(|cell| escape_markdown(cell)).collect()))
        }
    };
    blocks(review).into_iter().map(render).collect::<Vec<_>>().join("\n")
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// On a narrow screen each cell stands under the name of its column.
fn cell((column, text): (&&str, &String)) -> String {
    let class = STATUSES
        .iter()
        .find(|status| status.1 == text)
        .map_or_else(String::new, |status| format!(" class=\"{}\"", status.2));
    format!("<td data-label=\"{column}\"{class}>{}</td>", escape_html(text))
}

fn element(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>", escape_html(text))
}

pub fn html(review: &Review) -> String {
    let all =
        |name: &str, texts: &mut dyn Iterator<Item = &str>| texts.map(|text| element(name, text)).collect::<String>();
    let render = |block: Block| match block {
        Block::Title(text) => format!(
            "{}\n<style>\n{}</style>\n{}\n",
            element("title", &text),
            include_str!("page.css"),
            element("h1", &text)
        ),
        Block::Note(text) => element("p", &text) + "\n",
        Block::List(title, items) => {
            format!("{}\n<ul>{}</ul>\n", element("h2", title), all("li", &mut items.iter().map(String::as_str)))
        }
        Block::Table(title, columns, rows) => {
            let rows: Vec<String> = rows
                .iter()
                .map(|row| format!("<tr>{}</tr>\n", columns.iter().zip(row).map(cell).collect::<String>()))
                .collect();
            format!(
                "{}\n<table>\n<thead><tr>{}</tr></thead>\n{}</table>\n",
                element("h2", title),
                all("th", &mut columns.iter().copied()),
                rows.concat()
            )
        }
    };
    let head = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
        <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n";
    blocks(review).into_iter().map(render).fold(head.to_owned(), |page, block| page + &block) + "</html>\n"
}
