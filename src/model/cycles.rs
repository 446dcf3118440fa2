//! Finds the links that are part of a cycle, in time that is linear in the number of links.

use std::collections::{HashMap, HashSet};

/// Entries in groups, within each of which every entry leads to every other.
pub struct Cycles<'a> {
    /// A group is known by one of its members.
    groups: HashMap<&'a str, &'a str>,
}

type Graph<'a> = HashMap<&'a str, Vec<&'a str>>;

impl<'a> Cycles<'a> {
    /// Each link is the id that it leads from and the id that it leads to.
    ///
    /// This is Kosaraju's algorithm for strongly connected components. A depth-first search notes
    /// the order in which it is done with each entry. Then, beginning with the last of those, all
    /// that reach an entry and have no group yet are its group. Neither pass recurses, since a
    /// chain of handoffs can be very long.
    pub fn among(links: impl IntoIterator<Item = (&'a str, &'a str)>) -> Cycles<'a> {
        let (mut forward, mut backward) = (Graph::new(), Graph::new());
        for (from, to) in links {
            forward.entry(from).or_default().push(to);
            backward.entry(to).or_default().push(from);
        }
        let mut groups = HashMap::new();
        for leader in finishing_order(&forward).into_iter().rev() {
            let mut pending = vec![leader];
            while let Some(id) = pending.pop() {
                if !groups.contains_key(id) {
                    groups.insert(id, leader);
                    pending.extend(backward.get(id).into_iter().flatten());
                }
            }
        }
        Cycles { groups }
    }

    /// Whether the link between these two is part of a cycle.
    pub fn includes(&self, from: &str, to: &str) -> bool {
        let group = self.groups.get(from);
        group.is_some() && group == self.groups.get(to)
    }
}

fn finishing_order<'a>(graph: &Graph<'a>) -> Vec<&'a str> {
    enum Step<'a> {
        Enter(&'a str),
        Finish(&'a str),
    }
    let mut order = Vec::new();
    let mut entered = HashSet::new();
    let mut steps: Vec<Step> = graph.keys().map(|id| Step::Enter(id)).collect();
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(id) if entered.insert(id) => {
                steps.push(Step::Finish(id));
                for next in graph.get(id).into_iter().flatten() {
                    steps.push(Step::Enter(next));
                }
            }
            Step::Enter(_) => {}
            Step::Finish(id) => order.push(id),
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::sample::select;

    use super::*;

    const IDS: &[&str] = &["a", "b", "c", "d", "e", "f"];

    fn leads(links: &[(&str, &str)], start: &str, goal: &str) -> bool {
        let mut reached = HashSet::from([start]);
        for _ in IDS {
            for (from, to) in links {
                if reached.contains(from) {
                    reached.insert(to);
                }
            }
        }
        reached.contains(goal)
    }

    proptest::proptest! {
        #[test]
        fn a_link_is_on_a_cycle_if_its_end_leads_back(
            links in vec((select(IDS), select(IDS)), 0..12),
        ) {
            let cycles = Cycles::among(links.clone());
            for (from, to) in &links {
                assert_eq!(cycles.includes(from, to), leads(&links, to, from));
            }
        }
    }
}
