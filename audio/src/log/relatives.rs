//! Logs for the YM3812's relatives, which play on it so long as they use nothing that it lacks.
//!
//! UNVERIFIED: no real YM3526 or YMF262 was compared. They are taken to sound as the YM3812 does.

use super::timeline::{Event, Timeline};
use super::{LogError, opl};

/// The YMF262 divides its clock by four times as much.
pub(super) const OPL3_CLOCK_RATIO: u32 = 4;

// Registers of the YMF262's upper bank, which a timeline holds as a second chip's.
const FOUR_OPERATORS: usize = 0x04;
const OWN_MODE: usize = 0x05;

/// The YM3526 has only the sine, and no switch for other waveforms.
pub(super) fn adapt_ym3526(timeline: &mut Timeline) {
    for event in &mut timeline.events {
        if event.register == opl::WAVEFORM_SWITCH {
            event.value &= !opl::WAVEFORMS_ON;
        }
    }
}

/// Makes writes do on a YM3812 what they do on a YMF262. That has no switch for
/// its waveforms, so a game that ran on one may never have turned it on. Nor has it the mode in
/// which a timer strikes the keys, or the mirrors of its registers.
pub(super) fn adapt_opl3(timeline: &mut Timeline) {
    const MODES: u8 = 0x08;
    const TIMER_STRIKES_KEYS: u8 = 0x80;
    timeline.filter_map(|event| match event.register {
        opl::WAVEFORM_SWITCH => None,
        MODES => Some(Event { value: event.value & !TIMER_STRIKES_KEYS, ..event }),
        address => (opl::unmirrored(address) == address).then_some(event),
    });
    let (register, value) = (opl::WAVEFORM_SWITCH, opl::WAVEFORMS_ON);
    let has_second_chip = timeline.events.iter().any(|event| event.to_second_chip);
    for to_second_chip in has_second_chip.then_some(true).into_iter().chain([false]) {
        timeline.put_first(Event { tick: 0, to_second_chip, register, value });
    }
}

/// Whether the writes to a second chip are known to be those to a YMF262's upper bank.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UpperBank {
    Known,
    /// Unless the YMF262's own mode is turned on, they are for a second YM3812.
    OnlyInOwnMode,
}

/// Fails if a note is ever held with something that only a YMF262 has.
pub(super) fn check_opl3(events: &[Event], upper_bank: UpperBank) -> Result<(), LogError> {
    let mut banks = [[0u8; 256]; 2];
    // The voices struck at this moment, which count even if they are let go at once.
    let mut struck = [[false; opl::VOICES]; 2];
    for moment in events.chunk_by(|a, b| a.tick == b.tick) {
        for &Event { to_second_chip, register, value, .. } in moment {
            banks[usize::from(to_second_chip)][usize::from(register)] = value;
            if let Some(voice) = opl::voice_of(register).filter(|_| opl::keys(register, value) != 0)
            {
                struck[usize::from(to_second_chip)][voice] = true;
            }
        }
        let [lower, upper] = &banks;
        let struck = std::mem::take(&mut struck);
        let sounds = |bank: usize, voice| struck[bank][voice] || is_held(&banks[bank], voice);
        let is_in_own_mode = upper[OWN_MODE] & 1 != 0;
        let has_upper_voices = is_in_own_mode || upper_bank == UpperBank::Known;
        if has_upper_voices && (0..opl::VOICES).any(|voice| sounds(1, voice)) {
            return Err(LogError::BeyondYm3812("more than nine voices"));
        }
        for voice in (0..opl::VOICES).filter(|&voice| is_in_own_mode && sounds(0, voice)) {
            let waveforms =
                opl::operators_of(voice).map(|it| lower[usize::from(opl::WAVEFORM + it)]);
            if voice < 6 && upper[FOUR_OPERATORS] >> (voice % 3) & 1 != 0 {
                return Err(LogError::BeyondYm3812("voices of four operators"));
            } else if lower[usize::from(opl::FEEDBACK) + voice] & 0x30 != 0x30 {
                return Err(LogError::BeyondYm3812("stereo panning"));
            } else if waveforms.iter().any(|waveform| waveform & 4 != 0) {
                return Err(LogError::BeyondYm3812("waveforms 4 to 7"));
            }
        }
    }
    Ok(())
}

/// Whether a voice's key is down, or that of a drum which uses the voice.
fn is_held(bank: &[u8; 256], voice: usize) -> bool {
    let keys = |register: u8| opl::keys(register, bank[usize::from(register)]);
    let drums = match voice {
        6 => 0b1_0000,
        7 => 0b0_1001,
        8 => 0b0_0110,
        _ => 0,
    };
    keys(opl::KEY_BLOCK + voice as u8) != 0 || keys(opl::DRUMS) & drums != 0
}
