//! Shrinks the Unicode tables and the HTML entities to the parts in use, which keeps the wasm module small.
#![allow(clippy::disallowed_methods, clippy::disallowed_macros, clippy::disallowed_types)]

use std::fmt::Write;
use std::path::PathBuf;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};
use unicode_normalization::UnicodeNormalization;

/// Small capitals and lower-case Cyrillic and Greek that read as Latin letters but have no Latin skeleton.
const MORE_LOOK_ALIKES: (&str, &str) =
    ("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢвкмнтпκτεηχωøØłŁđĐħĦ", "abcdefghijklmnopqrstuvwyzbkmhtnktenxwoollddhh");

fn look_alike(letter: char) -> Option<char> {
    if let Some((_, latin)) = MORE_LOOK_ALIKES.0.chars().zip(MORE_LOOK_ALIKES.1.chars()).find(|pair| pair.0 == letter) {
        return Some(latin);
    }
    match unicode_security::skeleton(&letter.to_string()).collect::<String>().as_bytes() {
        // The standard files a capital I under "l", and "m" under "rn".
        b"l" if letter.is_uppercase() => Some('i'),
        b"rn" => Some('m'),
        [latin] if latin.is_ascii_alphabetic() => Some(char::from(latin.to_ascii_lowercase())),
        _ => None,
    }
}

/// The runs of characters that have a property, each with the number of such characters before it.
fn runs(has: impl Fn(char) -> bool) -> Vec<(char, u16, u16)> {
    let (mut runs, mut count) = (Vec::<(char, u16, u16)>::new(), 0);
    for c in ('\u{80}'..=char::MAX).filter(|&c| has(c)) {
        match runs.last_mut() {
            Some((first, length, _)) if u32::from(*first) + u32::from(*length) == u32::from(c) => *length += 1,
            _ => runs.push((c, 1, count)),
        }
        count += 1;
    }
    runs
}

fn decompositions(tables: &mut String) -> std::fmt::Result {
    let decomposed = |c: char| c.to_string().nfkd().collect::<String>();
    // Korean syllables are left whole.
    let changed = runs(|c| !('\u{ac00}'..='\u{d7a3}').contains(&c) && decomposed(c) != c.to_string());
    let (mut targets, mut longer) = (Vec::new(), String::new());
    for text in changed.iter().flat_map(|&(first, length, _)| (first..).take(length.into())).map(decomposed) {
        let target = text.parse::<char>().map(u32::from).unwrap_or_else(|_| {
            longer.extend([text.as_str(), "\n"]);
            0x11_0000 + (longer.len() - text.len() - 1) as u32
        });
        targets.push(target);
    }
    writeln!(tables, "static DECOMPOSING: &[Run] = &{changed:?};")?;
    // Each byte in a table of its own, where the upper ones repeat and so compress.
    let bytes = [0, 8, 16].map(|shift| Vec::from_iter(targets.iter().map(|target| (target >> shift) as u8)));
    writeln!(tables, "static DECOMPOSITIONS: [&[u8]; 3] = [&{:?}, &{:?}, &{:?}];", bytes[0], bytes[1], bytes[2])?;
    writeln!(tables, "static LONG_DECOMPOSITIONS: &str = {longer:?};")?;
    writeln!(tables, "static COMBINING: &[Run] = &{:?};", runs(unicode_normalization::char::is_combining_mark))
}

/// What `\d`, `\s` and `\w` match, and which characters differ only in case, from the regex parser's own tables.
fn regex_tables() -> Result<String, Box<dyn std::error::Error>> {
    let mut tables = String::new();
    for (name, pattern) in [("DIGITS", r"\d"), ("SPACES", r"\s"), ("WORD", r"\w")] {
        let HirKind::Class(Class::Unicode(class)) = regex_syntax::parse(pattern)?.into_kind() else { unreachable!() };
        let (ends, mut last) = (class.iter().flat_map(|range| [range.start(), range.end()]), 0);
        let steps = Vec::from_iter(ends.map(|end| u32::from(end) - std::mem::replace(&mut last, end.into())));
        writeln!(tables, "static {name}: &[u32] = &{steps:?};")?;
    }
    let (mut pairs, mut last) = (Vec::new(), 0);
    for c in '\0'..'\u{20000}' {
        let mut cases = ClassUnicode::new([ClassUnicodeRange::new(c, c)]);
        cases.case_fold_simple();
        for other in cases.iter().flat_map(|range| range.start()..=range.end()).filter(|&other| other != c) {
            pairs.push((c as i32 - std::mem::replace(&mut last, c as i32), other as i32 - c as i32));
        }
    }
    writeln!(tables, "static CASES: &[(i32, i32)] = &{pairs:?};")?;
    Ok(tables)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let listed = |c: char| look_alike(c).filter(|_| c.is_alphabetic() && ('\u{c0}'..='\u{ffff}').contains(&c));
    let latin = |c: char| listed(c).or_else(|| listed(c.to_lowercase().next()?)).map_or(0, |latin| latin as u8);
    // Latin, Greek and Cyrillic are looked up without a search.
    let near = Vec::from_iter(('\0'..'\u{500}').map(latin));
    let far = Vec::from_iter(('\u{500}'..='\u{ffff}').map(|c| (u32::from(c), latin(c))).filter(|pair| pair.1 != 0));
    let mut tables = format!("static NEAR_LOOK_ALIKES: &[u8] = &{near:?};\n");
    writeln!(tables, "static FAR_LOOK_ALIKES: &[(u16, u8)] = &{far:?};")?;

    let mut entities: Vec<_> = entities::ENTITIES
        .iter()
        .filter_map(|entity| Some((entity.entity, entity.characters.chars().next()?)))
        // Arrows, operators and box drawing are not part of any phrase.
        .filter(|(name, c)| name.ends_with(';') && (!('\u{2190}'..='\u{2bff}').contains(c) || *c == '\u{2212}'))
        .collect();
    // The common ones have low code points, and so are found first.
    entities.sort_unstable_by_key(|&(name, c)| (c, name));
    let entities: String = entities.iter().map(|(name, c)| format!("{name}{c}")).collect();
    writeln!(tables, "static ENTITIES: &str = {entities:?};")?;

    decompositions(&mut tables)?;
    let target = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(target.join("tables.rs"), tables)?;
    std::fs::write(target.join("regex_tables.rs"), regex_tables()?)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
