//! How a dialogue's choices are laid out and scrolled. A choice is shown whole or not at all.

use crate::game::{Point, Rect};
use crate::translation::Role;
use crate::world::World;
use crate::world::ui::panel::Target;

/// The width of the arrows beside choices that do not all fit.
const ARROW_WIDTH: i32 = 12;
/// How far the later lines of a long choice are set in.
const INDENT: i32 = 8;

/// One line of a choice.
pub(in crate::world) struct ChoiceLine {
    pub(in crate::world) choice: usize,
    pub(in crate::world) text: String,
    pub(in crate::world) indent: i32,
}

/// The choices on offer, as the player reads them.
pub(in crate::world) struct ChoiceList {
    /// The interface's, and more above it if the longest choice needs that.
    pub(in crate::world) area: Rect,
    lines: Vec<ChoiceLine>,
    line_height: i32,
    arrow_width: i32,
    rows: usize,
    /// The lines that can be scrolled to the top.
    stops: Vec<usize>,
    /// An index into `stops`.
    stop: usize,
}

impl World {
    pub(in crate::world) fn choice_list(&self) -> ChoiceList {
        let (mut area, font) = (self.interface().choices, self.font());
        let [arrow_width, indent] = [ARROW_WIDTH, INDENT].map(|it| it * self.game.program.zoom());
        let width = area.size().x - arrow_width - indent - 2 * font.outline();
        let line_height = font.line_height();
        let mut lines = Vec::new();
        for (choice, offer) in self.choosing().iter().flat_map(|task| &task.offers).enumerate() {
            let text = self.translate(&offer.text, &Role::Choice);
            let indents = [0].into_iter().chain(std::iter::repeat(indent));
            let wrapped = font.wrap(&text, width).into_iter().zip(indents);
            lines.extend(wrapped.map(|(text, indent)| ChoiceLine {
                choice,
                text: text.into(),
                indent,
            }));
        }
        let heights: Vec<_> = lines.chunk_by(|a, b| a.choice == b.choice).map(<[_]>::len).collect();
        let needed = heights.iter().max().map_or(0, |&tallest| tallest as i32 * line_height);
        area.start.y = area.start.y.min((area.end.y - needed).max(0));
        let rows = (area.size().y / line_height).max(1) as usize;

        // Only a choice that is taller than the screen is scrolled through line by line.
        let is_stop = |&at: &usize| lines[at].indent == 0 || heights[lines[at].choice] > rows;
        let mut stops: Vec<_> = (0..lines.len()).filter(is_stop).collect();
        stops.truncate(stops.partition_point(|&at| at + rows < lines.len()) + 1);
        let stop = stops.partition_point(|&at| at <= self.first_choice_row()).saturating_sub(1);
        ChoiceList { area, lines, line_height, arrow_width, rows, stops, stop }
    }
}

impl ChoiceList {
    /// The first line on show after scrolling by so many choices.
    pub(in crate::world) fn row_after(&self, choices: i8) -> usize {
        let stop = self.stops.get(self.stop.saturating_add_signed(choices.into()));
        stop.or(self.stops.last()).copied().unwrap_or(0)
    }

    pub(in crate::world) fn lines_on_show(&self) -> impl Iterator<Item = (&ChoiceLine, Rect)> {
        let lines = &self.lines[self.row_after(0)..];
        let cut = lines.get(self.rows).map(|it| it.choice).filter(|&it| it != lines[0].choice);
        let size = Point::new(self.area.size().x - self.arrow_width, self.line_height);
        let row = move |row: i32| Rect::sized(self.area.start + Point::new(0, row * size.y), size);
        let whole = lines.iter().take(self.rows).take_while(move |it| Some(it.choice) != cut);
        whole.zip((0..).map(row))
    }

    pub(in crate::world) fn targets(&self) -> Vec<(Target, Rect)> {
        let Rect { start, end } = self.area;
        let size = Point::new(self.arrow_width, self.area.size().y / 2);
        let arrows = [(-1, Point::new(end.x - self.arrow_width, start.y)), (1, end - size)]
            .into_iter()
            .filter(|&(by, _)| self.row_after(by) != self.row_after(0))
            .map(|(by, corner)| (Target::ChoiceScroll(by), Rect::sized(corner, size)));
        let lines = self.lines_on_show().map(|(line, area)| (Target::Choice(line.choice), area));
        lines.chain(arrows).collect()
    }
}
