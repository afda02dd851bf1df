//! What reading ahead tells of one note.

/// What is known of a note before it is played. Nothing is known of a live one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hint {
    pub(super) role: Role,
    pub(super) length_micros: Option<u32>,
    /// How long after its end the note keeps its rank, because its line is about to go on.
    pub(super) breath_micros: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Plain,
    Melody,
    /// A drone, a faint note or a noise: it does not hide the melody by being higher.
    Backing,
}
