//! Comparisons that first bring both texts into one form, as DMOJ's standard checkers do, or as JSON.

use std::io;

use super::json_form;
use crate::files::Data;
use crate::text::is_space;

/// What is done to an output and its answer before they are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) enum NormalForm {
    WithoutBlankLines,
    SortedLines,
    SortedWords,
    /// In lower case, and without whitespace.
    SortedCharacters,
    /// Without blanks at either end of a line, or empty lines.
    TrimmedLines,
    /// The same, and each right line earns a share of the points.
    CountedLines,
    TrimmedEnds,
    /// The same without empty lines.
    TrimmedEndsOfFullLines,
    /// Only the answer's last line gets its line end.
    Unchanged,
    Json,
    /// The same, and an answer that is a list of one item also stands for that item, as in the APPS data set.
    JsonOrItsItem,
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| [b'\n', b'\r'].contains(byte))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| is_space(*byte)).filter(|word| !word.is_empty())
}

impl NormalForm {
    /// To follow `compare tokens`, or to precede a message that counts lines of the changed texts.
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::WithoutBlankLines => "without blank lines",
            Self::SortedLines => "with the lines sorted",
            Self::SortedWords => "with the words sorted",
            Self::SortedCharacters => "with the characters sorted",
            Self::TrimmedLines | Self::CountedLines => "with each line trimmed",
            Self::TrimmedEnds | Self::TrimmedEndsOfFullLines => "with the ends of lines trimmed",
            Self::Unchanged => "byte for byte",
            Self::Json | Self::JsonOrItsItem => "as JSON",
        }
    }

    /// The answer and the output in this form.
    pub(crate) fn of(self, answer: &Data, output: &Data) -> io::Result<[Vec<u8>; 2]> {
        let mut answer = answer.to_vec()?;
        answer.extend(answer.last().filter(|last| **last != b'\n').map(|_| b'\n'));
        let [expected, found] = [self.apply(&answer), self.apply(&output.bytes()?)];
        let depth = |text: &[u8]| text.iter().take_while(|byte| b"[ ".contains(byte)).count();
        let item = (self == Self::JsonOrItsItem).then(|| json_form::only_item(&answer)).flatten();
        let item = item.map(|item| self.apply(item)).filter(|item| *item == found || depth(&found) < depth(&expected));
        Ok([item.unwrap_or(expected), found])
    }

    /// What an accepted output owes to a guess. `expected` is what [`Self::of`] made of `answer`.
    pub(crate) fn note(self, answer: &Data, expected: &[u8]) -> io::Result<Option<&'static str>> {
        let is_unwrapped = self == Self::JsonOrItsItem && self.apply(&answer.bytes()?) != expected;
        Ok(is_unwrapped.then_some("an answer `[x]` is taken to mean the result `x`, as in the APPS data set"))
    }

    fn apply(self, text: &[u8]) -> Vec<u8> {
        let full = lines(text).filter(|line| !line.is_empty());
        let sorted = |mut parts: Vec<&[u8]>| {
            parts.sort_unstable_by(|a, b| words(a).cmp(words(b)));
            parts.join(&b'\n')
        };
        let mut joined = match self {
            Self::Unchanged => return text.to_vec(),
            Self::Json | Self::JsonOrItsItem => return json_form::canonical(text),
            Self::TrimmedEnds => return Vec::from_iter(lines(text).map(<[u8]>::trim_ascii_end)).join(&b'\n'),
            Self::WithoutBlankLines => Vec::from_iter(full.filter(|line| words(line).next().is_some())).join(&b'\n'),
            Self::SortedLines => sorted(full.collect()),
            Self::SortedWords => sorted(words(text).collect()),
            Self::SortedCharacters => {
                let mut characters = Vec::from_iter(words(text).flatten().map(u8::to_ascii_lowercase));
                characters.sort_unstable();
                characters
            }
            Self::TrimmedLines | Self::CountedLines => Vec::from_iter(full.map(<[u8]>::trim_ascii)).join(&b'\n'),
            Self::TrimmedEndsOfFullLines => Vec::from_iter(full.map(<[u8]>::trim_ascii_end)).join(&b'\n'),
        };
        joined.extend((!joined.is_empty()).then_some(b'\n'));
        joined
    }

    /// The share of the points that a wrong output still earns. Both texts are in this form.
    pub(crate) fn share(self, answer: &[u8], output: &[u8]) -> Option<f64> {
        if self != Self::CountedLines {
            return None;
        }
        let [expected, found] =
            [answer, output].map(|text| Vec::from_iter(text.split_inclusive(|byte| *byte == b'\n')));
        let right = expected.iter().zip(&found).filter(|(expected, found)| expected == found).count();
        (right > 0 && found.len() <= expected.len()).then(|| right as f64 / expected.len() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::NormalForm::*;

    #[test]
    fn each_form_forgives_only_its_own_differences() {
        for (form, answer, right, wrong) in [
            (WithoutBlankLines, "1 2\n3", "\n1 2\n \n3\n\n", "1\n2 3\n"),
            (SortedLines, "b 1\na 2\n", "a 2\n\nb 1", "2 a\nb 1\n"),
            (SortedWords, "b 1\na\n", "a b\t1", "a b 1 1"),
            (SortedCharacters, "Ab c\n", "cBA", "abd"),
            (TrimmedLines, "a  b\nc\n", " a  b \n\nc", "a b\nc\n"),
            (TrimmedEnds, "a\n\nb", "a \n\nb\n", "a\nb\n"),
            (TrimmedEndsOfFullLines, "a\n\nb", "a \nb", " a\nb\n"),
            (Unchanged, "a", "a\n", "a"),
            (Json, "[[1,2]]", "[[1, 2]]", "[1, 2]"),
            (JsonOrItsItem, "[[1,2]]", "[1, 2]", "[2, 1]"),
            (JsonOrItsItem, "[7]", "[7]", "[[7]]"),
        ] {
            let is_same = |output: &str| form.of(&answer.into(), &output.into()).map(|[a, b]| a == b).unwrap();
            assert!(is_same(right) && !is_same(wrong), "{form:?}");
        }
    }

    #[test]
    fn counted_lines_earn_shares_unless_there_are_too_many() {
        let shares =
            ["1\nx\n3\n", "1\n2\n3\n4\n5\n", "x\n"].map(|out| CountedLines.share(b"1\n2\n3\n4\n", out.as_bytes()));
        assert_eq!(shares, [Some(0.5), None, None]);
    }
}
