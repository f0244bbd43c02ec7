//! Gives an error in a policy its place, without repeating a secret or a value that the policy hides.

use crate::Error;
use crate::config::Text;
use crate::redact::Redactor;
use crate::text::excerpt;

/// Adds the line, the column and an excerpt. `hidden` are the texts that may be values to hide, or `None` if the
/// policy cannot be read far enough to tell.
pub(super) fn locate(mut error: Error, source: Option<&str>, hidden: Option<Vec<String>>) -> Error {
    let problem = error.problem_mut();
    problem.while_loading = true;
    let is_unread = hidden.is_none() && source.is_some_and(may_list_values);
    let hidden: Vec<Text> = hidden.into_iter().flatten().map(|value| value.as_str().into()).collect();
    let names = Redactor::for_names(&hidden);
    let mask = |text: &str| Redactor::mask_secrets(&Redactor::mask(text, &names.find_named(text.as_bytes())));
    problem.message = if is_unread { mask_quoted_names(&problem.message) } else { mask(&problem.message) };
    problem.help = problem.help.as_deref().map(mask);
    if let (Some(place), Some(source)) = (problem.place, source) {
        let (line, column, width) = (place.line as usize, place.column as usize, place.width as usize);
        let text = source.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let is_private = is_unread || !hidden.is_empty() || may_list_values(source);
        // A value may be escaped, folded or misplaced, so only the word at fault is shown, and only if it is none.
        let at_fault = column.saturating_sub(1)..column.saturating_sub(1) + width;
        let word: String = text.chars().take(at_fault.end).skip(at_fault.start).collect();
        let may_show = !is_unread
            && !word.contains('\\')
            && hidden.iter().all(|value| !value.contains(word.trim_matches(['"', '\''])));
        let conceal = |(index, c): (usize, char)| {
            if is_private && c.is_alphanumeric() && !(may_show && at_fault.contains(&index)) { '*' } else { c }
        };
        let text: String = mask(text).chars().enumerate().map(conceal).collect();
        (problem.line, problem.column, problem.excerpt) =
            (Some(line), Some(column), Some(excerpt(line, &text, column, width)));
    }
    error
}

fn may_list_values(source: &str) -> bool {
    let is_key = |(start, word): (usize, &str)| {
        source[start + word.len()..].trim_start_matches(['"', '\'', ' ']).starts_with([':', '{', '\n'])
    };
    source.contains("redaction") && source.contains("value") || source.match_indices("values").any(is_key)
}

/// Keeps what stands in backticks only if it could be one of the policy's own keys.
fn mask_quoted_names(message: &str) -> String {
    let is_key = |text: &str| text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let parts =
        message.split('`').enumerate().map(|(index, part)| if index % 2 == 0 || is_key(part) { part } else { "…" });
    Redactor::mask_secrets(&parts.collect::<Vec<_>>().join("`"))
}
