//! What goes with a call, and what comes back.

use anyhow::{Context, Result};
use rheum_audio::Renderer;
use rheum_video::{Picture, Rgb};
use serde_json::{Value, json};

/// The byte arrays that came with a call, in order.
pub(crate) struct Attachments(pub(crate) std::vec::IntoIter<Vec<u8>>);

impl Attachments {
    pub(crate) fn take(&mut self) -> Result<Vec<u8>> {
        self.0.next().context("the call lacks its bytes")
    }
}

#[derive(Default)]
pub(crate) struct Answer {
    pub(crate) value: Value,
    pub(crate) attachments: Vec<Vec<u8>>,
}

impl Answer {
    pub(crate) fn of(value: Value) -> Self {
        Self { value, attachments: Vec::new() }
    }

    pub(crate) fn with(mut self, bytes: Vec<u8>) -> Self {
        self.attachments.push(bytes);
        self
    }

    /// A picture's size, with its pixels as an `ImageData` has them.
    pub(crate) fn of_picture(picture: &Picture) -> Self {
        let pixels: Vec<_> =
            picture.colours().map(|Rgb([red, green, blue])| [red, green, blue, u8::MAX]).collect();
        Self::of(json!({ "width": picture.width(), "height": picture.height() }))
            .with(pixels.into_flattened())
    }
}

/// Numbers as a `Float32Array` has them.
pub(crate) fn floats(numbers: impl IntoIterator<Item = f32>) -> Vec<u8> {
    numbers.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// The next frames of a sound as left and right, which fall short only at its end.
pub(crate) fn render_stereo(renderer: &mut Renderer, frames: usize) -> Vec<[f32; 2]> {
    let channels = usize::from(renderer.channels());
    let mut samples = vec![0.0; frames * channels];
    let filled = renderer.render_f32(&mut samples);
    samples[..filled].chunks(channels).map(|frame| [frame[0], frame[channels - 1]]).collect()
}
