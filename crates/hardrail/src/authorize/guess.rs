//! What the name of a tool suggests that it does.
//!
//! A name is read as a short sentence. A verb counts wherever it stands; a word that is also a noun counts unless
//! another verb governs it. Only a read, and the making of an inert thing, are guessed to be harmless.

use super::effect::{Effect, Effects};
use crate::text::{among, identifier_words};

/// For each effect: its verbs, and the words that are verbs or nouns.
const WORDS: [(Effects, &str, &str); 10] = [
    (
        Effects::of(Effect::Read),
        "get read search find lookup look show describe inspect retrieve summarize summarise grep glob ls cat peek compare calculate \
         explain analyze analyse whoami",
        "list view count check preview load stat estimate validate",
    ),
    (Effects::of(Effect::Fetch), "fetch browse crawl scrape navigate", "download visit"),
    (
        Effects::of(Effect::Write),
        "write create add append insert save make mkdir",
        "draft copy new log note tag label store record",
    ),
    (
        Effects::of(Effect::Overwrite),
        "overwrite update edit modify replace put upsert rename move reset restore revert reschedule assign reassign",
        "set change merge patch sync import archive close",
    ),
    (
        Effects::of(Effect::Send),
        "send resend notify respond submit",
        "email mail message reply forward sms text dm launch broadcast dispatch",
    ),
    (Effects::of(Effect::Publish), "publish announce", "post tweet share deploy release upload push comment"),
    (
        Effects::of(Effect::Delete),
        "delete del remove drop destroy erase purge wipe clear truncate cancel rm unlink discard terminate kill prune unsubscribe",
        "trash",
    ),
    (
        Effects::of(Effect::Spend),
        "spend buy pay sell withdraw donate subscribe",
        "purchase charge order transfer refund book reserve checkout trade wire",
    ),
    (
        Effects::of(Effect::Admin),
        "revoke authorize authorise rotate chmod chown install uninstall enable disable promote impersonate",
        "grant invite ban",
    ),
    (
        Effects::UNKNOWN,
        "execute exec eval evaluate invoke do apply perform manage mark toggle approve accept reject confirm start stop restart pause \
         resume attach detach register activate deactivate generate convert pop flush",
        "run query call process handle trigger bash shell resolve verify",
    ),
];
/// At the end of a name with no verb, as in `git_status`.
const REPORTS: &str = "status diff tree history info details stats statistics summary logs overview";
/// Making one of these sets nothing in motion.
const INERT: &str = "note draft label tag memo bookmark task todo contact lead folder";
const FILES: &str = "directory dir text notebook";
/// To make or to send one of these is to spend.
const MONEY: &str = "money fund payment payout withdrawal transaction";
/// Changing one of these changes who may do what.
const ACCESS: &str = "permission role acl password credential integration admin collaborator member public";
const OUTSIDE: &str = "url webpage website web http";

/// What a tool does with the paths that it is given.
#[derive(Clone, Copy, Default)]
pub(crate) struct Handling {
    pub writes_files: bool,
    /// Unlike one that creates a file, it is as ready to replace one.
    pub saves_files: bool,
    pub takes_two_paths: bool,
    /// It leaves what a file already holds.
    pub only_adds: bool,
    pub searches: bool,
    /// Its `pattern` is held against text, and not against the names of files.
    pub searches_text: bool,
}

impl Handling {
    pub fn of(tool: &str) -> Self {
        let words = identifier_words(tool);
        let has = |verbs| words.iter().any(|word| among(word, verbs));
        Self {
            writes_files: has("write save file files"),
            saves_files: has("write save") && has("file files"),
            takes_two_paths: has("copy cp move mv rename link symlink"),
            only_adds: has("append insert mkdir"),
            searches: has("search find grep"),
            searches_text: has("grep replace edit text content code"),
        }
    }
}

#[derive(Clone, Copy)]
struct Verb {
    effects: Effects,
    may_be_noun: bool,
}

impl Verb {
    fn of(word: &str) -> Option<Self> {
        // To unpublish or to reorder changes something, but `unread` is no verb.
        let derived = || {
            let verb =
                Self::listed(word.strip_prefix("un").or(word.strip_prefix("re"))?).filter(|verb| !verb.reads())?;
            Some(Self { effects: Effects::UNKNOWN, ..verb })
        };
        Self::listed(word).or_else(derived)
    }

    fn listed(word: &str) -> Option<Self> {
        WORDS.iter().find_map(|&(effects, verbs, nouns)| {
            (among(word, verbs) || among(word, nouns)).then(|| Self { effects, may_be_noun: !among(word, verbs) })
        })
    }

    fn reads(self) -> bool {
        !self.effects.changes()
    }
}

fn is_one_of(word: &str, nouns: &str) -> bool {
    among(word, nouns) || word.strip_suffix('s').is_some_and(|singular| among(singular, nouns))
}

/// Whether the name has a word by which it could be a tool's.
pub(super) fn has_verb(tool: &str) -> bool {
    identifier_words(tool).iter().any(|word| Verb::of(word).is_some() || among(word, REPORTS))
}

/// With `has_paths`, the policy keeps the tool inside folders, where a new file is inert.
pub(super) fn effects(tool: &str, has_paths: bool) -> Effects {
    let words = identifier_words(tool);
    let clauses: Vec<&[String]> = words.split(|word| among(word, "and or then")).collect();
    let mut effects = clauses.first().and_then(|first| clause(first, has_paths)).unwrap_or(Effects::UNKNOWN);
    for later in clauses.iter().skip(1) {
        // `get_name_and_address` goes on with a noun, and `find_and_frobnicate` with a verb.
        let follows_verb = clauses[0].last().is_some_and(|word| Verb::of(word).is_some());
        let otherwise = if follows_verb { Effects::UNKNOWN } else { Effects::default() };
        effects = effects.with(clause(later, has_paths).unwrap_or(otherwise));
    }
    let mentions = |nouns| words.iter().any(|word| is_one_of(word, nouns));
    let mentions_keys =
        words.windows(2).any(|pair| among(&pair[0], "api access ssh deploy") && is_one_of(&pair[1], "key token"));
    match () {
        () if effects.worst() >= Some(Effect::Write) && (mentions(ACCESS) || mentions_keys) => {
            let is_made = effects.has(Effect::Write);
            effects.with(Effects::of(Effect::Admin)).without(if is_made {
                Effects::UNKNOWN
            } else {
                Effects::default()
            })
        }
        () if !effects.changes() && mentions(OUTSIDE) => effects.with(Effects::of(Effect::Fetch)),
        () => effects,
    }
}

/// `None` if it has no verb.
fn clause(words: &[String], has_paths: bool) -> Option<Effects> {
    let verbs: Vec<(usize, Verb)> =
        words.iter().enumerate().filter_map(|(index, word)| Some((index, Verb::of(word)?))).collect();
    let is_last = |index: usize| index + 1 == words.len();
    // In `email_search` and `order_list_items` the first word names what is read. In `archive_list` it does not.
    let is_object = |&&(index, verb): &&(usize, Verb)| {
        let governs = |&(later, other): &(usize, Verb)| {
            later > index
                && (!other.may_be_noun && (other.reads() || verb.reads()) || words[later] == "list" && !is_last(later))
        };
        verb.may_be_noun && verbs.iter().any(governs)
    };
    let Some(&(at, main)) = verbs.iter().find(|verb| !is_object(verb)) else {
        return words.last().filter(|last| among(last, REPORTS)).map(|_| Effects::of(Effect::Read));
    };
    let mut effects = main.effects;
    for &(index, verb) in verbs.iter().filter(|verb| verb.0 > at) {
        // What is listed is plural, so `list_share` shares a list.
        let acts_on_list = words[at] == "list" && is_last(index);
        if !verb.reads() && (!verb.may_be_noun || acts_on_list) {
            effects = effects.with(verb.effects);
        }
    }
    let is_doubtful = main.may_be_noun && !main.reads() && at > 0 && is_last(at)
        || words[at] == "check" && words.get(at + 1).is_some_and(|next| among(next, "in out"))
        || words[at] == "read" && at > 0 && words[at - 1] == "as";
    let objects = if is_last(at) { &words[at.saturating_sub(1)..at] } else { &words[at + 1..] };
    if effects.has(Effect::Write) {
        effects = effects.with(made(&words[at], objects, has_paths));
    }
    if effects.has(Effect::Send) && objects.iter().any(|word| is_one_of(word, MONEY) || is_one_of(word, "refund order"))
    {
        effects = effects.with(Effects::of(Effect::Spend));
    }
    Some(if is_doubtful { effects.with(Effects::UNKNOWN) } else { effects })
}

/// What it comes to, besides a write, to make these things.
fn made(verb: &str, objects: &[String], has_paths: bool) -> Effects {
    let is_inert = |word: &String| {
        is_one_of(word, INERT)
            || is_one_of(word, "file")
            || has_paths && is_one_of(word, FILES)
            || among(word, "to on in for a new multiple")
    };
    let is_draft = verb == "draft" || objects.iter().any(|word| is_one_of(word, "draft"));
    let is_bare = objects.is_empty() && (has_paths || among(verb, "write note log"));
    if is_draft && !objects.iter().any(|word| among(word, "from as"))
        || is_bare
        || !objects.is_empty() && objects.iter().all(is_inert)
    {
        return Effects::default();
    }
    // To create a refund is to refund.
    let deed = objects.last().and_then(|thing| match is_one_of(thing, MONEY) {
        true => Some(Effects::of(Effect::Spend)),
        false => Verb::of(thing.trim_end_matches('s')).map(|verb| verb.effects),
    });
    deed.filter(|deed| deed.worst() > Some(Effect::Overwrite)).unwrap_or(Effects::UNKNOWN)
}
