//! Finds the clicks and keys with which a player would do an action.

use crate::game::layout::ButtonAction;
use crate::game::{Name, Point, Value};
use crate::world::ui::panel::{Target, spot_on};
use crate::world::ui::sentence::Sentence;
use crate::world::{Input, PlayerAction, World};

/// Why an action cannot be done at this tick.
#[derive(Debug)]
pub enum Blocked {
    /// The view must first come nearer to this pixel of the room.
    OutOfView(Point),
    /// Something lies over the whole of a thing.
    Covered {
        /// The thing that was to be clicked.
        thing: Name,
        /// The thing that lies over it.
        by: Name,
    },
    /// No input would do an action, for this reason.
    Impossible(String),
}

type Tried<T = ()> = Result<T, Blocked>;

fn impossible<T>(why: impl Into<String>) -> Tried<T> {
    Err(Blocked::Impossible(why.into()))
}

/// A copy of the world on which inputs are tried out.
#[derive(Clone)]
struct InputPlanner {
    world: World,
    inputs: Vec<Input>,
}

impl World {
    /// The inputs with which a player would do it, all within one tick. A stroll goes to the pixel
    /// of uncovered floor in view that is nearest.
    pub fn inputs_for(&self, action: &PlayerAction) -> Tried<Vec<Input>> {
        let mut planner = InputPlanner { world: self.clone(), inputs: Vec::new() };
        match action {
            PlayerAction::Choose(index) => planner.choose(*index)?,
            _ if self.story.is_over => return impossible("the game is over"),
            _ if self.choosing().is_some() => {
                return impossible("a dialogue is waiting for a choice");
            }
            _ if self.is_typing() => {
                return impossible("the game is waiting for a text to be typed");
            }
            PlayerAction::Sentence(sentence) => planner.say(sentence)?,
            PlayerAction::Stroll(point) => planner.stroll(*point)?,
            PlayerAction::Press(script, value) => {
                planner.press(&ButtonAction::Script(script.clone()), value.as_ref())?;
            }
            PlayerAction::Click { pixel, is_right } => {
                planner.send(Input::PointAt(*pixel));
                planner.send(if *is_right { Input::RightClick } else { Input::Click });
            }
        }
        Ok(planner.inputs)
    }

    /// The pixel of the screen that is clicked to walk to a pixel of the room.
    pub(in crate::world) fn spot_for_stroll(&self, point: Point) -> Option<Point> {
        let view = self.interface().view;
        spot_on(&self.targets(), &Target::Floor, view, view.nearest(point + self.room_offset()))
    }

    /// Whether a pixel of the room is in view, or as near to that as the camera can come.
    pub fn has_in_view(&self, point: Point) -> bool {
        let room = crate::game::Rect::sized(Point::default(), self.scenery().size);
        room.is_empty() || self.interface().view.contains(room.nearest(point) + self.room_offset())
    }

    /// Pixels of the room that are far from the player, to get out of the way by.
    pub fn places_aside(&self) -> Vec<Point> {
        let here =
            self.player().map(crate::world::sim::things::ThingView::position).unwrap_or_default();
        [(90, 0), (-90, 0), (0, 40), (0, -40)].map(|(x, y)| here + Point::new(x, y)).into()
    }
}

impl InputPlanner {
    fn send(&mut self, input: Input) {
        self.world.take_input(input);
        self.inputs.push(input);
    }

    /// Closes pop-ups until the top one has a target, or none is left.
    fn uncover(&mut self, is_wanted: impl Fn(&World, &Target) -> bool) {
        let is_at_hand = |world: &World| {
            let mut above = world.targets().into_iter().take_while(|it| it.0 != Target::Outside);
            above.any(|(target, _)| is_wanted(world, &target))
        };
        while self.world.has_pop_up() && !is_at_hand(&self.world) {
            self.send(Input::Skip);
        }
    }

    fn point_at(&mut self, wanted: &Target) -> bool {
        let targets = self.world.targets();
        let mut areas = targets.iter().filter(|(target, _)| target == wanted);
        let spot = areas.find_map(|(_, area)| spot_on(&targets, wanted, *area, area.centre()));
        spot.inspect(|&spot| self.send(Input::PointAt(spot))).is_some()
    }

    /// Scrolls from the top, if need be, until a target can be pointed at.
    fn scroll_to(&mut self, wanted: &Target) -> bool {
        if self.point_at(wanted) {
            return true;
        }
        for direction in [-1, 1] {
            let mut shown = Vec::new();
            while shown != self.world.targets() {
                shown = self.world.targets();
                self.send(Input::Scroll(direction));
                if self.point_at(wanted) {
                    return true;
                }
            }
        }
        false
    }

    fn choose(&mut self, index: usize) -> Tried {
        if !self.scroll_to(&Target::Choice(index)) {
            return impossible("there is no such choice on offer");
        }
        self.send(Input::Click);
        Ok(())
    }

    fn stroll(&mut self, point: Point) -> Tried {
        self.uncover(|_, _| false);
        match self.world.spot_for_stroll(point) {
            Some(spot) if self.world.walker().is_some() => {
                self.send(Input::PointAt(spot));
                self.send(Input::Click);
                Ok(())
            }
            Some(_) => impossible("the player is not in the room on show"),
            None => impossible("there is no floor to click on"),
        }
    }

    fn press(&mut self, action: &ButtonAction, value: Option<&Value>) -> Tried {
        let is_wanted = |world: &World, target: &Target| {
            let button = if let Target::Button(id) = target { world.button(id) } else { None };
            button.is_some_and(|it| it.action == *action && it.value.as_ref() == value)
        };
        self.uncover(is_wanted);
        let button = self.world.targets().into_iter().find(|it| is_wanted(&self.world, &it.0));
        if !button.is_some_and(|(button, _)| self.point_at(&button)) {
            return impossible("there is no such button on the screen");
        }
        self.send(Input::Click);
        Ok(())
    }

    fn point_at_thing(&mut self, name: &Name) -> Tried {
        let is_carried = self.world.is_in_hand(name);
        self.uncover(|_, target| is_carried && matches!(target, Target::Item(_)));
        if is_carried {
            let is_shown = self.scroll_to(&Target::Item(name.clone()));
            return if is_shown { Ok(()) } else { impossible("no inventory is on the screen") };
        }
        if self.point_at(&Target::Thing(name.clone())) {
            return Ok(());
        }
        let (world, thing) = (&self.world, self.world.thing(name));
        impossible(match (thing.carrier(), thing.room(), thing.area()) {
            (Some(carrier), ..) => format!("{name} is carried by {carrier}"),
            (_, None, _) => format!("{name} is nowhere"),
            (_, Some(room), _) if !thing.is_on_show() => format!("{name} is in {room}, not here"),
            _ if world.story.player.as_ref() == Some(name) => format!("{name} is the player"),
            _ if !thing.is_touchable() => format!("{name} is untouchable"),
            (.., None) => format!("{name} has no area to click on"),
            (.., Some(area)) => {
                let in_view = area.moved(world.room_offset()).within(world.interface().view);
                if in_view.is_empty() {
                    return Err(Blocked::OutOfView(area.foot()));
                }
                match crate::world::ui::panel::target_at(&world.targets(), in_view.centre()) {
                    Some(Target::Thing(by)) => {
                        return Err(Blocked::Covered { thing: name.clone(), by: by.clone() });
                    }
                    _ => format!("{name} lies under the interface"),
                }
            }
        })
    }

    /// Tries each way of giving a verb: its button, its key, and a bare click of either kind.
    fn say(&mut self, sentence: &Sentence) -> Tried {
        let Sentence { verb, first, second } = sentence;
        let key = self.world.game.program.verbs.get(verb).and_then(|verb| verb.key);
        let mut by_button = self.clone();
        let by_button =
            by_button.press(&ButtonAction::Verb(verb.clone()), None).ok().map(|()| by_button);
        let by_key = || {
            let mut planner = self.clone();
            // A pop-up's button may have the verb's key.
            let is_carried = planner.world.is_in_hand(first);
            planner.uncover(|_, target| is_carried && matches!(target, Target::Item(_)));
            planner.send(Input::Key(key?));
            (planner.world.activity.controls.verb.as_ref() == Some(verb)).then_some(planner)
        };
        let chosen = by_button.or_else(by_key).map(|planner| (planner, Input::Click));
        let bare = [Input::Click, Input::RightClick].into_iter().map(|it| (self.clone(), it));
        let mut why = format!("nothing on the screen or the keyboard gives the verb {verb}");
        let mut done = None;
        for (mut planner, click) in chosen.into_iter().chain(bare) {
            planner.point_at_thing(first)?;
            planner.send(click);
            let (world, output) = (&planner.world, &planner.world.output);
            let awaits_second = world.activity.controls.verb.as_ref() == Some(verb)
                && world.held() == Some(first)
                && output.action.is_none();
            match second {
                Some(second) if awaits_second => {
                    planner.point_at_thing(second)?;
                    planner.send(Input::Click);
                }
                Some(_) if !world.is_in_hand(first) => why = format!("{first} is not carried"),
                Some(_) if !world.needs_second(verb, first) => {
                    why = format!("{verb} {first} takes no second thing");
                }
                None if awaits_second => why = format!("{verb} {first} needs a second thing"),
                _ => {}
            }
            if matches!(&planner.world.output.action, Some(PlayerAction::Sentence(it)) if it == sentence)
            {
                done = Some(planner);
                break;
            }
        }
        done.map(|done| *self = done).ok_or(Blocked::Impossible(why))
    }
}
