//! Making, hashing and checking passwords.

use anyhow::{Result, anyhow};
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

/// Without the letters and digits that look alike on paper.
const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";

/// Three groups of four characters: 59 bits.
pub fn generate() -> Result<String> {
    let character = |_| Ok(char::from(ALPHABET[getrandom::u32()? as usize % ALPHABET.len()]));
    let groups = (0..3).map(|_| (0..4).map(character).collect::<Result<String>>());
    Ok(groups.collect::<Result<Vec<_>>>()?.join("-"))
}

pub fn hash(password: &str) -> Result<String> {
    let hash = Argon2::default().hash_password(password.as_bytes());
    Ok(hash.map_err(|cause| anyhow!("a password cannot be hashed: {cause}"))?.to_string())
}

pub fn matches(password: &str, hash: &str) -> bool {
    PasswordHash::new(hash)
        .is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
}
