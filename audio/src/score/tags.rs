//! A tune's title and credits.

/// The first of each kind that the file gives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tags {
    pub(super) title: Option<String>,
    pub(super) author: Option<String>,
    pub(super) copyright: Option<String>,
    pub(super) sequence_name: Option<String>,
    karaoke_headings: usize,
}

const MAX_TAG_BYTES: usize = 1024;

impl Tags {
    /// Takes an entry of a RIFF `INFO` list.
    pub(super) fn take_info(&mut self, id: &[u8], text: &[u8]) {
        match id {
            b"INAM" => fill(&mut self.title, text),
            b"IART" => fill(&mut self.author, text),
            b"ICOP" => fill(&mut self.copyright, text),
            _ => {}
        }
    }

    /// Takes a meta event of the given track, counted from 1.
    pub(super) fn take_meta(&mut self, track: usize, kind: u8, text: &[u8]) {
        match (kind, text) {
            // A karaoke file's headings are its title, then its artist.
            (0x01, [b'@', b'T', heading @ ..]) => {
                match self.karaoke_headings {
                    0 => fill(&mut self.title, heading),
                    1 => fill(&mut self.author, heading),
                    _ => {}
                }
                self.karaoke_headings += 1;
            }
            (0x02, _) => fill(&mut self.copyright, text),
            (0x03, _) if track == 1 => fill(&mut self.sequence_name, text),
            _ => {}
        }
    }
}

fn fill(tag: &mut Option<String>, text: &[u8]) {
    if tag.is_none() {
        *tag = line(text, MAX_TAG_BYTES);
    }
}

/// The start of a text as one line, with nothing in it that could steer a terminal. MIDI names no
/// encoding, and what is not UTF-8 is most often from Windows.
pub(super) fn line(text: &[u8], max_bytes: usize) -> Option<String> {
    let start = &text[..text.len().min(max_bytes)];
    let text = match str::from_utf8(start) {
        Err(error) if error.error_len().is_some() || start.len() == text.len() => {
            encoding_rs::WINDOWS_1252.decode_without_bom_handling(start).0
        }
        _ => String::from_utf8_lossy(start),
    };
    let words = text.split(|c: char| c.is_control() || c.is_whitespace());
    Some(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
        .filter(|it| !it.is_empty())
}
