//! Finds a script or a handler again in another build.

use super::outline::Outline;
use crate::game::program::Routine;
use crate::game::{Program, RoutineId};

/// In thousandths: a routine with a new title or file is an old one if it has this share of its steps.
const MIN_SHARED_STEPS: u32 = 700;

pub(super) fn routines(program: &Program) -> impl Iterator<Item = (RoutineId, &Routine)> {
    (0..=u16::MAX).map(RoutineId).zip(&program.routines)
}

/// Compares titles, ignoring spaces and the number in a Lua listener's `on key (2)`, which is only
/// its position in a list.
pub(super) fn is_same_title(a: &Routine, b: &Routine) -> bool {
    let [a, b] = [a, b].map(|routine| {
        let title = routine.unmarked_title();
        let numbered = title.strip_suffix(')').and_then(|it| it.rsplit_once(" ("));
        let numbered = numbered.filter(|(_, number)| number.parse::<u32>().is_ok());
        numbered.map_or(title, |(title, _)| title).bytes().filter(|&it| it != b' ')
    });
    a.eq(b)
}

/// Whether two routines are both scripts, or handlers of one thing, room, verb or costume, as their
/// titles tell: `script pay price`, `dialogue haggle` and `door: verb open`.
pub(super) fn is_sibling(a: &Routine, b: &Routine) -> bool {
    let [a, b] = [a, b].map(|routine| {
        let is_script = ["script ", "dialogue "].iter().any(|it| routine.title.starts_with(it));
        if is_script { Some("") } else { routine.title.split_once(": ").map(|(owner, _)| owner) }
    });
    a.is_some() && a == b
}

/// The routine of `new` that a routine of `old` has become. `old` need only have the routines that
/// an [`Excerpt`](super::Excerpt) keeps.
pub(in crate::world) fn counterpart(
    old: &Program,
    id: RoutineId,
    new: &Program,
) -> Option<RoutineId> {
    let (routine, outline) = (old.routine(id)?, Outline::of(old, id)?);
    let by_name = match old.scripts.iter().find(|(_, script)| script.routine == id) {
        Some((name, _)) => new.scripts.get(name).map(|script| script.routine),
        None => namesake(old, id, &outline, new),
    };
    by_name.or_else(|| renamed(old, routine, &outline, new))
}

/// Several handlers may have one title, as `on start` can, and are then told apart by their code.
fn namesake(old: &Program, id: RoutineId, ours: &Outline, new: &Program) -> Option<RoutineId> {
    let routine = old.routine(id)?;
    let [in_old, in_new] = [old, new].map(|program| -> Vec<_> {
        let namesakes = routines(program).filter(|&(other, it)| {
            // Old code that a task is finishing is no build's own, and has no rivals.
            let is_ours = std::ptr::eq(program, old) && other == id;
            let is_rival = std::ptr::eq(program, new) || !routine.is_old_code();
            is_ours || is_rival && !it.is_old_code() && is_same_title(it, routine)
        });
        namesakes.filter_map(|(id, it)| Some((id, it, Outline::of(program, id)?))).collect()
    });
    let index = in_old.iter().position(|(other, ..)| *other == id)?;
    let rank = |(at, (candidate, its_routine, theirs)): (usize, &(_, &Routine, Outline))| {
        let is_another = in_old.iter().any(|(other, _, it)| *other != id && it.is_like(theirs));
        let (is_like, is_in_file) = (theirs.is_like(ours), its_routine.file == routine.file);
        let likeness = ours.likeness_to(theirs);
        let may_have_moved = in_new.len() == 1 || likeness >= MIN_SHARED_STEPS;
        (is_like || !is_another && (is_in_file || may_have_moved)).then_some((
            is_like,
            is_in_file,
            likeness,
            at == index,
            *candidate,
        ))
    };
    in_new.iter().enumerate().filter_map(rank).max().map(|(.., candidate)| candidate)
}

/// A routine with a new title, and the same code or, among its siblings, much the same.
fn renamed(old: &Program, routine: &Routine, ours: &Outline, new: &Program) -> Option<RoutineId> {
    let rank = |(id, candidate): (RoutineId, &Routine)| {
        // All Lua functions have much the same bytecode.
        let may_be_like = !ours.is_lua() && candidate.code.len() == routine.code.len();
        let is_sibling = is_sibling(candidate, routine);
        let is_new = || old.routines.iter().all(|it| !is_same_title(it, candidate));
        let theirs =
            Outline::of(new, Some(id).filter(|_| (may_be_like || is_sibling) && is_new())?)?;
        let (is_like, likeness) = (theirs.is_like(ours), ours.likeness_to(&theirs));
        (is_like || is_sibling && likeness >= MIN_SHARED_STEPS).then_some((is_like, likeness, id))
    };
    routines(new).filter(|(_, it)| !it.is_old_code()).filter_map(rank).max().map(|(.., id)| id)
}
