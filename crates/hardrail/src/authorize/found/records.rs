//! How many records a call touches.

use rust_decimal::Decimal;
use serde_json::{Map, Value};

use super::{name_words, parts, walk};
use crate::authorize::args::number;
use crate::authorize::tools::Tool;
use crate::config::decimal;
use crate::text::{Set, among, identifier_words};

/// Fewer words between commas, or fewer ids between spaces, may be a sentence or one phone number.
const MIN_LOOSE_ITEMS: usize = 10;
const MAX_ENTRY_WORDS: usize = 5;
/// Fewer keys with a digit may be fields such as `line1`.
const MIN_ID_KEYS: usize = 5;
/// An object with more keys, all with values of one type, is a table of records and not one record.
const MAX_FIELDS: usize = 32;

/// Items of one sort add up across lists. Those of different sorts do not: 50 ids and 3 field names are 50 records.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Record,
    Id,
    Address,
    Word,
}

fn sort_of_text(text: &str) -> Sort {
    match () {
        () if text.contains('@') => Sort::Address,
        () if text.bytes().any(|byte| byte.is_ascii_digit()) && !text.contains(' ') => Sort::Id,
        () => Sort::Word,
    }
}

fn sort_of(item: &Value) -> Option<Sort> {
    match item {
        Value::String(text) => Some(sort_of_text(text)),
        Value::Number(_) => Some(Sort::Id),
        Value::Object(_) | Value::Array(_) => Some(Sort::Record),
        Value::Null | Value::Bool(_) => None,
    }
}

/// Whether a list inside a list is one row of a table, such as a name, an address and a number.
fn is_row(items: &[Value]) -> bool {
    let count = |sort| items.iter().filter(|item| sort_of(item) == Some(sort)).count();
    items.len() <= MAX_FIELDS
        && count(Sort::Word) < items.len()
        && count(Sort::Id).max(count(Sort::Address)) * 2 <= items.len()
}

/// Whether it only stands around other records, which are counted in its place.
fn wraps_records(item: &Value) -> bool {
    let lists_records = |field: &Value| field.get(0).is_some_and(Value::is_object);
    item.as_object().is_some_and(|fields| fields.values().any(lists_records))
}

#[derive(Default)]
struct Tally {
    longest: usize,
    sums: [usize; 3],
    /// A tag that stands on every record counts once.
    words: Set<String>,
}

impl Tally {
    fn add(&mut self, sort: Sort, text: &str) {
        match self.sums.get_mut(sort as usize) {
            Some(sum) => *sum += 1,
            None => drop(self.words.insert(text.to_owned())),
        }
    }

    fn take(&mut self, value: &Value, is_inner: bool) {
        match value {
            Value::Array(items) => {
                self.longest = self.longest.max(items.len());
                let counted = items.iter().take(if is_inner && is_row(items) { 0 } else { usize::MAX });
                for item in counted.filter(|item| !wraps_records(item)) {
                    sort_of(item).into_iter().for_each(|sort| self.add(sort, item.as_str().unwrap_or_default()));
                }
            }
            Value::Object(fields) => self.take_keys(fields),
            Value::String(text) if text.contains("%2C") => self.take_text(&text.replace("%2C", ",")),
            Value::String(text) => self.take_text(text),
            _ => {}
        }
    }

    fn take_keys(&mut self, fields: &Map<String, Value>) {
        let ids = || fields.keys().filter(|key| sort_of_text(key) != Sort::Word);
        let is_name = |key: &String| key.starts_with(char::is_alphabetic) && !key.contains('@');
        let mut types = fields.values().map(std::mem::discriminant);
        if fields.len() > MAX_FIELDS && types.next().is_some_and(|first| types.all(|other| other == first)) {
            self.longest = self.longest.max(fields.len());
        }
        if ids().count() >= MIN_ID_KEYS || !ids().any(is_name) {
            ids().for_each(|key| self.add(sort_of_text(key), key));
        }
    }

    fn take_text(&mut self, text: &str) {
        if !text.contains([',', ';', '|', '\t', '\n', '\r', ' ', '&']) {
            return;
        }
        // As in `INV 1, INV 2`, in lines of CSV or JSON, and in `id=1&id=2`.
        let entries = || parts(text).flat_map(|part| part.split('&'));
        let is_marked = |entry: &&str| {
            entry.split(' ').nth(MAX_ENTRY_WORDS).is_none() && entry.contains(|c: char| c == '@' || c.is_ascii_digit())
        };
        let marked = entries().filter(is_marked).count();
        let is_loose = |entry: &str| entry.contains([' ', '=']);
        let rows = || text.lines().filter(|line| parts(line).any(|part| is_marked(&part))).count();
        let count = if marked * 2 > entries().count() { marked } else { rows() };
        if count >= MIN_LOOSE_ITEMS && count * 2 > text.lines().count() && entries().any(is_loose) {
            self.sums[Sort::Id as usize] += count;
            return;
        }
        let is_item = |part: &&str| !part.contains(' ') || part.contains('@') && part.ends_with('>');
        let (items, all) = (parts(text).filter(is_item).count(), parts(text).count());
        for item in parts(text).filter(is_item).take(if items > 1 && items * 2 > all { usize::MAX } else { 0 }) {
            let sort = sort_of_text(item);
            if sort != Sort::Word || items >= MIN_LOOSE_ITEMS && items * 10 > all * 9 {
                self.add(sort, item);
            }
        }
        for part in parts(text).filter(|part| part.len() >= 2 * MIN_LOOSE_ITEMS - 1) {
            let ids = || part.split(' ').filter(|word| sort_of_text(word) != Sort::Word);
            // As in `1 OR 2 OR 3`, every other word may join them.
            if ids().count() >= MIN_LOOSE_ITEMS.max(part.split_whitespace().count() / 2) {
                ids().for_each(|id| self.add(sort_of_text(id), id));
            }
        }
    }

    /// Visits the values that `is_wanted` accepts, and those inside them.
    fn of(root: &Value, is_wanted: &mut dyn FnMut(&Value, &[&str]) -> bool) -> Decimal {
        let mut tally = Self::default();
        walk(root, &mut |value, keys, is_item| is_wanted(value, keys).then(|| tally.take(value, is_item)).is_some());
        tally.sums.into_iter().chain([tally.longest, tally.words.len()]).max().unwrap_or_default().into()
    }
}

/// What the name of a number says about it. No value can tell a count from an id.
#[derive(PartialEq, Eq)]
enum Bound {
    No,
    /// As `first` or `size`, which also name other things.
    Perhaps,
    Surely,
}

fn bound(key: &str, tool: &Tool) -> Bound {
    const QUANTIFIERS: &str = "limit count max maximum top num number n k first last take size per total rows";
    const RECORDS: &str = "result row record item entry entries hit page batch fetch return of to";
    const UNITS: &str = "tokens bytes chars characters words lines ms seconds secs minutes hours days weeks months years retries \
        attempts redirects status";
    // Most keys have no quantifier, and are not worth splitting.
    let lower = key[..key.floor_char_boundary(64)].to_ascii_lowercase();
    if !QUANTIFIERS.split(' ').any(|word| if word.len() == 1 { lower.starts_with(word) } else { lower.contains(word) })
    {
        return Bound::No;
    }
    let words = name_words(key);
    let (quantifiers, things): (Vec<&String>, Vec<&String>) = words.iter().partition(|word| among(word, QUANTIFIERS));
    if quantifiers.is_empty() {
        return Bound::No;
    }
    let stem = |word: &str| word.trim_end_matches('s').to_owned();
    let is_record = |word: &&String| {
        among(word, RECORDS)
            || among(&stem(word), RECORDS)
            || !among(word, UNITS) && word.ends_with('s') && among(&words[0], QUANTIFIERS)
            || quantifiers.iter().any(|word| among(word, "limit count"))
                && identifier_words(&tool.name).iter().any(|own| stem(own) == stem(word))
    };
    let names_position = words.last().is_some_and(|last| words.len() > 1 && among(last, "number num"))
        || things.iter().any(|thing| !thing.ends_with('s')) && among(&words[0], "first last");
    match () {
        // As in `sysparm_limit`. A tool that changes things may be setting a limit, such as one on credit.
        () if !things.iter().all(is_record) && words[words.len() - 1] == "limit" && !tool.effects.changes() => {
            Bound::Perhaps
        }
        () if names_position || !things.iter().all(is_record) => Bound::No,
        () if !things.is_empty() || quantifiers.iter().any(|word| among(word, "limit count")) => Bound::Surely,
        () if tool.effects.changes() && words.iter().any(|word| among(word, "size total")) => Bound::No,
        () if words.iter().any(|word| among(word, "number total")) => Bound::No,
        () => Bound::Perhaps,
    }
}

fn whole_number(value: &Value) -> Option<Decimal> {
    number(value).filter(|number| number.is_integer() && !number.is_sign_negative())
}

/// To many tools a limit of 0 is none.
fn stated_limit(value: &Value) -> Option<Decimal> {
    let number = value.as_str().map_or_else(|| whole_number(value), |text| decimal(text.trim()));
    number.filter(|number| *number > Decimal::ZERO)
}

fn declared(value: &Value, is_limit: bool) -> Option<Decimal> {
    match value {
        // Each object is one record, whatever it holds.
        Value::Array(_) => Some(Tally::of(value, &mut |inner, _| !inner.is_object())),
        _ => whole_number(value).filter(|number| !(is_limit && number.is_zero())),
    }
}

/// `None` if the call sets no bound that can be read.
pub(in crate::authorize) fn count(tool: &Tool, args: &Value) -> Option<Decimal> {
    let mut stated = Some(Decimal::ZERO);
    let found = Tally::of(args, &mut |value, keys| {
        let is_content = || tool.is_text(keys) || tool.holds_file_content(keys);
        if tool.is_plain(keys) || tool.records.is_some() && tool.declares(keys) || !value.is_array() && is_content() {
            return false;
        }
        let query = value.as_str().and_then(|text| text.split_once('?')).filter(|link| !link.0.contains(' '));
        for (key, given) in query.into_iter().flat_map(|link| link.1.split('&')).filter_map(|pair| pair.split_once('='))
        {
            if bound(key, tool) == Bound::Surely {
                stated = stated.zip(stated_limit(&given.into())).map(|(known, limit)| known.max(limit));
            }
        }
        let may_be_limit = value.is_number() || value.is_string();
        let limit = match keys
            .iter()
            .rfind(|key| **key != "value")
            .filter(|_| may_be_limit)
            .map_or(Bound::No, |key| bound(key, tool))
        {
            Bound::No => return true,
            Bound::Perhaps => stated_limit(value).or(Some(Decimal::ZERO)).filter(|_| value != -1),
            // As in `max_rows: "all"`. A longer text is no attempt at a number.
            Bound::Surely if value.as_str().is_some_and(|text| text.contains(' ')) => return true,
            Bound::Surely => stated_limit(value),
        };
        stated = stated.zip(limit).map(|(known, limit)| known.max(limit));
        true
    });
    let least = match &tool.records {
        Some(path) => {
            let is_limit = !tool.effects.changes() || bound(path.last_key(), tool) == Bound::Surely;
            path.total(args, |value| declared(value, is_limit))?
        }
        None => u8::from(tool.effects.changes()).into(),
    };
    Some(stated?.max(found).max(least))
}
