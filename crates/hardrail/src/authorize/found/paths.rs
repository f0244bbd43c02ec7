//! The arguments that are, or may be, paths.

use serde_json::Value;

use super::{each_piece, name_words, parts};
use crate::authorize::paths::is_unresolved;
use crate::authorize::tools::Tool;
use crate::text::{Set, among};

/// Under such a name, any text is a path.
const NAMES: &str = "path paths destination dest dst src source target filename dir directory folder";
const MAX_WORDS: usize = 8;
const MEDIA: &str = "text image audio video font application multipart";

#[derive(Default)]
pub(in crate::authorize) struct Paths {
    pub sure: Vec<String>,
    /// Words that may be a path with spaces, and any that are given to a tool that takes two paths.
    pub possible: Vec<String>,
    /// Those of them whose names say that they are written to.
    pub destinations: Set<String>,
    /// A path that the policy expects is missing, or is no text.
    pub is_incomplete: bool,
}

/// Whether this, if it is opened, starts anywhere but in the working folder, or climbs out of it.
fn may_leave(text: &str) -> bool {
    let is_link = text.split_once(':').is_some_and(|(scheme, rest)| {
        !scheme.contains(' ')
            && (rest.contains(['/', '\\']) && !rest.starts_with(' ') || scheme.len() == 1 && !rest.contains(' '))
    });
    text.starts_with(['/', '\\'])
        || text.split(['/', '\\']).any(|segment| segment == "..")
        || is_link
        || !text.contains(':') && is_unresolved(text) && (text.contains(['/', '\\']) || is_bare_variable(text))
}

fn is_bare_variable(text: &str) -> bool {
    text == "~" || !text.contains(' ') && text.contains(char::is_alphabetic)
}

/// As `notes/a`, `a.txt` and `.env`; not a pattern, a date or a media type.
fn is_relative_path(text: &str) -> bool {
    let has_ending = text.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic));
    let is_media_type = text.split_once('/').is_some_and(|(kind, rest)| among(kind, MEDIA) && !rest.contains('/'));
    (has_ending || text.contains(['/', '\\']))
        && text.contains(char::is_alphabetic)
        && !text.contains([' ', '*', '@'])
        && !is_media_type
}

/// As `HR/Salaries 2026.xlsx`, which may as well be a few words.
fn may_be_path_with_spaces(text: &str) -> bool {
    let words = || text.split(' ');
    words().count() <= if text.contains('.') { MAX_WORDS } else { 2 }
        && words().all(|word| word != "/")
        && is_relative_path(&text.replace(' ', "_"))
}

impl Paths {
    /// The declared ones, or else `path`.
    fn expected(tool: &Tool, args: &Value) -> Self {
        let mut paths = Self::default();
        let mut values = Vec::from_iter(tool.paths.is_empty().then(|| &args["path"]));
        for selection in tool.paths.iter().map(|path| path.select(args)) {
            values.extend(selection.values);
            paths.is_incomplete |= selection.has_holes;
        }
        for value in
            values.iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(*value), Vec::as_slice))
        {
            paths.is_incomplete |= !value.is_string();
            paths.sure.extend(value.as_str().map(str::to_owned));
        }
        paths.is_incomplete |= paths.sure.is_empty();
        paths
    }

    /// Those, and every other value that looks like one.
    pub fn all(tool: &Tool, args: &Value) -> Self {
        let mut paths = Self::expected(tool, args);
        let is_left_out = |keys: &[&str]| tool.is_plain(keys) || tool.is_text(keys) || tool.holds_file_content(keys);
        each_piece(args, &is_left_out, &mut |piece| {
            let text = piece.text.trim().trim_matches(['"', '\'']);
            let is_named = |key: &&str| name_words(key).last().is_some_and(|word| among(word, NAMES));
            let is_written =
                |key: &&str| name_words(key).iter().any(|word| among(word, "to dest dst destination target new"));
            if tool.handling.takes_two_paths && piece.is_string && piece.keys.last().is_some_and(is_written) {
                paths.destinations.insert(text.to_owned());
            }
            let is_declared = tool.paths.iter().any(|path| path.covers(piece.keys));
            if piece.is_string && (is_declared || tool.paths.is_empty() && piece.keys.last().is_some_and(is_named)) {
                paths.sure.push(piece.text.to_owned());
            } else if !text.contains('\n') && (may_leave(text) || is_relative_path(text)) {
                paths.sure.push(text.to_owned());
            } else if piece.is_string
                && !text.is_empty()
                && (tool.handling.takes_two_paths || may_be_path_with_spaces(text))
            {
                paths.possible.push(text.to_owned());
            }
            // A tool may split its argument into several paths.
            let is_list = parts(text).nth(1).is_some() && parts(text).all(|part| !part.contains(' '));
            paths.sure.extend(parts(text).filter(|part| is_list && may_leave(part)).map(str::to_owned));
        });
        paths.sure.sort_unstable();
        paths.sure.dedup();
        paths
    }
}
