//! Stamps exported pictures, maps and reports with a checksum, which shows whether anybody has changed them since.

use xxhash_rust::xxh3::xxh3_64;

use super::LevelFormat;

/// The length in bytes of the chunk that ends every PNG file.
const PNG_END: usize = 12;

/// Inserts a checksum of the file where its readers ignore it.
pub(super) fn stamped(format: LevelFormat, mut bytes: Vec<u8>) -> Vec<u8> {
    let (mark, end) = (mark(format, xxh3_64(&bytes)), bytes.len().saturating_sub(tail(format)));
    bytes.splice(end..end, mark);
    bytes
}

/// Returns whether `found` is exactly as we wrote it, or differs from `new` only by having no mark.
pub(super) fn is_untouched(format: LevelFormat, found: &[u8], new: Option<&[u8]>) -> bool {
    if format == LevelFormat::Glb {
        // A program that saves the mesh again puts its own name in this field.
        const GENERATOR: &[u8] = br#""generator":"Levelwright""#;
        return found.windows(GENERATOR.len()).any(|part| part == GENERATOR);
    }
    let end = found.len().saturating_sub(tail(format));
    let unmarked = [&found[..end.saturating_sub(mark(format, 0).len())], &found[end..]].concat();
    stamped(format, unmarked) == found || new.is_some_and(|new| stamped(format, found.to_vec()) == new)
}

/// Ends an HTML or XML document with a checksum, in the comment that a TMX map has too.
pub(crate) fn stamped_markup(document: String) -> Vec<u8> {
    stamped(LevelFormat::Tmx, (document + "\n").into_bytes())
}

pub(super) fn is_untouched_markup(found: &[u8], start: &str) -> bool {
    is_untouched(LevelFormat::Tmx, found, None)
        && String::from_utf8_lossy(&found[..found.len().min(100)]).contains(start)
}

/// Returns how many bytes follow the mark.
fn tail(format: LevelFormat) -> usize {
    match format {
        LevelFormat::Png => PNG_END,
        LevelFormat::Ldtk => "}\n".len(),
        _ => 0,
    }
}

fn mark(format: LevelFormat, checksum: u64) -> Vec<u8> {
    let text = format!("Levelwright {checksum:016x}");
    match format {
        LevelFormat::Tmx => format!("<!-- {text} -->\n").into_bytes(),
        // LDtk's schema allows no field of ours, so the mark is white space: a space or a tab for each bit.
        LevelFormat::Ldtk => (0..64).map(|bit| if checksum >> bit & 1 == 0 { b' ' } else { b'\t' }).collect(),
        LevelFormat::Png => {
            let (chunk, mut crc) = (format!("tEXtSoftware\0{text}"), flate2::Crc::new());
            crc.update(chunk.as_bytes());
            let length = (chunk.len() - "tEXt".len()) as u32;
            [&length.to_be_bytes(), chunk.as_bytes(), &crc.sum().to_be_bytes()].concat()
        }
        LevelFormat::Ron | LevelFormat::Json | LevelFormat::Glb => Vec::new(),
    }
}
