//! The world as players and authors meet it.

mod company;
mod data;
mod drawing;
mod figures;
mod films;
mod interface;
mod language;
mod light;
#[cfg(feature = "lua")]
mod lua;
mod menus;
mod motion;
mod moving;
mod patching;
mod playing;
mod saving;
mod scheduling;
mod stored;
mod transitions;
mod tutorial;
mod versions;

use rheum_video::{Frame, Rgb};

use super::*;
use crate::game::layout::ButtonAction;
use crate::game::{Facing, Point, Rect, Value};
use crate::testing::{game, game_with_files, night_ferry, png};
use crate::world::ui::panel::{Target, target_at};

/// How the pointer is brought to a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hands {
    Mouse,
    /// Tab, or a gamepad's shoulder button.
    Cycling,
    /// The arrows, or a gamepad's cross.
    Stepping,
}

/// Someone at the controls, who keeps a record.
struct Player {
    world: World,
    hands: Hands,
    inputs: Vec<Vec<Input>>,
    notes: Vec<ScriptMessage>,
}

impl Player {
    fn new(game: Arc<Game>) -> Self {
        Self { world: World::new(game), hands: Hands::Mouse, inputs: Vec::new(), notes: Vec::new() }
    }

    /// A player of a game that has had its first tick.
    fn of(source: &str) -> Self {
        let mut player = Self::new(game(source));
        player.wait(1);
        player
    }

    fn send(&mut self, inputs: &[Input]) {
        self.notes.extend(self.world.tick(inputs).messages);
        self.inputs.push(inputs.into());
    }

    fn wait(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.send(&[]));
    }

    #[track_caller]
    fn wait_until(&mut self, is_so: impl Fn(&World) -> bool) {
        for _ in 0..5000 {
            if is_so(&self.world) {
                return;
            }
            self.wait(1);
        }
        panic!("it never came about: {:?}", self.notes);
    }

    /// Waits until there is something to do again.
    fn settle(&mut self) {
        self.wait_until(World::awaits_player);
    }

    /// Saves, and loads that in a game which may have been edited.
    fn load_in(&mut self, game: Arc<Game>) {
        let file = self.world.save().unwrap();
        self.world = World::load(game, &Save::read(&file).unwrap()).unwrap().world;
    }

    fn logged(&self) -> Vec<&str> {
        self.notes.iter().map(|note| note.text.as_str()).collect()
    }

    fn said(&self) -> Vec<&str> {
        self.world.activity.speeches.iter().map(|speech| &*speech.text).collect()
    }

    fn variable(&self, name: &str) -> String {
        self.world.story.variables[name].to_string()
    }

    fn position(&self, name: &str) -> Point {
        self.world.thing(&name.into()).position()
    }

    #[track_caller]
    fn point_at(&mut self, is_wanted: impl Fn(&Target, Point) -> bool) {
        let mut random = fastrand::Rng::with_seed(self.inputs.len() as u64);
        for _ in 0..3000 {
            let (targets, pointer) = (self.world.targets(), self.world.pointer());
            let is_there =
                |point| target_at(&targets, point).is_some_and(|target| is_wanted(target, point));
            if is_there(pointer) {
                return;
            }
            self.send(&[match self.hands {
                Hands::Mouse => Input::PointAt(
                    self.world.stops().into_iter().find(|&stop| is_there(stop)).unwrap_or(pointer),
                ),
                Hands::Cycling => Input::Cycle(1),
                Hands::Stepping => Input::Step(
                    [Facing::Left, Facing::Right, Facing::Back, Facing::Front][random.usize(..4)],
                ),
            }]);
        }
        panic!("it cannot be pointed at");
    }

    /// Walks toward a thing until it is in view, and points at it.
    #[track_caller]
    fn find(&mut self, name: &str) {
        let is_it = |target: &Target| matches!(target, Target::Thing(it) | Target::Item(it) if it.as_str() == name);
        for _ in 0..20 {
            if self.world.targets().iter().any(|(target, area)| is_it(target) && area.size().x > 4)
            {
                break;
            }
            let is_to_the_right = self.position(name).x > self.world.player().unwrap().position().x;
            self.point_at(|target, at| {
                *target == Target::Floor && if is_to_the_right { at.x > 250 } else { at.x < 70 }
            });
            self.send(&[Input::Click]);
            self.settle();
        }
        self.point_at(|target, _| is_it(target));
    }

    fn press(&mut self, action: &ButtonAction) {
        let buttons = self.world.buttons_at_hand();
        let button =
            Target::Button(buttons.iter().find(|it| it.1.action == *action).unwrap().0.clone());
        self.point_at(|target, _| *target == button);
        self.send(&[Input::Click]);
    }

    /// Clicks a verb and some things, as in "use crowbar door".
    #[track_caller]
    fn begin(&mut self, sentence: &str) {
        let words: Vec<_> = sentence.split(' ').collect();
        self.find(words[words.len() - 1]);
        if words[0] != "walk-to" {
            self.press(&ButtonAction::Verb(words[0].into()));
        }
        words[1..].iter().for_each(|thing| self.click(thing));
    }

    #[track_caller]
    fn click(&mut self, thing: &str) {
        self.find(thing);
        self.send(&[Input::Click]);
    }

    #[track_caller]
    fn act(&mut self, sentence: &str) {
        self.begin(sentence);
        self.settle();
    }

    fn choices(&self) -> Vec<&str> {
        self.world.choices()
    }

    #[track_caller]
    fn choose(&mut self, start: &str) {
        let index = self.choices().iter().position(|text| text.starts_with(start)).expect(start);
        self.point_at(|target, _| *target == Target::Choice(index));
        self.send(&[Input::Click]);
        self.settle();
    }

    /// Plays the game in `testdata` from its start to its end.
    fn through_night_ferry(hands: Hands) -> Self {
        let mut player = Self { hands, ..Self::new(night_ferry()) };
        let swap = ButtonAction::Script("swap".into());
        player.settle();
        player.act("take crowbar");
        player.act("use crowbar door");
        for thing in ["door", "coin", "stairs"] {
            player.find(thing);
            player.send(&[Input::RightClick]);
            player.settle();
        }
        player.press(&swap);
        player.act("open crate");
        player.act("pull lever");
        player.press(&swap);
        player.act("talk-to moon");
        player.act("talk-to ferryman");
        for start in ["What is", "Could we", "We have", "Never", "Goodbye"] {
            player.choose(start);
        }
        player.act("give coin ferryman");
        assert!(player.world.story.is_over && player.notes.is_empty(), "{:?}", player.notes);
        player
    }
}

/// The inputs of each tick of a whole game.
fn walkthrough() -> &'static [Vec<Input>] {
    static INPUTS: std::sync::LazyLock<Vec<Vec<Input>>> =
        std::sync::LazyLock::new(|| Player::through_night_ferry(Hands::Mouse).inputs);
    &INPUTS
}

fn colour_at(frame: &Frame, point: Point) -> Rgb {
    frame.palette().cycled()[usize::from(frame.indices()[(point.y * 320 + point.x) as usize])]
}

/// The pixels that have a colour.
fn pixels_of(world: &World, colour: Rgb) -> Vec<Point> {
    let frame = world.frame();
    let colours = frame.palette().cycled();
    Rect::SCREEN
        .points()
        .zip(frame.indices())
        .filter(|(_, index)| colours[usize::from(**index)] == colour)
        .map(|(point, _)| point)
        .collect()
}
