//! Explains writes to the DAC.

use super::{Follower, Meaning};
use crate::chip::Dac;
use crate::{Chip, Port, PortWrite};

impl Follower for Dac {
    fn follow(&mut self, PortWrite { port, value, .. }: PortWrite) -> Option<Meaning> {
        self.write(port, value);
        let [left, right] = self.levels();
        Some(match port {
            Port::DAC_LOW_BYTE => Meaning::Latches(value),
            Port::DAC_BOTH_SIDES => Meaning::Does(format!("dac: {left}")),
            _ if port == Port::DAC_SIDES[0] => Meaning::Does(format!("dac left: {left}")),
            _ if port == Port::DAC_SIDES[1] => Meaning::Does(format!("dac right: {right}")),
            _ => return None,
        })
    }
}
