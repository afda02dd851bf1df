//! Aseprite's files: the visible layers are flattened, and each tag is an animation.

mod screening;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use rheum_video::{Picture, Rgb};

use super::costume::{Animation, Step};
use super::{Bitmap, Name, TICKS_PER_SECOND};

/// In all frames together.
const MAX_PIXELS: usize = 64_000_000;
/// In all cels together, counting a linked one each time that it is drawn.
const MAX_DRAWN_PIXELS: usize = 4 * MAX_PIXELS;
/// In all tags together.
const MAX_TAGGED_FRAMES: usize = 1_000_000;

/// The frames, and the animations. A file with no tags is one animation, `stand`.
pub(super) fn read(bytes: &[u8]) -> Result<(Vec<Bitmap>, BTreeMap<Name, Animation>)> {
    let bytes = screening::screened(bytes)?;
    let file = AsepriteFile::load(&bytes).map_err(|_| anyhow!(screening::DAMAGED))?;
    let (width, height) = (usize::from(file.size().0), usize::from(file.size().1));
    check_limits(&file)?;
    check_cels(&file)?;
    let shown = visible_layers(&file);
    check_layers(&file, &shown)?;

    let layers = LayerSelection::Mask(shown);
    let flatten = |frame: usize| {
        let mut rgba = vec![0; 4 * width * height];
        file.render_frame(frame, &mut rgba, &layers)?;
        let (colours, alpha) =
            rgba.as_chunks().0.iter().map(|&[r, g, b, a]| (Rgb([r, g, b]), a)).unzip();
        Ok(Bitmap::from_picture(
            &Picture::true_colour(width, height, colours)?.with_alpha(alpha)?,
            None,
        ))
    };
    let frames = (0..file.frames().len()).map(flatten).collect::<Result<Vec<_>>>()?;

    let mut animations = BTreeMap::new();
    for tag in file.tags() {
        animations.insert(
            Name::from_label(&tag.name),
            animation(&file, tag.range.clone().collect(), tag.direction)?,
        );
    }
    if animations.is_empty() {
        let all = (0..frames.len() as u16).collect();
        animations.insert(
            super::costume::STAND.into(),
            animation(&file, all, AnimationDirection::Forward)?,
        );
    }
    Ok((frames, animations))
}

fn check_limits(file: &AsepriteFile) -> Result<()> {
    let area = |(width, height): (u16, u16)| usize::from(width) * usize::from(height);
    let stored: usize = file.images.iter().map(|it| area((it.width, it.height))).sum();
    ensure!(
        stored.max(area(file.size()) * file.frames().len()) <= MAX_PIXELS,
        "its frames may have {MAX_PIXELS} pixels in all"
    );
    let drawn: usize = file.frames().iter().flat_map(|it| &it.cels).map(|it| area(it.size)).sum();
    ensure!(drawn <= MAX_DRAWN_PIXELS, "its cels may have {MAX_DRAWN_PIXELS} pixels in all");
    let tagged: usize = file.tags().iter().map(|tag| tag.range.len()).sum();
    ensure!(tagged <= MAX_TAGGED_FRAMES, "its tags may have {MAX_TAGGED_FRAMES} frames in all");
    Ok(())
}

fn check_layers(file: &AsepriteFile, shown: &[bool]) -> Result<()> {
    use BlendMode::{Color, Hue, Luminosity, Saturation, SoftLight, Unknown};
    // The library leaves out a tilemap, and then takes the cels above for those of other layers.
    ensure!(file.layers().len() == file.file.layers.len(), "a layer is a tilemap");
    for (layer, is_shown) in file.layers().iter().zip(shown) {
        // It gives wrong colours for these, or panics.
        let is_misblended = matches!(
            layer.blend_mode,
            Hue | Saturation | Color | Luminosity | SoftLight | Unknown(_)
        );
        ensure!(
            !(*is_shown && is_misblended),
            "the blend mode of layer {:?} is not supported; merge the layer down, or hide it",
            layer.name
        );
    }
    Ok(())
}

/// The library would panic on a damaged cel while flattening.
fn check_cels(file: &AsepriteFile) -> Result<()> {
    for (index, image) in file.images.iter().enumerate() {
        let mut rgba = vec![0; 4 * usize::from(image.width) * usize::from(image.height)];
        let is_copied = !image.compressed && file.file.header.color_depth == ColorDepth::Rgba;
        ensure!(!is_copied || image.data.len() == rgba.len(), "a cel is damaged");
        file.load_image(index, &mut rgba).context("a cel is damaged")?;
    }
    Ok(())
}

/// A layer in a hidden group is hidden too.
fn visible_layers(file: &AsepriteFile) -> Vec<bool> {
    let mut hidden_below = None;
    let is_shown = |(layer, level): (&aseprite_loader::loader::Layer, u16)| {
        hidden_below =
            hidden_below.filter(|&group| level > group).or((!layer.visible).then_some(level));
        hidden_below.is_none()
    };
    file.layers()
        .iter()
        .zip(file.file.layers.iter().map(|it| it.child_level))
        .map(is_shown)
        .collect()
}

fn animation(
    file: &AsepriteFile,
    mut frames: Vec<u16>,
    direction: AnimationDirection,
) -> Result<Animation> {
    if matches!(direction, AnimationDirection::Reverse | AnimationDirection::PingPongReverse) {
        frames.reverse();
    }
    if matches!(direction, AnimationDirection::PingPong | AnimationDirection::PingPongReverse) {
        let between_ends = frames.get(1..frames.len().saturating_sub(1)).unwrap_or_default();
        frames.extend(between_ends.iter().rev().copied().collect::<Vec<_>>());
    }
    let step = |frame: u16| {
        let millis = file
            .frames()
            .get(usize::from(frame))
            .context("a tag runs past the last frame")?
            .duration;
        Ok(Step {
            frame: frame.into(),
            ticks: (u64::from(millis) * TICKS_PER_SECOND as u64 + 500) / 1000,
        })
    };
    Animation::new(frames.into_iter().map(step).collect::<Result<_>>()?)
}
