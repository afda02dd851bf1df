//! Something that is compared, and the ways in which it is shown.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;
use rayon::prelude::*;
use rheum_video::{Backend, Mode};

use crate::media::{Cell, Lineup};
use crate::terminal;
use rheum_frontend::flags::{Variant, VideoFlagLists, VideoFlags};
use rheum_frontend::input::{Art, Motion};

/// A picture or a dump, as it is read for each mode that can show it. There is at least one.
pub(super) struct Subject {
    arts: Vec<(&'static dyn Backend, Arc<Art>)>,
    /// The flags with which a walk showed the dump, since its registers are part of the picture.
    own_flags: VideoFlags,
}

impl Subject {
    /// `None` if there is no mode.
    pub(super) fn new(art: &Arc<Art>, backends: &[&'static dyn Backend]) -> Option<Self> {
        let arts: Vec<_> = backends.iter().map(|&backend| (backend, art.clone())).collect();
        (!arts.is_empty()).then(|| Self { arts, own_flags: VideoFlags::default() })
    }

    pub(super) fn with_flags(self, own_flags: VideoFlags) -> Self {
        Self { own_flags, ..self }
    }

    /// Reads a file that may be a dump, for each of `backends` that it suits. If the user has named
    /// those, a note tells of each that it does not.
    pub(super) fn of_dump(
        path: &Path,
        bytes: &[u8],
        backends: &[&'static dyn Backend],
        are_named: bool,
        flags: &VideoFlagLists,
    ) -> Result<Self> {
        let (mut arts, mut faults, mut notes) = (Vec::new(), Vec::new(), BTreeSet::new());
        for &backend in backends {
            let read = Art::from_bytes(path, bytes.to_vec(), Some(backend)).and_then(|art| {
                // A dump's length and palette are checked as it is loaded.
                for variant in
                    flags.variants(&backend.mode(), &art).iter().filter(|_| art.is_dump())
                {
                    let look = variant.flags.look()?;
                    art.display(backend, &look, Motion::Still)?;
                    notes.extend(art.note(&look).map(|note| format!("{}: {note}", art.name())));
                }
                Ok(art)
            });
            match read {
                Ok(art) => arts.push((backend, Arc::new(art))),
                Err(fault) => faults.push((backend.mode(), fault)),
            }
        }
        if arts.is_empty() {
            let has_size = |mode: &Mode| mode.layout.dump_bytes() == bytes.len();
            let tells_why =
                |mode: &Mode| backends.len() == 1 || has_size(mode) || Art::recognises(bytes);
            let fault = faults.into_iter().find(|(mode, _)| tells_why(mode));
            let (name, length) = (path.display(), bytes.len());
            let of_size = || anyhow!("{name}: none of these modes has a dump of {length} bytes");
            return Err(fault.map_or_else(of_size, |(_, fault)| fault));
        }
        for (mode, fault) in faults.iter().filter(|_| are_named) {
            notes.insert(format!("{} is left out: {fault:#}", mode.name));
        }
        notes.into_iter().for_each(terminal::note);
        Ok(Self { arts, own_flags: VideoFlags::default() })
    }

    /// A BSAVE file is a dump in its own mode and a picture in the others. This is the picture.
    pub(super) fn art(&self) -> &Art {
        &self.arts.iter().find(|(_, art)| !art.is_dump()).unwrap_or(&self.arts[0]).1
    }

    fn variants(&self, flags: &VideoFlagLists) -> Vec<(&'static dyn Backend, &Art, Variant)> {
        let of_mode = self.arts.iter().flat_map(|(backend, art)| {
            flags.variants(&backend.mode(), art).into_iter().map(move |it| (*backend, &**art, it))
        });
        of_mode.collect()
    }

    /// The number of steps by which [`Subject::lineup`] advances its bar.
    pub(super) fn steps(&self, flags: &VideoFlagLists) -> usize {
        self.variants(flags).len()
    }

    pub(super) fn lineup(&self, flags: &VideoFlagLists, bar: &ProgressBar) -> Result<Lineup> {
        let cell = |(backend, art, variant): (_, &Art, Variant)| {
            let look = variant.flags.or(&self.own_flags).look()?;
            let display = art.display(backend, &look, Motion::Still)?;
            let shown = display.show()?;
            bar.inc(1);
            Ok(Cell {
                variant: variant.label(display.dither()),
                display,
                shown,
                monitor: look.settings.monitor.unwrap_or_default(),
            })
        };
        let all: Vec<Cell> =
            self.variants(flags).into_par_iter().map(cell).collect::<Result<_>>()?;
        let mut cells = Vec::<Cell>::new();
        for cell in all {
            if !cells.iter().any(|other| other.name() == cell.name() && other.shown == cell.shown) {
                cells.push(cell);
            }
        }
        let look = flags.common().look()?;
        Ok(Lineup {
            name: self.art().name(),
            source: self.art().source(&look)?,
            fit: look.fit,
            cells,
        })
    }
}
