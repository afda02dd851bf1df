//! An Aseprite file as plain pictures, for tools that have no game.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use rheum_video::{FilmTime, Picture, Rgb};

use super::Rgba;
use super::palette::Depth;
use super::render::Renderer;
use super::sprite::Sprite;

/// The frames and tags of an Aseprite file.
pub struct AsepriteFile {
    /// Each frame as the editor shows it, and how long it lasts. There is at least one. The frames
    /// of an indexed file keep their indices, unless blending has made colours that it lacks.
    pub frames: Vec<(Picture, FilmTime)>,
    /// The tags, in the file's order.
    pub tags: Vec<AsepriteTag>,
}

/// A name for some frames of an [`AsepriteFile`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AsepriteTag {
    /// The name as the artist typed it.
    pub name: String,
    /// The frames, counted from 0.
    pub frames: RangeInclusive<usize>,
}

impl AsepriteFile {
    /// Whether `bytes` start as an Aseprite file does.
    pub fn recognises(bytes: &[u8]) -> bool {
        Sprite::recognises(bytes)
    }

    /// Reads a file and draws all its frames.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let sprite = Sprite::read(bytes)?;
        let tags = sprite.tags.iter().map(|tag| tag.listed(&sprite)).collect::<Result<_>>()?;
        let renderer = Renderer::new(&sprite)?;
        let frame = |frame: usize| {
            let picture = picture(&sprite, &renderer, frame);
            let length = FilmTime::from_milliseconds(sprite.frames[frame].milliseconds.into());
            Ok((picture.with_context(|| format!("frame {}", frame + 1))?, length))
        };
        Ok(Self { frames: (0..sprite.frames.len()).map(frame).collect::<Result<_>>()?, tags })
    }
}

fn picture(sprite: &Sprite, renderer: &Renderer, frame: usize) -> Result<Picture> {
    let pixels = renderer.render(frame)?;
    let (Depth::Indexed { transparent }, Some(palette)) =
        (sprite.depth, &sprite.frames[frame].palette)
    else {
        return true_colour(sprite, &pixels);
    };
    // Two entries may have one colour, so the indices are found by drawing the frame with them.
    let numbered = renderer.render_in(frame, Some(&palette.numbered()))?;
    let index_of = |(pixel, [index, ..]): (&Rgba, Rgba)| match pixel {
        [.., 0] => Some(transparent),
        _ => (palette.colour(index)[..3] == pixel[..3]).then_some(index),
    };
    let Some(indices) = pixels.iter().zip(numbered).map(index_of).collect::<Option<Vec<_>>>()
    else {
        return true_colour(sprite, &pixels);
    };
    let mut colours: Vec<_> = palette.listed().iter().map(|&[r, g, b, _]| Rgb([r, g, b])).collect();
    colours.resize(colours.len().max(usize::from(transparent) + 1), Rgb::BLACK);
    let picture =
        Picture::indexed(sprite.size.x as usize, sprite.size.y as usize, indices, colours);
    Ok(picture?.with_alpha(pixels.iter().map(|pixel| pixel[3]).collect())?)
}

pub(super) fn true_colour(sprite: &Sprite, pixels: &[Rgba]) -> Result<Picture> {
    let (colours, alpha) = pixels.iter().map(|&[r, g, b, a]| (Rgb([r, g, b]), a)).unzip();
    let picture = Picture::true_colour(sprite.size.x as usize, sprite.size.y as usize, colours);
    Ok(picture?.with_alpha(alpha)?)
}
