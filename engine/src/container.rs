//! The wrapping of every file that rheum stores for itself: built games and saves.
//!
//! ```text
//! rheum-KIND VERSION\n     as text
//! 32 bytes                 the SHA-256 of all that follows
//! parts                    each a length in 4 bytes, least first, and that many bytes
//! ```

use std::io::{self, Read, Write};

use anyhow::{Context, Result, bail, ensure};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

const MAX_PARTS: usize = 1_000_000;
const MAX_JSON_MEGABYTES: u64 = 32;
/// Deflate needs two bits for its longest run, of 258 bytes.
const BEST_RATIO: u64 = 258 * 4;

/// One kind of stored file, at one version of its format.
pub struct Container {
    /// The word that follows `rheum-` on the file's first line.
    pub kind: &'static str,
    /// The format version that is written. Every earlier one is read too.
    pub version: u32,
}

/// The contents of a [`Container`].
#[derive(Debug)]
pub struct Opened<'a> {
    /// The format version that the file was written in.
    pub version: u32,
    /// The file's parts in order, still packed.
    pub parts: Vec<&'a [u8]>,
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    let hash = Sha256::digest(bytes);
    let [high, low] = [0, 1].map(|half| u128::from_be_bytes(hash.as_chunks().0[half]));
    format!("{high:032x}{low:032x}")
}

pub(crate) fn pack(bytes: &[u8]) -> Result<Vec<u8>> {
    pack_with(bytes, Compression::best())
}

/// Packs less tightly, for data that is large and is written while the player waits.
pub(crate) fn pack_quickly(bytes: &[u8]) -> Result<Vec<u8>> {
    pack_with(bytes, Compression::fast())
}

fn pack_with(bytes: &[u8], effort: Compression) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), effort);
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// How much may be unpacked, in one part or in several together.
pub struct UnpackBudget {
    megabytes: u64,
    used_bytes: u64,
}

impl UnpackBudget {
    /// A budget of so many megabytes, with none used.
    pub fn of(megabytes: u64) -> Self {
        Self { megabytes, used_bytes: 0 }
    }

    /// Inflates a zlib stream, or fails if that would exceed what is left of the budget.
    pub fn unpack(&mut self, packed: &[u8]) -> Result<Vec<u8>> {
        let left = (self.megabytes << 20).saturating_sub(self.used_bytes);
        let decoder = || ZlibDecoder::new(packed).take(left + 1);
        // A stream that might exceed the budget is first measured, which takes no memory.
        if packed.len() as u64 * BEST_RATIO > left {
            let size = io::copy(&mut decoder(), &mut io::sink())?;
            ensure!(size <= left, "it unpacks to more than the limit of {} MB", self.megabytes);
        }
        let mut bytes = Vec::new();
        self.used_bytes += decoder().read_to_end(&mut bytes)? as u64;
        Ok(bytes)
    }
}

pub(crate) fn unpack_json<T: DeserializeOwned>(packed: &[u8]) -> Result<T> {
    Ok(serde_json::from_slice(&UnpackBudget::of(MAX_JSON_MEGABYTES).unpack(packed)?)?)
}

/// Writes JSON, and refuses any that is too long for [`unpack_json`] to read back. A value whose
/// parts are shared may be far larger as text.
pub(crate) fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut json = BoundedJson(Vec::new());
    serde_json::to_writer(&mut json, value)?;
    Ok(json.0)
}

struct BoundedJson(Vec<u8>);

impl Write for BoundedJson {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > MAX_JSON_MEGABYTES << 20 {
            let cause = format!("it would take more than the limit of {MAX_JSON_MEGABYTES} MB");
            return Err(io::Error::other(cause));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Container {
    /// The bytes of a file that holds `parts`.
    pub fn write(&self, parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
        let mut body = Vec::new();
        for part in parts {
            body.extend((part.as_ref().len() as u32).to_le_bytes());
            body.extend(part.as_ref());
        }
        [
            format!("rheum-{} {}\n", self.kind, self.version).as_bytes(),
            &Sha256::digest(&body),
            &body,
        ]
        .concat()
    }

    /// Whether a file begins as one of this kind does, of whatever version.
    pub(crate) fn is_on(&self, file: &[u8]) -> bool {
        file.starts_with(format!("rheum-{} ", self.kind).as_bytes())
    }

    /// Checks a file's kind, version and checksum, and splits it into its parts.
    pub fn open<'a>(&self, file: &'a [u8]) -> Result<Opened<'a>> {
        let Self { kind, version: ours } = self;
        let Some(rest) = file.strip_prefix(format!("rheum-{kind} ").as_bytes()) else {
            bail!("this is not a rheum {kind} file");
        };
        let damaged = || format!("this {kind} file is damaged or cut short");
        let mut halves = rest.splitn(2, |&byte| byte == b'\n');
        let version =
            halves.next().and_then(|digits| str::from_utf8(digits).ok()?.parse::<u32>().ok());
        let (version, rest) = version.zip(halves.next()).with_context(damaged)?;
        ensure!(
            (1..=*ours).contains(&version),
            "this {kind} file has format version {version}, and this rheum reads up to version {ours}"
        );

        let (checksum, mut body) = rest.split_first_chunk::<32>().with_context(damaged)?;
        ensure!(Sha256::digest(body)[..] == checksum[..], damaged());
        let mut parts = Vec::new();
        while let Some((length, rest)) = body.split_first_chunk() {
            let part;
            (part, body) = rest
                .split_at_checked(u32::from_le_bytes(*length) as usize)
                .with_context(damaged)?;
            ensure!(parts.len() < MAX_PARTS, "a {kind} file may have {MAX_PARTS} parts");
            parts.push(part);
        }
        Ok(Opened { version, parts })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAVE: Container = Container { kind: "save", version: 1 };

    #[test]
    fn any_cut_or_flipped_bit_is_noticed() {
        let file = SAVE.write(&["one", "", "three"]);
        assert_eq!(SAVE.open(&file).unwrap().parts, [&b"one"[..], b"", b"three"]);
        for at in 0..file.len() {
            let mut flipped = file.clone();
            flipped[at] ^= 1 << (at % 8);
            assert!(SAVE.open(&flipped).is_err() && SAVE.open(&file[..at]).is_err(), "{at}");
        }
    }

    #[test]
    fn a_later_version_is_refused_with_both_numbers() {
        let error = SAVE.open(&Container { version: 7, ..SAVE }.write(&[""])).unwrap_err();
        assert_eq!(
            error.to_string(),
            "this save file has format version 7, and this rheum reads up to version 1"
        );
    }

    #[test]
    fn unpacking_stops_at_its_allowance() {
        let (packed, mut allowance) =
            (pack_quickly(&vec![0; 600_000]).unwrap(), UnpackBudget::of(1));
        assert_eq!(allowance.unpack(&packed).unwrap(), vec![0; 600_000]);
        let error = allowance.unpack(&packed).unwrap_err();
        assert_eq!(error.to_string(), "it unpacks to more than the limit of 1 MB");
    }

    #[test]
    fn nothing_is_written_that_is_too_large_to_be_read() {
        let error = BoundedJson(vec![0; 32 << 20]).write(b"0").unwrap_err();
        assert_eq!(error.to_string(), "it would take more than the limit of 32 MB");
    }
}
