//! Turns the samples that are playing into one frame after another, for a converter or a DAC.
//!
//! ```text
//! streams ─▶ shaping of speech ─▶ gain ─▶ mix ─▶ limiter ─▶ glide from rest ─▶ frame
//! ```

mod input;
mod limiter;
mod speech;
mod stream;

use std::time::Duration;

use self::input::Input;
use self::limiter::Limiter;
use super::{Conversion, Playback};
use crate::arrange::{Gain, Priority, Source};
use crate::{Hardware, Sample};

/// A sample starts and stops this long after it is told to. That is time to borrow voices and
/// glide from rest, and it lets the limiter see what is coming.
pub(super) const LEAD: Duration = Duration::from_millis(16);
const GLIDE: Duration = Duration::from_millis(10);
/// Any more keep their time unheard.
const MAX_MIXED: usize = 8;

#[derive(Debug)]
pub(super) struct Sampler {
    hardware: Hardware,
    conversion: Conversion,
    /// The highest priority first, and among equals the newest.
    inputs: Vec<Input>,
    /// While frames are being made.
    run: Option<Run>,
}

#[derive(Debug)]
struct Run {
    next_frame_cycle: u64,
    limiter: Limiter,
    /// The cycle of the next frame that the limiter is to see.
    next_mixed_cycle: u64,
    /// How far the output has glided from rest, out of `glide_frames`.
    glided_frames: i64,
    glide_frames: i64,
    is_wanted: bool,
}

impl Sampler {
    pub(super) fn new(hardware: Hardware, mut conversion: Conversion) -> Self {
        conversion.cycles_per_frame = conversion.cycles_per_frame.max(1);
        Self { hardware, conversion, inputs: Vec::new(), run: None }
    }

    pub(super) fn conversion(&self) -> &Conversion {
        &self.conversion
    }

    fn rate_hz(&self) -> u32 {
        self.hardware.clock_hz() / self.conversion.cycles_per_frame
    }

    /// The first frame that is not before `cycle`.
    fn frame_from(&self, cycle: u64) -> u64 {
        cycle.next_multiple_of(self.conversion.cycles_per_frame.into())
    }

    fn after_lead(&self, cycle: u64) -> u64 {
        self.frame_from(cycle + self.hardware.cycle_at(LEAD))
    }

    pub(super) fn start(&mut self, source: Source, sample: &Sample, how: &Playback, cycle: u64) {
        let start_cycle = self.after_lead(cycle);
        let place = self.inputs.partition_point(|input| input.stream.priority > how.priority);
        let input = Input::new(source, sample, how, self.hardware, &self.conversion, start_cycle);
        self.inputs.insert(place, input);
    }

    fn input(&mut self, source: Source) -> Option<&mut Input> {
        self.inputs.iter_mut().find(|input| input.stream.source == source)
    }

    pub(super) fn stop(&mut self, source: Source, cycle: u64) {
        let cycle = self.after_lead(cycle);
        if let Some(input) = self.input(source) {
            input.stream.stop(cycle);
        }
    }

    pub(super) fn set_gain(&mut self, source: Source, gain: Gain) {
        if let Some(input) = self.input(source) {
            input.set_gain(gain);
        }
    }

    pub(super) fn set_muted(&mut self, source: Source, is_muted: bool) {
        if let Some(input) = self.input(source) {
            input.is_muted = is_muted;
        }
    }

    /// The root mean square of music or speech at full gain, on the DAC's scale.
    pub(super) fn level(&self, source: Source) -> Option<u32> {
        self.inputs.iter().find(|input| input.stream.source == source).map(|input| input.level)
    }

    pub(super) fn forget_ended(&mut self, cycle: u64) {
        self.inputs.retain(|input| !input.stream.has_ended(cycle));
    }

    pub(super) fn is_playing(&self, source: Source) -> bool {
        self.level(source).is_some()
    }

    /// The highest of any sample that is playing and is not muted.
    pub(super) fn priority(&self) -> Option<Priority> {
        self.inputs.iter().find(|input| !input.is_muted).map(|input| input.stream.priority)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.inputs.is_empty() && self.run.is_none()
    }

    /// When a frame is next due, if they are being made.
    pub(super) fn next_frame_cycle(&self) -> Option<u64> {
        self.run.as_ref().map(|run| run.next_frame_cycle)
    }

    /// Starts making frames, from `cycle` on.
    pub(super) fn begin_run(&mut self, cycle: u64) {
        let (first, rate_hz) = (self.frame_from(cycle), self.rate_hz());
        self.run = Some(Run {
            next_frame_cycle: first,
            limiter: Limiter::new(rate_hz),
            next_mixed_cycle: first,
            glided_frames: 0,
            glide_frames: (GLIDE * rate_hz).as_secs().max(1) as i64,
            is_wanted: true,
        });
    }

    /// Says whether the samples are to be heard. A run that is not wanted glides to rest and then
    /// ends, and this tells when it has.
    pub(super) fn ends_run_unless(&mut self, is_wanted: bool) -> bool {
        let ended = self.run.take_if(|run| {
            run.is_wanted = is_wanted;
            !is_wanted && run.glided_frames == 0
        });
        ended.is_some()
    }

    pub(super) fn next_frame(&mut self) -> [i16; 2] {
        let Self { conversion, inputs, run, .. } = self;
        let Some(run) = run else { return [conversion.rest; 2] };
        let cycles_per_frame = u64::from(conversion.cycles_per_frame);
        run.next_frame_cycle += cycles_per_frame;
        let frame = run.limiter.next_frame(|| {
            let cycle = run.next_mixed_cycle;
            run.next_mixed_cycle += cycles_per_frame;
            mix(inputs, conversion, cycle)
        });

        let whole = run.glide_frames;
        let part = (run.glided_frames + if run.is_wanted { 1 } else { -1 }).clamp(0, whole);
        run.glided_frames = part;
        // 3x^2 - 2x^3, which has no corner at either end.
        let (share, whole_share) = (part * part * (3 * whole - 2 * part), whole.pow(3));
        let rest = i64::from(conversion.rest);
        frame.map(|level| (rest + (i64::from(level) - rest) * share / whole_share) as i16)
    }
}

fn mix(inputs: &mut [Input], conversion: &Conversion, cycle: u64) -> [i64; 2] {
    let heard = inputs.iter_mut().filter_map(|input| input.frame_at(cycle)).take(MAX_MIXED);
    let [left, right] = heard.fold([0, 0], |sum, frame| [sum[0] + frame[0], sum[1] + frame[1]]);
    if conversion.is_stereo { [left, right] } else { [left.midpoint(right); 2] }
}
