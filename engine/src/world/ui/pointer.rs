//! The player's input. A keyboard or a gamepad moves the same pointer that a mouse does.

use crate::game::layout::ButtonAction;
use crate::game::program::Event;
use crate::game::{Facing, Name, Point, Rect, Value};
use crate::world::ui::mouse::{Mouse, MouseButton};
use crate::world::ui::panel::{Target, spot_on, target_at};
use crate::world::ui::pop_ups::ButtonId;
use crate::world::ui::sentence::{PendingAction, Sentence};
use crate::world::{PlayerAction, Said, TextSpeed, World};

/// One thing that a player does with a mouse, a keyboard or a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// Puts the pointer at a pixel of the screen.
    PointAt(Point),
    /// Moves the pointer by so many pixels of the usual screen.
    Nudge(Point),
    /// Moves the pointer to the nearest thing in a direction. `Facing::Back` is up the screen.
    Step(Facing),
    /// Moves the pointer on by so many things, round all that can be clicked.
    Cycle(i8),
    /// A left click at the pointer.
    Click,
    /// A right click at the pointer.
    RightClick,
    /// A click whose button stays down.
    Hold(MouseButton),
    /// Lets go of a button that is down.
    Release(MouseButton),
    /// Moves the choices or the inventory on by so many rows.
    Scroll(i8),
    /// A key that types this character: a verb's, a button's or a choice's, or else one for
    /// scripts. Only scripts can tell a capital from a small letter.
    Key(char),
    /// Takes one of the choices on offer, wherever it is drawn.
    Choose(usize),
    /// Ends the lines that are being said.
    SkipLine,
    /// Takes the lines that are being said to their next pages, and ends those that have none.
    NextPage,
    /// Runs a cut-scene to its end, or closes a pop-up.
    Skip,
    /// Sets how long the lines that begin from now on stay.
    TextSpeed(TextSpeed),
}

impl Input {
    /// A plain click in place of a button that is held, and any other input as it is.
    #[must_use]
    pub fn as_click(self) -> Self {
        match self {
            Self::Hold(MouseButton::Left) => Self::Click,
            Self::Hold(MouseButton::Right) => Self::RightClick,
            _ => self,
        }
    }

    /// Whether all that the input can change is what is pointed at.
    pub fn only_points(self) -> bool {
        matches!(
            self,
            Self::PointAt(_) | Self::Nudge(_) | Self::Step(_) | Self::Cycle(_) | Self::Scroll(_)
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::world) struct Controls {
    pub(in crate::world) pointer: Point,
    /// The sentence so far.
    pub(in crate::world) verb: Option<Name>,
    pub(in crate::world) first: Option<Name>,
    pub(in crate::world) pending_action: Option<PendingAction>,
    pub(in crate::world) inventory_row: usize,
    pub(in crate::world) choice_row: usize,
    pub(in crate::world) mouse: Mouse,
}

impl Controls {
    pub(in crate::world) fn forget_sentence(&mut self) {
        (self.verb, self.first) = (None, None);
    }
}

/// Where an input that moves the pointer takes it, if it can stop at `stops`.
pub(crate) fn step_among(
    input: Input,
    (pointer, screen): (Point, Rect),
    stops: impl FnOnce() -> Vec<Point>,
) -> Point {
    let moved = match input {
        Input::PointAt(point) => Some(point),
        Input::Nudge(by) => Some(pointer + by * (screen.end.x / Rect::SCREEN.end.x)),
        Input::Step(facing) => {
            let cost = |stop: &Point| {
                let (Point { x, y }, way) = (*stop - pointer, facing.step());
                let (ahead, aside) = (x * way.x + y * way.y, x * way.y - y * way.x);
                (ahead > 0).then_some(ahead + 3 * aside.abs())
            };
            stops().into_iter().filter(|stop| cost(stop).is_some()).min_by_key(cost)
        }
        Input::Cycle(by) => {
            let stops = stops();
            let nearest =
                (0..stops.len()).min_by_key(|&index| stops[index].distance_squared(pointer));
            let next = |index: usize| {
                (index as isize + if stops[index] == pointer { by.into() } else { 0 })
                    .rem_euclid(stops.len() as isize)
            };
            nearest.map(|index| stops[next(index) as usize])
        }
        _ => None,
    };
    screen.nearest(moved.unwrap_or(pointer))
}

impl World {
    /// The pixel of the screen that the pointer is at.
    pub fn pointer(&self) -> Point {
        self.activity.controls.pointer
    }

    pub(in crate::world) fn take_input(&mut self, input: Input) {
        if self.type_in(input) {
            return;
        }
        match input {
            Input::Click | Input::RightClick => {
                let button =
                    if input == Input::Click { MouseButton::Left } else { MouseButton::Right };
                self.take_input(Input::Hold(button));
                self.release_mouse(button);
            }
            Input::Hold(button) => {
                self.press_mouse(button);
                self.click_at_pointer(button == MouseButton::Right);
            }
            Input::Release(button) => self.release_mouse(button),
            Input::Skip if self.has_pop_up() => _ = self.close_pop_up(),
            Input::Step(facing) if self.scrolls_choices(facing) => {}
            Input::Scroll(rows) => self.scroll(rows),
            Input::Key(key) => self.press(key),
            Input::Choose(index) => self.choose(index),
            Input::SkipLine => self.activity.speeches.clear(),
            Input::NextPage => self.turn_pages(),
            Input::TextSpeed(speed) => self.activity.text_speed = speed,
            _ => {
                self.activity.controls.pointer =
                    step_among(input, (self.pointer(), self.game.program.screen()), || {
                        self.stops()
                    });
            }
        }
    }

    fn click_at_pointer(&mut self, is_right: bool) {
        if self.story.is_over && self.activity.speeches.is_empty() {
            self.output.wants_menu = true;
            return;
        }
        match target_at(&self.targets(), self.pointer()) {
            Some(target) => self.click(target.clone(), is_right),
            None if !self.has_control() => self.turn_pages(),
            // A mouse must be able to reach the menu in a layout that has no button for it.
            None => self.output.wants_menu |= is_right,
        }
    }

    /// Stepping past the last choice on show brings on the next.
    fn scrolls_choices(&mut self, facing: Facing) -> bool {
        let by = match facing {
            Facing::Back => -1,
            Facing::Front => 1,
            _ => return false,
        };
        let edge = |world: &Self| {
            let list = world.choice_list();
            let mut lines = list.lines_on_show().map(|(line, area)| (line.choice, area));
            let can_scroll = list.row_after(by) != list.row_after(0);
            Some((if by < 0 { lines.next() } else { lines.last() }?, can_scroll))
        };
        let Some(((choice, _), _)) = edge(self).filter(|it| it.0.1.contains(self.pointer())) else {
            return false;
        };
        // A long choice may need the room of several short ones.
        while edge(self).is_some_and(|((other, _), can_scroll)| can_scroll && other == choice) {
            self.scroll(by);
        }
        if let Some(((_, area), _)) = edge(self) {
            self.activity.controls.pointer.y = area.centre().y;
        }
        true
    }

    /// Where the keyboard can put the pointer: a pixel of each thing that can be clicked, and some
    /// of the floor, to walk about by.
    pub(in crate::world) fn stops(&self) -> Vec<Point> {
        let (targets, view, offset) = (self.targets(), self.interface().view, self.room_offset());
        let hits = |point: Point, target: &Target| target_at(&targets, point) == Some(target);
        let mut stops = Vec::new();
        let at_hand = targets.iter().take_while(|(target, _)| *target != Target::Outside);
        for (target, area) in at_hand.filter(|(target, _)| !matches!(target, Target::Panel(_))) {
            if *target == Target::Floor {
                let (floor, open) =
                    (&self.scenery().floor, self.open_boxes(self.story.room.as_ref()));
                // Walking to either side of the view is what brings on the rest of a wide room.
                let level =
                    self.player().map_or(view.end.y, |player| player.position().y + offset.y);
                let side = |x: i32| {
                    let column = (view.start.y..view.end.y).map(|y| Point::new(x, y));
                    column.filter(|&it| hits(it, target)).min_by_key(|it| it.y.abs_diff(level))
                };
                stops.extend([view.start.x + 4, view.end.x - 5].into_iter().filter_map(side));
                stops.extend(
                    floor.middles(open).map(|it| it + offset).filter(|&it| hits(it, target)),
                );
            } else {
                stops.extend(spot_on(&targets, target, *area, area.centre()));
            }
        }
        stops.sort_by_key(|&stop| {
            if view.contains(stop) { (false, stop.x, stop.y) } else { (true, stop.y, stop.x) }
        });
        stops.dedup();
        stops
    }

    fn scroll(&mut self, rows: i8) {
        if self.choosing().is_some() {
            self.activity.controls.choice_row = self.choice_list().row_after(rows);
        } else {
            self.activity.controls.inventory_row = self.inventory_row_after(rows.into());
        }
    }

    fn press(&mut self, key: char) {
        if self.choosing().is_some() {
            if let Some(number @ 1..) = key.to_digit(10) {
                self.choose(number as usize - 1);
            }
        } else if self.has_control() {
            let small = key.to_lowercase().next();
            if let Some((id, _)) =
                self.buttons_at_hand().into_iter().find(|(_, it)| it.key == small)
            {
                return self.press_button(&id);
            }
            let verb = self.game.program.verbs.iter().find(|(_, verb)| verb.key == small);
            let verb = verb.map(|(name, _)| name.clone());
            // A bare layout shows no sign of a verb, so its scripts get the verbs' keys too.
            let is_bare =
                self.interface().sentence_line.is_none() && self.interface().buttons.is_empty();
            if verb.is_none() || is_bare {
                self.announce(Event::Key, &[Value::Text(key.to_string().into())]);
            }
            if let Some(verb) = verb {
                self.choose_verb(verb);
            }
        }
    }

    fn choose_verb(&mut self, verb: Name) {
        (self.activity.controls.verb, self.activity.controls.first) = (Some(verb), None);
    }

    /// Takes the choice at an index among those on offer, if there is one.
    pub fn choose(&mut self, index: usize) {
        let serial = self.choosing().map(|task| task.serial);
        let task = self
            .activity
            .tasks
            .iter_mut()
            .find(|task| Some(task.serial) == serial && index < task.offers.len());
        if let Some(task) = task {
            let choice = std::mem::take(&mut task.offers).swap_remove(index);
            task.chosen = Some(choice.number);
            self.output.action = Some(PlayerAction::Choose(index));
            self.output.said.push(Said::choice(choice.text));
            self.story.spent_choices.extend(choice.once);
        }
    }

    fn click(&mut self, target: Target, is_right: bool) {
        match target {
            Target::Choice(index) => self.choose(index),
            Target::ChoiceScroll(rows) => self.scroll(rows),
            Target::Outside => _ = self.close_pop_up(),
            Target::Panel(_) if is_right => _ = self.close_pop_up(),
            Target::Panel(_) => {}
            Target::Button(id) => self.press_button(&id),
            Target::Floor => self.click_room(None, is_right),
            Target::Item(thing) | Target::Thing(thing) => self.click_thing(thing, is_right),
        }
    }

    fn press_button(&mut self, id: &ButtonId) {
        let Some(button) = self.button(id).cloned() else { return };
        match button.action {
            ButtonAction::Verb(verb) => self.choose_verb(verb),
            ButtonAction::Script(script) => {
                self.start_script(&script, button.value.iter().cloned().collect());
                self.output.action = Some(PlayerAction::Press(script, button.value));
            }
            ButtonAction::Scroll(rows) => self.scroll(rows),
            ButtonAction::Menu => self.output.wants_menu = true,
        }
    }

    /// A click that begins no sentence, though it may be `over` a thing.
    fn click_room(&mut self, over: Option<&Name>, is_right: bool) {
        let point = self.pointer() - self.room_offset();
        self.activity.controls.forget_sentence();
        if !is_right {
            self.stroll_to(point);
        }
        let tasks = self.activity.tasks.len();
        if self.interface().view.contains(self.pointer()) {
            self.announce(
                Event::Click,
                &[Value::Point(point), over.into(), Value::Truth(is_right)],
            );
        }
        if self.activity.tasks.len() > tasks {
            self.output.action = Some(PlayerAction::Click { pixel: self.pointer(), is_right });
        }
    }

    /// The verb that a left click would use on a thing, or on the floor.
    pub(in crate::world) fn verb_for(&self, thing: Option<&Name>) -> Option<Name> {
        let interface = self.interface();
        self.activity.controls.verb.clone().or_else(|| match thing {
            Some(item) if self.is_in_hand(item) => self.verb_of(&interface.item_click, item),
            Some(thing) => self.verb_of(&interface.click, thing),
            None => interface.click.verb.clone().filter(|_| !interface.click.prefers_default),
        })
    }

    /// The first thing of the sentence so far, unless a script has taken it away.
    pub(in crate::world) fn held(&self) -> Option<&Name> {
        self.activity.controls.first.as_ref().filter(|first| self.is_in_hand(first))
    }

    fn click_thing(&mut self, thing: Name, is_right: bool) {
        let verb = if is_right {
            self.verb_of(&self.interface().right_click, &thing)
        } else {
            self.verb_for(Some(&thing))
        };
        let Some(verb) = verb else { return self.click_room(Some(&thing), is_right) };
        match self.held().filter(|_| !is_right).cloned() {
            Some(first) if first == thing => self.activity.controls.forget_sentence(),
            Some(first) => self.begin_sentence(Sentence { verb, first, second: Some(thing) }),
            None if self.needs_second(&verb, &thing) => {
                (self.activity.controls.verb, self.activity.controls.first) =
                    (Some(verb), Some(thing));
            }
            None => self.begin_sentence(Sentence { verb, first: thing, second: None }),
        }
    }
}
