//! Moving and deleting what is selected.

use anyhow::{Context, Result, bail, ensure};

use super::scene::{Revision, Scene};
use super::settings::with_scale;
use super::shape::Shape;
use super::terms::{Part, Selection};
use rheum_engine::game::{Name, Point, WalkBox};
use rheum_script::{Declaration, Property, SourceEdit};

impl Scene<'_> {
    fn selected(&self, selection: Option<&Selection>) -> Result<(Shape, Option<usize>)> {
        let selected = selection.and_then(|selection| {
            let shapes = Shape::all_in(self.name, selection.walk_box(), self.world);
            let shape = shapes.into_iter().find(|it| Some(&it.part) == selection.part())?;
            let corner = selection.corner().filter(|&corner| corner < shape.corners.len());
            Some((shape, corner))
        });
        selected.context("click a box, an area or a point first")
    }

    fn reshaping(&self, new: &Shape) -> Result<SourceEdit> {
        let (level, part) = (new.corners[0].y.to_string(), &new.part);
        let kind = if let Part::Region(_) = part { "region" } else { "box" };
        ensure!(new.is_convex(), "a {kind} must be convex; split it in two");
        self.rewriting(part, |old| match *part {
            Part::Baseline(_) => old.with_name(&level),
            Part::ZPlane(_) => old.with_clause("baseline", Some(&level)),
            Part::Scale(index, edge) => {
                let mut scale = self.room.boxes[index].scale_percent.unwrap_or([100; 2]);
                scale[edge] = new.figure(self.world).1;
                with_scale(old, scale)
            }
            _ => old.with_points(&new.written_like(&old.points())),
        })
    }

    pub(super) fn move_selection(
        &self,
        selection: Option<&Selection>,
        by: Point,
    ) -> Result<Revision> {
        let edit = if let Some(Selection::Thing(name)) = selection {
            self.thing(name)?;
            self.moving_thing(name, by, |it| it)?
        } else {
            let (shape, corner) = self.selected(selection)?;
            let is_alike = matches!(shape.part, Part::Scale(..)) && by.y == 0;
            if is_alike { SourceEdit::default() } else { self.reshaping(&shape.moved(corner, by))? }
        };
        Ok(Revision::of(edit, selection.cloned()))
    }

    pub(super) fn drag_selection(
        &self,
        selection: Option<&Selection>,
        by: Point,
    ) -> Result<Revision> {
        let own = self.move_selection(selection, by)?;
        let shapes = Shape::all_in(self.name, None, self.world);
        let joint = selection.and_then(|it| Shape::joint(&shapes, it));
        let others =
            shapes.iter().filter(|it| Some(&it.part) != selection.and_then(Selection::part));
        let others = others.filter_map(|it| it.moved_at(joint, by)).map(|it| self.reshaping(&it));
        Ok(Revision::of(
            [Ok(own.edit)].into_iter().chain(others).collect::<Result<_>>()?,
            own.selection,
        ))
    }

    /// Moves every point that a thing's declaration has. Each property then goes through `also`.
    pub(super) fn moving_thing(
        &self,
        name: &Name,
        by: Point,
        also: impl Fn(Property) -> Property,
    ) -> Result<SourceEdit> {
        let declaration = Declaration::Thing(name.clone());
        let moved = |old: Property| {
            let points: Vec<_> = old.points().into_iter().map(|it| it + by).collect();
            let new = match (old.keyword(), old.name().parse::<i32>()) {
                ("baseline", Ok(y)) => old.with_name(&(y + by.y).to_string()),
                ("in" | "at" | "area" | "stand-at" | "picture" | "state", _) => {
                    old.with_points(&points)
                }
                _ => old.clone(),
            };
            SourceEdit::change(declaration.clone(), old, also(new))
        };
        Ok(self.properties(&declaration)?.into_iter().map(moved).collect())
    }

    pub(super) fn add_corner(
        &self,
        selection: Option<&Selection>,
        near: Point,
    ) -> Result<Revision> {
        let (shape, _) = self.selected(
            selection
                .and_then(Selection::walk_box)
                .map(|it| Selection::Shape(Part::Box(it)))
                .as_ref()
                .or(selection),
        )?;
        ensure!(
            matches!(shape.part, Part::Box(_) | Part::Region(_)),
            "only a box or a region can have more corners"
        );
        ensure!(
            shape.corners.len() < WalkBox::MAX_CORNERS,
            "there may be {} corners",
            WalkBox::MAX_CORNERS
        );
        let (new, corner) = shape.with_corner_near(near).context("no corner fits there")?;
        Ok(Revision::of(self.reshaping(&new)?, Some(Selection::Corner(new.part, corner))))
    }

    pub(super) fn delete(&self, selection: Option<&Selection>) -> Result<Revision> {
        if let Some(Selection::Thing(name)) = selection {
            return Ok(Revision::of(self.removing_thing(name)?, None));
        }
        match self.selected(selection)? {
            (mut shape @ Shape { part: Part::Box(_) | Part::Region(_), .. }, Some(corner))
                if shape.corners.len() > 1 =>
            {
                shape.corners.remove(corner);
                Ok(Revision::of(self.reshaping(&shape)?, Some(Selection::Shape(shape.part))))
            }
            (shape, _) => Ok(Revision::of(self.removing_part(&shape.part)?, None)),
        }
    }

    /// An object that has nothing but an area goes with it.
    pub(super) fn removing_part(&self, part: &Part) -> Result<SourceEdit> {
        let (declaration, old) = self.written(part)?;
        match part {
            Part::Scale(..) => self.rewriting(part, |old| old.with_clause("scale", None)),
            Part::ZPlane(_) => self.rewriting(part, |old| old.with_clause("baseline", None)),
            Part::At(_) if old.to_string() != format!("at {}", old.points()[0]) => {
                bail!("`{old}` says more than where; change it in the source")
            }
            Part::Area(thing) if self.properties(&declaration)?.len() == 1 => {
                self.removing_thing(thing)
            }
            _ => self.removing(declaration, old),
        }
    }

    /// A door that leads to the thing loses its handler too.
    pub(super) fn removing_thing(&self, name: &Name) -> Result<SourceEdit> {
        self.thing(name)?;
        self.ensure_only_source_has(name, "take it out there first")?;
        let (holder, thing) = Declaration::Thing(name.clone()).holder(&self.workshop.sources)?;
        Ok([self.closing_way_back(name)?, self.removing(holder, thing)?].into_iter().collect())
    }
}
