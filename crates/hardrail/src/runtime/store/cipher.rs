//! XChaCha20-Poly1305. The core has no randomness, so the nonce is a keyed hash of the text, as in SIV modes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::Aead;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::{Error, ErrorCode, Result};

const NONCE: usize = 24;

fn failed() -> Error {
    Error::new(ErrorCode::InvalidState, "the session cannot be encrypted")
}

/// A purpose of its own keeps each use of one secret apart.
fn derive(secret: &str, purpose: &str, text: &str) -> Result<[u8; 32]> {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).map_err(|_| failed())?;
    Ok(mac.chain_update(purpose).chain_update(text).finalize().into_bytes().into())
}

fn cipher(secret: &str) -> Result<XChaCha20Poly1305> {
    Ok(XChaCha20Poly1305::new(&derive(secret, "hardrail session key\0", "")?.into()))
}

pub(super) fn encrypt(secret: &str, text: &str) -> Result<String> {
    let nonce: [u8; NONCE] = *derive(secret, "hardrail session nonce\0", text)?.first_chunk().ok_or_else(failed)?;
    let encrypted = cipher(secret)?.encrypt(&nonce.into(), text.as_bytes()).map_err(|_| failed())?;
    Ok(STANDARD.encode([&nonce[..], &encrypted].concat()))
}

/// `None` for another secret, and for a text that was changed.
pub(super) fn decrypt(secret: &str, text: &str) -> Option<String> {
    let bytes = STANDARD.decode(text).ok()?;
    let (nonce, encrypted) = bytes.split_first_chunk::<NONCE>()?;
    String::from_utf8(cipher(secret).ok()?.decrypt(&(*nonce).into(), encrypted).ok()?).ok()
}
