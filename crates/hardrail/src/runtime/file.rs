//! A file that a message carries.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use serde_json::Value;

use super::content::{Field, Visitor, is_token};
use crate::Result;

/// A file that holds text is read. Any other file, and any address of one, passes.
pub(super) fn visit(value: &mut Value, media_type: &str, visitor: Visitor) -> Result<bool> {
    let written = value.as_str().unwrap_or_default();
    let (head, encoded) = match written.strip_prefix("data:").and_then(|_| written.find(',')) {
        Some(comma) => written.split_at(comma + 1),
        None => ("", written),
    };
    let media_type = head.strip_prefix("data:").unwrap_or(media_type).to_ascii_lowercase();
    let is_text = media_type.starts_with("text") || media_type.contains("svg");
    let is_media = ["image", "audio", "video", "application/pdf"].iter().any(|start| media_type.starts_with(start));
    let is_address = written.get(..12).unwrap_or(written).contains("://") && !written.contains(char::is_whitespace);
    if is_media && !is_text || is_address {
        return Ok(false);
    }
    let compact: Vec<u8> = encoded.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let Ok(bytes) = STANDARD_PAD_INDIFFERENT.decode(compact) else {
        return if is_text || !is_token(written) { visitor(Field::Body(value)) } else { Ok(false) };
    };
    let encoding = Encoding::of(&bytes);
    if !is_text && !matches!(encoding, Encoding::Utf16 { .. }) && (bytes.starts_with(b"%PDF") || is_binary(&bytes)) {
        // Words with spaces between them are no base64.
        return if encoded.contains(' ') { visitor(Field::Body(value)) } else { Ok(false) };
    }
    let mut text = Value::from(encoding.decode(&bytes));
    let has_changed = visitor(Field::Body(&mut text))?;
    if has_changed {
        *value = [head, &STANDARD.encode(encoding.encode(text.as_str().unwrap_or_default()))].concat().into();
    }
    Ok(has_changed)
}

/// A file goes on in the encoding that it came in, so that only what is hidden changes.
#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16 {
        is_big_endian: bool,
    },
    /// Any older one, with each byte as a character.
    Bytes,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] | [9..=255, 0, 9..=255, 0, ..] => Self::Utf16 { is_big_endian: false },
            [0xfe, 0xff, ..] | [0, 9..=255, 0, 9..=255, ..] => Self::Utf16 { is_big_endian: true },
            _ if str::from_utf8(bytes).is_ok() => Self::Utf8,
            _ => Self::Bytes,
        }
    }

    fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Utf8 => String::from_utf8_lossy(bytes).into_owned(),
            Self::Utf16 { is_big_endian } => {
                let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit)))
            }
            Self::Bytes => bytes.iter().copied().map(char::from).collect(),
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16 { is_big_endian } => {
                text.encode_utf16().flat_map(if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes }).collect()
            }
            Self::Bytes => text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect(),
        }
    }
}

/// Text, in UTF-8 or in an older encoding, has no control characters but those of layout.
fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| matches!(byte, 0..9 | 14..26 | 28..32))
}
