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

/// Sets an empty tag to the text as one line, with nothing in it that could steer a terminal.
fn fill(tag: &mut Option<String>, text: &[u8]) {
    if tag.is_none() {
        let text = String::from_utf8_lossy(&text[..text.len().min(MAX_TAG_BYTES)]);
        let words = text.split(|c: char| c.is_control() || c.is_whitespace());
        let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        *tag = Some(line).filter(|line| !line.is_empty());
    }
}
