//! The answers to small inputs. A stream gives the smallest ones many times, and each is validated and answered only once.

use std::collections::HashMap;

use parking_lot::Mutex;

use crate::files::Data;

/// In bytes, for an input and for its answer. Larger inputs seldom come twice.
const LARGEST: u64 = 128;
/// Those that come often also come early.
const MOST: usize = 4096;

#[derive(Default)]
pub(super) struct KnownAnswers(Mutex<HashMap<Vec<u8>, Data>>);

fn small(data: &Data) -> Option<Vec<u8>> {
    (data.size() <= LARGEST).then(|| data.to_vec().ok())?
}

impl KnownAnswers {
    pub(super) fn get(&self, input: &Data) -> Option<Data> {
        small(input).and_then(|input| self.0.lock().get(&input).cloned())
    }

    pub(super) fn add(&self, input: &Data, answer: &Data) {
        if let Some((input, answer)) = small(input).zip(small(answer))
            && let mut all = self.0.lock()
            && all.len() < MOST
        {
            all.insert(input, answer.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_so_many_small_cases_are_kept() {
        let (known, data) = (KnownAnswers::default(), |text: String| Data::from(text.into_bytes()));
        known.add(&"large".into(), &data("x".repeat(200)));
        (0..=MOST).for_each(|n| known.add(&data(n.to_string()), &data((2 * n).to_string())));
        let answer = |input: String| known.get(&data(input)).map(|answer| answer.to_vec().unwrap());
        assert_eq!(["21".into(), "large".into(), MOST.to_string()].map(answer), [Some(b"42".to_vec()), None, None]);
    }
}
