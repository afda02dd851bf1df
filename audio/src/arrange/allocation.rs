//! Gives voices to ranked claims, moving as few as it can.

use super::Layout;
use super::claim::{Claim, Rank};

/// Sets the voice of each claim. They come best first, each with the voice that it had.
/// None may have a voice that is `lent`.
pub(super) fn allocate(claims: &mut [Claim], layout: &Layout, lent: &[usize]) {
    for claim in claims.iter_mut() {
        claim.voice.take_if(|voice| lent.contains(voice) || *voice >= layout.voices());
    }
    if layout.take_turns {
        keep_one_source(claims);
    }
    for place in 0..claims.len() {
        let claim = &claims[place];
        let lacks_first_layer = claim.sound.layer > 0
            && !claims[..place]
                .iter()
                .any(|it| it.sound.note == claim.sound.note && it.voice.is_some());
        if lacks_first_layer || (claim.rank == Rank::Unison && is_idle_double(claim, layout)) {
            claims[place].voice = None;
        } else if claim.voice.is_none()
            && claim.may_take_voice
            && let Some(voice) = choose_voice(claims, place, layout, lent)
        {
            // A note that is turned out comes later in the list, and looks for another voice then.
            for other in claims.iter_mut().filter(|other| other.voice == Some(voice)) {
                other.voice = None;
            }
            claims[place].voice = Some(voice);
        }
    }
}

fn is_idle_double(claim: &Claim, layout: &Layout) -> bool {
    claim.carried_by.is_some() && !layout.unisons
}

/// What taking a voice would mean, the least harmful first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Taking {
    /// The voice has this very pitch left over, which would beat against the new note.
    SamePitch,
    Free,
    /// The voice is in use by the claim so many places from the end.
    InUse(usize),
}

fn choose_voice(claims: &[Claim], place: usize, layout: &Layout, lent: &[usize]) -> Option<usize> {
    let claim = &claims[place];
    let taking = |voice| {
        let Some(holder_place) = claims.iter().position(|it| it.voice == Some(voice)) else {
            return Some(Taking::Free);
        };
        let holder = &claims[holder_place];
        let is_left_over = is_idle_double(holder, layout)
            || holder.rank == Rank::Tail
                && holder.sound.layer == claim.sound.layer
                && (!layout.unisons || holder.sound.timbre == claim.sound.timbre);
        if holder_place < place {
            None
        } else if is_left_over && holder.is_in_unison_with(claim) {
            Some(Taking::SamePitch)
        } else {
            Some(Taking::InUse(claims.len() - holder_place))
        }
    };
    let voices = if claim.is_percussion { &layout.drums } else { &layout.tuned };
    let voices = voices.clone().filter(|voice| !lent.contains(voice));
    let (_, voice) = voices.filter_map(|voice| Some((taking(voice)?, voice))).min()?;
    Some(voice)
}

/// Shuts out all that does not belong with the best claim: other sources, and drums among notes.
fn keep_one_source(claims: &mut [Claim]) {
    let Some((best, rest)) = claims.split_first_mut() else { return };
    for claim in rest {
        if best.is_percussion
            || claim.is_percussion
            || claim.sound.note.source != best.sound.note.source
        {
            (claim.voice, claim.may_take_voice) = (None, false);
        }
    }
}
