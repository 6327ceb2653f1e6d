//! Takes out of a test file what an editor put in: a byte-order mark, CRLF, a missing last newline.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Data;
use crate::files::cache::Cache;

/// The data itself if it is clean, or else a clean copy.
pub fn clean(data: Data, cache: &Cache) -> Result<Data> {
    if is_clean(&mut data.open()?)? {
        return Ok(data);
    }
    let copy = cache.temporary_file()?;
    copy_clean(data.open()?, BufWriter::new(&copy))?;
    Ok(copy.into())
}

fn is_clean(reader: &mut dyn BufRead) -> io::Result<bool> {
    if encoding_rs::Encoding::for_bom(reader.fill_buf()?).is_some() {
        return Ok(false);
    }
    let mut last = b'\n';
    while let block @ [.., end] = reader.fill_buf()? {
        if memchr::memchr(b'\r', block).is_some() {
            return Ok(false);
        }
        let length = block.len();
        last = *end;
        reader.consume(length);
    }
    Ok(last == b'\n')
}

fn copy_clean(saved: impl Read, mut out: impl Write) -> io::Result<()> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(saved);
    let mut previous = b'\n';
    for byte in BufReader::new(decoded).bytes() {
        let byte = byte?;
        match (previous, byte) {
            (b'\r', b'\n') => {}
            (_, b'\r') => out.write_all(b"\n")?,
            _ => out.write_all(&[byte])?,
        }
        previous = byte;
    }
    if !matches!(previous, b'\r' | b'\n') {
        out.write_all(b"\n")?;
    }
    out.flush()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damage};

    proptest! {
        #![proptest_config(config(1000))]

        #[test]
        fn a_damaged_test_file_changes_only_if_it_is_not_clean(damage in damage(&["\r", "\r\n", "\n"])) {
            let saved = damage.to_bytes("2 3\nS.é\n");
            let mut cleaned = Vec::new();
            copy_clean(&saved[..], &mut cleaned).unwrap();
            prop_assert_eq!(is_clean(&mut &saved[..]).unwrap(), cleaned == saved);
            let mut expected = crate::files::text::decode(&saved);
            expected.extend((!expected.is_empty() && !expected.ends_with('\n')).then_some('\n'));
            prop_assert_eq!(String::from_utf8_lossy(&cleaned), expected);
        }
    }
}
