//! How an actor looks: frames, and the animations that run through them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use rheum_video::Rgb;

use super::program::CostumeSource;
use super::{Bitmap, Facing, Name, Point, Rect, RoutineId, Transitions};

/// The animation of an actor who is doing nothing.
pub const STAND: &str = "stand";
pub(crate) const WALK: &str = "walk";
pub(crate) const TALK: &str = "talk";
/// The animations that the engine plays without being asked.
pub const AUTOMATIC: [&str; 3] = [STAND, WALK, TALK];

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) frame: usize,
    pub(super) ticks: u64,
}

/// A sequence of a costume's frames, each shown for some ticks.
#[derive(Clone, Debug)]
pub struct Animation {
    /// The name as the source or the file gives it, with any facing, such as `walk-left`.
    pub name: Name,
    /// There is at least one step, and each lasts a tick or more.
    steps: Vec<Step>,
    /// How many steps are shown in playing it once. After the last comes the first again.
    length: usize,
    /// A fault that the compiler reports, though the animation can still be played.
    pub(super) source_fault: Option<String>,
    /// The routine of each cue, after the index of the step at which it runs.
    cues: Vec<(usize, RoutineId)>,
    /// Whether the steps are a mouth from shut to wide open, which follows a recorded line.
    pub(crate) has_lip_sync: bool,
}

impl Animation {
    pub(super) fn new(mut steps: Vec<Step>) -> Result<Self> {
        ensure!(!steps.is_empty(), "an animation has no frames");
        for step in &mut steps {
            step.ticks = step.ticks.max(1);
        }
        let length = steps.len();
        Ok(Self {
            name: STAND.into(),
            steps,
            length,
            source_fault: None,
            cues: Vec::new(),
            has_lip_sync: false,
        })
    }

    /// The same animation, going round its steps until `length` of them have been shown.
    pub(super) fn lasting(self, length: usize) -> Self {
        Self { length: length.max(1), ..self }
    }

    /// How long the animation takes to play once.
    pub fn ticks(&self) -> u64 {
        let (rounds, more) = (self.length / self.steps.len(), self.length % self.steps.len());
        rounds as u64 * self.step_ticks().sum::<u64>() + self.start_of(more)
    }

    /// How long each step lasts. A step that is repeated is given once.
    pub fn step_ticks(&self) -> impl ExactSizeIterator<Item = u64> {
        self.steps.iter().take(self.length).map(|step| step.ticks)
    }

    /// The tick at which a step begins.
    pub(crate) fn start_of(&self, step: usize) -> u64 {
        self.step_ticks().take(step).sum()
    }

    /// Whether any code runs when a step begins. Steps are counted from 0.
    pub fn has_cue_on(&self, step: usize) -> bool {
        self.cues.iter().any(|&(index, _)| index == step)
    }

    /// Whether a cue that is declared for `name` applies to this animation.
    pub fn answers_to(&self, name: &Name) -> bool {
        self.name == *name
            || action_and_facing(&self.name).0 == *name
            || action_and_diagonal(&self.name).is_some_and(|(action, _)| action == *name)
    }

    /// The step that shows `tick` ticks in, or the last; and whether it has just begun.
    pub(crate) fn step_at(&self, mut tick: u64) -> (usize, bool) {
        if self.length > self.steps.len() && tick < self.ticks() {
            tick %= self.step_ticks().sum::<u64>();
        } else if self.length > self.steps.len() {
            return (self.last_step(), false);
        }
        for (index, ticks) in self.step_ticks().enumerate() {
            match tick.checked_sub(ticks) {
                Some(left) => tick = left,
                None => return (index, tick == 0),
            }
        }
        (self.last_step(), false)
    }

    /// The frame that shows `tick` ticks in.
    pub(super) fn frame_at(&self, tick: u64) -> usize {
        self.steps[self.step_at(tick).0].frame
    }

    fn last_step(&self) -> usize {
        (self.length - 1) % self.steps.len()
    }

    pub(crate) fn cues_at(&self, tick: u64) -> impl Iterator<Item = RoutineId> {
        let now = self.step_at(tick);
        self.cues.iter().filter(move |(step, _)| (*step, true) == now).map(|(_, routine)| *routine)
    }
}

/// One frame, trimmed to its ink.
#[derive(Clone, Debug)]
pub(crate) struct Cel {
    pub(crate) bitmap: Arc<Bitmap>,
    /// Where the bitmap lies, counted from the feet.
    pub(crate) bounds: Rect,
    /// Where the head goes, counted from the feet.
    pub(crate) neck: Option<Point>,
}

/// A frame as it comes from its file, with the points that its own declaration gives.
pub(super) struct SourceFrame {
    pub(super) bitmap: Bitmap,
    pub(super) feet: Option<Point>,
    pub(super) neck: Option<Point>,
}

/// What a costume was made from.
pub(super) struct CostumeInputs {
    pub(super) source: CostumeSource,
    pub(super) sheets: Vec<Arc<Bitmap>>,
    pub(super) file: Option<Arc<[u8]>>,
}

/// The costumes of the last build.
#[derive(Clone, Default)]
pub(super) struct KnownCostumes(Arc<Mutex<BTreeMap<Name, (CostumeInputs, Costume)>>>);

impl KnownCostumes {
    pub(super) fn get(&self, name: &Name, now: &CostumeInputs) -> Option<Costume> {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (then, costume) = known.get(name)?;
        let is_same = (&then.source, &then.file) == (&now.source, &now.file)
            && then.sheets.iter().zip(&now.sheets).all(|(a, b)| Arc::ptr_eq(a, b));
        is_same.then(|| costume.clone())
    }

    pub(super) fn insert(&self, name: &Name, inputs: CostumeInputs, costume: &Costume) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.insert(name.clone(), (inputs, costume.clone()));
    }
}

fn cels_of(frames: &[SourceFrame], source: &CostumeSource) -> Result<Vec<Cel>> {
    for &number in source.feet_by_frame.keys().chain(source.necks_by_frame.keys()) {
        let count = frames.len();
        ensure!(
            usize::from(number) <= count,
            "it has no frame {number}; they run from 1 to {count}"
        );
    }
    let cel = |(SourceFrame { bitmap, feet, neck }, number): (&SourceFrame, u16)| {
        let feet = source.feet_by_frame.get(&number).copied().or(*feet).or(source.feet);
        let feet = feet.unwrap_or(bitmap.bounds().foot());
        let neck = source.necks_by_frame.get(&number).copied().unwrap_or(neck.or(source.neck));
        let inked = bitmap.inked_bounds();
        Cel {
            bitmap: bitmap.cut(inked).into(),
            bounds: inked.moved(feet * -1),
            neck: neck.map(|neck| neck - feet),
        }
    };
    let cels: Vec<_> = frames.iter().zip(1..=u16::MAX).map(cel).collect();
    ensure!(
        source.head.is_none() || cels.iter().any(|cel| cel.neck.is_some()),
        "it has a `head`, and needs a `neck` to say where"
    );
    Ok(cels)
}

/// An animation in each way that it has been drawn; `None` is for any facing.
type Views = Vec<(Option<Facing>, Animation)>;

/// An actor's frames, and its animations in each facing.
#[derive(Clone, Debug)]
pub struct Costume {
    cels: Vec<Cel>,
    animations: BTreeMap<Name, Views>,
    /// The first frame, for a costume with no way to stand.
    still: Animation,
    /// How its animations lead into one another.
    pub transitions: Transitions,
    /// The costume that is drawn as its head.
    pub(crate) head: Option<Name>,
    /// The animations that take turns while the wearer stands, each after so many ticks of that.
    idles: Vec<(Name, u16)>,
    /// Every colour that a frame has.
    pub(crate) colours: Vec<Rgb>,
}

/// Splits `walk-front-left` into its parts, if the name ends in a diagonal.
fn action_and_diagonal(name: &Name) -> Option<(Name, Facing)> {
    let (rest, side) = action_and_facing(name);
    let (action, depth) = action_and_facing(&rest);
    let facing = Facing::along_any(side?.step() + depth?.step())?;
    (facing.is_diagonal() && side?.step().y == 0).then_some((action, facing))
}

/// Splits `walk-left` into its parts. Sprite artists' words are understood too.
fn action_and_facing(name: &Name) -> (Name, Option<Facing>) {
    let facing_of = |word| match word {
        "down" => Some(Facing::Front),
        "up" => Some(Facing::Back),
        _ => str::parse(word).ok(),
    };
    let parts = name
        .as_str()
        .rsplit_once('-')
        .and_then(|(action, word)| Some((action, Some(facing_of(word)?))));
    let (action, facing) = parts.unwrap_or((name.as_str(), None));
    (if action == "idle" { STAND } else { action }.into(), facing)
}

impl Costume {
    /// Makes a costume. `animations` are the file's own, and the source's replace those of the same
    /// name.
    pub(super) fn new(
        frames: &[SourceFrame],
        mut animations: BTreeMap<Name, Animation>,
        source: &CostumeSource,
    ) -> Result<Self> {
        ensure!(!frames.is_empty(), "it has no frames");
        for (name, animation) in &source.animations {
            let step = |&number: &u16| {
                ensure!(
                    (1..=frames.len()).contains(&number.into()),
                    "{name} uses frame {number}, but they run from 1 to {}",
                    frames.len()
                );
                Ok(Step { frame: usize::from(number) - 1, ticks: animation.ticks_per_frame.into() })
            };
            let made = Animation::new(animation.frames.iter().map(step).collect::<Result<_>>()?)?;
            animations
                .insert(name.clone(), Animation { has_lip_sync: animation.has_lip_sync, ..made });
        }
        for (name, animation) in &mut animations {
            animation.name = name.clone();
        }
        for cue in &source.cues {
            let is_meant = |animation: &Animation| animation.answers_to(&cue.animation);
            ensure!(
                animations.values().any(is_meant),
                "it has a cue for {}, but no such animation",
                cue.animation
            );
            for (name, animation) in animations.iter_mut().filter(|(_, it)| is_meant(it)) {
                for number in cue.frames.iter().map(|&number| usize::from(number)) {
                    let count = animation.steps.len();
                    ensure!(
                        (1..=count).contains(&number),
                        "it has a cue on frame {number} of {name}, which has {count}"
                    );
                    if number > animation.length {
                        let fault =
                            format!("frame {number} of {name} has a cue, but is not played");
                        animation.source_fault.get_or_insert(fault);
                    }
                    animation.cues.push((number - 1, cue.routine));
                }
            }
        }

        let mut by_action: BTreeMap<Name, Views> = BTreeMap::new();
        for (name, animation) in animations {
            let (action, facing) = action_and_facing(&name);
            if let Some((action, facing)) = action_and_diagonal(&name) {
                by_action.entry(action).or_default().push((Some(facing), animation.clone()));
            }
            // A name such as `climb-up` can be asked for whole, whichever way the wearer faces.
            if action != name {
                by_action.entry(name).or_default().push((facing, animation.clone()));
            }
            by_action.entry(action).or_default().push((facing, animation));
        }
        // `idle` stands in for `stand`, and must not hide it. Of equally good views the first is used.
        for views in by_action.values_mut() {
            views.sort_by_key(|(_, it)| !it.name.as_str().starts_with(STAND));
        }
        let still = Animation::new(vec![Step { frame: 0, ticks: 1 }])?;
        let (cels, mut colours) = (cels_of(frames, source)?, BTreeMap::new());
        for cel in &cels {
            cel.bitmap.tally(&mut colours);
        }
        let mut costume = Self {
            cels,
            animations: by_action,
            still,
            transitions: Transitions::default(),
            head: source.head.clone(),
            idles: source.idles.clone(),
            colours: colours.into_keys().collect(),
        };
        costume.transitions = Transitions::new(&source.transitions, |it| costume.can_play(it))?;
        for (name, _) in &source.idles {
            ensure!(costume.has(name), "it has `idle {name}`, but no such animation");
        }
        Ok(costume)
    }

    pub(super) fn source_fault(&self) -> Option<&str> {
        self.animations.values().flatten().find_map(|(_, it)| it.source_fault.as_deref())
    }

    /// Every name by which a script can ask for one of its animations.
    pub fn actions(&self) -> BTreeSet<Name> {
        self.animations.keys().cloned().collect()
    }

    /// The costume's actions as an author thinks of them, the automatic ones first: `walk` stands
    /// for `walk-left` too, but `sit-down` is more likely an action than a way to face.
    pub fn repertoire(&self) -> Vec<Name> {
        let is_own_action = |name: &Name| {
            !AUTOMATIC.contains(&action_and_facing(name).0.as_str())
                && ["-up", "-down"].iter().any(|end| name.as_str().ends_with(end))
        };
        let is_listed = |(name, views): &(&Name, &Views)| {
            is_own_action(name)
                || action_and_facing(name).0 == **name
                    && views.iter().any(|(_, it)| !is_own_action(&it.name))
        };
        let mut names: Vec<_> =
            self.animations.iter().filter(is_listed).map(|(name, _)| name.clone()).collect();
        names.sort_by_key(|name| {
            AUTOMATIC.iter().position(|&it| it == name.as_str()).unwrap_or(AUTOMATIC.len())
        });
        if names.is_empty() { vec![STAND.into()] } else { names }
    }

    /// The animations of an action, one for each facing in which it has been drawn.
    pub fn views_of(&self, action: &Name) -> impl Iterator<Item = &Animation> {
        self.animations.get(action).into_iter().flatten().map(|(_, animation)| animation)
    }

    /// Whether an action can be played. The automatic actions fall back on others, and so can
    /// always be played.
    pub fn can_play(&self, action: &Name) -> bool {
        self.has(action) || AUTOMATIC.contains(&action.as_str())
    }

    /// Whether the costume has an animation of its own for an action.
    pub(crate) fn has(&self, action: &Name) -> bool {
        self.animations.contains_key(action)
    }

    pub(super) fn bitmaps(&self) -> impl Iterator<Item = &Bitmap> {
        self.cels.iter().map(|cel| &*cel.bitmap)
    }

    pub(super) fn bytes_held(&self) -> usize {
        let steps = self.animations.values().flatten().map(|(_, it)| size_of_val(&it.steps[..]));
        self.bitmaps().map(Bitmap::bytes_held).chain(steps).sum()
    }

    /// The best animation for an action and a facing, and whether to mirror it. An animation that
    /// has no facing is taken to face right.
    pub fn animation(&self, action: &str, facing: Facing) -> (&Animation, bool) {
        let side = facing.side();
        let Some(views) = self.animations.get(action).or(self.animations.get(STAND)) else {
            return (&self.still, side == Facing::Left);
        };
        let rank = |drawn: Option<Facing>| match drawn {
            Some(it) if it == facing => (0, false),
            Some(it) if it.mirrored() == facing => (1, true),
            Some(it) if it == side => (2, false),
            Some(it) if it.mirrored() == side => (3, true),
            None => (4, side == Facing::Left),
            Some(Facing::Front) => (5, false),
            Some(it) if it.is_diagonal() => {
                (if it.step().y == facing.step().y { 7 } else { 8 }, it.side().mirrored() == side)
            }
            Some(_) => (6, false),
        };
        let best = views.iter().min_by_key(|(drawn, _)| rank(*drawn));
        best.map_or((&self.still, false), |(drawn, animation)| (animation, rank(*drawn).1))
    }

    /// Whether it has been drawn standing or walking in a diagonal, and so turns in eight ways.
    pub(crate) fn has_diagonals(&self) -> bool {
        let views = [STAND, WALK].into_iter().filter_map(|it| self.animations.get(it)).flatten();
        views.filter_map(|(facing, _)| *facing).any(Facing::is_diagonal)
    }

    pub(crate) fn has_idles(&self) -> bool {
        !self.idles.is_empty()
    }

    /// The idle animation that plays after standing for so many ticks, whether it is mirrored, and
    /// how many ticks it is into it.
    pub(crate) fn idle_after(&self, ticks: u64, facing: Facing) -> Option<(&Animation, bool, u64)> {
        let turns = self.idles.iter().map(|(name, pause)| {
            let (animation, is_mirrored) = self.animation(name.as_str(), facing);
            (u64::from(*pause), animation, is_mirrored)
        });
        let round = turns.clone().map(|(pause, animation, _)| pause + animation.ticks()).sum();
        let mut left = ticks.checked_rem(round)?;
        for (pause, animation, is_mirrored) in turns {
            left = left.checked_sub(pause)?;
            if left < animation.ticks() {
                return Some((animation, is_mirrored, left));
            }
            left -= animation.ticks();
        }
        None
    }

    pub(super) fn frame_count(&self) -> usize {
        self.cels.len()
    }

    /// The frame that shows `tick` ticks into one of its animations.
    pub(crate) fn cel(&self, animation: &Animation, tick: u64) -> &Cel {
        &self.cels[animation.frame_at(tick)]
    }
}
