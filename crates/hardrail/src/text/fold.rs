//! What one character is to a reader: a letter, a space, a dash, a mark or nothing at all.

use std::sync::{LazyLock, OnceLock};

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use super::Map;

/// Small capitals and lower-case Cyrillic and Greek that read as Latin letters but have no Latin skeleton.
const MORE_LOOK_ALIKES: (&str, &str) =
    ("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢвкмнтпκτεηχωøØłŁđĐħĦ", "abcdefghijklmnopqrstuvwyzbkmhtnktenxwoollddhh");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Invisible,
    Space,
    Newline,
    Hyphen,
    /// A long dash: it joins words as a hyphen does, and also ends a clause.
    Dash,
    Digit,
    Letter,
    /// A letter of a script without spaces, which is a word by itself.
    Glyph,
    /// A combining mark, which belongs to the letter before it.
    Accent,
    Mark(char),
}

pub(crate) fn classify(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' => Class::Letter,
        '0'..='9' => Class::Digit,
        '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => Class::Newline,
        '-' | '\u{58a}' | '\u{2010}'..='\u{2013}' | '\u{2043}' | '\u{2212}' | '\u{2d7}' | '\u{2e17}' | '\u{2796}' => {
            Class::Hyphen
        }
        '\u{2014}' | '\u{2015}' | '\u{2e3a}' | '\u{2e3b}' | '\u{2500}' => Class::Dash,
        '‘' | '’' | '‚' | '‛' | 'ʼ' | 'ʻ' | 'ʹ' | '′' | '´' | 'ꞌ' | '՚' => Class::Mark('\''),
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' => Class::Mark('"'),
        '×' | '✕' | '✖' => Class::Letter,
        '™' | '℠' | '£' | '¥' | '€' => Class::Mark(c),
        '\u{2800}' => Class::Space,
        '\u{c0}'..='\u{f6}' | '\u{f8}'..='\u{24f}' => Class::Letter,
        '\u{391}'..='\u{3a1}' | '\u{3a3}'..='\u{3f5}' | '\u{400}'..='\u{481}' => Class::Letter,
        '\u{300}'..='\u{34e}' => Class::Accent,
        _ if is_common_glyph(c) => Class::Glyph,
        _ if c.is_whitespace() => Class::Space,
        _ if c.is_control() || is_invisible(c) => Class::Invisible,
        _ if c.is_ascii() => Class::Mark(c),
        _ if is_combining_mark(c) => Class::Accent,
        _ if is_glyph(c) && c.is_alphanumeric() => Class::Glyph,
        _ if c.is_alphanumeric() => Class::Letter,
        _ => Class::Mark(c),
    }
}

/// Unicode's default-ignorable code points, and the annotation controls.
fn is_invisible(c: char) -> bool {
    matches!(u32::from(c),
        0xad | 0x34f | 0x61c | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f | 0x202a..=0x202e
        | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0 | 0xfff0..=0xfffb | 0x1bca0..=0x1bca3
        | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff)
}

/// Han characters, which fold to themselves.
pub(crate) fn is_common_glyph(c: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&c)
}

/// Thai, Lao, Myanmar, Khmer, kana, Han, and Korean, whose particles attach to the word before them.
pub(crate) fn is_glyph(c: char) -> bool {
    matches!(u32::from(c),
        0xe00..=0xeff | 0x1000..=0x11ff | 0x1780..=0x17ff | 0x3005..=0x3007 | 0x3040..=0x30ff | 0x31f0..=0x9fff
        | 0xac00..=0xd7ff | 0xf900..=0xfaff | 0xff66..=0xff9f | 0x20000..=0x3ffff)
}

/// Common characters that have no decomposition, which spares the search for one.
fn is_whole(c: char) -> bool {
    matches!(c, '\0'..='\x7f' | '£' | '¥' | '€' | '×' | 'Α'..='Ω' | 'α'..='ω' | 'а'..='и' | 'к'..='я')
        || is_common_glyph(c)
}

/// Calls `emit` with the compatibility decomposition of `c`.
pub(crate) fn decompose(c: char, mut emit: impl FnMut(char)) {
    // These would come apart into something that reads differently, such as a space and an accent, or "TM".
    let stays = matches!(c, '´' | '™' | '℠' | '″' | '\u{ac00}'..='\u{d7a3}') || is_whole(c);
    if stays { emit(c) } else { decompose_compatible(c, emit) }
}

/// The Korean syllable that a consonant and a vowel make, or an open syllable and a final consonant.
pub(crate) fn compose_syllable(first: char, second: char) -> Option<char> {
    ('\u{1100}'..='\u{11ff}').contains(&second).then(|| unicode_normalization::char::compose(first, second))?
}

/// Appends the letter in lower case.
pub(crate) fn push_exact(word: &mut String, letter: char) {
    match letter {
        '\0'..='\x7f' => word.push(letter.to_ascii_lowercase()),
        'ß' | 'ẞ' => word.push_str("ss"),
        'ς' => word.push('σ'),
        '×' | '✕' | '✖' => word.push('x'),
        '\u{300}'..='\u{344}' | 'α'..='ω' | 'а'..='я' | '\u{4e00}'..='\u{9fff}' => word.push(letter),
        _ => word.extend(letter.to_lowercase()),
    }
}

/// Appends the Latin letter that this one looks like, if any; accents of alphabets add nothing.
pub(crate) fn push_skeleton(word: &mut String, letter: char) {
    if letter.is_ascii() {
        return word.push(letter.to_ascii_lowercase());
    }
    if matches!(u32::from(letter), 0x300..=0x36f | 0x483..=0x489 | 0x1ab0..=0x1aff | 0x1dc0..=0x1dff | 0x20d0..=0x20ff | 0xfe20..=0xfe2f)
    {
        return;
    }
    match look_alike(letter) {
        Some(latin) => word.push(latin.into()),
        None => push_exact(word, letter),
    }
}

/// The Latin letter that a letter, or its lower case, is mistaken for.
fn look_alike(letter: char) -> Option<u8> {
    fn confusable(letter: char) -> Option<u8> {
        let (others, latin) = MORE_LOOK_ALIKES;
        if letter < '\u{c0}' || !letter.is_alphabetic() {
            return None;
        } else if let Some(index) = others.chars().position(|other| other == letter) {
            return Some(latin.as_bytes()[index]);
        }
        match unicode_security::skeleton(letter.encode_utf8(&mut [0; 4])).collect::<String>().as_bytes() {
            // The standard files a capital I under "l", and "m" under "rn".
            b"l" if letter.is_uppercase() => Some(b'i'),
            b"rn" => Some(b'm'),
            [latin] if latin.is_ascii_alphabetic() => Some(latin.to_ascii_lowercase()),
            _ => None,
        }
    }
    // Each block of 256 characters is worked out when a text first uses it.
    static BLOCKS: [OnceLock<Vec<Option<u8>>>; 256] = [const { OnceLock::new() }; 256];
    let either_case = |c: char| confusable(c).or_else(|| confusable(c.to_lowercase().next()?));
    let (block, offset) = (u32::from(letter) / 256, letter as usize % 256);
    let fill = || (256 * block..).take(256).map(|code| char::from_u32(code).and_then(either_case)).collect();
    BLOCKS.get(block as usize).filter(|_| !is_common_glyph(letter))?.get_or_init(fill)[offset]
}

/// The text in lower case, without accents, look-alikes or invisible characters.
pub(crate) fn skeleton(text: &str) -> String {
    folded(text, push_skeleton)
}

/// The same, but equal for every letter case: the skeletons of `Ν` and `ν` are the Latin letters that each looks like.
pub(crate) fn caseless(text: &str) -> String {
    folded(text, push_caseless)
}

pub(crate) fn push_caseless(word: &mut String, letter: char) {
    letter.to_uppercase().flat_map(char::to_lowercase).for_each(|lower| push_skeleton(word, lower));
}

fn folded(text: &str, push_letter: impl Fn(&mut String, char)) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for c in text.chars() {
        decompose(c, |part| match classify(part) {
            Class::Invisible => {}
            Class::Space => folded.push(' '),
            Class::Newline => folded.push('\n'),
            Class::Hyphen | Class::Dash => folded.push('-'),
            Class::Mark(mark) => folded.push(mark),
            _ => push_letter(&mut folded, part),
        });
    }
    folded
}

/// `reference` is written in full, as `&amp;`.
pub(crate) fn named_entity(reference: &[u8]) -> Option<char> {
    static ENTITIES: LazyLock<Map<&[u8], char>> = LazyLock::new(|| {
        let all = entities::ENTITIES.iter();
        all.filter_map(|entity| Some((entity.entity.as_bytes(), entity.characters.chars().next()?))).collect()
    });
    ENTITIES.get(reference).copied()
}

/// Terminal columns that a character takes, near enough to place an underline.
pub(crate) fn columns(c: char) -> usize {
    match (classify(c), u32::from(c)) {
        (Class::Invisible | Class::Accent, _) => 0,
        (_, 0x2e80..=0xd7a3 | 0xff01..=0xff60 | 0x1f300..=0x1faff | 0x20000..=0x3ffff) => 2,
        _ => 1,
    }
}
