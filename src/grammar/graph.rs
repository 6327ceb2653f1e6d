//! Two values of each repeated line as the edges of an undirected graph.

use std::collections::HashSet;

use minos_judge::Rng;

use super::Sets;
use super::shape::{Field, Role, Slot};
use super::{Form, Result, Value};

#[derive(Clone, Copy, Debug)]
pub struct Graph {
    /// The two among the line's values. The vertices are the range of the first.
    pub fields: [usize; 2],
    pub slots: [usize; 2],
    pub tree: bool,
    pub connected: bool,
    /// Without loops and repeated edges.
    pub simple: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outline {
    Random,
    Path,
    Star,
}

impl Graph {
    /// The graph of `pair`, if both its names are among the fields.
    pub(super) fn among(
        fields: &[Field],
        pair: &str,
        rules: &str,
        slots: &mut [Slot],
    ) -> Result<Option<Self>> {
        let place = |name| fields.iter().position(|it| it.name == name && matches!(it.of.form, Form::Int(_)));
        let (one, other) = match Vec::from_iter(pair.split_whitespace().map(place))[..] {
            [Some(one), Some(other)] if one != other => (one, other),
            _ => return Ok(None),
        };
        let has = |rule: &str| rules.split_whitespace().any(|word| word == rule);
        if let Some(word) = rules.split_whitespace().find(|it| !["tree", "connected", "simple"].contains(it))
        {
            return Err(format!("`{word}` is not known; use tree, connected or simple"));
        }
        let ends = [one, other].map(|index| fields[index].of.slot);
        let first = &slots[ends[0]];
        if first.range.is_none() || first.depends_on().iter().any(|&slot| slot >= fields[0].of.slot) {
            return Err(format!("the vertices are the range of `{}`; give it one like 1..n", first.name));
        }
        ends.iter().for_each(|&slot| slots[slot].role = Role::Vertex);
        let tree = has("tree");
        Ok(Some(Self {
            fields: [one, other],
            slots: ends,
            tree,
            connected: tree || has("connected"),
            simple: tree || has("simple"),
        }))
    }

    pub(super) fn edge(&self, row: &Value) -> [i128; 2] {
        self.fields.map(|field| row.items()[field].measure().floor())
    }

    /// The error has the index of the row at fault, if one is.
    pub(super) fn check(
        &self,
        rows: &[Value],
        (first, last): (i128, i128),
    ) -> std::result::Result<(), (Option<usize>, String)> {
        // Fewer edges than this cannot connect the vertices, however many those are.
        let tracked =
            if self.connected { (last - first + 1).clamp(0, 2 * rows.len() as i128 + 2) } else { 0 };
        let (mut components, mut seen) = (Sets::new(tracked as usize), HashSet::with_capacity(rows.len()));
        for (index, row) in rows.iter().enumerate() {
            let [one, other] = self.edge(row);
            let fault = match () {
                () if !(first..=last).contains(&other) => "leaves the vertices",
                () if self.simple && one == other => "is a loop",
                () if self.simple && !seen.insert((one.min(other) as i64, one.max(other) as i64)) => {
                    "is repeated"
                }
                () if one.max(other) - first < tracked
                    && !components.join([one, other].map(|it| (it - first) as usize))
                    && self.tree =>
                {
                    "closes a cycle"
                }
                () => continue,
            };
            return Err((
                Some(index),
                format!("the edge {one} {other} {fault}, where the graph is {}", self.words()),
            ));
        }
        match (0..tracked).find(|&vertex| components.find(vertex as usize) != 0) {
            Some(_) if tracked <= last - first => {
                Err((None, "there are too few edges to connect the vertices".into()))
            }
            Some(vertex) => {
                Err((None, format!("vertex {} is not connected to vertex {first}", first + vertex)))
            }
            None => Ok(()),
        }
    }

    pub fn words(&self) -> &'static str {
        match (self.tree, self.connected, self.simple) {
            (true, ..) => "a tree",
            (_, true, true) => "connected, with no loop or repeated edge",
            (_, true, false) => "connected",
            (_, false, true) => "without loops and repeated edges",
            _ => "undirected",
        }
    }

    /// Edges among the vertices from 0, or `None` if there is no such graph.
    pub(super) fn make(
        &self,
        vertices: usize,
        count: usize,
        outline: Outline,
        rng: &mut Rng,
    ) -> Option<Vec<[usize; 2]>> {
        let (spanning, pairs) =
            (vertices.saturating_sub(1), vertices.saturating_mul(vertices.saturating_sub(1)) / 2);
        let is_impossible = self.connected && count < spanning || self.tree && count > spanning;
        if is_impossible || self.simple && count > pairs || vertices == 0 && count > 0 {
            return None;
        }
        let skeleton = if self.connected || outline != Outline::Random { spanning.min(count) } else { 0 };
        let mut labels = Vec::from_iter(0..=skeleton);
        if outline == Outline::Random {
            rng.shuffle(&mut labels);
        }
        let parent = |vertex: usize, rng: &mut Rng| match outline {
            Outline::Path => vertex - 1,
            Outline::Star => 0,
            Outline::Random => rng.between(0..=vertex - 1),
        };
        let mut edges = Vec::from_iter((1..=skeleton).map(|it| [labels[parent(it, rng)], labels[it]]));
        let mut seen: HashSet<_> =
            edges.iter().map(|&[one, other]| (one.min(other), one.max(other))).collect();
        if self.simple && count > pairs / 2 {
            let all = (0..vertices).flat_map(|high| (0..high).map(move |low| [low, high]));
            let mut free = Vec::from_iter(all.filter(|&[low, high]| !seen.contains(&(low, high))));
            rng.shuffle(&mut free);
            edges.extend(&free[..count - skeleton]);
        }
        while edges.len() < count {
            let [one, other] = [(); 2].map(|()| rng.between(0..=vertices - 1));
            if !self.simple || one != other && seen.insert((one.min(other), one.max(other))) {
                edges.push([one, other]);
            }
        }
        if outline == Outline::Random {
            rng.shuffle(&mut edges);
            edges.iter_mut().filter(|_| rng.chance(50)).for_each(|edge| edge.reverse());
        }
        Some(edges)
    }
}
