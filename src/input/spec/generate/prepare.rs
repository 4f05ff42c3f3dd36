//! Plans the values of a loop before its first turn: distinct numbers, the edges of a graph, the parents in a tree.

use super::blueprint::{EdgePlan, RuleLabel, UniqueKey};
use super::edges::{EdgeOrder, TreeShape, edges};
use super::settings::FieldWish;
use super::shape::EdgeListing;
use super::state::{HARD_LIMIT, InputMaker, Made, PlannedValues, Setback};
use super::style::{DrawStyle, Spread};
use crate::input::spec::expr::{ListFunction, ScopeId, Term, VarId};
use crate::input::spec::grammar::Interval;

impl InputMaker<'_> {
    /// The loop `scope` is about to have `count` turns.
    pub(super) fn prepare(&mut self, scope: ScopeId, count: usize) -> Made {
        let (grammar, plan) = (self.grammar, self.plan);
        let own = |key: &&UniqueKey| grammar.scopes[scope].parent == key.anchor && grammar.encloses(scope, key.scope);
        for key in plan.keys.iter().filter(own) {
            self.plan_distinct(scope, count, key)?;
        }
        if let Some(edges) = &plan.scopes[scope].edges {
            self.plan_edges(scope, count, edges)?;
        }
        if let Some((variable, first)) = &plan.scopes[scope].parents {
            self.plan_parents(scope, count, *variable, first);
        }
        Ok(())
    }

    /// The value of `term`, if it is a word that is known before the loop `scope` starts.
    pub(super) fn known(&mut self, term: &Term, scope: ScopeId) -> Option<i64> {
        let is_known = term.variables().iter().all(|&variable| self.grammar.precedes(variable, scope));
        is_known.then(|| self.table.number(term).ok()?.word())?
    }

    /// The range of a field of whole numbers.
    fn whole_range(&self, variable: VarId) -> Option<&'_ Interval> {
        let field = &self.grammar.variables[variable];
        field.number().filter(|number| number.digits[1] == 0 && field.forms.len() == 1).map(|number| &number.range)
    }

    /// Says that the rule allows no more than `most` turns of the loop `scope`.
    pub(super) fn too_many(&self, scope: ScopeId, most: usize, mut setback: Box<Setback>) -> Box<Setback> {
        let count = self.grammar.scopes[scope].count();
        setback.ceiling =
            count.and_then(Term::offset).map(|(count, shift)| (count, (most as i64).saturating_sub(shift)));
        setback
    }

    pub(super) fn overfull(&self, scope: ScopeId, most: usize, label: &RuleLabel) -> Made {
        let mut setback = self.too_many(scope, most, Setback::of_rule(label, Vec::new()));
        setback.is_from_inside = true;
        Err(setback)
    }

    fn plan_distinct(&mut self, scope: ScopeId, count: usize, key: &UniqueKey) -> Made {
        let [variable] = key.variables[..] else { return Ok(()) };
        self.planned[variable] = PlannedValues::default();
        let (grammar, plan) = (self.grammar, self.plan);
        let is_free = plan.fields[variable].properties.is_empty()
            && plan.fields[variable].among.is_none()
            && !plan.fields[variable].is_size
            && !plan.totals.iter().any(|total| total.variables.contains(&variable));
        let Some(range) = self.whole_range(variable).filter(|_| is_free).cloned() else { return Ok(()) };
        let each = grammar.path(scope, key.scope).into_iter().try_fold(1_usize, |product, inner| {
            product.checked_mul(usize::try_from(self.known(grammar.scopes[inner].count()?, scope)?).ok()?)
        });
        let (Some(each @ 1..), Some(mut low), Some(mut high)) =
            (each, self.known(&range.low, scope), self.known(&range.high, scope))
        else {
            return Ok(());
        };
        let (total, mut style) = (count.saturating_mul(each), self.styles[variable]);
        match self.settings.wish(variable) {
            Some(FieldWish::Between(from, to)) => (low, high) = (low.max(from.saturated()), high.min(to.saturated())),
            Some(FieldWish::Min) => style.spread = Spread::Low,
            Some(FieldWish::Max) => style.spread = Spread::High,
            _ => {}
        }
        let values = (i128::from(high) - i128::from(low) + 1).clamp(0, usize::MAX as i128) as usize;
        if total > values {
            return self.overfull(scope, values / each, &key.label);
        }
        if key.reduction == ListFunction::Permutation {
            (low, high) = (1, total as i64);
        }
        if (1..=HARD_LIMIT).contains(&total) {
            let (first, values) = (self.table.turns(key.scope), style.distinct(low, high, total, self.random));
            self.planned[variable] = PlannedValues { first, values, partner: None, is_distinct: true };
        }
        Ok(())
    }

    /// The first vertex and the number of vertices.
    fn vertices(&mut self, scope: ScopeId, plan: &EdgePlan) -> Option<(i64, usize)> {
        let [u, v] = plan.ends.map(|end| self.whole_range(end).cloned());
        let (u, v) = (u?, v?);
        if let Some([count, first]) = &plan.connected {
            return Some((self.known(first, scope)?, usize::try_from(self.known(count, scope)?).ok()?));
        }
        let low = [u.low, v.low].iter().filter_map(|end| self.known(end, scope)).min()?;
        let high = [u.high, v.high].iter().filter_map(|end| self.known(end, scope)).max()?;
        Some((low, usize::try_from(high.checked_sub(low)?.checked_add(1)?).ok()?))
    }

    fn plan_edges(&mut self, scope: ScopeId, count: usize, plan: &EdgePlan) -> Made {
        let is_ruled = plan.connected.is_some() || plan.simple.is_some() || plan.acyclic;
        let has_own_plan = |end: &VarId| {
            self.plan.keys.iter().any(|key| key.variables == [*end]) || self.settings.wish(*end).is_some()
        };
        if !is_ruled && plan.ends.iter().any(has_own_plan) {
            return Ok(());
        }
        plan.ends.into_iter().for_each(|end| self.planned[end] = PlannedValues::default());
        let has_shape = self.settings.tree.map_or_else(|| self.random.chance(1, 3), |tree| tree != TreeShape::Random);
        let Some((first, all)) = self.vertices(scope, plan).filter(|_| is_ruled || has_shape) else { return Ok(()) };
        let pairs = all.saturating_mul(all.saturating_sub(1)) / 2;
        if let Some(label) = plan.simple.as_ref().filter(|_| count > pairs) {
            return self.overfull(scope, pairs, label);
        }
        // Few edges on many vertices would hardly ever meet, so they keep to some of them.
        let vertices = all.min(count * 2 + 1);
        if vertices == 0 || (plan.connected.is_some() && vertices < all) {
            return Ok(());
        }
        let distinct = self
            .plan
            .keys
            .iter()
            .any(|key| key.scope == scope && plan.ends.iter().all(|end| key.variables.contains(end)));
        let spanning = (has_shape || plan.connected.is_some()).then_some(self.tree);
        let mut edges =
            edges(EdgeOrder { vertices, count, spanning, distinct, loops: !distinct && !plan.acyclic }, self.random);
        // A tidy graph has its vertices and edges in the order in which they were made.
        let listing = self.settings.listing;
        let is_tidy = listing != EdgeListing::Shuffled || (self.settings.tree.is_none() && self.random.chance(1, 4));
        if listing == EdgeListing::ChildFirst {
            edges.iter_mut().for_each(|edge| edge.reverse());
        }
        let style = DrawStyle { spread: if is_tidy { Spread::Rising } else { Spread::Uniform }, reach: None, salt: 0 };
        let mut names = style.distinct(first, first + (all as i64 - 1), vertices, self.random);
        if !is_tidy {
            self.random.shuffle(&mut edges);
            // Programs take the first vertex as the root, so the shape is kept as seen from there.
            if let Some(root) = names.iter().position(|&name| name == first).filter(|_| self.tree != TreeShape::Random)
            {
                names.swap(0, root);
            }
            if !plan.acyclic && !plan.ends.iter().any(has_own_plan) {
                edges.iter_mut().filter(|_| self.random.chance(1, 2)).for_each(|edge| edge.reverse());
            }
        }
        for side in 0..2 {
            let values = edges.iter().map(|edge| names[edge[side] as usize]).collect();
            let (first, partner) = (self.table.turns(scope), Some(plan.ends[1 - side]));
            self.planned[plan.ends[side]] = PlannedValues { first, values, partner, is_distinct: distinct };
        }
        Ok(())
    }

    fn plan_parents(&mut self, scope: ScopeId, count: usize, variable: VarId, first: &Term) -> Option<()> {
        let (field, first) = (&self.grammar.variables[variable], self.known(first, scope)?);
        let least = field.number().and_then(|number| self.known(&number.range.low, scope));
        let root = field.constants().filter_map(|value| value.word()).chain(least).find(|&value| value < first);
        let len = count + usize::from(root.is_none());
        first.checked_add(len as i64)?;
        let mut names = Vec::from_iter(0..len);
        if !self.plan.fields[variable].looks_back && self.random.chance(2, 3) {
            let keeps_root = root.is_none() || self.random.chance(1, 2);
            self.random.shuffle(names.get_mut(usize::from(keeps_root)..)?);
        }
        let mut values = vec![root.unwrap_or_default(); len];
        (1..len)
            .for_each(|child| values[names[child]] = first + names[self.tree.parent(child, len, self.random)] as i64);
        values.drain(..len - count);
        self.planned[variable] = PlannedValues { first: self.table.turns(scope), values, ..PlannedValues::default() };
        Some(())
    }
}
