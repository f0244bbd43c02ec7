//! Shrinks two Unicode and HTML tables to the parts that the reader needs, which keeps the wasm module small.
#![allow(clippy::disallowed_methods, clippy::disallowed_macros)]

use std::fmt::Write;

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

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut tables = String::from("static LOOK_ALIKES: &[(u16, u8)] = &[");
    for letter in ('\u{c0}'..='\u{ffff}').filter(|c| c.is_alphabetic()) {
        if let Some(latin) = look_alike(letter) {
            write!(tables, "({}, b'{latin}'),", u32::from(letter))?;
        }
    }

    let mut entities: Vec<_> = entities::ENTITIES
        .iter()
        .filter_map(|entity| {
            Some((entity.entity.strip_prefix('&')?.strip_suffix(';')?, entity.characters.chars().next()?))
        })
        // Arrows, operators and box drawing are not part of any phrase.
        .filter(|(_, c)| !('\u{2190}'..='\u{2bff}').contains(c) || *c == '\u{2212}')
        .collect();
    entities.sort_unstable();
    write!(
        tables,
        "];\nstatic ENTITY_NAMES: &str = {:?};\n",
        entities.iter().map(|entity| entity.0).collect::<String>()
    )?;
    tables.push_str("static ENTITIES: &[(u16, u8, char)] = &[");
    let mut offset = 0;
    for (name, character) in entities {
        write!(tables, "({offset}, {}, '\\u{{{:x}}}'),", name.len(), u32::from(character))?;
        offset += name.len();
    }
    tables.push_str("];\n");

    std::fs::write(format!("{}/tables.rs", std::env::var("OUT_DIR")?), tables)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
