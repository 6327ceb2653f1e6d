//! Making, hashing and checking passwords.

use anyhow::{Result, anyhow};
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};

/// Without the letters and digits that look alike on paper.
const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";

/// One pass over 46 MiB, a setting that OWASP recommends. glibc gives a block of this size back to the
/// system, whereas the default 19 MiB pile up in its heap, by hundreds of MiB when a room signs in.
const MEMORY_KIB: u32 = 46 * 1024;

/// Three groups of four characters: 59 bits.
pub fn generate() -> Result<String> {
    let character = |_| Ok(char::from(ALPHABET[getrandom::u32()? as usize % ALPHABET.len()]));
    let groups = (0..3).map(|_| (0..4).map(character).collect::<Result<String>>());
    Ok(groups.collect::<Result<Vec<_>>>()?.join("-"))
}

/// Whether a password has the form of those that [`generate`] makes, which are too many to guess.
/// People choose `aaaa-bbbb-cccc`, so it must also vary as a random one nearly always does.
pub fn looks_generated(password: &str) -> bool {
    let groups = Vec::from_iter(password.as_bytes().split(|&byte| byte == b'-'));
    let varied = std::collections::BTreeSet::from_iter(groups.concat()).len() >= 6;
    varied
        && groups.len() == 3
        && groups.iter().all(|it| it.len() == 4 && it.iter().all(|byte| ALPHABET.contains(byte)))
}

pub fn hash(password: &str) -> Result<String> {
    let failed = |cause: &dyn std::fmt::Display| anyhow!("a password cannot be hashed: {cause}");
    let params = Params::new(MEMORY_KIB, 1, 1, None).map_err(|cause| failed(&cause))?;
    Ok(Argon2::from(params).hash_password(password.as_bytes()).map_err(|cause| failed(&cause))?.to_string())
}

pub fn matches(password: &str, hash: &str) -> bool {
    PasswordHash::new(hash)
        .is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
}
