//! Recipients, as they are written inside arguments.

/// The recipients in one string: every email address in it, or else each comma-separated part.
pub(crate) fn recipients(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut parts = text.split([',', ';', '\n']).map(str::trim).filter(|part| !part.is_empty()).peekable();
    while let Some(part) = parts.next() {
        let words = part.split(|c: char| c.is_whitespace() || "<>()\"".contains(c));
        let addresses = words.filter(|word| word.find('@').is_some_and(|sign| sign > 0));
        let known = found.len();
        found.extend(
            addresses.map(|address| address.trim_matches('\'').trim_start_matches("mailto:").trim_end_matches('.')),
        );
        // In `"Lee, Ann" <ann@acme.example>` the comma is inside a name.
        let opens_name = part.matches('"').count() == 1 && parts.peek().is_some_and(|next| next.contains('"'));
        if found.len() == known && !opens_name {
            found.push(part);
        }
    }
    found
}
