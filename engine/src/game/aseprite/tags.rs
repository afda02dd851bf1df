//! The tags chunk, and the animations that tags stand for.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU16;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};

use super::AsepriteTag;
use super::fields::Fields;
use super::sprite::Sprite;
use crate::game::costume::{Animation, STAND, Step};
use crate::game::{Name, TICKS_PER_SECOND};

/// The most frames in all tags together.
const MAX_TAGGED_FRAMES: usize = 1_000_000;

#[derive(Clone, PartialEq, Eq)]
struct Playback {
    /// The tag's frames, counted from 0.
    frames: RangeInclusive<usize>,
    is_reversed: bool,
    is_ping_pong: bool,
    /// How often the frames are run through, counting each way of a ping-pong.
    passes: Option<NonZeroU16>,
}

pub(super) struct Tag {
    name: String,
    playback: Playback,
}

impl Tag {
    pub(super) fn listed(&self, sprite: &Sprite) -> Result<AsepriteTag> {
        let frames = self.playback.frames.clone();
        let is_within = !frames.is_empty() && *frames.end() < sprite.frames.len();
        ensure!(is_within, "tag {self}: it runs backwards, or past the last frame");
        Ok(AsepriteTag { name: self.name.clone(), frames })
    }

    pub(super) fn read_all(mut fields: Fields, tags: &mut Vec<Self>) -> Result<()> {
        let count = fields.u16()?;
        ensure!(
            tags.len() + usize::from(count) <= MAX_TAGGED_FRAMES,
            "its tags may have {MAX_TAGGED_FRAMES} frames in all"
        );
        fields.skip(8)?;
        for _ in 0..count {
            let frames = fields.u16()?.into()..=fields.u16()?.into();
            // Aseprite plays an unknown direction forward.
            let (is_reversed, is_ping_pong) = match fields.u8()? {
                1 => (true, false),
                2 => (false, true),
                3 => (true, true),
                _ => (false, false),
            };
            let passes = NonZeroU16::new(fields.u16()?);
            fields.skip(10)?;
            let playback = Playback { frames, is_reversed, is_ping_pong, passes };
            tags.push(Self { name: fields.string()?, playback });
        }
        Ok(())
    }
}

/// Names a tag with its frames as the editor numbers them, since two tags may have the very same
/// name.
impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.playback.frames.start() + 1, self.playback.frames.end() + 1) {
            (first, last) if first == last => write!(f, "{:?} (frame {first})", self.name),
            (first, last) => write!(f, "{:?} (frames {first} to {last})", self.name),
        }
    }
}

impl Playback {
    fn animation(&self, sprite: &Sprite) -> Result<Animation> {
        let step = |frame: usize| {
            let found = sprite.frames.get(frame).context("it runs past the last frame")?;
            let ticks = (u64::from(found.milliseconds) * TICKS_PER_SECOND as u64 + 500) / 1000;
            Ok(Step { frame, ticks })
        };
        let mut steps = self.frames.clone().map(step).collect::<Result<Vec<_>>>()?;
        let count = steps.len();
        if self.is_reversed {
            steps.reverse();
        }
        if self.is_ping_pong && count > 2 {
            steps.extend_from_within(1..count - 1);
            steps[count..].reverse();
        }
        let animation = Animation::new(steps)?;
        Ok(match self.passes.map(|it| usize::from(it.get())) {
            None => animation,
            // The frame at which a ping-pong turns is shown once.
            Some(passes) if self.is_ping_pong && count > 1 => {
                animation.lasting(1 + passes * (count - 1))
            }
            Some(passes) => animation.lasting(passes * count),
        })
    }
}

/// An animation for each tag; or `stand`, of all the frames, if there are no tags.
pub(super) fn animations(sprite: &Sprite) -> Result<BTreeMap<Name, Animation>> {
    if sprite.tags.is_empty() {
        let frames = 0..=sprite.frames.len() - 1;
        let all = Playback { frames, is_reversed: false, is_ping_pong: false, passes: None };
        return Ok([(STAND.into(), all.animation(sprite)?)].into());
    }
    let tagged: usize = sprite.tags.iter().map(|it| it.playback.frames.clone().count()).sum();
    ensure!(tagged <= MAX_TAGGED_FRAMES, "its tags may have {MAX_TAGGED_FRAMES} frames in all");

    let mut named = BTreeMap::<Name, (&Tag, Animation)>::new();
    for tag in &sprite.tags {
        let name = Name::from_label(&tag.name);
        let mut animation = tag.playback.animation(sprite).with_context(|| format!("tag {tag}"))?;
        if let Some((earlier, replaced)) = named.remove(&name) {
            animation.source_fault = replaced.source_fault.or_else(|| {
                (earlier.playback != tag.playback).then(|| {
                    format!(
                        "the tags {earlier} and {tag} both make the animation `{name}`; rename one"
                    )
                })
            });
        }
        named.insert(name, (tag, animation));
    }
    Ok(named.into_iter().map(|(name, (_, animation))| (name, animation)).collect())
}
