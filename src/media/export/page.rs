//! The comparison page: one HTML file that holds its pictures, sound, style and script.

mod picture;
mod roll;
mod tune;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use minijinja::{Environment, Value, context};
pub(crate) use picture::PictureSection;
pub(crate) use tune::{Recording, TuneSection};

pub(crate) const PAGE_STYLE: &str = include_str!("page/page.css");

pub(crate) struct Page {
    pub pictures: Vec<PictureSection>,
    pub tunes: Vec<TuneSection>,
}

impl Page {
    pub(crate) fn to_html(&self) -> Result<String> {
        let names = self
            .pictures
            .iter()
            .map(|it| it.name.as_str())
            .chain(self.tunes.iter().map(|it| it.name.as_str()));
        let context = context! {
            title => names.collect::<Vec<_>>().join(", "),
            version => env!("CARGO_PKG_VERSION"),
            style => Value::from_safe_string(PAGE_STYLE.into()),
            script => Value::from_safe_string(include_str!("page/page.js").into()),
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

/// A `data:` URI of the bytes. It is marked as safe, since base64 has nothing to escape inside
/// quotes.
pub(crate) fn data_uri(media_type: &str, bytes: &[u8]) -> Value {
    Value::from_safe_string(format!("data:{media_type};base64,{}", STANDARD.encode(bytes)))
}
