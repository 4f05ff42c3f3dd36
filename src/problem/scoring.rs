//! Groups of cases, and the pure step from the results of cases to those of groups and a score.
//!
//! One tree of rules expresses both ICPC schemes. Results come as one `Option<Mark>` for each of the
//! problem's cases, `None` where it has not run.

use super::Case;
use crate::verdict::Verdict;

/// Scores are sums of fractions, so they are compared with this much slack.
pub(crate) const SLACK: f64 = 1e-6;

/// What scoring needs to know of one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mark {
    pub(crate) verdict: Verdict,
    /// The points that the checker gave.
    pub(crate) score: Option<f64>,
    /// The share of the case's points that the checker gave.
    pub(crate) multiplier: Option<f64>,
}

impl From<Verdict> for Mark {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, score: None, multiplier: None }
    }
}

/// How a problem's cases are grouped, and what they are worth. The default is pass-fail, ungrouped.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scoring {
    pub(super) root: Group,
    pub(super) scored: bool,
}

/// Cases and further groups, with the rules that join their results.
#[derive(Clone, Debug, Default)]
pub(super) struct Group {
    /// Such as `secret/group1`; empty for the root.
    pub(super) name: String,
    pub(super) members: Vec<Member>,
    /// Whether the members after the first that fails count for nothing.
    pub(super) stops: bool,
    pub(super) join: Join,
    pub(super) leniency: Leniency,
    pub(super) points: Points,
    /// Whether its parent leaves it out, as is usual for samples.
    pub(super) ignored: bool,
    /// Groups that must pass wholly before this one is run.
    pub(super) requires: Vec<String>,
    /// Its full score, where that is known.
    pub(super) best: Option<f64>,
}

#[derive(Clone, Debug)]
pub(super) enum Member {
    /// By its place among the problem's cases.
    Case(usize),
    Group(Group),
}

/// How the scores of members make the group's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Join {
    #[default]
    Sum,
    Average,
    Least,
    Most,
    /// These points if every member is accepted, else none.
    AllOrNothing(f64),
}

/// When a group counts as accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Leniency {
    #[default]
    AllAccepted,
    AnyAccepted,
    Always,
}

/// What each of a group's own cases is worth.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Points {
    /// `None` where the checker must say.
    pub(super) accepted: Option<f64>,
    pub(super) rejected: f64,
    /// Whether the checker may give no more than `accepted`.
    pub(super) capped: bool,
}

/// A submission's standing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tally {
    /// Whether the problem's own rules accept it, which they may do though some cases fail.
    pub(crate) accepted: bool,
    /// `None` on a pass-fail problem.
    pub(crate) score: Option<f64>,
    /// The full score, where that is known.
    pub(crate) max_score: Option<f64>,
    /// The samples, and each group of the secret cases or else all of those.
    pub(crate) groups: Vec<GroupTally>,
}

/// A submission's standing in one group.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GroupTally {
    pub(crate) name: String,
    /// That of its first failing case, else AC. `None` if none of its cases ran.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) score: Option<f64>,
    pub(crate) max_score: Option<f64>,
}

impl Scoring {
    pub(crate) fn is_scored(&self) -> bool {
        self.scored
    }

    /// For each case, whether its result counts, supposing that all which have not run will pass. A further
    /// failure can only turn cases off, so a case that is off need never run.
    pub(crate) fn needed(&self, marks: &[Option<Mark>]) -> Vec<bool> {
        if self.scored {
            return Walk::over(&self.root, marks, Some(Verdict::Accepted.into())).0.counted;
        }
        let failure = marks.iter().position(|mark| mark.is_some_and(|mark| !mark.verdict.is_accepted()));
        (0..marks.len()).map(|case| failure.is_none_or(|first| case <= first)).collect()
    }

    /// The standing after these runs. Runs that were not [`needed`](Self::needed) never change the score.
    pub(crate) fn tally(&self, marks: &[Option<Mark>]) -> Tally {
        let (walk, outcome) = Walk::over(&self.root, marks, None);
        let shown = |group: &Group, in_secret: bool| {
            let verdicts = group.cases().into_iter().filter_map(|case| Some(marks.get(case)?.as_ref()?.verdict));
            let scored = self.scored && !group.ignored && (in_secret || group.best != Some(0.0));
            GroupTally {
                name: group.name.clone(),
                verdict: verdicts.reduce(|first, next| if first.is_accepted() { next } else { first }),
                score: scored.then(|| walk.score(&group.name)),
                max_score: group.best.filter(|_| scored),
            }
        };
        let mut groups = Vec::new();
        for top in self.root.groups() {
            if top.members.iter().any(|member| matches!(member, Member::Case(_))) {
                groups.push(shown(top, false));
            }
            groups.extend(top.groups().map(|group| shown(group, true)));
        }
        Tally {
            accepted: match outcome {
                Some(outcome) if self.scored => outcome.accepted,
                _ => marks.iter().flatten().all(|mark| mark.verdict.is_accepted()),
            },
            score: self.scored.then(|| outcome.map_or(0.0, |outcome| tidy(outcome.score))),
            max_score: self.root.best.filter(|_| self.scored),
            groups,
        }
    }

    /// The points of each outermost group, or else case, whose name is `chosen`.
    pub(crate) fn scores_of(
        &self,
        marks: &[Option<Mark>],
        cases: &[Case],
        chosen: &dyn Fn(&str) -> bool,
    ) -> Vec<(String, f64)> {
        let (walk, _) = Walk::over(&self.root, marks, None);
        let (mut scores, mut groups) = (Vec::new(), vec![&self.root]);
        while let Some(group) = groups.pop() {
            for member in &group.members {
                match member {
                    Member::Group(inner) if !chosen(&inner.name) => groups.push(inner),
                    Member::Group(inner) => scores.push((inner.name.clone(), walk.score(&inner.name))),
                    Member::Case(case) => {
                        let score = marks[*case].map_or(0.0, |mark| tidy(group.points.of(mark)));
                        scores.extend(chosen(&cases[*case].name).then(|| (cases[*case].name.clone(), score)));
                    }
                }
            }
        }
        scores
    }

    /// Why the checker's points for case number `case` are a judge error, if they are.
    pub(crate) fn fault(&self, case: usize, mark: Mark) -> Option<String> {
        let group = self.root.holder(case).filter(|group| self.scored && !group.ignored)?;
        let Points { accepted, capped, .. } = group.points;
        let gave = match (mark.score, mark.multiplier) {
            (Some(_), Some(_)) => "both a score and a score multiplier".into(),
            (Some(given), _) | (_, Some(given)) if !given.is_finite() => format!("a score of {given}"),
            (Some(given), _) | (_, Some(given)) if !mark.verdict.is_accepted() && given != 0.0 => {
                "points to an output that it rejected".into()
            }
            _ if !mark.verdict.is_accepted() => return None,
            (None, _) if accepted.is_none() => "no score, though the case has no points of its own".into(),
            (Some(_), _) | (_, Some(_)) if matches!(group.join, Join::AllOrNothing(_)) => {
                "a score in a pass-fail group".into()
            }
            (_, Some(share)) if !(0.0..=1.0).contains(&share) => format!("a multiplier of {share}, not from 0 to 1"),
            (Some(score), _) if capped && (score < 0.0 || accepted.is_some_and(|most| score > most + SLACK)) => {
                format!("a score of {score}, outside what the case is worth")
            }
            _ => return None,
        };
        Some(format!("the checker gave {gave}"))
    }
}

/// Without the last digits that sums of fractions leave, and without a negative zero.
fn tidy(score: f64) -> f64 {
    (score * 1e9).round() / 1e9 + 0.0
}

impl Points {
    fn of(self, mark: Mark) -> f64 {
        if mark.verdict.is_accepted() {
            mark.score.unwrap_or(self.accepted.unwrap_or(0.0) * mark.multiplier.unwrap_or(1.0))
        } else {
            self.rejected
        }
    }
}

impl Group {
    /// Its score when all of the problem's `cases` pass and the checker gives no points of its own.
    pub(super) fn score_when_accepted(&self, cases: usize) -> f64 {
        let alone = Self { requires: Vec::new(), ..self.clone() };
        let (_, outcome) = Walk::over(&alone, &vec![None; cases], Some(Verdict::Accepted.into()));
        outcome.map_or(0.0, |outcome| tidy(outcome.score))
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(_) => None,
        })
    }

    /// Its cases at any depth, in order.
    fn cases(&self) -> Vec<usize> {
        let of = |member: &Member| match member {
            Member::Case(case) => vec![*case],
            Member::Group(group) => group.cases(),
        };
        self.members.iter().flat_map(of).collect()
    }

    /// The group of which `case` is a direct member.
    fn holder(&self, case: usize) -> Option<&Self> {
        self.members.iter().find_map(|member| match member {
            Member::Case(own) => (*own == case).then_some(self),
            Member::Group(group) => group.holder(case),
        })
    }
}

#[derive(Clone, Copy)]
struct Outcome {
    accepted: bool,
    score: f64,
}

/// One pass down the tree.
struct Walk<'a> {
    marks: &'a [Option<Mark>],
    /// What a case that has not run is taken to get. With `None` it is left out.
    supposed: Option<Mark>,
    counted: Vec<bool>,
    finished: Vec<(&'a str, Outcome)>,
}

impl<'a> Walk<'a> {
    fn over(root: &'a Group, marks: &'a [Option<Mark>], supposed: Option<Mark>) -> (Self, Option<Outcome>) {
        let mut walk = Self { marks, supposed, counted: vec![false; marks.len()], finished: Vec::new() };
        let outcome = walk.group(root);
        (walk, outcome)
    }

    fn outcome(&self, name: &str) -> Option<Outcome> {
        self.finished.iter().find(|(group, _)| *group == name).map(|(_, outcome)| *outcome)
    }

    fn score(&self, name: &str) -> f64 {
        self.outcome(name).map_or(0.0, |outcome| tidy(outcome.score))
    }

    fn group(&mut self, group: &'a Group) -> Option<Outcome> {
        let barred = group.requires.iter().any(|name| self.outcome(name).is_some_and(|outcome| !outcome.accepted));
        let outcome = if barred { Outcome { accepted: false, score: 0.0 } } else { self.members(group)? };
        self.finished.push((&group.name, outcome));
        Some(outcome)
    }

    fn members(&mut self, group: &'a Group) -> Option<Outcome> {
        let mut outcomes = Vec::new();
        for member in &group.members {
            let (outcome, ignored) = match member {
                Member::Group(inner) => (self.group(inner), inner.ignored),
                Member::Case(case) => {
                    *self.counted.get_mut(*case)? = true;
                    let of =
                        |mark: Mark| Outcome { accepted: mark.verdict.is_accepted(), score: group.points.of(mark) };
                    (self.marks[*case].or(self.supposed).map(of), false)
                }
            };
            outcomes.extend(outcome.filter(|_| !ignored));
            if group.stops && outcome.is_some_and(|outcome| !outcome.accepted) {
                break;
            }
        }
        let scores = outcomes.iter().map(|outcome| outcome.score);
        let sum = scores.clone().reduce(|a, b| a + b)?;
        let accepted = match group.leniency {
            Leniency::AllAccepted => outcomes.iter().all(|outcome| outcome.accepted),
            Leniency::AnyAccepted => outcomes.iter().any(|outcome| outcome.accepted),
            Leniency::Always => true,
        };
        let score = match group.join {
            Join::Sum => sum,
            Join::Average => sum / outcomes.len() as f64,
            Join::Least => scores.reduce(f64::min)?,
            Join::Most => scores.reduce(f64::max)?,
            Join::AllOrNothing(points) => points * f64::from(accepted),
        };
        Some(Outcome { accepted, score })
    }
}
