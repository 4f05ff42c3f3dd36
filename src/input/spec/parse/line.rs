//! The fields, arrays and groups that describe one line of input.

use super::builder::GrammarBuilder;
use super::call::{function, reduction};
use super::scanner::{LineScanner, Parsed};
use crate::input::spec::expr::{Arithmetic, ListTerm, Term, VarId};
use crate::input::spec::grammar::{Ending, Form, Interval, Node, NumberForm, TextPart, Turns};
use crate::input::spec::value::Datum;

const RULES_OF_LISTS: [&str; 6] = ["distinct", "sorted", "descending", "increasing", "decreasing", "permutation"];
const RULES_OF_STRINGS: [&str; 3] = ["trimmed", "balanced", "palindrome"];
const RULES_OF_NUMBERS: [&str; 3] = ["prime", "even", "odd"];
const MAX_DECIMALS: i64 = 1000;
const MAX_PARTS: usize = 100;
/// Every value is tried in each form of its field.
const MAX_FORMS: usize = 250;

impl<'t> GrammarBuilder<'t> {
    /// The rest of the line, as fields.
    pub(super) fn fields(&mut self) -> Parsed<()> {
        self.items()?;
        self.add(Node::EndLine(self.at.line));
        if self.at.is_over() { Ok(()) } else { self.at.expected("`,` or the end of the line") }
    }

    fn items(&mut self) -> Parsed<()> {
        loop {
            self.item()?;
            if self.at.take("~") {
                self.add(Node::Glue);
                self.grammar.variables.last_mut().into_iter().for_each(|last| last.glued = true);
            } else if !self.at.take(",") {
                return Ok(());
            }
        }
    }

    fn item(&mut self) -> Parsed<()> {
        let start = self.at;
        if self.at.sees("(") {
            return self.group();
        }
        if self.at.sees("\"") || self.at.sees("[") {
            return self.field(start, "");
        }
        let Some(name) = self.at.name() else {
            return match self.at.sees_digit() {
                true => self.at.error("a field is a name and a range, as in `n: 1..100000`"),
                false => self.at.expected("a field such as `n: 1..100`"),
            };
        };
        let is_array = self.at.sees("[");
        if is_array {
            self.open_array(&format!("count({name})"))?;
        }
        if self.at.sees("[") {
            return self.at.error("an array is one line: for a grid, write `repeat h` over `a[w]: ...`");
        }
        if !self.at.take(":") {
            return self.at.expected(&format!("`:` after the name `{name}`"));
        }
        self.field(start, name)?;
        if is_array {
            self.close_loop();
        }
        Ok(())
    }

    /// The length of a group is written after it, but its index is used inside.
    fn group(&mut self) -> Parsed<()> {
        let (start, mut depth, mut is_index) = (self.at, 0, false);
        loop {
            let (rest, mut ahead) = (self.at.rest(), self.at);
            match rest.chars().next().filter(|_| !self.at.is_over()) {
                None => return start.error("the closing `)` is missing"),
                Some('"') => drop(self.at.quoted()?),
                Some('[') if ahead.class().is_ok() && !is_index => self.at = ahead,
                Some(letter) => {
                    depth += i32::from(letter == '(') - i32::from(letter == ')');
                    self.at.take(&rest[..letter.len_utf8()]);
                }
            }
            is_index = self.at.since(start).ends_with(|last: char| last.is_alphanumeric() || last == ')');
            if depth == 0 {
                break;
            }
        }
        self.open_array("the number of groups")?;
        let end = std::mem::replace(&mut self.at, start);
        self.at.expect("(")?;
        self.items()?;
        self.at.expect(")")?;
        self.at = end;
        self.close_loop();
        Ok(())
    }

    fn open_array(&mut self, subject: &str) -> Parsed<()> {
        self.at.expect("[")?;
        if self.at.sees("]") {
            self.open(Turns::Free(Interval::at_least(1), Ending::Misfit), true)?;
        } else if !self.open_indexed(true)? {
            let length = self.interval(subject)?;
            self.open(turns(length), true)?;
        }
        self.at.expect("]")
    }

    /// Opens a loop for `i in 1..n`, if that comes next.
    pub(super) fn open_indexed(&mut self, inline: bool) -> Parsed<bool> {
        let start = self.at;
        let Some(name) = self.at.counter() else { return Ok(false) };
        let Interval { low, high } = self.interval(name)?;
        let count = Term::binary(Arithmetic::Subtract, high, low.clone());
        let count = Term::binary(Arithmetic::Add, count, Term::integer(1));
        self.open(Turns::Counted { count, index: Some((self.grammar.variables.len(), low)) }, inline)?;
        self.declare(start, name, Vec::new()).map(|_| true)
    }

    fn field(&mut self, start: LineScanner<'t>, name: &str) -> Parsed<()> {
        let subject = if name.is_empty() { "the text" } else { name };
        let mut forms = Vec::new();
        while forms.is_empty() || self.at.take("|") {
            if forms.len() == MAX_FORMS {
                return start.error(format!("a field may have at most {MAX_FORMS} alternatives"));
            }
            let is_text = self.at.sees("\"") || self.at.sees("[");
            forms.push(if is_text { self.text(subject)? } else { self.number(subject)? });
        }
        let variable = self.declare(start, name, forms)?;
        self.add(Node::Field(variable));
        while self.rule(variable)? {}
        Ok(())
    }

    fn number(&mut self, subject: &str) -> Parsed<Form> {
        let (start, range) = (self.at, self.interval(subject)?);
        let is_number = |text: &str| text.trim().parse::<f64>().is_ok();
        if self.at.since(start).split_once('-').is_some_and(|(low, high)| is_number(low) && is_number(high))
            && matches!(&range.low, Term::Constant(value) if *value < Datum::integer(0))
        {
            return start.error("write a range with `..`, as in `1..100`");
        }
        let zeros = start.rest().bytes().take_while(u8::is_ascii_digit).count();
        let mut scale = 0;
        for end in [&range.low, &range.high] {
            end.walk(&mut |term| match term {
                Term::Constant(value) => scale = scale.max(value.as_number().map_or(0, |number| number.scale())),
                Term::Variable(id) | Term::Element { variable: id, .. } => {
                    scale = scale.max(self.grammar.variables[*id].number().map_or(0, |form| form.digits[1]));
                }
                _ => {}
            });
        }
        let mut digits = [scale; 2];
        if self.at.take_word("digits") {
            let (start, Interval { low, high }) =
                (self.at, self.interval(&format!("the digits after the point of {subject}"))?);
            for (digits, end) in digits.iter_mut().zip([low, high]) {
                let count = if let Term::Constant(value) = end { value.word() } else { None };
                let Some(count @ 0..=MAX_DECIMALS) = count else {
                    return start.error(format!("`digits` takes whole numbers from 0 to {MAX_DECIMALS}"));
                };
                *digits = count as u32;
            }
        }
        Ok(Form::Number(NumberForm { range, digits, width: if start.sees("0") { zeros } else { 1 } }))
    }

    fn text(&mut self, subject: &str) -> Parsed<Form> {
        let mut parts = Vec::new();
        while self.at.sees("\"") || self.at.sees("[") {
            let start = self.at;
            if parts.len() == MAX_PARTS {
                return start.error(format!("a string may have at most {MAX_PARTS} parts"));
            }
            if self.at.sees("\"") {
                parts.push(TextPart::Literal(self.at.quoted()?));
                let written = self.at.since(start);
                self.guess(|| format!("{subject} may be {written}"));
                continue;
            }
            let (class, written) = (self.at.class()?, self.at.since(start));
            self.guess(|| format!("{subject} is made of {written}"));
            let length = if self.at.take("{") {
                let length = self.interval(&format!("len({subject})"))?;
                if self.at.sees(",") {
                    return self.at.error("write a range of lengths with `..`, as in `{1..50}`");
                }
                self.at.expect("}").map(|()| length)?
            } else if self.at.sees("+") || self.at.sees("*") {
                Interval::at_least((self.at.take("+") || !self.at.take("*")).into())
            } else {
                Interval::exactly(Term::integer(1))
            };
            let whole = self.at.since(start);
            self.guess(|| format!("{subject} is {whole}"));
            parts.push(TextPart::Run { class, written: written.into(), length });
        }
        Ok(Form::Text(parts))
    }

    /// Reads a word such as `distinct`, if one comes next.
    fn rule(&mut self, variable: VarId) -> Parsed<bool> {
        let start = self.at;
        let Some(word) = self.at.name() else { return Ok(false) };
        let (field, value) = (&self.grammar.variables[variable], Term::Variable(variable));
        let (name, is_text) = (field.name.clone(), field.is_text());
        let nearest = self.grammar.outwards(self.scope).find(|&scope| self.grammar.scopes[scope].is_loop());
        let own = if is_text { RULES_OF_STRINGS } else { RULES_OF_NUMBERS };
        match (
            function(word).filter(|_| own.contains(&word)),
            reduction(word).filter(|_| RULES_OF_LISTS.contains(&word)),
        ) {
            (Some(function), _) => self.require_of(variable, word, Term::Call(function, vec![value])),
            (_, Some(reduction)) => match nearest {
                Some(scope) => self.after_loop.push((scope, variable, word, reduction)),
                None if is_text => {
                    let letters = ListTerm::Chars(Box::new(self.each(value)));
                    let condition = self.aggregate(reduction, vec![letters], Vec::new());
                    self.require_of(variable, word, condition);
                }
                None => {
                    return start.error(format!("`{word}` needs an array or a `repeat`, but `{name}` is one value"));
                }
            },
            _ if self.at.sees(":") || self.at.sees("[") => return start.error("a `,` is missing before this field"),
            _ => {
                let known = [&RULES_OF_LISTS[..], &own].concat().join(", ");
                return start.error(format!("`{word}` is no rule for this field; its rules are {known}"));
            }
        }
        self.guess(|| format!("{word}({name})"));
        Ok(true)
    }
}

/// The turns of a loop that has only a length.
pub(super) fn turns(length: Interval) -> Turns {
    if length.is_exact() {
        Turns::Counted { count: length.low, index: None }
    } else {
        Turns::Free(length, Ending::Misfit)
    }
}
