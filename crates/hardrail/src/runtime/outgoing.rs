//! The last steps before text reaches the user: placeholders are restored, and missing notices are appended.

use std::sync::Arc;

use crate::Verdict;
use crate::check::{Checker, Matcher};
use crate::redact::{Redactor, Vault};

/// Follows whether text, which may arrive in pieces, is inside a web address.
#[derive(Clone, Default)]
pub(crate) struct LinkTracker {
    recent: [u8; 3],
    /// What closes the quotes or angle brackets that the current word opened. Inside them an address may hold spaces.
    closer: Option<u8>,
    /// The letters since a dot, which may be the end of a domain.
    ending: Option<u8>,
    is_inside: bool,
}

impl LinkTracker {
    pub fn feed(&mut self, text: &str) {
        for byte in text.bytes().map(|byte| byte.to_ascii_lowercase()) {
            let ends_quoted = self.closer == Some(byte) || byte == b'\n' && self.recent[2] == b'\n';
            if ends_quoted || byte.is_ascii_whitespace() && !(self.is_inside && self.closer.is_some()) {
                (self.is_inside, self.closer) = (false, None);
            } else if !self.is_inside {
                match (self.recent, byte) {
                    ([.., b'/' | b'\\'], b'/' | b'\\')
                    | ([b'w', b'w', b'w'], b'.')
                    | ([b't', b't', b'p'] | [b't', b'p', b's'], b':') => self.is_inside = true,
                    (_, b'/' | b'?' | b'#') if self.ending >= Some(2) => self.is_inside = true,
                    ([.., b'='], b'"' | b'\'') => self.closer = Some(byte),
                    ([.., b'('], b'<') => self.closer = Some(b'>'),
                    _ => {}
                }
            }
            let longer = self.ending.filter(|_| byte.is_ascii_alphabetic()).map(|letters| letters.saturating_add(1));
            self.ending = if byte == b'.' { Some(0) } else { longer };
            self.recent = [self.recent[1], self.recent[2], byte];
        }
    }

    pub fn is_inside(&self) -> bool {
        self.is_inside
    }
}

/// Restores a session's placeholders for its user. One inside a web address stays: showing an image would send it away.
#[derive(Clone)]
pub(crate) struct Restorer {
    vault: Arc<Vault>,
    links: LinkTracker,
}

impl Restorer {
    pub fn new(vault: Arc<Vault>) -> Self {
        Self { vault, links: LinkTracker::default() }
    }

    /// `text` must not end inside a placeholder.
    pub fn restore(&mut self, redactor: &Redactor, text: &str, output: &mut String) {
        let mut fed = 0;
        output.push_str(&self.vault.restore(redactor, text, |mention| {
            self.links.feed(&text[std::mem::replace(&mut fed, mention.range.start)..mention.range.start]);
            !self.links.is_inside()
        }));
        self.links.feed(&text[fed..]);
    }
}

/// The paragraphs that mend a draft whose only fault is missing notices. One notice may call for another.
pub(crate) fn notices(checker: &Checker, scan: &Matcher, verdict: &Verdict) -> Option<String> {
    let mut notices = verdict.missing_notices()?;
    let mut index = 0;
    while let Some(notice) = notices.get(index) {
        for hit in checker.search(notice).hits.iter().filter(|hit| hit.is_trigger && scan.lacks_notice(hit.rule)) {
            let rule = &checker.rules[hit.rule as usize];
            if rule.blocks && checker.search(&notices.join("\n\n")).lacks_notice(hit.rule) {
                notices.push(rule.notice.as_ref()?);
            }
        }
        index += 1;
        if index > checker.rules.len() {
            return None;
        }
    }
    Some(notices.join("\n\n"))
}
