//! The line of source that a breakpoint is on.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};

use super::expression::Expression;
use crate::walk::suggestion;
use rheum_engine::game::Program;
use rheum_engine::world::moved_lines;
use rheum_script::Sources;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Line {
    /// The file's path within the game.
    pub file: String,
    /// Counted from 1.
    pub number: u32,
}

impl Line {
    /// Parses `FILE:LINE`, where the end of the file's path will do, or the name of a script.
    pub(crate) fn named(location: &str, program: &Program) -> Result<Self> {
        let Some((file, line)) = location.rsplit_once(':') else {
            let names = program.scripts.keys().map(rheum_engine::game::Name::as_str);
            let script = program
                .scripts
                .get(location)
                .or(program.scripts.get(location.replace('_', "-").as_str()));
            let is_meant = |id| {
                script.is_some_and(|it| it.routine == id)
                    || program
                        .routine(id)
                        .is_some_and(|it| it.title.strip_prefix("function ") == Some(location))
            };
            let (_, file, line) =
                program.stops().find(|(id, ..)| is_meant(*id)).with_context(|| {
                    format!(
                        "write `break FILE:LINE` or `break SCRIPT`{}",
                        suggestion(location, names)
                    )
                })?;
            return Ok(Self { file: file.into(), number: line });
        };
        let line =
            line.trim().parse().with_context(|| format!("`{line}` is not the number of a line"))?;
        let mut files: Vec<_> = program.stops().map(|(_, file, _)| file).collect();
        files.sort_unstable();
        files.dedup();
        let typed = file.replace('\\', "/");
        let ends_with = |long: &str, short: &str| std::path::Path::new(long).ends_with(short);
        let is_meant = |it: &&str| {
            ends_with(it, &typed)
                || ends_with(&typed, it)
                || ["rheum", "lua"].iter().any(|kind| ends_with(it, &format!("{typed}.{kind}")))
        };
        let meant: Vec<_> = files.iter().copied().filter(is_meant).collect();
        let file = match meant[..] {
            _ if files.contains(&typed.as_str()) => &typed,
            [file] => file,
            [] => bail!("there is no code in a file `{file}`{}", suggestion(file, files)),
            _ => bail!("`{file}` could be any of {}", meant.join(", ")),
        };
        (Self { file: file.into(), number: line }.on_next_statement(program))
            .with_context(|| format!("{file} has no statement on line {line} or after it"))
    }

    /// The first line at or after this that has a statement.
    pub(crate) fn on_next_statement(self, program: &Program) -> Option<Self> {
        let later =
            program.stops().filter(|&(_, file, line)| file == self.file && line >= self.number);
        later.map(|(.., line)| line).min().map(|number| Self { number, ..self })
    }

    /// Fails if a condition cannot be compiled here. In Lua that shows only when it is run.
    pub(crate) fn check_condition(&self, condition: Option<&str>, program: &Program) -> Result<()> {
        let Some(condition) = condition.filter(|it| !it.trim().is_empty()) else { return Ok(()) };
        let here = program.stops().filter(|&(id, file, line)| {
            file == self.file && line == self.number && !program.is_lua(id)
        });
        let offsets = here.flat_map(|(id, ..)| {
            program
                .routine(id)
                .into_iter()
                .flat_map(move |it| it.lines.iter().map(move |line| (id, *line)))
        });
        let scopes: Vec<_> = offsets
            .filter(|(_, (_, line))| *line == self.number)
            .map(|(id, (offset, _))| program.locals_at(id, offset.into()))
            .collect();
        if scopes.is_empty() {
            return Ok(());
        }
        let locals: BTreeSet<_> = scopes.concat().into_iter().collect();
        Expression::new(condition).check(program, locals.into_iter().collect())
    }

    /// Wherever an edit has put this line of text.
    pub(super) fn moved(self, old: &Sources, new: &Sources) -> Self {
        let Some((old, new)) = old.text_of(&self.file).zip(new.text_of(&self.file)) else {
            return self;
        };
        let moved = moved_lines(old, new).get(self.number.saturating_sub(1) as usize).copied();
        Self { number: moved.unwrap_or(self.number), ..self }
    }
}
