//! What one character is to a reader: a letter, a space, a dash, a mark or nothing at all.

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// The first of some consecutive characters, how many they are, and how many the runs before them hold.
type Run = (char, u16, u16);

/// The index of a character among those that the runs hold.
fn find(runs: &[Run], c: char) -> Option<usize> {
    let (first, length, before) = runs[runs.partition_point(|run| run.0 <= c).checked_sub(1)?];
    let offset = c as usize - first as usize;
    (offset < length.into()).then_some(usize::from(before) + offset)
}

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
        _ if is_combining(c) => Class::Accent,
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
pub(crate) fn decompose(c: char, emit: impl FnMut(char)) {
    // These would come apart into something that reads differently, such as a space and an accent, or "TM".
    let stays = matches!(c, '´' | '™' | '℠' | '″') || is_whole(c);
    let target = if stays { None } else { find(DECOMPOSING, c) }.map_or(c.into(), |index| {
        let [low, middle, high] = DECOMPOSITIONS;
        u32::from_le_bytes([low[index], middle[index], high[index], 0])
    });
    // A number past the last character is a place in the string of longer decompositions.
    let (single, longer) = match target.checked_sub(0x11_0000) {
        Some(offset) => (None, &LONG_DECOMPOSITIONS[offset as usize..]),
        None => (char::from_u32(target), ""),
    };
    single.into_iter().chain(longer.chars().take_while(|&part| part != '\n')).for_each(emit);
}

/// The Korean syllable that a consonant and a vowel make, or an open syllable and a final consonant.
pub(crate) fn compose_syllable(first: char, second: char) -> Option<char> {
    char::from_u32(match (u32::from(first), u32::from(second)) {
        (lead @ 0x1100..=0x1112, vowel @ 0x1161..=0x1175) => 0xac00 + ((lead - 0x1100) * 21 + vowel - 0x1161) * 28,
        (open @ 0xac00..=0xd7a3, last @ 0x11a8..=0x11c2) if (open - 0xac00) % 28 == 0 => open + last - 0x11a7,
        _ => return None,
    })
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
    let far = || {
        let found = FAR_LOOK_ALIKES.binary_search_by_key(&u32::from(letter), |pair| u32::from(pair.0));
        found.ok().map(|index| FAR_LOOK_ALIKES[index].1)
    };
    match NEAR_LOOK_ALIKES.get(letter as usize).copied().or_else(far).filter(|&latin| latin != 0) {
        Some(latin) => word.push(latin.into()),
        None => push_exact(word, letter),
    }
}

/// The text in lower case, without accents, look-alikes or invisible characters.
pub(crate) fn skeleton(text: &str) -> String {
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
            _ => push_skeleton(&mut folded, part),
        });
    }
    folded
}

pub(crate) fn is_combining(c: char) -> bool {
    find(COMBINING, c).is_some()
}

/// `reference` is written in full, as `&amp;`. In the table, each is followed by its character.
pub(crate) fn named_entity(reference: &[u8]) -> Option<char> {
    ENTITIES[memchr::memmem::find(ENTITIES.as_bytes(), reference)? + reference.len()..].chars().next()
}

/// Terminal columns that a character takes, near enough to place an underline.
pub(crate) fn columns(c: char) -> usize {
    match (classify(c), u32::from(c)) {
        (Class::Invisible | Class::Accent, _) => 0,
        (_, 0x2e80..=0xd7a3 | 0xff01..=0xff60 | 0x1f300..=0x1faff | 0x20000..=0x3ffff) => 2,
        _ => 1,
    }
}

#[test]
fn the_shrunken_tables_agree_with_unicode() {
    use unicode_normalization::UnicodeNormalization;
    use unicode_normalization::char::{compose, is_combining_mark};

    for c in ('\0'..='\u{e01ef}').filter(|c| !matches!(c, '´' | '™' | '℠' | '″' | '\u{ac00}'..='\u{d7a3}')) {
        let mut parts = Vec::new();
        decompose(c, |part| parts.push(part));
        assert_eq!(parts, Vec::from_iter(std::iter::once(c).nfkd()), "{c:?}");
        assert_eq!(is_combining(c), is_combining_mark(c), "{c:?}");
    }
    for first in ('\u{1100}'..='\u{11ff}').chain('\u{ac00}'..='\u{d7ff}') {
        assert!(('\u{1100}'..='\u{11ff}').all(|second| compose_syllable(first, second) == compose(first, second)));
    }
}
