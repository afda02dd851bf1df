//! The comparison page: one HTML file that holds its pictures, sound, style and script. A large one
//! has its pictures and sound in a folder.

mod picture;
mod roll;
mod tune;

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use minijinja::{Environment, Value, context};
pub(crate) use picture::PictureSection;
use rheum_engine::container::digest;
pub(crate) use tune::{Recording, TuneSection};

pub(crate) const PAGE_STYLE: &str = include_str!("page/page.css");

const MAX_PAGE_BYTES: usize = 30_000_000;

pub(crate) struct Page {
    pub pictures: Vec<PictureSection>,
    pub tunes: Vec<TuneSection>,
}

/// The files that a page links to, by their names. A name is a digest of its file's bytes.
pub(crate) type PageFiles = BTreeMap<String, Vec<u8>>;

impl Page {
    /// The page, and if it would be too large, the files that it expects in `folder` beside it.
    pub(crate) fn to_html(&self, folder: &str) -> Result<(String, PageFiles)> {
        let whole = self.render(false)?;
        if whole.len() <= MAX_PAGE_BYTES {
            return Ok((whole, PageFiles::new()));
        }
        drop(whole);
        with_links(&self.render(true)?, folder)
    }

    fn render(&self, has_folder: bool) -> Result<String> {
        let names = self
            .pictures
            .iter()
            .map(|it| it.name.as_str())
            .chain(self.tunes.iter().map(|it| it.name.as_str()));
        let context = context! {
            title => title_of(&names.collect::<Vec<_>>()),
            version => env!("CARGO_PKG_VERSION"),
            style => Value::from_safe_string(PAGE_STYLE.into()),
            script => Value::from_safe_string(include_str!("page/page.js").into()),
            has_folder,
            pictures => self.pictures,
            tunes => self.tunes,
            keys_high => super::spectrogram::KEYS.len(),
        };
        // The name's extension turns on the escaping that keeps users' text from being markup.
        Ok(Environment::new().render_named_str(
            "page.html",
            include_str!("page/page.html"),
            context,
        )?)
    }
}

/// Takes every `data:` URI out into a file. Users' text cannot be taken for one, since its quotes are
/// escaped.
fn with_links(html: &str, folder: &str) -> Result<(String, PageFiles)> {
    let folder = folder.bytes().fold(String::new(), |mut url, byte| {
        _ = if byte.is_ascii_alphanumeric() {
            write!(url, "{}", char::from(byte))
        } else {
            write!(url, "%{byte:02X}")
        };
        url
    });
    let (mut files, mut pieces) = (PageFiles::new(), Vec::new());
    for piece in html.split('"') {
        let data = [("data:image/png;base64,", "png"), ("data:audio/flac;base64,", "flac")]
            .into_iter()
            .find_map(|(start, extension)| Some((piece.strip_prefix(start)?, extension)));
        let is_link = |before: &String| before.ends_with(" src=") || before.ends_with("data-dots=");
        let Some((data, extension)) = data.filter(|_| pieces.last().is_some_and(is_link)) else {
            pieces.push(piece.to_owned());
            continue;
        };
        let name = format!("{}.{extension}", &digest(data)[..20]);
        pieces.push(format!("{folder}/{name}"));
        files.insert(name, STANDARD.decode(data)?);
    }
    Ok((pieces.join("\""), files))
}

/// A `data:` URI of the bytes. It is marked as safe, since base64 has nothing to escape inside
/// quotes.
pub(crate) fn data_uri(media_type: &str, bytes: &[u8]) -> Value {
    Value::from_safe_string(format!("data:{media_type};base64,{}", STANDARD.encode(bytes)))
}

/// The names of what a page compares, or of the first few if there are many.
fn title_of(names: &[&str]) -> String {
    const MAX_NAMES: usize = 6;
    match names.split_at_checked(MAX_NAMES) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_page_links_to_each_of_its_files_once() {
        let uri = data_uri("image/png", b"dots");
        let html = format!(r#"<img src="{uri}" data-dots="{uri}" alt="{uri}">"#);
        let (linked, files) = with_links(&html, "a b").unwrap();
        let [(name, bytes)] = &Vec::from_iter(files)[..] else { panic!("{linked}") };
        assert_eq!(bytes, b"dots");
        assert_eq!(
            linked,
            format!(r#"<img src="a%20b/{name}" data-dots="a%20b/{name}" alt="{uri}">"#)
        );
    }

    #[test]
    fn a_title_names_only_the_first_of_many_scenes() {
        assert_eq!(title_of(&["a", "b"]), "a, b");
        assert_eq!(title_of(&["a"; 100]), "a, a, a, a, a, a and 94 more");
    }
}
