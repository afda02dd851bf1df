//! Which goldens a run may call stale: only those that it would have checked, had a step made them.

use std::collections::BTreeSet;

use super::case::HardwareSelection;
use super::folder::GoldenName;
use crate::Plugs;

/// What a run's flags let it check.
#[derive(Clone, Copy)]
pub(super) struct Coverage<'a> {
    pub hardware_selection: &'a HardwareSelection,
    /// The text that the name of a shot or a listen must contain.
    pub filter: &'a str,
    pub plugs: &'a Plugs,
}

impl Coverage<'_> {
    pub(super) fn includes(self, golden: GoldenName) -> bool {
        let is_selected = if golden.is_picture {
            self.hardware_selection.video.has(golden.hardware)
        } else {
            self.hardware_selection.sound.has(golden.hardware)
        };
        is_selected && golden.capture.contains(self.filter)
    }

    /// The stale ones among a walk's `files`: those that none of its steps makes. `made` are the
    /// names that its steps can give, which all begin with `stem`.
    ///
    /// A file that differs from a made name only in its options may be from a run with other flags.
    /// It is stale only in a run that has no flags itself.
    pub(super) fn stale(
        self,
        mut files: Vec<String>,
        made: &BTreeSet<String>,
        stem: &str,
        has_flags: bool,
    ) -> Vec<String> {
        let parse = |name| GoldenName::of_walk(name, stem, self.plugs);
        let made_with_any_options: BTreeSet<_> = made.iter().filter_map(|it| parse(it)).collect();
        files.retain(|name| {
            !made.contains(name)
                && GoldenName::of_walk(name, stem, self.plugs).is_some_and(|golden| {
                    self.includes(golden) && !(has_flags && made_with_any_options.contains(&golden))
                })
        });
        files
    }
}
