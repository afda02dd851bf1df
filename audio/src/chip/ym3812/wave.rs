//! The wave generator. The chip never multiplies: it adds an attenuation to the logarithm of a
//! sine, then looks the sum up in a table of powers of two.

/// A quarter of a sine as an attenuation, in 256ths of a halving. These are the values of the ROM
/// on the die: `round(-256 * log2(sin((i + 0.5) * pi / 512)))`.
const LOG_SINE: [u16; 256] = [
    2137, 1731, 1543, 1419, 1326, 1252, 1190, 1137, 1091, 1050, 1013, 979, 949, 920, 894, 869, 846,
    825, 804, 785, 767, 749, 732, 717, 701, 687, 672, 659, 646, 633, 621, 609, 598, 587, 576, 566,
    556, 546, 536, 527, 518, 509, 501, 492, 484, 476, 468, 461, 453, 446, 439, 432, 425, 418, 411,
    405, 399, 392, 386, 380, 375, 369, 363, 358, 352, 347, 341, 336, 331, 326, 321, 316, 311, 307,
    302, 297, 293, 289, 284, 280, 276, 271, 267, 263, 259, 255, 251, 248, 244, 240, 236, 233, 229,
    226, 222, 219, 215, 212, 209, 205, 202, 199, 196, 193, 190, 187, 184, 181, 178, 175, 172, 169,
    167, 164, 161, 159, 156, 153, 151, 148, 146, 143, 141, 138, 136, 134, 131, 129, 127, 125, 122,
    120, 118, 116, 114, 112, 110, 108, 106, 104, 102, 100, 98, 96, 94, 92, 91, 89, 87, 85, 83, 82,
    80, 78, 77, 75, 74, 72, 70, 69, 67, 66, 64, 63, 62, 60, 59, 57, 56, 55, 53, 52, 51, 49, 48, 47,
    46, 45, 43, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 23,
    22, 21, 20, 20, 19, 18, 17, 17, 16, 15, 15, 14, 13, 13, 12, 12, 11, 10, 10, 9, 9, 8, 8, 7, 7,
    7, 6, 6, 5, 5, 5, 4, 4, 4, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0,
];

/// One halving of amplitude, as in the die's other ROM: `round(1024 * 2^((255 - i) / 256))`.
const POWER: [u16; 256] = [
    2042, 2037, 2031, 2026, 2020, 2015, 2010, 2004, 1999, 1993, 1988, 1983, 1977, 1972, 1966, 1961,
    1956, 1951, 1945, 1940, 1935, 1930, 1924, 1919, 1914, 1909, 1904, 1898, 1893, 1888, 1883, 1878,
    1873, 1868, 1863, 1858, 1853, 1848, 1843, 1838, 1833, 1828, 1823, 1818, 1813, 1808, 1803, 1798,
    1794, 1789, 1784, 1779, 1774, 1769, 1765, 1760, 1755, 1750, 1746, 1741, 1736, 1732, 1727, 1722,
    1717, 1713, 1708, 1704, 1699, 1694, 1690, 1685, 1681, 1676, 1672, 1667, 1663, 1658, 1654, 1649,
    1645, 1640, 1636, 1631, 1627, 1623, 1618, 1614, 1609, 1605, 1601, 1596, 1592, 1588, 1584, 1579,
    1575, 1571, 1566, 1562, 1558, 1554, 1550, 1545, 1541, 1537, 1533, 1529, 1525, 1520, 1516, 1512,
    1508, 1504, 1500, 1496, 1492, 1488, 1484, 1480, 1476, 1472, 1468, 1464, 1460, 1456, 1452, 1448,
    1444, 1440, 1436, 1433, 1429, 1425, 1421, 1417, 1413, 1409, 1406, 1402, 1398, 1394, 1391, 1387,
    1383, 1379, 1376, 1372, 1368, 1364, 1361, 1357, 1353, 1350, 1346, 1342, 1339, 1335, 1332, 1328,
    1324, 1321, 1317, 1314, 1310, 1307, 1303, 1300, 1296, 1292, 1289, 1286, 1282, 1279, 1275, 1272,
    1268, 1265, 1261, 1258, 1255, 1251, 1248, 1244, 1241, 1238, 1234, 1231, 1228, 1224, 1221, 1218,
    1214, 1211, 1208, 1205, 1201, 1198, 1195, 1192, 1188, 1185, 1182, 1179, 1176, 1172, 1169, 1166,
    1163, 1160, 1157, 1154, 1150, 1147, 1144, 1141, 1138, 1135, 1132, 1129, 1126, 1123, 1120, 1117,
    1114, 1111, 1108, 1105, 1102, 1099, 1096, 1093, 1090, 1087, 1084, 1081, 1078, 1075, 1072, 1069,
    1066, 1064, 1061, 1058, 1055, 1052, 1049, 1046, 1044, 1041, 1038, 1035, 1032, 1030, 1027, 1024,
];

/// An attenuation that leaves nothing of the loudest value.
const SILENT: u16 = 0x1000;
/// The sign of a value in the log domain: the bit above any sum of attenuations.
const NEGATIVE: u16 = 0x2000;

/// The shape of an operator's wave.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Waveform {
    #[default]
    Sine,
    /// The negative half is silent.
    HalfSine,
    /// The negative half is turned over.
    AbsoluteSine,
    /// The rising quarter, twice in a cycle.
    QuarterSine,
}

/// A whole cycle of each waveform, in the log domain.
static CYCLES: [[u16; 1024]; 4] = {
    let mut cycles = [[SILENT; 1024]; 4];
    let mut phase = 0;
    while phase < 1024 {
        let (falling, negative) = (phase & 0x100 != 0, phase & 0x200 != 0);
        let positive = LOG_SINE[if falling { !phase } else { phase } & 0xff];
        cycles[Waveform::Sine as usize][phase] = positive | if negative { NEGATIVE } else { 0 };
        cycles[Waveform::AbsoluteSine as usize][phase] = positive;
        if !negative {
            cycles[Waveform::HalfSine as usize][phase] = positive;
        }
        if !falling {
            cycles[Waveform::QuarterSine as usize][phase] = positive;
        }
        phase += 1;
    }
    cycles
};

/// The output for every value of the log domain. The chip negates by inverting every bit.
static LINEAR: [i16; 2 * NEGATIVE as usize] = {
    let mut linear = [0; 2 * NEGATIVE as usize];
    let mut attenuation = 0;
    while attenuation < NEGATIVE as usize {
        let magnitude = ((2 * POWER[attenuation & 0xff] as i32) >> (attenuation >> 8)) as i16;
        linear[attenuation] = magnitude;
        linear[attenuation | NEGATIVE as usize] = !magnitude;
        attenuation += 1;
    }
    linear
};

impl Waveform {
    pub(super) const ALL: [Self; 4] =
        [Self::Sine, Self::HalfSine, Self::AbsoluteSine, Self::QuarterSine];
}

/// A waveform at some loudness.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wave {
    cycle: &'static [u16; 1024],
    /// In the units of [`LOG_SINE`].
    attenuation: u32,
}

impl Wave {
    /// `attenuation` is in the envelope's units, from 0 to 511.
    pub(super) fn new(waveform: Waveform, attenuation: u16) -> Self {
        // Twelve halvings leave only the sign, and stopping there keeps less of the table in cache.
        let attenuation = (8 * u32::from(attenuation)).min(12 * 256);
        Self { cycle: &CYCLES[waveform as usize], attenuation }
    }

    /// The value at `phase`, of which there are 1024 to a cycle: -4085 to 4084.
    pub(super) fn at(self, phase: i32) -> i32 {
        let logarithm = u32::from(self.cycle[(phase & 0x3ff) as usize]) + self.attenuation;
        // The remainder changes nothing, but spares a check of the bounds.
        LINEAR[logarithm as usize % LINEAR.len()].into()
    }
}

impl Default for Wave {
    fn default() -> Self {
        Self::new(Waveform::default(), 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_follow_their_formulae() {
        for i in 0..=255_u8 {
            let sine = ((f64::from(i) + 0.5) * std::f64::consts::PI / 512.0).sin();
            let power = (f64::from(255 - i) / 256.0).exp2();
            assert_eq!(LOG_SINE[usize::from(i)], (-256.0 * sine.log2()).round() as u16);
            assert_eq!(POWER[usize::from(i)], (1024.0 * power).round() as u16);
        }
    }

    #[test]
    fn a_silent_sine_still_has_a_sign() {
        assert_eq!([256, 768].map(|phase| Wave::new(Waveform::Sine, 0).at(phase)), [4084, -4085]);
        assert_eq!([256, 768].map(|phase| Wave::new(Waveform::Sine, 511).at(phase)), [0, -1]);
    }
}
