//! How a time limit relates to the times of a problem's example submissions.

use std::time::Duration;

/// The margins around a time limit, and whether the limit is still to be worked out from them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timing {
    /// No limit is stated: the one in the problem only stands in until [`Timing::limit_for`] gives it.
    pub(crate) derived: bool,
    /// The limit should be this many times the slowest run that must not time out.
    pub(crate) multiplier: f64,
    /// A submission that must time out should need this many times the limit.
    pub(crate) margin: f64,
    /// A derived limit is a whole multiple of this.
    pub(crate) resolution: Duration,
}

/// The margins of ICPC 2025-09.
impl Default for Timing {
    fn default() -> Self {
        Self { derived: false, multiplier: 2.0, margin: 1.5, resolution: Duration::from_secs(1) }
    }
}

impl Timing {
    /// The least limit that leaves the margin above `slowest`.
    pub(crate) fn limit_for(&self, slowest: Duration) -> Duration {
        let steps = slowest.mul_f64(self.multiplier).as_nanos().div_ceil(self.resolution.as_nanos());
        self.resolution.saturating_mul(u32::try_from(steps).unwrap_or(u32::MAX).max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_limit_is_rounded_up_to_the_resolution() {
        let ms = Duration::from_millis;
        let legacy = Timing { multiplier: 5.0, ..Timing::default() };
        assert_eq!([0, 200, 201].map(|slowest| legacy.limit_for(ms(slowest))), [ms(1000), ms(1000), ms(2000)]);
        assert_eq!(Timing { resolution: ms(100), ..Timing::default() }.limit_for(ms(151)), ms(400));
    }
}
